//! What a race lacks, and what its weights really do.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use m2parity_engine::resource::script::{Call, Registration};
use m2parity_engine::resource::{
    NPC_LIST, Origin, Pack, Race, RaceLookup, ResourceError, SCRIPT, Variant, WhyDropped,
    pick_chances,
};
use m2parity_engine::{Key, Mistakes, Mode, Motion};
use rayon::prelude::*;

use super::Finding;
use super::timing::Ending;
use crate::Result;
use crate::client::show;
use crate::format::lint_code::Code;

pub struct Races<'p> {
    pack: &'p Pack,
    lookups: Vec<(u32, Result<Arc<RaceLookup>, ResourceError>)>,
    horses: Vec<Arc<Race>>,
}

impl<'p> Races<'p> {
    pub fn load(pack: &'p Pack, horses: &[u32]) -> Result<Self> {
        let lookups = pack
            .race_numbers()?
            .into_par_iter()
            .map(|race| (race, pack.race(race, Mistakes::NONE)))
            .collect();
        // A horse with a file that cannot be used is a finding like any other race.
        let usable = horses
            .iter()
            .filter(|&&horse| pack.race(horse, Mistakes::NONE).is_ok());
        Ok(Self {
            pack,
            lookups,
            horses: usable
                .map(|&horse| show::load_race(pack, horse))
                .collect::<Result<_>>()?,
        })
    }

    pub fn loaded(&self) -> impl Iterator<Item = &Race> {
        self.lookups
            .iter()
            .filter_map(|(_, lookup)| lookup.as_ref().ok()?.race.as_deref())
    }

    /// The resource paths of the lists that races use, under whatever name.
    pub fn motion_lists(&self) -> impl Iterator<Item = &String> {
        self.lookups.iter().filter_map(|(_, lookup)| {
            let lookup = lookup.as_ref().ok()?;
            let name = &lookup.race.as_ref()?.model.motion_list;
            lookup
                .consulted
                .iter()
                .find(|path| !name.is_empty() && path.ends_with(name))
        })
    }

    /// For each registered file.
    pub fn endings(&self) -> HashMap<&'p Path, Ending> {
        let mut endings = HashMap::new();
        for race in self.loaded() {
            let is_horse = self.horses.iter().any(|horse| horse.number == race.number);
            for variant in &race.variants {
                let Ok(Some(file)) = self.pack.find(&variant.data.file) else {
                    continue;
                };
                let ending = match Ending::of(variant.key.motion) {
                    // A horse's motion lasts as long as its rider's (horse.frames).
                    Ending::Stops if is_horse => Ending::RunsOn,
                    ending => ending,
                };
                endings
                    .entry(file)
                    .and_modify(|known| *known = ending.max(*known))
                    .or_insert(ending);
            }
        }
        endings
    }

    pub fn check(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (number, lookup) in &self.lookups {
            let calls = self
                .pack
                .script()
                .ok()
                .and_then(|script| script.calls(*number));
            let mut check = Check {
                origin: self.origin(*number, calls),
                number: *number,
                calls,
                findings: &mut findings,
            };
            match lookup.as_ref().map(|lookup| lookup.race.as_deref()) {
                Ok(Some(race)) => check.race(race, &self.horses),
                Ok(None) => check.whole(
                    Code::MissingRace,
                    format!("no model loads for race {number}"),
                ),
                Err(error) => {
                    let code = if error.line.is_some() {
                        Code::Undefined
                    } else {
                        Code::Unreadable
                    };
                    findings.push(Finding::of_error(code, error.clone()));
                }
            }
        }
        findings
    }

    fn origin(&self, race: u32, calls: Option<&[Registration]>) -> Origin {
        let (file, line) = match calls {
            Some([first, ..]) => return origin_of(first),
            Some([]) => (SCRIPT, None),
            None => (NPC_LIST, self.pack.npc_line(race)),
        };
        let file = self.pack.files().locate(
            self.pack
                .find(file)
                .ok()
                .flatten()
                .unwrap_or(Path::new(file)),
        );
        Origin {
            file: file.to_string_lossy().into(),
            line: line.unwrap_or(1),
        }
    }
}

fn origin_of(call: &Registration) -> Origin {
    Origin {
        file: call.file.clone(),
        line: call.line,
    }
}

struct Check<'a> {
    number: u32,
    origin: Origin,
    /// Nothing for a race from `npclist.txt`.
    calls: Option<&'a [Registration]>,
    findings: &'a mut Vec<Finding>,
}

impl Check<'_> {
    fn whole(&mut self, code: Code, message: String) {
        self.findings.push(Finding::at(code, &self.origin, message));
    }

    /// One line of a script may serve several races, which differ.
    /// The races of one motion list do not.
    fn add(&mut self, code: Code, origin: &Origin, message: String) {
        let race = self
            .calls
            .map(|_| format!("race {}: ", self.number))
            .unwrap_or_default();
        self.findings
            .push(Finding::at(code, origin, race + &message));
    }

    fn race(&mut self, race: &Race, horses: &[Arc<Race>]) {
        for dropped in &race.dropped {
            let (code, message) = match dropped.why {
                WhyDropped::Absent => {
                    (Code::MissingFile, format!("there is no `{}`", dropped.file))
                }
                WhyDropped::ModeNotRegistered(mode) => {
                    (Code::MissingMode, format!("mode {mode} is not registered"))
                }
                // Reported in that file.
                WhyDropped::FailsToLoad(_) => continue,
            };
            self.add(code, &dropped.origin, message);
        }
        let restless = race.modes.iter().filter(|&&mode| {
            race.resolve(Key {
                mode,
                motion: Motion::WAIT,
            })
            .is_empty()
        });
        let restless: Vec<_> = restless.map(Mode::to_string).collect();
        if race.modes.is_empty() {
            self.whole(
                Code::NoMotions,
                format!("race {} has no motion list and no mode", self.number),
            );
        } else if !restless.is_empty() {
            self.whole(
                Code::NoWait,
                format!(
                    "race {} has no WAIT in {}",
                    self.number,
                    restless.join(", ")
                ),
            );
        }
        for slot in race.slots() {
            self.weights(slot);
            self.stand_up(race, &slot[0]);
        }
        self.combos(race);
        horses.iter().for_each(|horse| self.mirror(race, horse));
    }

    fn weights(&mut self, slot: &[Variant]) {
        // Among copies of one file, such as a blank row makes, weights decide nothing.
        if slot
            .iter()
            .all(|variant| variant.data.file == slot[0].data.file)
        {
            return;
        }
        let (key, chances) = (slot[0].key, pick_chances(slot));
        let mut seen: HashSet<_> = slot
            .iter()
            .zip(&chances)
            .filter(|it| *it.1 > 0)
            .map(|it| &it.0.data.file)
            .collect();
        for (index, variant) in slot
            .iter()
            .enumerate()
            .filter(|(_, variant)| seen.insert(&variant.data.file))
        {
            let why = if variant.weight == 0 {
                "has weight 0"
            } else {
                "follows weights that already reach 100"
            };
            self.add(
                Code::HiddenVariant,
                &variant.origin,
                format!("variant {index} of {key} {why}"),
            );
        }
        let (code, sum) = match slot
            .iter()
            .map(|variant| u32::from(variant.weight))
            .sum::<u32>()
        {
            100 => return,
            sum @ ..100 => (Code::WeightsShort, sum),
            sum => (Code::WeightsOver, sum),
        };
        let chances = Vec::from_iter(chances.iter().map(|chance| format!("{chance}%"))).join(", ");
        self.add(
            code,
            &slot[0].origin,
            format!("the weights of {key} sum to {sum}; the real chances are {chances}"),
        );
    }

    fn stand_up(&mut self, race: &Race, Variant { key, origin, .. }: &Variant) {
        let motion = if key.motion == Motion::DAMAGE_FLYING {
            Motion::STAND_UP
        } else {
            Motion::STAND_UP_BACK
        };
        if key.motion.is_down() && race.resolve(Key { motion, ..*key }).is_empty() {
            self.add(Code::NoStandUp, origin, format!("{key} has no {motion}"));
        }
    }

    fn combos(&mut self, race: &Race) {
        let mut reserved = HashSet::new();
        for call in self.calls.unwrap_or_default() {
            let Call::ReserveComboAttack {
                mode, combo_type, ..
            } = call.call
            else {
                continue;
            };
            let table @ (mode, combo_type) = (Mode(mode as u16), combo_type as i32);
            let Some(steps) = race.combos.get(&table).filter(|_| reserved.insert(table)) else {
                continue;
            };
            for (index, &motion) in steps.iter().enumerate() {
                let lack = match race.resolve(Key { mode, motion }) {
                    [] if motion == Motion::NONE => "is never registered".into(),
                    [] => format!("is {motion}, which the mode lacks"),
                    _ => continue,
                };
                self.add(
                    Code::ComboStep,
                    &origin_of(call),
                    format!("step {index} of combo type {combo_type} in {mode} {lack}"),
                );
            }
        }
    }

    /// horse.mirror, for the rider's own mounted motions and the gaits and reactions that they
    /// inherit.
    fn mirror(&mut self, rider: &Race, horse: &Race) {
        let is_mounted = |Key { mode, .. }| mode == Mode::HORSE || mode.is_horse_weapon();
        let is_inherited = |key: Key| {
            let mounted = rider.resolve(Key {
                mode: Mode::HORSE,
                ..key
            });
            key.motion <= Motion::DEAD_BACK
                && mounted.first().is_some_and(|variant| variant.key == key)
        };
        for slot in rider
            .slots()
            .filter(|slot| is_mounted(slot[0].key) || is_inherited(slot[0].key))
        {
            let (key, number) = (slot[0].key, horse.number);
            let mirrored = horse
                .slot(Key {
                    mode: Mode::GENERAL,
                    ..key
                })
                .len();
            if let Some(index) = pick_chances(slot)
                .iter()
                .skip(mirrored)
                .position(|&chance| chance > 0)
            {
                let index = mirrored + index;
                let lack = if mirrored == 0 {
                    key.motion.to_string()
                } else {
                    format!("variant {index} of {}", key.motion)
                };
                self.add(
                    Code::HorseLacks,
                    &slot[index].origin,
                    format!("horse {number} has no {lack} for its rider's {key}"),
                );
            }
        }
    }
}
