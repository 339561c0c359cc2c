//! Points, poses and segments, in the client's 32-bit arithmetic. The order of operations matters.

use std::ops::{Add, Mul, Sub};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Centimetres, z up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "[f32; 3]", into = "[f32; 3]")]
pub struct Vec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

impl Vec3 {
    pub const ZERO: Self = Self::new(0.0, 0.0, 0.0);

    pub const fn new(x: f32, y: f32, z: f32) -> Self {
        Self { x, y, z }
    }

    pub fn map(self, change: impl Fn(f32) -> f32) -> Self {
        Self::new(change(self.x), change(self.y), change(self.z))
    }

    /// The same point with z taken as 0.
    pub fn flat(self) -> Self {
        Self { z: 0.0, ..self }
    }

    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    pub fn length_squared(self) -> f32 {
        self.dot(self)
    }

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

    /// This rotation if it is that angle already, which spares the trigonometry.
    pub fn changed_to(self, degrees: f32) -> Self {
        if self.degrees == degrees {
            self
        } else {
            Self::new(degrees)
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

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Sphere {
    pub radius: f32,
    #[serde(serialize_with = "super::rounding::rounded")]
    pub at: Vec3,
}

/// Blocked ground, `[x0, y0, x1, y1]`, edges included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rectangle(pub [f32; 4]);

impl Rectangle {
    pub(crate) fn around(centre: Vec3, radius: f32) -> Self {
        Self([
            centre.x - radius,
            centre.y - radius,
            centre.x + radius,
            centre.y + radius,
        ])
    }

    pub(crate) fn union(self, other: Self) -> Self {
        let (Self(a), Self(b)) = (self, other);
        Self([
            a[0].min(b[0]),
            a[1].min(b[1]),
            a[2].max(b[2]),
            a[3].max(b[3]),
        ])
    }

    pub(crate) fn grown(self, margin: f32) -> Self {
        let [x0, y0, x1, y1] = self.0;
        Self([x0 - margin, y0 - margin, x1 + margin, y1 + margin])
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
