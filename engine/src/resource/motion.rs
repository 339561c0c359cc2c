//! What an .msa and its sound script hold, in the shape in which `describe_motion` writes it.

// Doc comments here would become a part of the published schemas.
#![expect(missing_docs, reason = "the fields are the keys of docs/resources.md")]

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use strum::EnumDiscriminants;

use super::ProjectileData;
use super::clip::ClipMemo;
use crate::vocabulary::rounding::rounded;
use crate::vocabulary::rule::branch;
use crate::{Branch, Branches, Sphere, Vec3};

/// frames(s) of docs/behaviour.md: 0.5 s is frame 29.
pub fn frames(seconds: f32) -> i32 {
    (seconds / (1.0 / 60.0)) as i32
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct MotionData {
    /// The .msa's own resource path.
    #[serde(skip)]
    pub file: Arc<str>,
    pub clip: String,
    /// `MotionDuration`, which is not the motion's length.
    pub duration: f32,
    pub accumulation: Option<Vec3>,
    pub combo: Option<ComboWindow>,
    pub attack: Option<Attack>,
    #[serde(rename = "loop")]
    pub looping: Option<Looping>,
    pub events: Vec<Event>,
    pub sounds: Vec<Sound>,
    #[serde(skip)]
    pub(crate) clip_memo: ClipMemo,
    #[serde(skip)]
    pub(crate) loaded_by: Branches,
}

impl MotionData {
    /// Whether an actor with this data is attacking.
    pub fn is_attack(&self) -> bool {
        let sweeps = |attack: &Attack| matches!(attack.motion_type, 1 | 2);
        let splashes = |event: &Event| event.kind() == EventKind::Splash;
        self.attack.as_ref().is_some_and(sweeps) || self.events.iter().any(splashes)
    }
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct ComboWindow {
    pub pre_input: f32,
    pub direct_input: f32,
    pub input_limit: f32,
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Looping {
    pub count: i32,
    pub cancel: bool,
    pub start: f32,
    pub end: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, serde::Deserialize, JsonSchema)]
pub struct Damage {
    pub attack_type: i32,
    pub hit_type: i32,
    pub stiffen: f32,
    pub invisible: f32,
    pub force: f32,
    pub hit_limit: i32,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Attack {
    #[serde(flatten)]
    pub damage: Damage,
    pub motion_type: i32,
    pub windows: Vec<HitWindow>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct HitWindow {
    pub start: f32,
    pub end: f32,
    pub bone: String,
    /// Ordered by time. A trace gives only their number.
    #[serde(serialize_with = "count")]
    #[schemars(with = "usize")]
    pub samples: Vec<Sample>,
    /// Of its group in the file, in bytes.
    #[serde(skip)]
    pub offset: usize,
}

impl HitWindow {
    /// Both ends are included.
    #[inline]
    pub(crate) fn samples_between(&self, from: f32, to: f32) -> impl Iterator<Item = &Sample> {
        let later = match &self.samples[..] {
            [first, ..] if first.time > to => &[],
            [.., last] if last.time < from => &[],
            all => &all[all.partition_point(|sample| sample.time < from)..],
        };
        later.iter().take_while(move |sample| sample.time <= to)
    }
}

fn count<S: Serializer>(samples: &[Sample], serializer: S) -> Result<S::Ok, S::Error> {
    samples.len().serialize(serializer)
}

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub time: f32,
    pub base: Vec3,
    pub tip: Vec3,
}

#[derive(Debug, JsonSchema)]
#[schemars(with = "SpeltEvent<'static>")]
pub struct Event {
    pub time: f32,
    pub frame: i32,
    pub effect: EventEffect,
    /// Of its group in the file, in bytes.
    pub offset: usize,
}

impl Event {
    pub fn kind(&self) -> EventKind {
        (&self.effect).into()
    }

    pub(crate) fn frame_branch(&self) -> Branch {
        let is_nearest = (self.time * 60.0).round() as i32 == self.frame;
        branch!("event.frame:nearest" if is_nearest, else "event.frame:truncated")
    }
}

// With `kind` first, as in the goldens, so that equal records are equal bytes.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Event")]
struct SpeltEvent<'a> {
    kind: EventKind,
    time: f32,
    frame: i32,
    #[serde(flatten)]
    effect: &'a EventEffect,
}

impl Serialize for Event {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SpeltEvent {
            kind: self.kind(),
            time: self.time,
            frame: self.frame,
            effect: &self.effect,
        }
        .serialize(serializer)
    }
}

#[derive(Debug, Serialize, JsonSchema, EnumDiscriminants)]
#[serde(untagged)]
#[strum_discriminants(
    name(EventKind),
    derive(Serialize, JsonSchema, strum::Display),
    serde(rename_all = "snake_case"),
    strum(serialize_all = "snake_case")
)]
#[rustfmt::skip]
pub enum EventEffect {
    Effect {
        file: Arc<str>,
        #[serde(serialize_with = "rounded")] offset: Vec3,
        bone: String,
        independent: bool,
        attaching: bool,
        following: bool,
    },
    Shake { seconds: f32, power: i32, range: i32 },
    Splash { seconds: f32, send: bool, #[serde(flatten)] damage: Damage, spheres: Vec<Sphere> },
    Sound { file: Arc<str> },
    Fly {
        file: Arc<str>,
        #[serde(serialize_with = "rounded")] offset: Vec3,
        bone: String,
        attaching: bool,
        /// What `file` holds, if the pack loaded this motion and that file loads.
        #[serde(skip)] projectile: Option<ProjectileData>,
    },
    Show {},
    Hide {},
    Warp {},
    TargetEffect {
        file: Arc<str>,
        #[serde(serialize_with = "rounded")] offset: Vec3,
        following: bool,
        fishing: bool,
    },
}

/// One entry of the sound script.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Sound {
    pub frame: i32,
    pub file: String,
    /// The file as the script spells it, which is what the throttle goes by.
    #[serde(skip)]
    pub spelling: Arc<str>,
}
