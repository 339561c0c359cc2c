//! A suite for one client: every file and race described, every motion and combo played against a
//! victim, and every race in a fight at the game level.

mod describe;
mod destination;
mod earlier;
mod fight;
mod play;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use indicatif::ProgressBar;
use m2parity_engine::resource::{Pack, Race};
use m2parity_engine::{Key, Kind as ActorKind, Mistakes, Mode, Motion};
use rayon::prelude::*;

use self::destination::Destination;
use self::fight::{Fight, Lineup};
use self::play::Scene;
use super::RaceCounts;
use crate::format::case::{Case, CaseFile};
use crate::format::manifest::Provenance;
use crate::subject::Job;
use crate::suite::{Assets, NewGolden, Spool, StoredTrace};
use crate::{Error, Kind, Result};

/// Of the command, the folder of its cases and their pack.
const NAME: &str = "tour";
/// Few enough that a failure is quick to replay and to read.
const SCENES_PER_CASE: usize = 24;

#[derive(Default)]
pub struct Tour {
    pub cases: usize,
    pub files: usize,
    pub races: RaceCounts,
    pub motions: usize,
    pub combos: usize,
    pub fights: usize,
    /// Variants that no roll picks, so that no case can play them.
    pub unpicked: usize,
    /// What could not be loaded.
    pub skipped: BTreeSet<String>,
}

enum Plan<'a> {
    Ready(Case),
    Fight(Fight),
    Play {
        race: &'a Race,
        mode: Mode,
        scenes: Vec<Scene>,
        title: String,
    },
}

pub fn write(assets: &Assets, out: &Path, force: bool, progress: &ProgressBar) -> Result<Tour> {
    let destination = Destination::claim(out, assets, force)?;
    let (pack, mut tour) = (&assets.pack, Tour::default());
    let mut plans = Vec::new();
    let files = tour.loadable(pack.paths_ending(".msa")?, |path| {
        Ok(pack.motion(&path, Mistakes::NONE).map(|_| path)?)
    });
    tour.files = files.len();
    plans.extend(
        describe::files(&files)
            .into_iter()
            .map(|(id, case)| (id, Plan::Ready(case))),
    );

    let numbers = Vec::from_iter(pack.race_numbers()?);
    let named = numbers.len();
    let races = tour.loadable(numbers, |number| Ok((number, load(pack, number)?)));
    for (number, _) in races.iter().filter(|(_, race)| race.is_some()) {
        tour.races.add(pack, *number);
    }
    tour.races.failed = named - tour.races.loaded;
    let victim = victim(&races);
    let lineup = Lineup::of(&races, victim);
    for (race, numbers) in alike(&races) {
        let folder = race.map_or("absent-races".into(), |race| {
            format!("race-{}", race.number)
        });
        plans.push((
            format!("{folder}/describe"),
            Plan::Ready(describe::races(&numbers)),
        ));
        plans.extend(
            race.map(|race| tour.plan(race, &folder))
                .unwrap_or_default(),
        );
        for fight in race.map(|race| lineup.fights_of(race)).unwrap_or_default() {
            tour.fights += 1;
            plans.push((format!("{folder}/{}", fight.name), Plan::Fight(fight)));
        }
    }

    progress.set_length(plans.len() as u64);
    let spool = Spool::new()?;
    // Each case leaves memory as soon as it is made, so only one per core is ever there.
    let made = tour.loadable(plans, |(id, plan)| {
        progress.inc(1);
        let case = match plan {
            Plan::Ready(case) => case,
            Plan::Fight(fight) => fight.to_case(pack)?,
            Plan::Play {
                race,
                mode,
                scenes,
                title,
            } => play::direct(
                pack,
                title,
                (race.number, mode),
                victim.unwrap_or(race.number),
                &scenes,
            )?,
        };
        let file = out.join(format!("cases/{NAME}/{id}.yaml"));
        let case = &CaseFile::parse(format!("{NAME}/{id}"), file, case.to_yaml())?;
        let trace = StoredTrace::of(Job { case, assets }.on_engine(Mistakes::NONE))?;
        let mut golden = NewGolden::new(case, assets, trace, Provenance::engine(NAME));
        golden.move_to(&spool)?;
        Ok((golden, spool.keep(case.text.as_bytes())?))
    });
    let (goldens, cases): (Vec<_>, Vec<_>) = made.into_iter().unzip();
    if goldens.is_empty() {
        let cause = tour
            .skipped
            .first()
            .map_or("it has no motion file and no race", String::as_str);
        return Err(Kind::Resource.error(format!("nothing in this pack can be toured: {cause}")));
    }
    tour.cases = goldens.len();
    destination.fill(assets, &goldens, &cases).map(|()| tour)
}

impl Tour {
    /// Works on all cores, and notes why any item is left out.
    fn loadable<T: Send, U: Send>(
        &mut self,
        items: Vec<T>,
        load: impl Fn(T) -> Result<U> + Send + Sync,
    ) -> Vec<U> {
        let loaded: Vec<_> = items.into_par_iter().map(load).collect();
        self.skipped.extend(
            loaded
                .iter()
                .filter_map(|item| item.as_ref().err().map(Error::to_string)),
        );
        loaded.into_iter().flatten().collect()
    }

    fn plan<'a>(&mut self, race: &'a Race, folder: &str) -> Vec<(String, Plan<'a>)> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for slot in race.slots() {
            let (scenes, unpicked) = Scene::of_slot(slot);
            (self.motions, self.unpicked) = (self.motions + scenes.len(), self.unpicked + unpicked);
            groups
                .entry((slot[0].key.mode, "motions"))
                .or_default()
                .extend(scenes);
        }
        for (&(mode, combo_type), steps) in
            race.combos.iter().filter(|(_, steps)| !steps.is_empty())
        {
            self.combos += 1;
            groups
                .entry((mode, "combos"))
                .or_default()
                .push(Scene::of_combo(race, mode, combo_type, steps));
        }
        let mut plans = Vec::new();
        for ((mode, what), scenes) in groups {
            for (scenes, part) in scenes.chunks(SCENES_PER_CASE).zip(1..) {
                let title = format!("The {what} of race {} in {mode}, part {part}", race.number);
                let id = format!("{folder}/{mode}-{what}-{part}").to_lowercase();
                plans.push((
                    id,
                    Plan::Play {
                        race,
                        mode,
                        scenes: scenes.to_vec(),
                        title,
                    },
                ));
            }
        }
        plans
    }
}

/// A race with all its clips, or nothing for one that the client fails to load too.
fn load(pack: &Pack, number: u32) -> Result<Option<Arc<Race>>> {
    let race = pack.race(number, Mistakes::NONE)?.race.clone();
    race.iter()
        .flat_map(|race| &race.variants)
        .try_for_each(|variant| pack.length(&variant.data).map(drop))?;
    Ok(race)
}

/// Many monsters differ only in looks.
/// Gives the first of each kind, with the numbers of all that move like it.
fn alike(races: &[(u32, Option<Arc<Race>>)]) -> Vec<(Option<&Race>, Vec<u32>)> {
    let mut kinds = BTreeMap::new();
    for (number, race) in races {
        let moves = race.as_deref().map(|race| {
            let variants = race
                .variants
                .iter()
                .map(|variant| (variant.key, variant.weight, &variant.data.file));
            (Vec::from_iter(variants), &race.combos)
        });
        kinds
            .entry(moves)
            .or_insert((race.as_deref(), Vec::new()))
            .1
            .push(*number);
    }
    kinds.into_values().collect()
}

/// The first race that can be hit, if possible a monster that shows it.
fn victim(races: &[(u32, Option<Arc<Race>>)]) -> Option<u32> {
    let lacks = |race: &Race, motion| {
        race.slot(Key {
            mode: Mode::GENERAL,
            motion,
        })
        .is_empty()
    };
    let hittable = races
        .iter()
        .filter_map(|(_, race)| race.as_deref())
        .filter(|race| !race.model.defending.is_empty());
    let drawbacks = |race: &&Race| {
        (
            lacks(race, Motion::DAMAGE),
            lacks(race, Motion::DAMAGE_FLYING),
            race.number < ActorKind::PLAYER_RACES,
        )
    };
    hittable.min_by_key(drawbacks).map(|race| race.number)
}
