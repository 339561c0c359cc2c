//! Whether an attack touches a defending sphere.

use super::{Acting, Body};
use crate::geometry::Segment;
use crate::rule::rule;
use crate::{Mistake, Observer, Sphere, Vec3};

impl Body {
    /// The way that a defending sphere's centre went in the last tick.
    pub(super) fn path_of(&self, sphere: &Sphere) -> Segment {
        Segment::between(
            self.previous_pose.through(sphere.at),
            self.pose.through(sphere.at),
        )
    }
}

impl<O: Observer> Acting<'_, '_, O> {
    pub(super) fn touches(&mut self, attack: Segment, defence: Segment, radii: f32) -> bool {
        let (p, q) = self.near_points(attack, defence);
        (p - q).length_squared() <= radii * radii
    }

    /// P and Q of hit.distance. Each lies on its own segment, which the index of victims relies on.
    fn near_points(&mut self, a: Segment, b: Segment) -> (Vec3, Vec3) {
        if a.is_point() {
            rule!(self, "hit.distance:point-attack");
            return (a.from, b.nearest_to(a.from));
        }
        if b.is_point() {
            rule!(self, "hit.distance:still-victim");
            return (a.nearest_to(b.from), b.from);
        }
        let (u, v, w) = (a.along, b.along, b.from - a.from);
        let c = -u.dot(v);
        let d = u.length_squared() * v.length_squared() - c * c;
        if d.abs() < 0.1 {
            rule!(self, "hit.distance:parallel");
            let p = (a.nearest_to(b.from) + a.nearest_to(b.from + v)) * 0.5;
            return (p, b.nearest_to(p));
        }
        let t = (u.length_squared() * v.dot(w) - c * u.dot(w)) / d;
        if self.makes(Mistake::TrueSegmentDistance) {
            return truly_nearest(a, b, -t);
        }
        let s = (u.dot(w) - c * t) / u.length_squared();
        if !(0.0..=1.0).contains(&s) {
            rule!(self, "hit.distance:past-blade");
            (a.at(s), b.nearest_to(a.at(s)))
        } else if !(0.0..=1.0).contains(&t) {
            rule!(self, "hit.distance:past-path");
            (a.nearest_to(b.at(t)), b.at(t))
        } else {
            rule!(self, "hit.distance:within-both");
            (a.at(s), b.at(t))
        }
    }
}

/// `t` is where b's line comes nearest to a's.
fn truly_nearest(a: Segment, b: Segment, t: f32) -> (Vec3, Vec3) {
    let p = a.nearest_to(b.at(t));
    (p, b.nearest_to(p))
}
