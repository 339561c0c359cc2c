//! The steps of both levels, as cases and the protocol spell them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumDiscriminants, EnumIter, EnumString, IntoEnumIterator, IntoStaticStr};

use super::argument::{self, BadArgument, finite, point, require};
use super::{
    AddChanges, FishingStage, Level, Mode, Motion, MoveCommand, Name, UpdateChanges, Vec3,
};

/// What a step sets as a target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected an actor's id or a point [x, y, z]")]
pub enum Aim {
    /// An actor, by its id.
    Actor(Name),
    /// A fixed point.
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

/// What a step does. docs/behaviour.md and docs/game.md define each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, EnumDiscriminants)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
#[strum_discriminants(
    name(Verb),
    doc = "A step's `do`, without its arguments.",
    derive(PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema),
    derive(Display, EnumIter, EnumString, IntoStaticStr),
    allow(missing_docs),
    serde(rename_all = "snake_case"),
    strum(serialize_all = "snake_case")
)]
#[allow(missing_docs, reason = "docs/formats.md and docs/game-format.md list them")]
#[rustfmt::skip]
pub enum Action {
    // Calls on an actor.
    SetLoop {
        motion: Motion,
        #[serde(default = "blend")] blend: f32,
        #[serde(default = "one")] speed: f32,
    },
    InterceptOnce {
        motion: Motion,
        #[serde(default = "blend")] blend: f32,
        #[serde(default = "one")] speed: f32,
        #[serde(default)] skill: u32,
    },
    InterceptLoop { motion: Motion, #[serde(default = "blend")] blend: f32 },
    PushOnce {
        motion: Motion,
        #[serde(default = "blend")] blend: f32,
        #[serde(default = "one")] speed: f32,
    },
    PushLoop {
        motion: Motion,
        #[serde(default = "blend")] blend: f32,
        #[serde(default = "one")] speed: f32,
    },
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

    // Descriptions of a resource.
    DescribeRace { race: u32 },
    DescribeMotion { file: String },

    // Packets from the server.
    GcAdd(AddChanges),
    GcUpdate(UpdateChanges),
    GcRemove {},
    GcStun {},
    GcDead {},
    GcMove(MoveCommand),
    GcSync { x: i32, y: i32 },
    GcOwn { owner: Name },
    GcWalkMode { walking: bool },
    GcFlyTarget {
        #[serde(default)] target: Option<Name>,
        #[serde(default)] x: i32,
        #[serde(default)] y: i32,
    },
    GcAddFlyTarget {
        #[serde(default)] target: Option<Name>,
        #[serde(default)] x: i32,
        #[serde(default)] y: i32,
    },
    GcFishing { what: FishingStage, #[serde(default)] rot: u8 },

    // The player's input.
    HoldDirection { facing: f32 },
    ReleaseDirection {},
    HoldAttack {},
    ReleaseAttack {},
    ClickGround { x: i32, y: i32 },
    ClickActor { target: Name, #[serde(default)] auto: bool },
    Select { target: Option<Name> },
    Cast {
        motion: Motion,
        #[serde(default)] skill: u8,
        #[serde(default)] loops: u8,
        #[serde(default)] moving: bool,
    },
}

/// Each of these goes by the four groups in which [`Action`] is declared.
impl Verb {
    /// The steps of one level.
    pub fn of_level(level: Level) -> impl Iterator<Item = Self> {
        Self::iter().filter(move |verb| verb.level() == level)
    }

    /// The level of the cases that may have this step.
    pub fn level(self) -> Level {
        if self.is_packet() || self.is_input() {
            Level::Game
        } else {
            Level::Actor
        }
    }

    /// Whether the step describes a resource.
    pub fn describes(self) -> bool {
        (Self::DescribeRace..Self::GcAdd).contains(&self)
    }

    /// Whether the step is a packet from the server.
    pub fn is_packet(self) -> bool {
        (Self::GcAdd..Self::HoldDirection).contains(&self)
    }

    /// Whether the step is the player's input.
    pub fn is_input(self) -> bool {
        self >= Self::HoldDirection
    }

    /// Whether the step has an `actor`.
    pub fn has_actor(self) -> bool {
        !self.describes() && !self.is_input()
    }
}

impl Action {
    /// Its `do`.
    pub fn verb(&self) -> Verb {
        self.into()
    }

    /// The actor that its arguments name, and the argument that does.
    #[rustfmt::skip]
    pub fn other_actor(&self) -> Option<(&'static str, &Name)> {
        match self {
            Self::SetOwner { owner } | Self::GcOwn { owner } => Some(("owner", owner)),
            Self::SetTarget { target: Aim::Actor(target) }
            | Self::AddTarget { target: Aim::Actor(target) }
            | Self::GcFlyTarget { target: Some(target), .. }
            | Self::GcAddFlyTarget { target: Some(target), .. }
            | Self::ClickActor { target, .. }
            | Self::Select { target: Some(target) } => Some(("target", target)),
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
            | PushLoop { blend, speed, .. } => {
                finite("blend", blend).and(argument::speed("speed", speed))
            }
            InterceptLoop { blend, .. } | Stop { blend } => finite("blend", blend),
            SetMoveSpeed { value } | SetAttackSpeed { value } => argument::speed("value", value),
            SetReach { value } => finite("value", value),
            AttackInput { facing }
            | Attack { facing }
            | ComboInput { facing }
            | Combo { facing, .. }
            | LookAt { facing }
            | SetFacing { facing } => finite("facing", facing),
            UseSkill { motion, .. } => {
                let skills = "must be one of SKILL_0 to SKILL_254";
                require(motion.is_skill(), "motion", skills)
            }
            SetTarget { ref target } | AddTarget { ref target } => match *target {
                Aim::Point(at) => point("target", at),
                Aim::Actor(_) => Ok(()),
            },
            Place { at } | SetFishingSpot { at } => point("at", at),
            Fade { alpha, seconds } => finite("alpha", alpha).and(finite("seconds", seconds)),
            HitStop { seconds } => finite("seconds", seconds),
            GcMove(command) => command.check(),
            GcFishing { rot, .. } => argument::rot(rot),
            HoldDirection { facing } => {
                let is_wrapped = (0.0..360.0).contains(&facing);
                require(is_wrapped, "facing", "must be from 0 to below 360")
            }
            Cast { motion, loops, .. } => argument::short_skill(motion, loops),
            _ => Ok(()),
        }
    }
}
