//! Building a race from the script's calls or from its motion list.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::failure::MAX_COUNT;
use super::npclist::{self, Place};
use super::race::{Dropped, Origin, Race, Variant, WhyDropped};
use super::script::{Call, Registration};
use super::{Loaded, Pack, Reading, ResourceError, normalise, sound_script_of, text};
use crate::vocabulary::rule::{branch, rule};
use crate::{Branches, Key, Mistake, Mistakes, Mode, Motion};

/// The most steps that a script may reserve for one combo.
const MAX_COMBO_STEPS: i64 = 1024;

/// A race, or the lack of one, with how the pack came to that answer.
#[derive(Debug)]
pub struct RaceLookup {
    /// Nothing if the client would fail to load it.
    pub race: Option<Arc<Race>>,
    /// The resource paths that were read or looked for, apart from the script's.
    pub consulted: Vec<String>,
    pub(crate) loaded_by: Branches,
}

/// A variant's weight, and the branches that decided it.
struct Weight(u8, Branches);

pub(super) struct Registry<'p> {
    pack: &'p Pack,
    reading: Reading,
    race: Race,
    slots: BTreeMap<Key, Vec<Variant>>,
    consulted: Vec<String>,
}

impl<'p> Registry<'p> {
    pub fn new(pack: &'p Pack, mistakes: Mistakes) -> Self {
        Self {
            pack,
            reading: Reading::new(mistakes),
            race: Race::default(),
            slots: BTreeMap::new(),
            consulted: Vec::new(),
        }
    }

    pub fn load(mut self, number: u32) -> Result<RaceLookup, ResourceError> {
        self.race.number = number;
        let script = self.pack.script();
        let mut is_found = true;
        if let Some(calls) = script.calls(number) {
            self.follow_script(calls)?;
        } else if let Some(failure) = &script.failure
            && !self.pack.npc_list()?.rows.contains_key(&number)
        {
            // The script might have created it.
            return Err(failure.to_error());
        } else {
            is_found = self.search(number)?;
        }
        Ok(RaceLookup {
            consulted: std::mem::take(&mut self.consulted),
            loaded_by: self.reading.branches,
            race: is_found.then(|| Arc::new(self.finish())),
        })
    }

    pub fn load_list(mut self, list: &str) -> Result<Race, ResourceError> {
        let folder = &list[..list.rfind('/').map_or(0, |slash| slash + 1)];
        self.follow_motion_list(folder, list.into())?;
        Ok(self.finish())
    }

    fn finish(self) -> Race {
        let mut race = self.race;
        for (key, variants) in self.slots {
            let first = race.variants.len();
            race.variants.extend(variants);
            race.slots.insert(key, first..race.variants.len());
        }
        race.loaded_by = self.reading.branches;
        race
    }

    /// Loads the files on all cores, so that registering them one by one finds each in the cache.
    fn preload(&self, files: Vec<&str>) {
        let files = files.into_par_iter().with_min_len(16);
        files.for_each(|file| _ = self.pack.motion(file, self.reading.mistakes));
    }

    /// Gives the race this model, or says why not.
    fn load_model(&mut self, file: &str) -> Result<Result<(), WhyDropped>, ResourceError> {
        self.consulted.push(file.into());
        let Some(source) = self.pack.read(file)? else {
            return Ok(Err(WhyDropped::Absent));
        };
        let Loaded::Ok(model) = source.judge(self.reading.msm(&source.bytes))? else {
            return Ok(Err(WhyDropped::FailsToLoad(source.path)));
        };
        self.race.model = model;
        self.race.model_file = Some(file.into());
        Ok(Ok(()))
    }

    fn register(
        &mut self,
        key: Key,
        file: &str,
        Weight(weight, weighed_by): Weight,
        origin: Origin,
    ) -> Result<(), ResourceError> {
        let motion = self.pack.motion(file, self.reading.mistakes)?;
        self.consulted.extend([file.into(), sound_script_of(file)]);
        let why = match &motion.outcome {
            Loaded::Absent => WhyDropped::Absent,
            Loaded::Rejected(error) => WhyDropped::FailsToLoad(error.file.clone()),
            Loaded::Ok(_) if !self.race.modes.contains(&key.mode) => {
                WhyDropped::ModeNotRegistered(key.mode)
            }
            Loaded::Ok(data) => {
                let variant = Variant::new(key, weight, data.clone(), origin, weighed_by);
                self.slots.entry(key).or_default().push(variant);
                return Ok(());
            }
        };
        self.note_dropped(file, origin, why);
        Ok(())
    }

    fn note_dropped(&mut self, file: &str, origin: Origin, why: WhyDropped) {
        let file = file.into();
        self.race.dropped.push(Dropped { file, origin, why });
    }
}

/// Races that the script creates. The client narrows its numbers without a check.
impl Registry<'_> {
    fn follow_script(&mut self, calls: &[Registration]) -> Result<(), ResourceError> {
        rule!(self.reading, "script.modes");
        let mut files = Vec::new();
        for registration in calls {
            if let Call::RegisterMotionData { file, .. } = &registration.call {
                files.push(file.as_str());
            }
        }
        self.preload(files);
        for registration in calls {
            self.follow(&registration.call, registration.origin())?;
        }
        Ok(())
    }

    #[rustfmt::skip]
    fn follow(&mut self, call: &Call, origin: Origin) -> Result<(), ResourceError> {
        let key = |mode, motion| Key { mode: Mode(mode as u16), motion: Motion(motion as u16) };
        let table = |mode, combo_type| (Mode(mode as u16), combo_type as i32);
        match *call {
            Call::LoadRaceData(ref file) | Call::LoadLocalRaceData(ref file) => {
                if let Err(why) = self.load_model(file)? {
                    self.note_dropped(file, origin, why);
                }
            }
            Call::RegisterMotionMode(mode) => _ = self.race.modes.insert(Mode(mode as u16)),
            Call::RegisterMotionData { mode, motion, ref file, weight } => {
                let weight = self.registered_weight(weight);
                self.register(key(mode, motion), file, weight, origin)?;
            }
            Call::SetMotionRandomWeight { mode, motion, variant, weight } => {
                self.set_weight(key(mode, motion), variant as usize, weight as u8);
            }
            Call::RegisterNormalAttack { mode, motion } => {
                rule!(self.reading, "script.combos");
                let Key { mode, motion } = key(mode, motion);
                self.race.normal_attacks.entry(mode).or_insert(motion);
            }
            Call::ReserveComboAttack { mode, combo_type, count } => {
                self.reserve_combo(table(mode, combo_type), count, &origin)?;
            }
            Call::RegisterComboAttack { mode, combo_type, index, motion } => {
                let steps = self.race.combos.get_mut(&table(mode, combo_type));
                if let Some(step) = steps.and_then(|steps| steps.get_mut(index as usize)) {
                    *step = Motion(motion as u16);
                }
            }
            Call::CreateRace(_) | Call::SelectRace(_) | Call::SetPathName(_) => {}
        }
        Ok(())
    }

    /// script.register
    fn registered_weight(&mut self, given: Option<i64>) -> Weight {
        rule!(self.reading, "script.register:variant");
        let mut weighed_by = Branches::default();
        let Some(weight) = given else {
            weighed_by.insert(branch!("script.register:default-weight"));
            if self.reading.makes(Mistake::DefaultWeight100) {
                return Weight(100, weighed_by);
            }
            return Weight(0, weighed_by);
        };
        if weight > 100 {
            weighed_by.insert(branch!("script.register:capped-weight"));
        }
        Weight(weight.min(100) as u8, weighed_by)
    }

    /// script.weight
    fn set_weight(&mut self, key: Key, variant: usize, weight: u8) {
        let slot = self.slots.get_mut(&key);
        if let Some(variant) = slot.and_then(|slot| slot.get_mut(variant)) {
            variant.weight = weight;
            variant.weighed_by = Branches::default();
            variant.weighed_by.insert(branch!("script.weight"));
        }
    }

    fn reserve_combo(
        &mut self,
        table: (Mode, i32),
        count: i64,
        origin: &Origin,
    ) -> Result<(), ResourceError> {
        rule!(self.reading, "script.combos");
        if !(0..=MAX_COMBO_STEPS).contains(&count) {
            let cause =
                format!("a combo of {count} steps is reserved; the limit is {MAX_COMBO_STEPS}");
            return Err(ResourceError::new(&*origin.file, Some(origin.line), cause));
        }
        let steps = vec![Motion::NONE; count as usize];
        self.race.combos.entry(table).or_insert(steps);
        Ok(())
    }
}

/// Races that `npclist.txt` names.
impl Registry<'_> {
    /// Whether the race is there and a model loads.
    fn search(&mut self, number: u32) -> Result<bool, ResourceError> {
        self.consulted.push(npclist::FILE.into());
        for candidate in self.pack.npc_list()?.candidates(number) {
            if self.load_model(&candidate.model)?.is_err() {
                continue;
            }
            let mut list = self.race.model.motion_list.as_str();
            match candidate.place {
                Place::OwnFolder => {
                    rule!(self.reading, "race.lookup:own-folder");
                    list = "motlist.txt";
                }
                Place::FirstGroup => rule!(self.reading, "race.lookup:first-group"),
                Place::LaterGroup => rule!(self.reading, "race.lookup:later-group"),
                Place::NewerGroup => _ = self.pack.note().newer_races.insert(number),
            }
            let list = format!("{}{list}", candidate.folder);
            self.follow_motion_list(&candidate.folder, list)?;
            return Ok(true);
        }
        rule!(self.reading, "race.lookup:unknown");
        Ok(false)
    }

    /// motlist.rows
    fn follow_motion_list(&mut self, folder: &str, list: String) -> Result<(), ResourceError> {
        self.consulted.push(list.clone());
        let Some(source) = self.pack.read(&list)? else {
            rule!(self.reading, "motlist.rows:no-list");
            return Ok(());
        };
        let mode = Mode::GENERAL;
        self.race.list_file = Some(list);
        self.race.modes.insert(mode);
        self.race.normal_attacks.insert(mode, Motion::NORMAL_ATTACK);

        let rows = self.reading.motlist(&source.bytes);
        if rows.len() > MAX_COUNT {
            let cause = format!("more rows than the limit of {MAX_COUNT}");
            return Err(ResourceError::new(source.path, None, cause));
        }
        let whole = |file| folder.to_owned() + &normalise(&text::decode(file));
        let files: Vec<String> = rows.iter().map(|(_, row)| whole(row.file)).collect();
        self.preload(files.iter().map(String::as_str).collect());

        let shown: Arc<str> = source.path.to_string_lossy().into();
        let lines = text::LineIndex::new(&source.bytes);
        for ((motion, row), file) in rows.iter().zip(&files) {
            let origin = Origin {
                file: shown.clone(),
                line: lines.line_at(row.offset),
            };
            let key = Key {
                mode,
                motion: *motion,
            };
            self.register(
                key,
                file,
                Weight(row.weight as u8, Branches::default()),
                origin,
            )?;
        }
        Ok(())
    }
}
