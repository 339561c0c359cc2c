//! Refusing the arguments that no client would pass.

use super::{Motion, Vec3};

/// An argument of a step or an actor, and what is wrong with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{argument}` {requirement}")]
pub struct BadArgument {
    /// Its key.
    pub argument: &'static str,
    requirement: &'static str,
}

type Checked = Result<(), BadArgument>;

pub(super) fn require(holds: bool, argument: &'static str, requirement: &'static str) -> Checked {
    if holds {
        return Ok(());
    }
    Err(BadArgument {
        argument,
        requirement,
    })
}

pub(super) fn finite(argument: &'static str, value: f32) -> Checked {
    let requirement = "must be a finite 32-bit number";
    require(value.is_finite(), argument, requirement)
}

pub(super) fn speed(argument: &'static str, value: f32) -> Checked {
    finite(argument, value)?;
    let requirement = "must be above 0, since it is a speed";
    require(value > 0.0, argument, requirement)
}

pub(super) fn point(argument: &'static str, at: Vec3) -> Checked {
    finite(argument, at.x)?;
    finite(argument, at.y)?;
    finite(argument, at.z)
}

pub(super) fn rot(rot: u8) -> Checked {
    require(rot < 72, "rot", "must be 0 to 71, a facing in fifths")
}

/// A skill that fits the two bytes which a packet has for it.
pub(super) fn short_skill(motion: Motion, loops: u8) -> Checked {
    let fits = (Motion::skill(0)..=Motion::skill(127)).contains(&motion);
    require(fits, "motion", "must be one of SKILL_0 to SKILL_127")?;
    require(loops <= 15, "loops", "must be at most 15")
}
