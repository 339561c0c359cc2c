//! The rounding of positions and angles in traces.

use serde::{Serialize, Serializer};

use super::Vec3;

/// A value that depends on the platform's trigonometry, and that traces therefore round to 0.001.
pub(crate) trait Spatial: Copy + Serialize {
    fn rounded(self) -> Self;
}

impl Spatial for f32 {
    fn rounded(self) -> Self {
        if self as i32 as f32 == self {
            self
        } else {
            ((f64::from(self) * 1000.0).round() / 1000.0) as f32
        }
    }
}

impl Spatial for Vec3 {
    fn rounded(self) -> Self {
        self.map(f32::rounded)
    }
}

pub(crate) fn rounded<S: Serializer>(
    value: &impl Spatial,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    value.rounded().serialize(serializer)
}
