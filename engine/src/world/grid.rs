//! An index of where actors stand, so that in a crowd each is tested only against its neighbours.
//!
//! Poses change only at a commit, so one index serves all searches between two. It may name too
//! many actors but never too few.

use crate::actor::{Actor, Races, SphereEnds};
use crate::{Rectangle, Vec3};

const CELL: f32 = 512.0;
/// An actor that reaches further from its position than this is looked at in every search.
const MAX_SPREAD: f32 = 256.0;
const NONE: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Grid {
    is_current: bool,
    /// The last actor of each bucket of cells. Their number is a power of two.
    buckets: Vec<u32>,
    /// By the actor's index.
    places: Vec<Place>,
    /// The actors that are in no bucket, since they reach too far.
    wide: Vec<u32>,
}

struct Place {
    footprint: Footprint,
    /// The actor before it in its bucket.
    next: u32,
}

/// A square that holds an actor's spheres, through its pose and through the previous one.
#[derive(Clone, Copy)]
pub(super) struct Footprint {
    centre: Vec3,
    spread: f32,
}

impl Footprint {
    #[inline(always)]
    pub fn of(actor: &Actor, races: &Races) -> Self {
        let centre = actor.body.pose.at;
        let step = centre - actor.body.previous_pose.at;
        let spread = match actor.body.sphere_ends {
            SphereEnds::Placed => races.reach + step.x.abs() + step.y.abs(),
            SphereEnds::BothAtOrigin | SphereEnds::StartAtOrigin => f32::INFINITY,
        };
        Self { centre, spread }
    }

    #[inline(always)]
    pub fn reaches(self, area: Rectangle) -> bool {
        area.grown(self.spread).contains(self.centre)
    }
}

fn cell(coordinate: f32) -> i32 {
    // Truncation makes the cell around 0 twice as wide, which does no harm.
    (coordinate / CELL) as i32
}

impl Grid {
    pub fn expire(&mut self) {
        self.is_current = false;
    }

    fn bucket(&self, x: i32, y: i32) -> usize {
        x.wrapping_add(y.wrapping_mul(40_503)) as usize & (self.buckets.len() - 1)
    }

    fn build<'a>(&mut self, actors: impl ExactSizeIterator<Item = (&'a Actor, &'a Races)>) {
        self.buckets.clear();
        self.buckets
            .resize((actors.len() * 2).next_power_of_two(), NONE);
        self.places.clear();
        self.wide.clear();
        for (actor, races) in actors {
            let index = self.places.len() as u32;
            let footprint = Footprint::of(actor, races);
            let next = if footprint.spread <= MAX_SPREAD {
                let bucket = self.bucket(cell(footprint.centre.x), cell(footprint.centre.y));
                std::mem::replace(&mut self.buckets[bucket], index)
            } else {
                self.wide.push(index);
                NONE
            };
            self.places.push(Place { footprint, next });
        }
        self.is_current = true;
    }

    /// Puts into `near`, in order, every actor whose spheres may reach into the area.
    pub fn find<'a>(
        &mut self,
        area: Rectangle,
        actors: impl ExactSizeIterator<Item = (&'a Actor, &'a Races)>,
        near: &mut Vec<u32>,
    ) {
        if !self.is_current {
            self.build(actors);
        }
        let [x0, y0, x1, y1] = area.grown(MAX_SPREAD).0.map(cell);
        let cells = (f64::from(x1) - f64::from(x0) + 1.0) * (f64::from(y1) - f64::from(y0) + 1.0);
        if cells > self.places.len() as f64 || area.0.iter().any(|edge| edge.is_nan()) {
            return near.extend(0..self.places.len() as u32);
        }
        for y in y0..=y1 {
            for x in x0..=x1 {
                let mut index = self.buckets[self.bucket(x, y)];
                while let Some(place) = self.places.get(index as usize) {
                    if place.footprint.reaches(area) {
                        near.push(index);
                    }
                    index = place.next;
                }
            }
        }
        for &index in &self.wide {
            if self.places[index as usize].footprint.reaches(area) {
                near.push(index);
            }
        }
        near.sort_unstable();
        near.dedup();
    }
}
