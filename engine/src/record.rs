//! What a world reports as it happens, as traces spell it (docs/formats.md).

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};
use strum::{Display, EnumDiscriminants, EnumIter, EnumString, IntoStaticStr};

use crate::resource::{EventKind, MotionData, RaceSummary, VariantSummary};
use crate::{Key, Motion, Vec3, Verb};

#[derive(Clone, Debug, Serialize, JsonSchema, EnumDiscriminants)]
#[serde(tag = "type", rename_all = "snake_case")]
#[strum_discriminants(
    name(RecordType),
    doc = "A record's `type`, without its fields.",
    derive(PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema, Display, EnumIter, EnumString, IntoStaticStr),
    serde(rename_all = "snake_case"),
    strum(serialize_all = "snake_case")
)]
#[rustfmt::skip]
pub enum Record<'a> {
    /// A roll chose among a slot's variants.
    Pick { motion: Key, roll: u32, variant: u32 },
    /// A clip was handed to the renderer.
    Play { motion: Key, variant: u32, once: bool, blend: f32, speed: f32 },
    /// The renderer was told to keep the last pose.
    Hold,
    /// LoopData set the actor's clock back.
    Rewind { time: f32 },
    /// A motion event came due; what it did follows.
    Event { index: u32, kind: EventKind, frame: i32 },
    /// An effect was placed in the world, or attached to an actor.
    Effect { file: &'a str, #[serde(flatten)] place: EffectPlace<'a> },
    /// A fishing effect was stopped.
    EffectEnd { file: &'a str },
    /// A projectile was launched.
    Fly { file: &'a str, #[serde(serialize_with = "rounded")] from: Vec3, target: Target<'a>, skill: u32 },
    /// The screen shook.
    Shake { seconds: f32, power: i32 },
    /// A sound played.
    Sound { file: &'a str, frame: i32 },
    /// A hit landed; `send` says that the server is told.
    Hit { victim: &'a str, skill: u32, send: bool },
    /// What the network layer is told.
    Notify(Notice),
    /// A step's answer, after the records that it caused.
    Result { #[serde(rename = "do")] verb: Verb, ok: bool },
    /// The actor left, and its horse with it.
    Despawn,
    /// The answer to `describe_race`; its slots follow.
    Race { race: u32, ok: bool, #[serde(flatten)] summary: Option<RaceSummary<'a>> },
    /// One slot of the race just described.
    Slot { race: u32, motion: Key, variants: &'a [VariantSummary<'a>] },
    /// The answer to `describe_motion`.
    MotionFile { file: &'a str, ok: bool, #[serde(flatten)] data: Option<&'a MotionData> },
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
#[rustfmt::skip]
pub enum EffectPlace<'a> {
    World { #[serde(serialize_with = "rounded")] at: Vec3 },
    Attached { on: &'a str, bone: Option<&'a str>, #[serde(serialize_with = "rounded")] offset: Vec3 },
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Target<'a> {
    Actor(&'a str),
    Point(#[serde(serialize_with = "rounded")] Vec3),
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(tag = "what", rename_all = "snake_case")]
#[rustfmt::skip]
pub enum Notice {
    Move(Stance),
    Stop(Stance),
    Warp(Stance),
    Attack { #[serde(flatten)] stance: Stance, motion: Motion },
    Skill { #[serde(flatten)] stance: Stance, motion: Motion, arg: i32 },
    Shoot { skill: u32 },
    Aim,
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Stance {
    #[serde(serialize_with = "rounded")]
    pub at: Vec3,
    #[serde(serialize_with = "rounded")]
    pub facing: f32,
}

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
