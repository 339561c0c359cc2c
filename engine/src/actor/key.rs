//! Motion keys and weighted picks: from a requested motion to a slot, and on to a variant.

use super::{ActorRules, Listener};
use crate::resource::{SlotLookup, Variant, variant_for_roll};
use crate::vocabulary::rule::rule;
use crate::{Key, Kind, Mistake, Mode, Motion, Observer, Record};

impl<O: Observer, L: Listener> ActorRules<'_, '_, O, L> {
    pub fn set_mode(&mut self, mode: Mode) {
        let is_polymorphed = match self.me.kind {
            Kind::Poly => true,
            Kind::Pc => self.me.race >= Kind::PLAYER_RACES,
            _ => false,
        };
        if is_polymorphed {
            rule!(self, "key.polymorph");
            self.me.mode = Mode::GENERAL;
        } else {
            rule!(self, "key.polymorph:declined");
            self.me.mode = mode;
        }
        if self.makes(Mistake::PolymorphKeepsMode) {
            self.me.mode = mode;
        }
    }

    /// The slot that a request for this motion uses.
    pub(super) fn look_up(&mut self, motion: Motion) -> Option<Key> {
        let (race, mode) = (self.race(), self.me.mode);
        let slot_in = |mode| Some(Key { mode, motion }).filter(|&key| !race.slot(key).is_empty());
        let mut found = match race.look_up(Key { mode, motion }) {
            SlotLookup::Own(key) => {
                rule!(self, "key.own");
                return Some(key);
            }
            SlotLookup::UnregisteredMode if self.makes(Mistake::UnregisteredModeFallsBack) => {
                slot_in(mode.parent())
            }
            SlotLookup::UnregisteredMode => {
                rule!(self, "key.unregistered-mode");
                return None;
            }
            SlotLookup::Parent(key) => Some(key),
            SlotLookup::Missing => None,
        };
        rule!(self, "key.parent:horse" if mode.is_horse_weapon(), else "key.parent:general");
        if self.makes(Mistake::HorseFallsToGeneral) {
            found = slot_in(Mode::GENERAL);
        }
        if self.makes(Mistake::FallbackChain) {
            found = found.or_else(|| slot_in(Mode::GENERAL));
        }
        if found.is_none() {
            rule!(self, "key.missing");
        }
        found
    }

    /// The number of the variant to start.
    pub(super) fn pick(&mut self, key: Key, slot: &[Variant]) -> usize {
        if slot.len() < 2 {
            rule!(self, "pick.single");
            if self.makes(Mistake::SingleVariantRolls) {
                self.context.environment.generator.roll();
            }
            return 0;
        }
        let generator = &mut self.context.environment.generator;
        let roll = generator.roll();
        rule!(self, "pick.generator:stuck" if generator.is_stuck(), else "pick.generator:roll");

        let variant = match self.weigh(slot, roll) {
            Some(variant) => {
                rule!(self, "pick.remainder:declined");
                variant
            }
            None => self.remainder(slot),
        };
        self.write(Record::Pick {
            motion: key,
            roll,
            variant: variant as u32,
        });
        variant
    }

    fn weigh(&mut self, slot: &[Variant], mut roll: u32) -> Option<usize> {
        for variant in slot {
            let observer = &mut self.context.observer;
            observer.loaded_by(Some(&self.me.name), &variant.weighed_by);
        }
        let total: u32 = slot.iter().map(|variant| u32::from(variant.weight)).sum();
        match total {
            ..100 => rule!(self, "pick.weights:under-100"),
            100 => rule!(self, "pick.weights:exactly-100"),
            101.. => rule!(self, "pick.weights:over-100"),
        }
        if self.makes(Mistake::NormalisedWeights) {
            roll = roll * total / 100;
        }
        if self.makes(Mistake::InclusiveWeights) {
            return match roll {
                0 => Some(0),
                _ => variant_for_roll(slot, roll - 1),
            };
        }
        variant_for_roll(slot, roll)
    }

    fn remainder(&mut self, slot: &[Variant]) -> usize {
        rule!(self, "pick.remainder");
        if self.makes(Mistake::RemainderPicksLast) {
            return slot.len() - 1;
        }
        0
    }
}
