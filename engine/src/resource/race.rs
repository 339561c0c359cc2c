//! A loaded race: its modes, slots and variants.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{EventKind, Model, MotionData};
use crate::{Branches, Key, Mode, Motion, Sphere};

#[derive(Debug, Default)]
pub struct Race {
    pub number: u32,
    pub model: Model,
    pub modes: BTreeSet<Mode>,
    pub normal_attacks: BTreeMap<Mode, Motion>,
    /// The steps of each combo, by mode and combo type.
    pub combos: BTreeMap<(Mode, i32), Vec<Motion>>,
    /// Every variant, slot by slot in numeric order.
    pub variants: Vec<Variant>,
    /// Registrations that added no variant.
    pub dropped: Vec<Dropped>,
    pub(super) slots: HashMap<Key, Range<usize>>,
    /// How far its defending spheres reach from its position, over the ground.
    pub(crate) girth: f32,
    pub(crate) loaded_by: Branches,
}

#[derive(Debug)]
pub struct Variant {
    pub key: Key,
    pub weight: u8,
    pub data: Arc<MotionData>,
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
        let samples = data
            .attack
            .iter()
            .flat_map(|attack| &attack.windows)
            .flat_map(|window| &window.samples);
        let sweep = samples
            .map(|sample| (sample.time, sample.time))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        Self {
            is_attack: data.is_attack(),
            has_loop_data: data.looping.is_some(),
            sweep,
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
        let mut cues: Vec<_> = data
            .events
            .iter()
            .map(|event| event.frame)
            .chain(data.sounds.iter().map(|sound| sound.frame))
            .collect();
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
    pub line: u32,
}

#[derive(Debug)]
pub struct Dropped {
    /// The resource path that it named.
    pub file: String,
    pub origin: Origin,
    pub why: WhyDropped,
}

#[derive(Debug, PartialEq, Eq)]
pub enum WhyDropped {
    Absent,
    FailsToLoad(PathBuf),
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
    pub file: &'a str,
    pub weight: u8,
    pub length: f32,
}
