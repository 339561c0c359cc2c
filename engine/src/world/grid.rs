//! An index of where actors stand, so that each is tested only against its neighbours.
//!
//! Poses change only at a commit, so one index serves all searches between two. It may name too
//! many actors but never too few.

use std::mem;

use crate::actor::{Actor, Races, SphereEnds};
use crate::{Rectangle, Vec3};

/// Among no more actors than this, looking at each is quicker than sorting them into cells.
pub(super) const FEW: usize = 12;
const CELL: f32 = 512.0;
/// An actor that reaches further from its position than this is looked at in every search.
const MAX_SPREAD: f32 = 256.0;
const NONE: u32 = u32::MAX;

/// A circle on the ground.
#[derive(Clone, Copy)]
pub(crate) struct Circle {
    x: f32,
    y: f32,
    radius: f32,
}

impl Circle {
    #[inline(always)]
    pub fn new(centre: Vec3, radius: f32) -> Self {
        let Vec3 { x, y, .. } = centre;
        Self { x, y, radius }
    }

    /// The one that holds an actor's spheres, through its pose and through the previous one.
    #[inline(always)]
    pub fn around_actor(actor: &Actor, races: &Races) -> Self {
        let step = actor.body.pose.at - actor.body.previous_pose.at;
        let spread = match actor.body.sphere_ends {
            SphereEnds::Placed => races.reach + step.x.abs() + step.y.abs(),
            SphereEnds::BothAtOrigin | SphereEnds::StartAtOrigin => f32::INFINITY,
        };
        Self::new(actor.body.pose.at, spread)
    }

    pub fn around_rectangle(Rectangle([x0, y0, x1, y1]): Rectangle) -> Self {
        let half = Vec3::new(x1 - x0, y1 - y0, 0.0) * 0.5;
        Self::new(Vec3::new(x0, y0, 0.0) + half, half.length())
    }

    #[inline(always)]
    pub fn grown(self, margin: f32) -> Self {
        let radius = self.radius + margin;
        Self { radius, ..self }
    }

    /// True where either is not a number.
    #[inline(always)]
    fn may_overlap(self, other: Self) -> bool {
        let (x, y, radii) = (
            self.x - other.x,
            self.y - other.y,
            self.radius + other.radius,
        );
        let is_apart = x * x + y * y > radii * radii;
        !is_apart
    }
}

/// Indices of actors.
pub(crate) enum Candidates {
    /// A bit for each.
    Few(u32),
    Listed(Vec<u32>),
}

impl Candidates {
    /// In order.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let (mut bits, mut list) = match self {
            Self::Few(bits) => (*bits, [].iter()),
            Self::Listed(list) => (0, list.iter()),
        };
        std::iter::from_fn(move || {
            if bits == 0 {
                return list.next().map(|&index| index as usize);
            }
            let lowest = bits.trailing_zeros();
            bits &= bits - 1;
            Some(lowest as usize)
        })
    }
}

#[derive(Default)]
pub(super) struct Grid {
    is_current: bool,
    /// By the actor's index.
    places: Vec<Place>,
    /// The last actor of each bucket of cells. Their number is a power of two.
    buckets: Vec<u32>,
    /// The largest radius of an actor that is in a bucket.
    widest: f32,
    /// The actors that are in no bucket, since they reach too far.
    wide: Vec<u32>,
    /// The list for a search's answer, while it is not lent out.
    spare_list: Vec<u32>,
}

struct Place {
    circle: Circle,
    /// The actor before it in its bucket.
    next: u32,
}

fn cell(coordinate: f32) -> i32 {
    // Truncation makes the cell around 0 twice as wide, which does no harm.
    (coordinate / CELL) as i32
}

fn bucket(x: i32, y: i32, count: usize) -> usize {
    x.wrapping_add(y.wrapping_mul(40_503)) as usize & (count - 1)
}

impl Grid {
    pub fn expire(&mut self) {
        self.is_current = false;
    }

    /// Every actor whose circle may overlap the area.
    #[inline(always)]
    pub fn find(&mut self, area: Circle, actors: impl Iterator<Item = Circle>) -> Candidates {
        if !self.is_current {
            self.build(actors);
        }
        // The margin covers the rounding of 32-bit coordinates, which grows with their size.
        let area = area.grown(1.0 + (area.x.abs() + area.y.abs()) * 2e-5);
        if self.places.len() > FEW {
            return Candidates::Listed(self.find_in_cells(area));
        }
        let mut bits = 0;
        for place in self.places.iter().rev() {
            bits = 2 * bits + u32::from(place.circle.may_overlap(area));
        }
        Candidates::Few(bits)
    }

    /// Keeps the list for the next search.
    #[inline(always)]
    pub fn give_back(&mut self, candidates: Candidates) {
        if let Candidates::Listed(list) = candidates {
            self.spare_list = list;
        }
    }

    #[inline(never)]
    fn build(&mut self, actors: impl Iterator<Item = Circle>) {
        self.is_current = true;
        self.places.clear();
        self.places
            .extend(actors.map(|circle| Place { circle, next: NONE }));
        if self.places.len() > FEW {
            self.fill_buckets();
        }
    }

    fn fill_buckets(&mut self) {
        let count = (self.places.len() * 2).next_power_of_two();
        self.buckets.clear();
        self.buckets.resize(count, NONE);
        self.wide.clear();
        let mut widest = 0.0;
        for (place, index) in self.places.iter_mut().zip(0..) {
            let Circle { x, y, radius } = place.circle;
            if radius <= MAX_SPREAD {
                let last = &mut self.buckets[bucket(cell(x), cell(y), count)];
                place.next = mem::replace(last, index);
                if radius > widest {
                    widest = radius;
                }
            } else {
                self.wide.push(index);
            }
        }
        self.widest = widest;
    }

    fn find_in_cells(&mut self, area: Circle) -> Vec<u32> {
        let mut near = mem::take(&mut self.spare_list);
        near.clear();
        let reach = area.radius + self.widest;
        let cells_across = 2.0 * reach / CELL + 1.0;
        if cells_across * cells_across > self.places.len() as f32 || reach.is_nan() {
            near.extend(0..self.places.len() as u32);
            return near;
        }
        let (left, right) = (cell(area.x - reach), cell(area.x + reach));
        for y in cell(area.y - reach)..cell(area.y + reach).saturating_add(1) {
            for x in left..right.saturating_add(1) {
                let mut index = self.buckets[bucket(x, y, self.buckets.len())];
                while let Some(place) = self.places.get(index as usize) {
                    if place.circle.may_overlap(area) {
                        near.push(index);
                    }
                    index = place.next;
                }
            }
        }
        for &index in &self.wide {
            if self.places[index as usize].circle.may_overlap(area) {
                near.push(index);
            }
        }
        near.sort_unstable();
        near.dedup();
        near
    }
}
