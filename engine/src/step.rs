//! What can be asked of a world: spawns and steps, as cases and the protocol spell them.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumDiscriminants, EnumIter, EnumString, IntoStaticStr};

use crate::{Mode, Motion, Vec3};

/// An actor's id in steps and traces.
pub type Name = Arc<str>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, EnumIter)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Pc,
    Poly,
    Monster,
    Npc,
    Stone,
    Door,
    Building,
}

impl Kind {
    /// Races below this number are the players'.
    pub const PLAYER_RACES: u32 = 8;

    pub fn usual_for(race: u32) -> Self {
        if race < Self::PLAYER_RACES {
            Self::Pc
        } else {
            Self::Monster
        }
    }

    pub fn usual_team(self) -> i32 {
        i32::from(!matches!(self, Self::Pc | Self::Poly))
    }
}

/// A new actor, with nothing left to a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Spawn {
    pub id: Name,
    pub race: u32,
    pub kind: Kind,
    /// The local player's own actor.
    pub main: bool,
    /// Actors hit only other teams.
    pub team: i32,
    pub at: Vec3,
    /// Degrees: 0 faces -y and 90 faces +x.
    pub facing: f32,
    pub mode: Mode,
    /// The race of its mount.
    pub horse: Option<u32>,
    /// Its clock at spawn, in seconds.
    pub age: f32,
}

impl Spawn {
    /// An actor at the origin, with the defaults of a case.
    pub fn new(id: impl Into<Name>, race: u32) -> Self {
        let kind = Kind::usual_for(race);
        let (team, mode) = (kind.usual_team(), Mode::GENERAL);
        Self {
            id: id.into(),
            race,
            kind,
            main: false,
            team,
            at: Vec3::ZERO,
            facing: 0.0,
            mode,
            horse: None,
            age: 0.0,
        }
    }

    pub fn check(&self) -> Result<(), BadArgument> {
        point("at", self.at)
            .and(finite("facing", self.facing))
            .and(finite("age", self.age))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected an actor's id or a point [x, y, z]")]
pub enum Aim {
    Actor(Name),
    Point(Vec3),
}

pub(crate) const BLEND: f32 = 0.1;
pub(crate) const GAIT_BLEND: f32 = 0.15;

fn blend() -> f32 {
    BLEND
}

fn stop_blend() -> f32 {
    GAIT_BLEND
}

fn one() -> f32 {
    1.0
}

/// What a step does. docs/behaviour.md defines each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, EnumDiscriminants)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
#[strum_discriminants(
    name(Verb),
    doc = "A step's `do`, without its arguments.",
    derive(PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema, Display, EnumIter, EnumString, IntoStaticStr),
    serde(rename_all = "snake_case"),
    strum(serialize_all = "snake_case")
)]
#[rustfmt::skip]
pub enum Action {
    SetLoop { motion: Motion, #[serde(default = "blend")] blend: f32, #[serde(default = "one")] speed: f32 },
    InterceptOnce {
        motion: Motion,
        #[serde(default = "blend")] blend: f32,
        #[serde(default = "one")] speed: f32,
        #[serde(default)] skill: u32,
    },
    InterceptLoop { motion: Motion, #[serde(default = "blend")] blend: f32 },
    PushOnce { motion: Motion, #[serde(default = "blend")] blend: f32, #[serde(default = "one")] speed: f32 },
    PushLoop { motion: Motion, #[serde(default = "blend")] blend: f32, #[serde(default = "one")] speed: f32 },
    SetMode { mode: Mode },
    Move {},
    Stop { #[serde(default = "stop_blend")] blend: f32 },
    Stun {},
    Die {},
    Revive {},
    Shot {},
    ClearTargets {},
    Despawn {},
    SetLoopCount { value: i32 },
    SetComboType { value: i32 },
    SetMoveSpeed { value: f32 },
    SetAttackSpeed { value: f32 },
    SetReach { value: f32 },
    SetWalking { value: bool },
    SetFaint { value: bool },
    SetParalysis { value: bool },
    SetSleep { value: bool },
    SetResistFall { value: bool },
    AttackInput { #[serde(default)] facing: f32 },
    Attack { #[serde(default)] facing: f32 },
    ComboInput { #[serde(default)] facing: f32 },
    Combo { motion: Motion, #[serde(default)] facing: f32 },
    UseSkill {
        motion: Motion,
        #[serde(default)] skill: u32,
        #[serde(default)] loops: i32,
        #[serde(default)] moving: bool,
    },
    KnockBack { to: [i32; 2] },
    SetOwner { owner: Name },
    SetTarget { target: Aim },
    AddTarget { target: Aim },
    LookAt { facing: f32 },
    SetFacing { facing: f32 },
    Place { at: Vec3 },
    SetFishingSpot { at: Vec3 },
    Fade { alpha: f32, seconds: f32 },
    HitStop { seconds: f32 },
    DescribeRace { race: u32 },
    DescribeMotion { file: String },
}

impl Verb {
    /// Whether the step describes a resource, and so has no actor.
    pub fn describes(self) -> bool {
        matches!(self, Self::DescribeRace | Self::DescribeMotion)
    }
}

impl Action {
    pub fn verb(&self) -> Verb {
        self.into()
    }

    /// The actor that its arguments name, and the argument that does.
    pub fn other_actor(&self) -> Option<(&'static str, &Name)> {
        match self {
            Self::SetOwner { owner } => Some(("owner", owner)),
            Self::SetTarget {
                target: Aim::Actor(name),
            }
            | Self::AddTarget {
                target: Aim::Actor(name),
            } => Some(("target", name)),
            _ => None,
        }
    }

    /// Refuses the arguments that no client would pass.
    pub fn check(&self) -> Result<(), BadArgument> {
        use Action::*;
        match *self {
            SetLoop { blend, speed, .. }
            | InterceptOnce { blend, speed, .. }
            | PushOnce { blend, speed, .. }
            | PushLoop { blend, speed, .. } => finite("blend", blend).and(positive("speed", speed)),
            InterceptLoop { blend, .. } | Stop { blend } => finite("blend", blend),
            SetMoveSpeed { value } | SetAttackSpeed { value } => positive("value", value),
            SetReach { value } => finite("value", value),
            AttackInput { facing }
            | Attack { facing }
            | ComboInput { facing }
            | Combo { facing, .. }
            | LookAt { facing }
            | SetFacing { facing } => finite("facing", facing),
            UseSkill { motion, .. } => require(
                motion.is_skill(),
                "motion",
                "must be one of SKILL_0 to SKILL_254",
            ),
            SetTarget {
                target: Aim::Point(at),
            }
            | AddTarget {
                target: Aim::Point(at),
            } => point("target", at),
            Place { at } | SetFishingSpot { at } => point("at", at),
            Fade { alpha, seconds } => finite("alpha", alpha).and(finite("seconds", seconds)),
            HitStop { seconds } => finite("seconds", seconds),
            _ => Ok(()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{argument}` {requirement}")]
pub struct BadArgument {
    pub argument: &'static str,
    requirement: &'static str,
}

fn require(
    holds: bool,
    argument: &'static str,
    requirement: &'static str,
) -> Result<(), BadArgument> {
    if holds {
        Ok(())
    } else {
        Err(BadArgument {
            argument,
            requirement,
        })
    }
}

fn finite(argument: &'static str, value: f32) -> Result<(), BadArgument> {
    require(
        value.is_finite(),
        argument,
        "must be a finite 32-bit number",
    )
}

fn positive(argument: &'static str, value: f32) -> Result<(), BadArgument> {
    finite(argument, value).and(require(
        value > 0.0,
        argument,
        "must be above 0, since it is a speed",
    ))
}

fn point(argument: &'static str, at: Vec3) -> Result<(), BadArgument> {
    <[f32; 3]>::from(at)
        .into_iter()
        .try_for_each(|axis| finite(argument, axis))
}
