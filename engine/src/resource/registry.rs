//! Building a race from the script's calls or from its motion list.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::npclist::Candidate;
use super::race::{Dropped, Origin, Race, Variant, WhyDropped};
use super::script::{Call, Registration};
use super::{Loaded, Model, Pack, Reading, ResourceError, normalise, text};
use crate::rule::rule;
use crate::{Key, Mistake, Mistakes, Mode, Motion};

/// The most steps that a script may reserve for one combo.
const MAX_COMBO_STEPS: i64 = 1024;

/// A race, or the lack of one, with how the pack came to that answer.
#[derive(Debug)]
pub struct RaceLookup {
    pub race: Option<Arc<Race>>,
    /// The resource paths that were read or looked for, apart from the script's.
    pub consulted: Vec<String>,
    pub(crate) loaded_by: crate::Branches,
}

/// The script's calls for each race that it creates, with file names made whole.
pub(super) fn calls_by_race(calls: Vec<Registration>) -> BTreeMap<u32, Vec<Registration>> {
    let mut races: BTreeMap<u32, Vec<Registration>> = BTreeMap::new();
    let (mut selected, mut prefix) = (None, String::new());
    for mut registration in calls {
        let whole = |file: &str| {
            if file.starts_with('.') {
                normalise(file)
            } else {
                normalise(&(prefix.clone() + file))
            }
        };
        match &mut registration.call {
            &mut Call::CreateRace(race) => _ = races.entry(race as u32).or_default(),
            &mut Call::SelectRace(race) => selected = Some(race as u32),
            Call::SetPathName(path) => prefix = std::mem::take(path),
            call => {
                match call {
                    Call::LoadRaceData(file) | Call::RegisterMotionData { file, .. } => {
                        *file = whole(file)
                    }
                    Call::LoadLocalRaceData(file) => *file = normalise(file),
                    _ => {}
                }
                if let Some(calls) = selected.and_then(|race| races.get_mut(&race)) {
                    calls.push(registration);
                }
            }
        }
    }
    races
}

pub(super) struct Registry<'p> {
    pack: &'p Pack,
    reading: Reading,
    race: Race,
    slots: BTreeMap<Key, Vec<Variant>>,
    consulted: Vec<String>,
}

impl<'p> Registry<'p> {
    pub fn load(
        pack: &'p Pack,
        number: u32,
        mistakes: Mistakes,
    ) -> Result<RaceLookup, ResourceError> {
        let race = Race {
            number,
            ..Race::default()
        };
        let mut registry = Self {
            pack,
            reading: Reading::new(mistakes),
            race,
            slots: BTreeMap::new(),
            consulted: Vec::new(),
        };
        let found = match pack.script()?.races.get(&number) {
            Some(calls) => registry.follow_script(calls).map(|()| true)?,
            None => registry.search(number)?,
        };
        Ok(registry.finish(found))
    }

    fn finish(self, found: bool) -> RaceLookup {
        let Self {
            mut race,
            slots,
            consulted,
            reading,
            ..
        } = self;
        for (key, variants) in slots {
            race.slots.insert(
                key,
                race.variants.len()..race.variants.len() + variants.len(),
            );
            race.variants.extend(variants);
        }
        race.girth = race.model.defending.reach();
        race.loaded_by = reading.branches;
        RaceLookup {
            race: found.then(|| Arc::new(race)),
            consulted,
            loaded_by: reading.branches,
        }
    }

    /// Loads the files on all cores, so that registering them one by one finds each in the cache.
    fn preload(&self, files: Vec<&str>) {
        files
            .into_par_iter()
            .with_min_len(16)
            .for_each(|file| _ = self.pack.motion(file, self.reading.mistakes));
    }

    fn load_model(&mut self, file: &str) -> Result<Result<Model, WhyDropped>, ResourceError> {
        self.consulted.push(file.into());
        let Some(source) = self.pack.read(file)? else {
            return Ok(Err(WhyDropped::Absent));
        };
        Ok(source
            .judge(self.reading.msm(&source.bytes))?
            .map_err(|_| WhyDropped::FailsToLoad(source.path)))
    }

    fn register(
        &mut self,
        key: Key,
        file: &str,
        weight: u8,
        origin: Origin,
        weighed: Reading,
    ) -> Result<(), ResourceError> {
        let motion = self.pack.motion(file, self.reading.mistakes)?;
        self.consulted
            .extend([file.into(), super::sound_script_of(file)]);
        let why = match &motion.outcome {
            Loaded::Absent => WhyDropped::Absent,
            Loaded::Rejected(error) => WhyDropped::FailsToLoad(error.file.clone()),
            Loaded::Ok(_) if !self.race.modes.contains(&key.mode) => {
                WhyDropped::ModeNotRegistered(key.mode)
            }
            Loaded::Ok(data) => {
                self.slots.entry(key).or_default().push(Variant::new(
                    key,
                    weight,
                    data.clone(),
                    origin,
                    weighed.branches,
                ));
                return Ok(());
            }
        };
        self.race.dropped.push(Dropped {
            file: file.into(),
            origin,
            why,
        });
        Ok(())
    }

    fn follow_script(&mut self, calls: &[Registration]) -> Result<(), ResourceError> {
        rule!(self.reading, "script.modes");
        let files = calls
            .iter()
            .filter_map(|registration| match &registration.call {
                Call::RegisterMotionData { file, .. } => Some(file.as_str()),
                _ => None,
            });
        self.preload(files.collect());
        calls
            .iter()
            .try_for_each(|Registration { file, line, call }| {
                self.follow(
                    call,
                    Origin {
                        file: file.clone(),
                        line: *line,
                    },
                )
            })
    }

    fn follow(&mut self, call: &Call, origin: Origin) -> Result<(), ResourceError> {
        let key = |mode: i64, motion: i64| Key {
            mode: Mode(mode as u16),
            motion: Motion(motion as u16),
        };
        let mut weighed = Reading::default();
        match *call {
            Call::LoadRaceData(ref file) | Call::LoadLocalRaceData(ref file) => {
                match self.load_model(file)? {
                    Ok(model) => self.race.model = model,
                    Err(why) => self.race.dropped.push(Dropped {
                        file: file.clone(),
                        origin,
                        why,
                    }),
                }
            }
            Call::RegisterMotionMode(mode) => _ = self.race.modes.insert(Mode(mode as u16)),
            Call::RegisterMotionData {
                mode,
                motion,
                ref file,
                weight,
            } => {
                rule!(self.reading, "script.register:variant");
                match weight {
                    None => rule!(weighed, "script.register:default-weight"),
                    Some(101..) => rule!(weighed, "script.register:capped-weight"),
                    Some(_) => {}
                }
                let default = if self.reading.makes(Mistake::DefaultWeight100) {
                    100
                } else {
                    0
                };
                self.register(
                    key(mode, motion),
                    file,
                    weight.unwrap_or(default).min(100) as u8,
                    origin,
                    weighed,
                )?;
            }
            Call::SetMotionRandomWeight {
                mode,
                motion,
                variant,
                weight,
            } => {
                rule!(weighed, "script.weight");
                if let Some(variant) = self
                    .slots
                    .get_mut(&key(mode, motion))
                    .and_then(|slot| slot.get_mut(variant as usize))
                {
                    (variant.weight, variant.weighed_by) = (weight as u8, weighed.branches);
                }
            }
            Call::RegisterNormalAttack { mode, motion } => {
                rule!(self.reading, "script.combos");
                self.race
                    .normal_attacks
                    .entry(Mode(mode as u16))
                    .or_insert(Motion(motion as u16));
            }
            Call::ReserveComboAttack {
                mode,
                combo_type,
                count,
            } => {
                rule!(self.reading, "script.combos");
                if !(0..=MAX_COMBO_STEPS).contains(&count) {
                    let cause = format!(
                        "a combo of {count} steps is reserved; the limit is {MAX_COMBO_STEPS}"
                    );
                    return Err(ResourceError::new(&*origin.file, Some(origin.line), cause));
                }
                let table = self
                    .race
                    .combos
                    .entry((Mode(mode as u16), combo_type as i32));
                table.or_insert_with(|| vec![Motion::NONE; count as usize]);
            }
            Call::RegisterComboAttack {
                mode,
                combo_type,
                index,
                motion,
            } => {
                let table = self
                    .race
                    .combos
                    .get_mut(&(Mode(mode as u16), combo_type as i32));
                if let Some(step) = table.and_then(|table| table.get_mut(index as usize)) {
                    *step = Motion(motion as u16);
                }
            }
            Call::CreateRace(_) | Call::SelectRace(_) | Call::SetPathName(_) => {}
        }
        Ok(())
    }

    /// Finds the race through `npclist.txt`, if it is there and a model loads.
    fn search(&mut self, number: u32) -> Result<bool, ResourceError> {
        self.consulted.push(super::npclist::FILE.into());
        for (tried, candidate) in self
            .pack
            .npc_list()?
            .candidates(number)
            .into_iter()
            .enumerate()
        {
            let Ok(model) = self.load_model(&candidate.model)? else {
                continue;
            };
            match tried {
                _ if candidate.is_own_folder => rule!(self.reading, "race.lookup:own-folder"),
                0 => rule!(self.reading, "race.lookup:first-group"),
                _ => rule!(self.reading, "race.lookup:later-group"),
            }
            self.race.model = model;
            return self.follow_motion_list(&candidate).map(|()| true);
        }
        rule!(self.reading, "race.lookup:unknown");
        Ok(false)
    }

    fn follow_motion_list(
        &mut self,
        Candidate {
            folder,
            is_own_folder,
            ..
        }: &Candidate,
    ) -> Result<(), ResourceError> {
        let list = format!(
            "{folder}{}",
            if *is_own_folder {
                "motlist.txt"
            } else {
                &self.race.model.motion_list
            }
        );
        let source = self.pack.read(&list)?;
        self.consulted.push(list);
        let Some(source) = source else {
            rule!(self.reading, "motlist.rows:no-list");
            return Ok(());
        };
        self.race.modes.insert(Mode::GENERAL);
        self.race
            .normal_attacks
            .insert(Mode::GENERAL, Motion::NORMAL_ATTACK);
        let rows = self.reading.motlist(&source.bytes);
        if rows.len() > super::group::MAX_COUNT {
            let cause = format!("more rows than the limit of {}", super::group::MAX_COUNT);
            return Err(ResourceError::new(source.path, None, cause));
        }
        let files: Vec<_> = rows
            .iter()
            .map(|(_, row)| folder.clone() + &normalise(&text::decode(row.file)))
            .collect();
        self.preload(files.iter().map(String::as_str).collect());
        let (shown, lines): (Arc<str>, _) = (
            source.path.to_string_lossy().into(),
            text::LineIndex::new(&source.bytes),
        );
        for ((motion, row), file) in rows.into_iter().zip(files) {
            let origin = Origin {
                file: shown.clone(),
                line: lines.line_at(row.offset),
            };
            self.register(
                Key {
                    mode: Mode::GENERAL,
                    motion,
                },
                &file,
                row.weight as u8,
                origin,
                Reading::default(),
            )?;
        }
        Ok(())
    }
}
