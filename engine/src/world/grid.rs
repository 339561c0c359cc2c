//! An index of where actors stand, so that each is tested only against its neighbours.
//!
//! Poses change only at a commit, so one index serves all searches between two. It may name too
//! many actors but never too few.

use std::mem;

use crate::actor::{Actor, Races, SphereEnds};
use crate::{Rectangle, Vec3};

/// Among no more actors than this, looking at each is quicker than sorting them into cells.
pub(super) const FEW: usize = 12;
const CELL: f32 = 256.0;
/// A search of more cells looks at every actor. By its margin, so does any beyond 5,000 km.
const MAX_CELLS: usize = 5000;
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

fn all_bits(count: usize) -> u32 {
    (1 << count) - 1
}

impl Candidates {
    pub(super) fn all_of_few(count: usize) -> Self {
        Self::Few(all_bits(count))
    }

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
    few: Few,
    cells: Cells,
}

impl Grid {
    pub fn expire(&mut self) {
        self.is_current = false;
    }

    /// Every actor whose circle may overlap the area.
    #[inline(always)]
    pub fn find(
        &mut self,
        area: Circle,
        actors: impl ExactSizeIterator<Item = Circle>,
    ) -> Candidates {
        // The margin covers the rounding of 32-bit coordinates, which grows with their size.
        let area = area.grown(1.0 + (area.x.abs() + area.y.abs()) * 2e-5);
        let count = actors.len();
        let is_current = mem::replace(&mut self.is_current, true);
        if count <= FEW {
            if !is_current {
                self.few.build(actors);
            }
            Candidates::Few(self.few.find(area) & all_bits(count))
        } else {
            if !is_current {
                self.cells.build(actors);
            }
            Candidates::Listed(self.cells.find(area))
        }
    }

    /// Keeps the list for the next search.
    #[inline(always)]
    pub fn give_back(&mut self, candidates: Candidates) {
        if let Candidates::Listed(list) = candidates {
            self.cells.spare_list = list;
        }
    }
}

/// A few actors' circles, laid out so that the processor tests four at once.
#[derive(Default)]
struct Few {
    x: [f32; FEW],
    y: [f32; FEW],
    radius: [f32; FEW],
}

impl Few {
    #[inline(never)]
    fn build(&mut self, actors: impl Iterator<Item = Circle>) {
        for (index, Circle { x, y, radius }) in (0..FEW).zip(actors) {
            (self.x[index], self.y[index], self.radius[index]) = (x, y, radius);
        }
    }

    /// A bit for each place, used or not.
    #[inline(never)]
    fn find(&self, area: Circle) -> u32 {
        let mut bits = 0;
        for index in 0..FEW {
            let (x, y, radius) = (self.x[index], self.y[index], self.radius[index]);
            bits |= u32::from(Circle { x, y, radius }.may_overlap(area)) << index;
        }
        bits
    }
}

/// Many actors, sorted into square cells of the ground.
#[derive(Default)]
struct Cells {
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

/// The number of a coordinate's row or column, which grows with it up to 30,000 km.
fn cell(coordinate: f32) -> u32 {
    // Floats of this size are whole numbers, so the sum rounds, far more cheaply than a cast.
    const WHOLE: f32 = (3 << 22) as f32;
    (coordinate / CELL + WHOLE).to_bits()
}

fn bucket(x: u32, y: u32, count: usize) -> usize {
    x.wrapping_add(y.wrapping_mul(40_503)) as usize & (count - 1)
}

impl Cells {
    #[inline(never)]
    fn build(&mut self, actors: impl ExactSizeIterator<Item = Circle>) {
        self.buckets.clear();
        self.buckets
            .resize((actors.len() * 2).next_power_of_two(), NONE);
        self.wide.clear();
        self.places.clear();
        let (buckets, wide, mut widest) = (&mut self.buckets[..], &mut self.wide, 0.0);
        let place = |(index, circle): (usize, Circle)| {
            let mut next = NONE;
            if circle.radius <= MAX_SPREAD {
                let last = &mut buckets[bucket(cell(circle.x), cell(circle.y), buckets.len())];
                next = mem::replace(last, index as u32);
                if circle.radius > widest {
                    widest = circle.radius;
                }
            } else {
                wide.push(index as u32);
            }
            Place { circle, next }
        };
        self.places.extend(actors.enumerate().map(place));
        self.widest = widest;
    }

    fn find(&mut self, area: Circle) -> Vec<u32> {
        let mut near = mem::take(&mut self.spare_list);
        near.clear();
        let reach = area.radius + self.widest;
        let cells_across = 2.0 * reach / CELL + 1.0;
        let is_small = cells_across * cells_across <= self.places.len().min(MAX_CELLS) as f32;
        if !is_small {
            near.extend(0..self.places.len() as u32);
            return near;
        }
        let (places, buckets) = (&self.places[..], &self.buckets[..]);
        let (left, right) = (cell(area.x - reach), cell(area.x + reach));
        for y in cell(area.y - reach)..cell(area.y + reach) + 1 {
            for x in left..right + 1 {
                let mut index = buckets[bucket(x, y, buckets.len())];
                while let Some(place) = places.get(index as usize) {
                    if place.circle.may_overlap(area) {
                        near.push(index);
                    }
                    index = place.next;
                }
            }
        }
        for &index in &self.wide {
            if places[index as usize].circle.may_overlap(area) {
                near.push(index);
            }
        }
        near.sort_unstable();
        near.dedup();
        near
    }
}
