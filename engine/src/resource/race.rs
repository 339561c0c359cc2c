//! A loaded race: its modes, slots and variants.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::script::Registration;
use super::{EventKind, Model, MotionData};
use crate::{Branches, Key, Mode, Motion, Sphere};

/// What a race can play, and its spheres.
#[derive(Debug, Default)]
pub struct Race {
    /// As packets and cases give it.
    pub number: u32,
    /// Empty if the script loaded none.
    pub model: Model,
    /// The resource path of the model, if one loaded.
    pub model_file: Option<String>,
    /// The resource path of the motion list, if the race has its motions from one.
    pub list_file: Option<String>,
    /// Those that are registered, even if they have no slot.
    pub modes: BTreeSet<Mode>,
    /// The motion that each mode attacks with outside a combo.
    pub normal_attacks: BTreeMap<Mode, Motion>,
    /// The steps of each combo, by mode and combo type.
    pub combos: BTreeMap<(Mode, i32), Vec<Motion>>,
    /// Every variant, slot by slot in numeric order.
    pub variants: Vec<Variant>,
    /// Registrations that added no variant.
    pub dropped: Vec<Dropped>,
    pub(super) slots: HashMap<Key, Range<usize>>,
    pub(crate) loaded_by: Branches,
}

/// One of the motion files that a slot picks among.
#[derive(Debug)]
pub struct Variant {
    /// Of its slot.
    pub key: Key,
    /// Out of 100 rolls, in a slot of several.
    pub weight: u8,
    /// Shared with every variant of the same file.
    pub data: Arc<MotionData>,
    /// Where it was registered.
    pub origin: Origin,
    pub(crate) outline: Outline,
    /// Whether starting it by an intercept notifies `aim`.
    pub(crate) aims: bool,
    /// The frames that have an event or a sound, in order.
    pub(crate) cues: Vec<i32>,
    /// The branches that decided its weight.
    pub(crate) weighed_by: Branches,
}

/// What every tick asks of an actor's data. The actor keeps a copy, to spare it the way there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Outline {
    pub is_attack: bool,
    pub has_loop_data: bool,
    /// The times of its first and last hit samples.
    pub sweep: Option<(f32, f32)>,
}

impl Outline {
    fn of(data: &MotionData) -> Self {
        let windows = data.attack.iter().flat_map(|attack| &attack.windows);
        let samples = windows.flat_map(|window| &window.samples);
        let times = samples.map(|sample| sample.time);
        let (first, last) = (times.clone().reduce(f32::min), times.reduce(f32::max));
        Self {
            is_attack: data.is_attack(),
            has_loop_data: data.looping.is_some(),
            sweep: first.zip(last),
        }
    }
}

impl Variant {
    pub(super) fn new(
        key: Key,
        weight: u8,
        data: Arc<MotionData>,
        origin: Origin,
        weighed_by: Branches,
    ) -> Self {
        let mut cues: Vec<_> = data.events.iter().map(|event| event.frame).collect();
        cues.extend(data.sounds.iter().map(|sound| sound.frame));
        cues.sort_unstable();
        cues.dedup();
        let aiming = [EventKind::Fly, EventKind::Warp, EventKind::TargetEffect];
        let aims = data
            .events
            .iter()
            .any(|event| aiming.contains(&event.kind()));
        Self {
            key,
            weight,
            outline: Outline::of(&data),
            aims,
            cues,
            data,
            origin,
            weighed_by,
        }
    }
}

/// The first variant at which the running sum of weights exceeds the roll (pick.weights).
/// Nothing if the weights run out first, which leaves variant 0 (pick.remainder).
#[inline]
pub fn variant_for_roll(slot: &[Variant], roll: u32) -> Option<usize> {
    let mut sum = 0;
    slot.iter().position(|variant| {
        sum += u32::from(variant.weight);
        sum > roll
    })
}

/// How many of the 100 rolls pick each variant of a slot.
pub fn pick_chances(slot: &[Variant]) -> Vec<u32> {
    let mut chances = vec![0; slot.len()];
    if !slot.is_empty() {
        for roll in 0..100 {
            chances[variant_for_roll(slot, roll).unwrap_or(0)] += 1;
        }
    }
    chances
}

/// Where a request for a motion in a mode leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotLookup {
    /// The mode has that slot (key.own).
    Own(Key),
    /// The mode's parent has it (key.parent).
    Parent(Key),
    /// The race lacks the mode, so its parent is not tried (key.unregistered-mode).
    UnregisteredMode,
    /// Neither the mode nor its parent has it (key.missing).
    Missing,
}

impl SlotLookup {
    /// The slot that was found.
    pub fn key(self) -> Option<Key> {
        match self {
            Self::Own(key) | Self::Parent(key) => Some(key),
            Self::UnregisteredMode | Self::Missing => None,
        }
    }
}

/// The line of the script or of a motion list that registered something.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    /// As a message shows it.
    pub file: Arc<str>,
    /// From 1.
    pub line: u32,
}

impl Registration {
    /// Its file and line.
    pub fn origin(&self) -> Origin {
        Origin {
            file: self.file.clone(),
            line: self.line,
        }
    }
}

/// A registration that added nothing.
#[derive(Debug)]
pub struct Dropped {
    /// The resource path that it named.
    pub file: String,
    /// Where it was made.
    pub origin: Origin,
    /// What kept it out.
    pub why: WhyDropped,
}

/// Why a registration added nothing.
#[derive(Debug, PartialEq, Eq)]
pub enum WhyDropped {
    /// The pack has no such file.
    Absent,
    /// The client rejects this file.
    FailsToLoad(PathBuf),
    /// The race lacked this mode at the time.
    ModeNotRegistered(Mode),
}

impl Race {
    /// Where a slot's variants lie in [`Self::variants`].
    pub(crate) fn slot_range(&self, key: Key) -> Option<Range<usize>> {
        self.slots.get(&key).cloned()
    }

    /// Empty where the race has no such slot.
    pub fn slot(&self, key: Key) -> &[Variant] {
        &self.variants[self.slot_range(key).unwrap_or_default()]
    }

    /// Finds the slot that a request uses.
    #[inline]
    pub fn look_up(&self, requested: Key) -> SlotLookup {
        if self.slots.contains_key(&requested) {
            return SlotLookup::Own(requested);
        }
        if !self.modes.contains(&requested.mode) {
            return SlotLookup::UnregisteredMode;
        }
        let in_parent = Key {
            mode: requested.mode.parent(),
            ..requested
        };
        if self.slots.contains_key(&in_parent) {
            SlotLookup::Parent(in_parent)
        } else {
            SlotLookup::Missing
        }
    }

    /// The variants that [`Self::look_up`] leads to. Empty where it fails.
    pub fn resolve(&self, requested: Key) -> &[Variant] {
        let found = self.look_up(requested).key();
        found.map_or(&[], |key| self.slot(key))
    }

    /// In numeric order. None is empty.
    pub fn slots(&self) -> impl Iterator<Item = &[Variant]> {
        self.variants.chunk_by(|a, b| a.key == b.key)
    }

    /// For a `race` record.
    pub fn summary(&self) -> RaceSummary<'_> {
        RaceSummary {
            model: &self.model.base_model,
            motion_list: &self.model.motion_list,
            modes: &self.modes,
            normal_attacks: self
                .normal_attacks
                .iter()
                .map(|(&mode, &motion)| NormalAttack { mode, motion })
                .collect(),
            combos: self
                .combos
                .iter()
                .map(|(&(mode, combo_type), motions)| Combo {
                    mode,
                    combo_type,
                    motions,
                })
                .collect(),
            defending: &self.model.defending,
        }
    }
}

/// What a `race` record says of a race that loaded.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct RaceSummary<'a> {
    model: &'a str,
    motion_list: &'a str,
    modes: &'a BTreeSet<Mode>,
    normal_attacks: Vec<NormalAttack>,
    combos: Vec<Combo<'a>>,
    defending: &'a [Sphere],
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
struct NormalAttack {
    mode: Mode,
    motion: Motion,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
struct Combo<'a> {
    mode: Mode,
    combo_type: i32,
    motions: &'a [Motion],
}

/// What a `slot` record says of a variant.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct VariantSummary<'a> {
    /// Its resource path.
    pub file: &'a str,
    /// As registered.
    pub weight: u8,
    /// In seconds.
    pub length: f32,
}
