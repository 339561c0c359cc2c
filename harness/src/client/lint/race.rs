//! What one race lacks.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use m2parity_engine::resource::script::{Call, Registration};
use m2parity_engine::resource::{Origin, Race, Variant, WhyDropped, pick_chances};
use m2parity_engine::{Key, Mode, Motion};

use super::races::is_mounted;
use super::{Finding, weights};
use crate::format::lint_code::Code;
use crate::words::{Phrase, phrase};

pub struct RaceCheck<'a> {
    race: &'a Race,
    /// What a message calls the race.
    name: Phrase,
    /// Where the race is created or named.
    origin: Origin,
    /// Nothing for a race from a motion list.
    calls: Option<&'a [Registration]>,
    pub findings: Vec<Finding>,
}

impl<'a> RaceCheck<'a> {
    pub fn new(
        race: &'a Race,
        name: Phrase,
        origin: Origin,
        calls: Option<&'a [Registration]>,
    ) -> Self {
        Self {
            race,
            name,
            origin,
            calls,
            findings: Vec::new(),
        }
    }

    /// One line of a script may serve several races, which differ. Those of one list do not.
    pub fn with_race(&self, message: Phrase) -> Phrase {
        match self.calls {
            Some(_) => phrase!("lint.in-race", race = self.name.clone(), message),
            None => message,
        }
    }

    pub fn add(&mut self, code: Code, origin: &Origin, message: Phrase) {
        let message = self.with_race(message);
        self.findings.push(Finding::at(code, origin, message));
    }

    pub fn add_to_race(&mut self, code: Code, message: Phrase) {
        self.findings.push(Finding::at(code, &self.origin, message));
    }

    fn lacks(&self, mode: Mode, motion: Motion) -> bool {
        self.race.resolve(Key { mode, motion }).is_empty()
    }

    /// A file that is absent, or fails to load, is reported with its kind.
    pub fn check_dropped(&mut self) {
        for dropped in &self.race.dropped {
            if let WhyDropped::ModeNotRegistered(mode) = dropped.why {
                let message = phrase!("lint.missing-mode", mode);
                self.add(Code::MissingMode, &dropped.origin, message);
            }
        }
    }

    pub fn check_model(&mut self, file: PathBuf) {
        let model = &self.race.model;
        if model.body.is_empty() && model.hidden_by.is_none() {
            let finding = Finding::new(Code::NoBody, file, None, phrase!("lint.no-body"));
            self.findings.push(finding);
        }
    }

    pub fn check_motions(&mut self, horses: &[Arc<Race>]) {
        self.check_wait();
        self.check_run();
        for slot in self.race.slots() {
            weights::check(self, slot);
            self.check_stand_up(&slot[0]);
        }
        self.check_combos();
        for horse in horses {
            self.check_mirror(horse);
        }
    }

    fn check_wait(&mut self) {
        let (race, modes) = (self.name.clone(), &self.race.modes);
        let without_wait = modes.iter().filter(|&&mode| self.lacks(mode, Motion::WAIT));
        let without_wait = Vec::from_iter(without_wait.map(Mode::to_string));
        if modes.is_empty() {
            self.add_to_race(Code::NoMotions, phrase!("lint.no-motions", race));
        } else if !without_wait.is_empty() {
            let modes = without_wait.join(", ");
            self.add_to_race(Code::NoWait, phrase!("lint.no-wait", race, modes));
        }
    }

    fn check_run(&mut self) {
        let key = Key {
            mode: Mode::GENERAL,
            motion: Motion::NORMAL_ATTACK,
        };
        if let (None, [attack, ..]) = (self.calls, self.race.slot(key))
            && self.lacks(Mode::GENERAL, Motion::RUN)
        {
            self.add(Code::NoRun, &attack.origin, phrase!("lint.no-run"));
        }
    }

    fn check_stand_up(&mut self, Variant { key, origin, .. }: &Variant) {
        let motion = match key.motion {
            Motion::DAMAGE_FLYING => Motion::STAND_UP,
            _ => Motion::STAND_UP_BACK,
        };
        if key.motion.is_down() && self.lacks(key.mode, motion) {
            self.add(
                Code::NoStandUp,
                origin,
                phrase!("lint.no-stand-up", key, motion),
            );
        }
    }

    fn check_combos(&mut self) {
        let mut reserved = HashSet::new();
        for call in self.calls.unwrap_or_default() {
            if let Call::ReserveComboAttack {
                mode, combo_type, ..
            } = call.call
            {
                let table = (Mode(mode as u16), combo_type as i32);
                if reserved.insert(table) {
                    self.check_combo(table, &call.origin());
                }
            }
        }
    }

    fn check_combo(&mut self, table: (Mode, i32), origin: &Origin) {
        let (mode, combo_type) = table;
        let steps = self.race.combos.get(&table).into_iter().flatten();
        for (index, &motion) in steps.enumerate() {
            if !self.lacks(mode, motion) {
                continue;
            }
            let message = match motion {
                Motion::NONE => phrase!("lint.step-unregistered", index, combo_type, mode),
                _ => phrase!("lint.step-lacks-motion", index, combo_type, mode, motion),
            };
            self.add(Code::ComboStep, origin, message);
        }
    }

    /// horse.mirror, for the rider's mounted motions and the gaits and reactions that they inherit.
    fn check_mirror(&mut self, mount: &Race) {
        for slot in self.race.slots() {
            let key @ Key { mode, motion } = slot[0].key;
            let on_horse = self.race.look_up(Key {
                mode: Mode::HORSE,
                motion,
            });
            let is_inherited = motion <= Motion::DEAD_BACK && on_horse.key() == Some(key);
            if !is_mounted(mode) && !is_inherited {
                continue;
            }
            let mirrored = mount
                .slot(Key {
                    mode: Mode::GENERAL,
                    motion,
                })
                .len();
            let chances = pick_chances(slot);
            let Some(index) = (mirrored..slot.len()).find(|&index| chances[index] > 0) else {
                continue;
            };
            let horse = mount.number;
            let message = match mirrored {
                0 => phrase!("lint.horse-lacks-motion", horse, motion, key),
                _ => phrase!("lint.horse-lacks-variant", horse, index, motion, key),
            };
            self.add(Code::HorseLacks, &slot[index].origin, message);
        }
    }
}
