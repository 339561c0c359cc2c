//! Loading every race of a pack, and what they make of its files.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use m2parity_engine::resource::{
    Model, NPC_LIST, Origin, Pack, Race, RaceLookup, ResourceError, SCRIPT, WhyDropped,
};
use m2parity_engine::{Key, Mistakes, Mode, Motion};
use rayon::prelude::*;

use super::Finding;
use super::absent::{FileKind, MANY, Presence, Reference};
use super::finding::locate;
use super::race::RaceCheck;
use super::timing::Ending;
use crate::Result;
use crate::client::{RaceCounts, show};
use crate::format::lint_code::Code;
use crate::words::phrase;

/// How many of the folders that a race is looked for in are ones that every client has.
const USUAL_CANDIDATES: usize = 4;

pub struct Races<'p> {
    pack: &'p Pack,
    lookups: Vec<(u32, Result<Arc<RaceLookup>, ResourceError>)>,
    /// The resource path of every motion list, by its file.
    lists: BTreeMap<&'p Path, String>,
    /// What the lists that no race reaches would give, each with its path.
    unreached: Vec<(String, Result<Race, ResourceError>)>,
    horses: Vec<Arc<Race>>,
}

/// What the slots that hold a motion file make of it.
#[derive(Clone, Copy, Default)]
pub struct Use {
    pub ending: Ending,
    /// `WALK` or `RUN`, if it is one on foot.
    pub gait: Option<Motion>,
    pub is_wait: bool,
    pub ends_combo: bool,
    /// A further step follows it in some combo.
    pub leads_on: bool,
}

impl<'p> Races<'p> {
    pub fn load(pack: &'p Pack, models: &[String], horses: &[u32]) -> Result<Self> {
        let load = |number| (number, pack.race(number, Mistakes::NONE));
        let mut races = Self {
            pack,
            lookups: pack.race_numbers()?.into_par_iter().map(load).collect(),
            lists: BTreeMap::new(),
            unreached: Vec::new(),
            horses: Vec::new(),
        };
        for &horse in horses {
            // A horse with a file that cannot be used is a finding like any other race.
            if pack.race(horse, Mistakes::NONE).is_ok() {
                races.horses.push(show::load_race(pack, horse)?);
            }
        }
        for list in Vec::from_iter(races.all().filter_map(|race| race.list_file.clone())) {
            races.add_list(&list)?;
        }
        let mut other_lists = pack.paths_ending("/motlist.txt")?;
        other_lists.par_extend(models.par_iter().filter_map(|model| list_of(pack, model)));
        for list in other_lists {
            if races.add_list(&list)? {
                races
                    .unreached
                    .push((list.clone(), pack.race_of_list(&list)));
            }
        }
        Ok(races)
    }

    /// Whether the list is there, and new.
    fn add_list(&mut self, list: &str) -> Result<bool> {
        let file = self.pack.find(list)?;
        Ok(file.is_some_and(|file| self.lists.insert(file, list.into()).is_none()))
    }

    pub fn motion_lists(&self) -> impl Iterator<Item = &String> {
        self.lists.values()
    }

    /// Every race that loads, and those of unreached lists.
    pub fn all(&self) -> impl Iterator<Item = &Race> {
        let lookups = self.lookups.iter().flat_map(|(_, lookup)| lookup);
        let numbered = lookups.filter_map(|lookup| lookup.race.as_deref());
        numbered.chain(self.unreached.iter().flat_map(|(_, race)| race))
    }

    /// For each registered file.
    pub fn uses(&self) -> HashMap<&'p Path, Use> {
        let mut uses = HashMap::new();
        for race in self.all() {
            let is_horse = self.horses.iter().any(|it| std::ptr::eq(&**it, race));
            for variant in &race.variants {
                let Key { mode, motion } = variant.key;
                let ending = match Ending::of(motion) {
                    // A horse's motion lasts as long as its rider's (horse.frames).
                    Ending::Stops if is_horse => Ending::RunsOn,
                    ending => ending,
                };
                if let Ok(Some(file)) = self.pack.find(&variant.data.file) {
                    let used = uses.entry(file).or_insert(Use {
                        ending,
                        ..Use::default()
                    });
                    used.ending = used.ending.max(ending);
                    used.is_wait |= motion == Motion::WAIT;
                    if matches!(motion, Motion::WALK | Motion::RUN) && !is_mounted(mode) {
                        used.gait = Some(motion);
                    }
                }
            }
            self.add_combo_uses(race, &mut uses);
        }
        uses
    }

    fn add_combo_uses(&self, race: &Race, uses: &mut HashMap<&'p Path, Use>) {
        for (&(mode, _), steps) in &race.combos {
            for (index, &motion) in steps.iter().enumerate() {
                for variant in race.resolve(Key { mode, motion }) {
                    if let Ok(Some(file)) = self.pack.find(&variant.data.file) {
                        let used = uses.entry(file).or_default();
                        used.ends_combo |= index + 1 == steps.len();
                        used.leads_on |= index + 1 < steps.len();
                    }
                }
            }
        }
    }

    /// The models and motion files that races name.
    pub fn references(&self) -> Result<Vec<Reference>> {
        let mut references = Vec::new();
        let mut refer = |path: &str, presence| {
            let kind = if path.ends_with(".msm") {
                FileKind::Model
            } else {
                FileKind::Motion
            };
            references.push(Reference {
                kind,
                path: path.into(),
                presence,
            });
        };
        for race in self.all() {
            let motions = race.variants.iter().map(|variant| &*variant.data.file);
            for path in motions.chain(race.model_file.as_deref()) {
                refer(path, Presence::Found);
            }
            for dropped in race
                .dropped
                .iter()
                .filter(|it| it.why == WhyDropped::Absent)
            {
                let message = phrase!("lint.absent", file = &dropped.file);
                let message = self.check_of(race).with_race(message);
                let finding = Finding::at(Code::MissingFile, &dropped.origin, message);
                refer(&dropped.file, Presence::Absent(finding));
            }
        }
        for (race, model) in self.missing_models()? {
            let message = phrase!("lint.missing-race", race);
            let finding = Finding::at(Code::MissingRace, &self.origin(race), message);
            refer(model, Presence::Absent(finding));
        }
        Ok(references)
    }

    /// Each race for which no model loads, with where its model most likely belongs.
    fn missing_models(&self) -> Result<Vec<(u32, &str)>> {
        let mut missing = Vec::new();
        for (number, lookup) in &self.lookups {
            if let Ok(lookup) = lookup
                && lookup.race.is_none()
            {
                let tried = lookup.consulted.iter().filter(|path| *path != NPC_LIST);
                missing.push((*number, Vec::from_iter(tried.map(String::as_str))));
            }
        }
        let are_many = missing.len() >= MANY;
        let likeliest = |(number, tried)| Ok((number, self.likeliest_model(tried, are_many)?));
        missing.into_iter().map(likeliest).collect()
    }

    fn likeliest_model<'a>(&self, tried: Vec<&'a str>, many_are_missing: bool) -> Result<&'a str> {
        for model in &tried {
            if self.pack.has_beside(model, ".msm")? {
                return Ok(model);
            }
        }
        for model in tried.iter().take(USUAL_CANDIDATES) {
            if many_are_missing && !self.pack.ships(model, ".msm")? {
                return Ok(model);
            }
        }
        Ok(tried.first().copied().unwrap_or_default())
    }

    /// Adds what each race lacks. One with files that were `not_shipped` cannot be judged.
    pub fn check(&self, not_shipped: &BTreeSet<String>, findings: &mut Vec<Finding>) -> RaceCounts {
        let mut counts = RaceCounts::default();
        let mut errors = Vec::from_iter(self.unreached.iter().flat_map(|it| it.1.as_ref().err()));
        for (_, lookup) in &self.lookups {
            let is_absent =
                |it: &RaceLookup| it.consulted.iter().any(|it| not_shipped.contains(it));
            match lookup {
                Ok(lookup) if let Some(race) = &lookup.race => counts.add(self.pack, race.number),
                Ok(lookup) if is_absent(lookup) => counts.not_shipped += 1,
                _ => counts.failed += 1,
            }
            errors.extend(lookup.as_ref().err());
        }
        report_errors(errors, findings);

        let newer = self.pack.notes().newer_races;
        for race in self.all() {
            let mut check = self.check_of(race);
            check.check_dropped();
            if !race.dropped.iter().any(|it| not_shipped.contains(&it.file)) {
                check.check_motions(&self.horses);
            }
            if let Some(model) = &race.model_file {
                check.check_model(locate(self.pack, model));
                if newer.contains(&race.number) {
                    let message = phrase!("lint.newer-folder", race = race.number, model);
                    check.add_to_race(Code::NewerFolder, message);
                }
            }
            findings.extend(check.findings);
        }
        counts
    }

    fn check_of<'a>(&'a self, race: &'a Race) -> RaceCheck<'a> {
        match &race.list_file {
            Some(list) if race.model_file.is_none() => {
                let origin = origin_in(self.pack, list, 1);
                RaceCheck::new(race, phrase!("lint.the-list"), origin, None)
            }
            _ => {
                let name = phrase!("lint.the-race", race = race.number);
                let calls = self.pack.script().calls(race.number);
                RaceCheck::new(race, name, self.origin(race.number), calls)
            }
        }
    }

    fn origin(&self, race: u32) -> Origin {
        match self.pack.script().calls(race) {
            Some([first, ..]) => first.origin(),
            Some([]) => origin_in(self.pack, SCRIPT, 1),
            None => origin_in(self.pack, NPC_LIST, self.pack.npc_line(race).unwrap_or(1)),
        }
    }
}

pub fn is_mounted(mode: Mode) -> bool {
    mode == Mode::HORSE || mode.is_horse_weapon()
}

fn origin_in(pack: &Pack, path: &str, line: u32) -> Origin {
    let file = locate(pack, path).to_string_lossy().into();
    Origin { file, line }
}

/// The motion list that a model names, if the model lies in a race's own folder.
fn list_of(pack: &Pack, model: &str) -> Option<String> {
    let (folder, _) = model.strip_prefix("d:/")?.rsplit_once('/')?;
    let model = Model::parse(&pack.read(model).ok()??.bytes).ok()?;
    Some(format!("d:/{folder}/{}", model.motion_list))
}

/// Adds the errors that kept races from loading, unless the check of their file has found them.
fn report_errors(errors: Vec<&ResourceError>, findings: &mut Vec<Finding>) {
    let undefined = findings.iter().filter(|it| it.code == Code::Undefined);
    let reported = BTreeSet::from_iter(undefined.map(|it| it.file.clone()));
    for error in errors.into_iter().filter(|it| !reported.contains(&it.file)) {
        let code = match error.line {
            Some(_) => Code::Undefined,
            None => Code::Unreadable,
        };
        findings.push(Finding::of_error(code, error.clone()));
    }
}
