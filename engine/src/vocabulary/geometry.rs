//! Points, poses and segments, in the client's 32-bit arithmetic. The order of operations matters.

use std::ops::{Add, Mul, Sub};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Centimetres, z up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "[f32; 3]", into = "[f32; 3]")]
#[allow(missing_docs, reason = "the fields are the axes")]
pub struct Vec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

impl Vec3 {
    /// The origin.
    pub const ZERO: Self = Self::new(0.0, 0.0, 0.0);

    /// From its axes.
    pub const fn new(x: f32, y: f32, z: f32) -> Self {
        Self { x, y, z }
    }

    /// Changes each axis.
    pub fn map(self, change: impl Fn(f32) -> f32) -> Self {
        Self::new(change(self.x), change(self.y), change(self.z))
    }

    /// The same point with z taken as 0.
    pub fn flat(self) -> Self {
        Self { z: 0.0, ..self }
    }

    /// The dot product.
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    pub(crate) fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// The square of its length.
    pub fn length_squared(self) -> f32 {
        self.dot(self)
    }

    /// In three dimensions.
    pub fn length(self) -> f32 {
        self.length_squared().sqrt()
    }

    /// A zero vector stays zero.
    pub fn unit(self) -> Self {
        let length = self.length();
        if length == 0.0 {
            Self::ZERO
        } else {
            self.map(|axis| axis / length)
        }
    }
}

impl From<[f32; 3]> for Vec3 {
    fn from([x, y, z]: [f32; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<Vec3> for [f32; 3] {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        [x, y, z]
    }
}

impl Add for Vec3 {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl Sub for Vec3 {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl Mul<f32> for Vec3 {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        self.map(|axis| axis * factor)
    }
}

/// wrap(g) of docs/game.md. It takes off or adds 360 only once.
pub(crate) fn wrap(mut degrees: f32) -> f32 {
    if degrees >= 360.0 {
        degrees -= 360.0;
    }
    if degrees < 0.0 {
        degrees += 360.0;
    }
    degrees
}

/// `degrees % 360`, without the slow call for the angles that a turn gives.
#[inline]
pub(crate) fn modulo_360(degrees: f32) -> f32 {
    match degrees {
        0.0..360.0 => degrees,
        360.0..720.0 => degrees - 360.0,
        _ => degrees % 360.0,
    }
}

/// The facing from one point toward another as event.warp takes it, from floored components.
pub(crate) fn floored_angle(from: Vec3, to: Vec3) -> f32 {
    let direction = (to - from).flat().map(f32::floor).unit();
    let angle = (-direction.y).acos().to_degrees();
    if direction.x < 0.0 {
        360.0 - angle
    } else {
        angle
    }
}

/// An angle about z, with its sine and cosine.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rotation {
    pub degrees: f32,
    pub sin: f32,
    pub cos: f32,
}

impl Rotation {
    pub fn new(degrees: f32) -> Self {
        let (sin, cos) = degrees.to_radians().sin_cos();
        Self { degrees, sin, cos }
    }

    /// Spares the trigonometry if it is that angle already.
    #[inline(always)]
    pub fn change_to(&mut self, degrees: f32) {
        if self.degrees != degrees {
            *self = Self::new(degrees);
        }
    }

    pub fn turn(self, point: Vec3) -> Vec3 {
        Vec3::new(
            point.x * self.cos - point.y * self.sin,
            point.x * self.sin + point.y * self.cos,
            point.z,
        )
    }

    /// The unit vector of this facing: 0 faces -y and 90 faces +x.
    pub fn forward(self) -> Vec3 {
        Vec3::new(self.sin, -self.cos, 0.0)
    }
}

/// A right-handed rotation about any axis.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AxisRotation {
    /// A unit vector.
    pub axis: Vec3,
    sin: f32,
    cos: f32,
}

impl AxisRotation {
    pub fn about(axis: Vec3, degrees: f32) -> Self {
        let (sin, cos) = degrees.to_radians().sin_cos();
        Self { axis, sin, cos }
    }

    /// The shortest from one unit vector to another. Opposite ones give half a turn about z, and
    /// a zero vector gives no turn.
    pub fn shortest(from: Vec3, to: Vec3) -> Self {
        let (normal, cos) = (from.cross(to), from.dot(to));
        let sin = normal.length();
        if sin == 0.0 {
            let axis = Vec3::new(0.0, 0.0, 1.0);
            let cos = if cos < 0.0 { -1.0 } else { 1.0 };
            return Self { axis, sin, cos };
        }
        let axis = normal.unit();
        Self { axis, sin, cos }
    }

    pub fn degrees(self) -> f32 {
        self.sin.atan2(self.cos).to_degrees()
    }

    /// By Rodrigues' formula.
    pub fn turn(self, vector: Vec3) -> Vec3 {
        let along_axis = self.axis * (self.axis.dot(vector) * (1.0 - self.cos));
        vector * self.cos + self.axis.cross(vector) * self.sin + along_axis
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pose {
    pub at: Vec3,
    pub rotation: Rotation,
}

impl Pose {
    pub fn through(&self, point: Vec3) -> Vec3 {
        self.rotation.turn(point) + self.at
    }
}

/// A sphere of a model or a splash.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Sphere {
    /// In centimetres.
    pub radius: f32,
    /// Its centre, from the actor.
    #[serde(serialize_with = "super::rounding::rounded")]
    pub at: Vec3,
}

/// Blocked ground, `[x0, y0, x1, y1]`, edges included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rectangle(pub [f32; 4]);

impl Rectangle {
    pub(crate) const EMPTY: Self = Self([f32::MAX, f32::MAX, f32::MIN, f32::MIN]);

    pub(crate) fn is_empty(&self) -> bool {
        let [x0, _, x1, _] = self.0;
        x0 > x1
    }

    /// Grows to hold a circle on the ground.
    #[inline]
    pub(crate) fn include(&mut self, centre: Vec3, radius: f32) {
        // One instruction each, which `f32::min` and `f32::max` are not.
        let lower = |new: f32, old: f32| if new < old { new } else { old };
        let higher = |new: f32, old: f32| if new > old { new } else { old };
        let [x0, y0, x1, y1] = self.0;
        self.0 = [
            lower(centre.x - radius, x0),
            lower(centre.y - radius, y0),
            higher(centre.x + radius, x1),
            higher(centre.y + radius, y1),
        ];
    }

    pub(crate) fn contains(&self, point: Vec3) -> bool {
        let [x0, y0, x1, y1] = self.0;
        (x0..=x1).contains(&point.x) && (y0..=y1).contains(&point.y)
    }
}

/// The points `from + s × along` for s from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    pub from: Vec3,
    pub along: Vec3,
}

impl Segment {
    pub fn point(at: Vec3) -> Self {
        Self {
            from: at,
            along: Vec3::ZERO,
        }
    }

    pub fn between(from: Vec3, to: Vec3) -> Self {
        Self {
            from,
            along: to - from,
        }
    }

    pub fn flat(self) -> Self {
        Self {
            from: self.from.flat(),
            along: self.along.flat(),
        }
    }

    pub fn at(self, share: f32) -> Vec3 {
        self.from + self.along * share.clamp(0.0, 1.0)
    }

    pub fn is_point(self) -> bool {
        self.along.length_squared() < 0.01
    }

    pub fn nearest_to(self, point: Vec3) -> Vec3 {
        match self.is_point() {
            true => self.from,
            false => self.at(self.along.dot(point - self.from) / self.along.length_squared()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const X: Vec3 = Vec3::new(1.0, 0.0, 0.0);
    const Y: Vec3 = Vec3::new(0.0, 1.0, 0.0);
    const Z: Vec3 = Vec3::new(0.0, 0.0, 1.0);

    #[track_caller]
    fn assert_near(a: Vec3, b: Vec3) {
        assert!((a - b).length() < 1e-5, "{a:?} is not {b:?}");
    }

    #[test]
    fn facing_0_looks_along_minus_y_and_90_along_x() {
        assert_near(Rotation::new(0.0).forward(), Y * -1.0);
        assert_near(Rotation::new(90.0).forward(), X);
        assert_near(Rotation::new(90.0).turn(Y * -1.0), X);
        assert_eq!(floored_angle(Vec3::ZERO, X * -7.0), 270.0);
    }

    #[test]
    fn rotations_about_an_axis_are_right_handed() {
        assert_near(AxisRotation::about(Z, 90.0).turn(X), Y);
        assert_near(AxisRotation::about(Y, 90.0).turn(Z), X);
        assert_near(AxisRotation::shortest(X, Z).turn(X + Y), Z + Y);
        assert_near(AxisRotation::shortest(Y, Y * -1.0).turn(X + Z), Z - X);
    }

    #[test]
    fn wrap_goes_round_once_and_modulo_keeps_the_sign() {
        assert_eq!([360.0, 800.0, -10.0].map(wrap), [0.0, 440.0, 350.0]);
        assert_eq!([360.0, 800.0, -10.0].map(modulo_360), [0.0, 80.0, -10.0]);
    }

    #[test]
    fn the_nearest_point_stays_on_its_segment() {
        let segment = Segment::between(Vec3::ZERO, X * 10.0);
        assert_eq!(segment.nearest_to(X * 5.0 + Y), X * 5.0);
        assert_eq!(segment.nearest_to(X * 40.0), X * 10.0);
        let too_short = Segment::between(Vec3::ZERO, X * 0.09);
        assert_eq!(too_short.nearest_to(X), Vec3::ZERO);
    }
}
