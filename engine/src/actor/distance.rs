//! Spheres that move, and whether two of them touch.

use serde::{Deserialize, Serialize};

use super::{Body, Context};
use crate::vocabulary::geometry::Segment;
use crate::vocabulary::rule::rule;
use crate::{Mistake, Observer, Sphere, Vec3};

/// A sphere with the way that its centre goes in one tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MovingSphere {
    pub start: Vec3,
    pub end: Vec3,
    pub radius: f32,
}

impl MovingSphere {
    pub fn path(self) -> Segment {
        Segment::between(self.start, self.end)
    }
}

/// Where the ends of an actor's defending spheres are. Only a game puts any at the origin
/// (add.pose).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum SphereEnds {
    BothAtOrigin,
    StartAtOrigin,
    Placed,
}

impl SphereEnds {
    pub fn after_commit(self) -> Self {
        match self {
            Self::BothAtOrigin => Self::StartAtOrigin,
            Self::StartAtOrigin | Self::Placed => Self::Placed,
        }
    }
}

impl Body {
    /// A defending sphere, from the previous pose to the latest.
    #[inline(always)]
    pub fn defending(&self, sphere: &Sphere) -> MovingSphere {
        let (start, end) = match self.sphere_ends {
            SphereEnds::Placed => (
                self.previous_pose.through(sphere.at),
                self.pose.through(sphere.at),
            ),
            SphereEnds::StartAtOrigin => (Vec3::ZERO, self.pose.through(sphere.at)),
            SphereEnds::BothAtOrigin => (Vec3::ZERO, Vec3::ZERO),
        };
        let radius = sphere.radius;
        MovingSphere { start, end, radius }
    }
}

impl<O: Observer, L> Context<'_, O, L> {
    /// hit.distance, reported for `actor`.
    pub fn touches(&mut self, actor: &str, attack: Segment, defence: Segment, radii: f32) -> bool {
        let (p, q) = self.near_points(actor, attack, defence);
        (p - q).length_squared() <= radii * radii
    }

    /// P and Q. Each lies on its own segment, which the index of neighbours relies on.
    #[inline(always)]
    fn near_points(&mut self, actor: &str, a: Segment, b: Segment) -> (Vec3, Vec3) {
        if a.is_point() {
            rule!(self.about(actor), "hit.distance:point-attack");
            return (a.from, b.nearest_to(a.from));
        }
        if b.is_point() {
            rule!(self.about(actor), "hit.distance:still-victim");
            return (a.nearest_to(b.from), b.from);
        }
        let (u, v, w) = (a.along, b.along, b.from - a.from);
        let c = -u.dot(v);
        let d = u.length_squared() * v.length_squared() - c * c;
        if d.abs() < 0.1 {
            rule!(self.about(actor), "hit.distance:parallel");
            let p = (a.nearest_to(b.from) + a.nearest_to(b.from + v)) * 0.5;
            return (p, b.nearest_to(p));
        }
        let t = (u.length_squared() * v.dot(w) - c * u.dot(w)) / d;
        if self.makes(Mistake::TrueSegmentDistance) {
            let p = a.nearest_to(b.at(-t));
            return (p, b.nearest_to(p));
        }
        let s = (u.dot(w) - c * t) / u.length_squared();
        if !(0.0..=1.0).contains(&s) {
            rule!(self.about(actor), "hit.distance:past-blade");
            (a.at(s), b.nearest_to(a.at(s)))
        } else if !(0.0..=1.0).contains(&t) {
            rule!(self.about(actor), "hit.distance:past-path");
            (a.nearest_to(b.at(t)), b.at(t))
        } else {
            rule!(self.about(actor), "hit.distance:within-both");
            (a.at(s), b.at(t))
        }
    }
}
