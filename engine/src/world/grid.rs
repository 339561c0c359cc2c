//! An index of where actors stand, so that an attacker in a crowd tests only its neighbours.
//!
//! Poses change only at a commit, so one index serves a whole tick. It may name too many actors but never too few.

use crate::actor::{Actor, Cast};
use crate::{Rectangle, Vec3};

const CELL: f32 = 512.0;
/// An actor that reaches further from its position than this is a candidate for every attack.
const MAX_SPREAD: f32 = 256.0;
const NONE: u32 = u32::MAX;

#[derive(Default)]
pub(crate) struct Grid {
    is_current: bool,
    /// The last actor of each bucket of cells. Their number is a power of two.
    buckets: Vec<u32>,
    /// By the actor's index.
    places: Vec<Place>,
    wide: Vec<u32>,
}

struct Place {
    at: Vec3,
    /// How far from `at` its defending spheres went in the last tick.
    spread: f32,
    /// The actor before it in its bucket.
    next: u32,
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

    fn build<'a>(&mut self, actors: impl Iterator<Item = (&'a Actor, &'a Cast)>) {
        self.buckets.clear();
        self.buckets
            .resize((actors.size_hint().0 * 2).next_power_of_two(), NONE);
        self.places.clear();
        self.wide.clear();
        actors.for_each(|(actor, cast)| {
            let (index, at) = (self.places.len() as u32, actor.body.pose.at);
            let step = at - actor.body.previous_pose.at;
            let spread = cast.race.girth + step.x.abs() + step.y.abs();
            let next = if spread <= MAX_SPREAD {
                let bucket = self.bucket(cell(at.x), cell(at.y));
                std::mem::replace(&mut self.buckets[bucket], index)
            } else {
                self.wide.push(index);
                NONE
            };
            self.places.push(Place { at, spread, next });
        });
        self.is_current = true;
    }

    /// Puts into `near`, in spawn order, every actor whose defending spheres may reach into the area.
    pub fn find<'a>(
        &mut self,
        area: Rectangle,
        actors: impl Iterator<Item = (&'a Actor, &'a Cast)>,
        near: &mut Vec<u32>,
    ) {
        if !self.is_current {
            self.build(actors);
        }
        // The margin covers the rounding of 32-bit coordinates, which grows with their size.
        let area = area.grown(1.0 + area.0.iter().map(|edge| edge.abs()).sum::<f32>() * 1e-5);
        let [x0, y0, x1, y1] = area.grown(MAX_SPREAD).0.map(cell);
        let cells = (f64::from(x1) - f64::from(x0) + 1.0) * (f64::from(y1) - f64::from(y0) + 1.0);
        if cells > self.places.len() as f64 || area.0.iter().any(|edge| edge.is_nan()) {
            return near.extend(0..self.places.len() as u32);
        }
        let reaches = |place: &Place| area.grown(place.spread).contains(place.at);
        for y in y0..=y1 {
            for x in x0..=x1 {
                let mut index = self.buckets[self.bucket(x, y)];
                while let Some(place) = self.places.get(index as usize) {
                    near.extend(reaches(place).then_some(index));
                    index = place.next;
                }
            }
        }
        near.extend(
            self.wide
                .iter()
                .filter(|&&index| reaches(&self.places[index as usize])),
        );
        near.sort_unstable();
        near.dedup();
    }
}
