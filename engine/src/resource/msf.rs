//! Reading a projectile's file (msf.fields).

use serde::{Deserialize, Serialize};

use super::text::Document;
use super::{Failure, Reading};
use crate::Vec3;

/// How a projectile flies: all of an `.msf` but its looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ProjectileData {
    /// `InitialVelocity`, in centimetres a second.
    pub initial_velocity: f32,
    /// `Range`: how far it flies at most.
    pub range: f32,
    /// `BombRange`: how near it must come to its target.
    pub bomb_range: f32,
    /// `SpreadingFlag`
    pub spreading: bool,
    /// `MaintainParallelFlag`
    pub maintain_parallel: bool,
    /// `HomingFlag`
    pub homing: bool,
    /// `HitOnBackground`
    pub hit_on_background: bool,
    /// `HitOnAnotherMonster`
    pub hit_on_another_monster: bool,
    /// `PierceCount`
    pub pierce_count: i32,
    /// `ConeAngle`, in degrees.
    pub cone_angle: f32,
    /// `RollAngle`, in degrees.
    pub roll_angle: f32,
    /// `Gravity`, which is added to the velocity's z.
    pub gravity: f32,
    /// `HomingStartTime`, in seconds after the launch.
    pub homing_start_time: f32,
    /// `HomingMaxAngle`, in degrees.
    pub homing_max_angle: f32,
    /// `Acceleration`
    pub acceleration: Vec3,
}

impl ProjectileData {
    /// Reads an .msf as the client does.
    pub fn parse(source: &[u8]) -> Result<Self, Failure> {
        Reading::default().msf(source)
    }
}

impl Reading {
    pub(super) fn msf(&mut self, source: &[u8]) -> Result<ProjectileData, Failure> {
        let document = Document::read(source, self)?;
        let root = document.root();
        Ok(ProjectileData {
            initial_velocity: self.required(root, "InitialVelocity")?,
            range: self.required(root, "Range")?,
            bomb_range: self.optional(root, "BombRange").unwrap_or(10.0),
            spreading: self.or_zero(root, "SpreadingFlag"),
            maintain_parallel: self.or_zero(root, "MaintainParallelFlag"),
            homing: self.or_zero(root, "HomingFlag"),
            hit_on_background: self.or_zero(root, "HitOnBackground"),
            hit_on_another_monster: self.or_zero(root, "HitOnAnotherMonster"),
            pierce_count: self.or_zero(root, "PierceCount"),
            cone_angle: self.or_zero(root, "ConeAngle"),
            roll_angle: self.or_zero(root, "RollAngle"),
            gravity: self.or_zero(root, "Gravity"),
            homing_start_time: self.or_zero(root, "HomingStartTime"),
            homing_max_angle: self.or_zero(root, "HomingMaxAngle"),
            acceleration: self.or_zero(root, "Acceleration"),
        })
    }
}
