//! From a requested motion to a slot, and from a slot to a variant.

use super::Acting;
use crate::resource::Variant;
use crate::rule::rule;
use crate::{Key, Kind, Mistake, Mode, Motion, Observer, Record};

impl<O: Observer> Acting<'_, '_, O> {
    pub(super) fn set_mode(&mut self, mode: Mode) {
        let polymorphed = self.me.kind == Kind::Poly
            || self.me.kind == Kind::Pc && self.me.race >= Kind::PLAYER_RACES;
        rule!(
            self,
            if polymorphed {
                "key.polymorph"
            } else {
                "key.polymorph:declined"
            }
        );
        self.me.mode = if polymorphed && !self.makes(Mistake::PolymorphKeepsMode) {
            Mode::GENERAL
        } else {
            mode
        };
    }

    pub(super) fn look_up(&mut self, motion: Motion) -> Option<Key> {
        let (race, mode) = (self.race(), self.me.mode);
        let slot_in =
            |mode| Some(Key { mode, motion }).filter(|&key| race.slot_range(key).is_some());
        if let Some(key) = slot_in(mode) {
            rule!(self, "key.own");
            return Some(key);
        }
        if !race.modes.contains(&mode) && !self.makes(Mistake::UnregisteredModeFallsBack) {
            rule!(self, "key.unregistered-mode");
            return None;
        }
        rule!(
            self,
            if mode.is_horse_weapon() {
                "key.parent:horse"
            } else {
                "key.parent:general"
            }
        );
        let parent = if self.makes(Mistake::HorseFallsToGeneral) {
            Mode::GENERAL
        } else {
            mode.parent()
        };
        let key = slot_in(parent)
            .or_else(|| slot_in(Mode::GENERAL).filter(|_| self.makes(Mistake::FallbackChain)));
        if key.is_none() {
            rule!(self, "key.missing");
        }
        key
    }

    pub(super) fn pick(&mut self, key: Key, slot: &[Variant]) -> usize {
        if slot.len() < 2 {
            rule!(self, "pick.single");
            if self.makes(Mistake::SingleVariantRolls) {
                self.scene.stage.generator.roll();
            }
            return 0;
        }
        let roll = self.scene.stage.generator.roll();
        rule!(
            self,
            if self.scene.stage.generator.is_stuck() {
                "pick.generator:stuck"
            } else {
                "pick.generator:roll"
            }
        );
        let variant = self.weigh(roll, slot);
        self.write(Record::Pick {
            motion: key,
            roll,
            variant: variant as u32,
        });
        variant
    }

    fn weigh(&mut self, roll: u32, slot: &[Variant]) -> usize {
        slot.iter().for_each(|variant| {
            self.scene
                .observer
                .loaded_by(Some(&self.me.name), &variant.weighed_by)
        });
        let total: u32 = slot.iter().map(|variant| u32::from(variant.weight)).sum();
        match total {
            ..100 => rule!(self, "pick.weights:under-100"),
            100 => rule!(self, "pick.weights:exactly-100"),
            101.. => rule!(self, "pick.weights:over-100"),
        }
        let roll = if self.makes(Mistake::NormalisedWeights) {
            roll * total / 100
        } else {
            roll
        };
        let mut sum = u32::from(self.makes(Mistake::InclusiveWeights));
        let exceeding = slot.iter().position(|variant| {
            sum += u32::from(variant.weight);
            sum > roll
        });
        exceeding.unwrap_or_else(|| {
            rule!(self, "pick.remainder");
            if self.makes(Mistake::RemainderPicksLast) {
                slot.len() - 1
            } else {
                0
            }
        })
    }
}
