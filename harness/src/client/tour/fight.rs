//! The game cases: a player and an opponent run up to each other, attack in turn, and die. Each is
//! written while it runs, since only the engine knows when they will have finished a part.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use m2parity_engine::resource::{Pack, Race};
use m2parity_engine::{
    Action, CharacterEntry, Game, Kind, Level, Mistakes, MoveCommand, MoveFunc, Observer, Record,
    Roster, TickInput, TickItem, Weapon,
};
use strum::IntoEnumIterator;

use super::NAME;
use crate::Result;
use crate::format::case::{Case, Entrance, Step};

const HERO: &str = "hero";
const OPPONENT: &str = "opponent";
/// They meet on the line with this x, where the hero has the greater y.
const X: i32 = 10_000;
const HERO_Y: i32 = 10_000;
const OPPONENT_Y: i32 = HERO_Y - 160;
/// How far each starts from its place, along both axes, so that it has to turn on its way.
const RUN: i32 = 300;
/// A part lasts at least until the player's errand has begun, and at most about 5 s.
const FEWEST_TICKS: u32 = 3;
const MOST_TICKS: u32 = 300;
/// How long the case goes on after the deaths.
const DYING_TICKS: u32 = 120;

/// The horses that allow attacks (horse.level), and those that are only ridden.
const FIGHTING_HORSES: RangeInclusive<u32> = 20104..=20125;
const RIDING_HORSES: RangeInclusive<u32> = 20101..=20103;

/// Main, with what it holds and rides.
#[derive(Clone, Copy)]
struct Hero {
    race: u32,
    weapon: Weapon,
    horse: Option<u32>,
}

impl Hero {
    /// The race with each weapon whose mode it has.
    fn with_each_weapon(race: &Race, horse: Option<u32>) -> impl Iterator<Item = Self> {
        // No golden covers a main that holds a rod.
        let weapons = Weapon::iter().filter(|&weapon| weapon != Weapon::Rod);
        let known =
            weapons.filter(move |weapon| race.modes.contains(&weapon.mode(horse.is_some())));
        known.map(move |weapon| Self {
            race: race.number,
            weapon,
            horse,
        })
    }
}

/// Who the toured races meet.
pub struct Lineup {
    /// The first player, armed if it can be.
    hero: Option<Hero>,
    opponent: Option<u32>,
    horse: Option<u32>,
}

pub struct Fight {
    /// Of its case, within its race's folder.
    pub name: String,
    title: String,
    hero: Hero,
    opponent: u32,
}

impl Lineup {
    pub fn of(races: &[(u32, Option<Arc<Race>>)], opponent: Option<u32>) -> Self {
        let loaded = || races.iter().filter_map(|(_, race)| race.as_deref());
        let horse_among = |numbers: RangeInclusive<u32>| {
            loaded()
                .map(|race| race.number)
                .find(|number| numbers.contains(number))
        };
        let players = loaded().filter(|race| race.number < Kind::PLAYER_RACES);
        let heroes = players.flat_map(|race| Hero::with_each_weapon(race, None));
        Self {
            hero: heroes.min_by_key(|hero| hero.weapon == Weapon::None),
            opponent,
            horse: horse_among(FIGHTING_HORSES).or_else(|| horse_among(RIDING_HORSES)),
        }
    }

    pub fn fights_of(&self, race: &Race) -> Vec<Fight> {
        if race.number < Kind::PLAYER_RACES {
            let mut heroes = Vec::from_iter(Hero::with_each_weapon(race, None));
            if self.horse.is_some() {
                heroes.extend(Hero::with_each_weapon(race, self.horse));
            }
            heroes.into_iter().map(|hero| self.as_hero(hero)).collect()
        } else if race.variants.is_empty() {
            Vec::new()
        } else {
            vec![self.as_opponent(race.number)]
        }
    }

    fn as_hero(&self, hero: Hero) -> Fight {
        let mode = hero.weapon.mode(hero.horse.is_some());
        Fight {
            name: format!("{mode}-fight").to_lowercase(),
            title: format!("Race {} fights in {mode}", hero.race),
            hero,
            opponent: self.opponent.unwrap_or(hero.race),
        }
    }

    fn as_opponent(&self, race: u32) -> Fight {
        let polymorphed = Hero {
            race,
            weapon: Weapon::None,
            horse: None,
        };
        Fight {
            name: "fight".into(),
            title: format!("Race {race} fights a player"),
            hero: self.hero.unwrap_or(polymorphed),
            opponent: race,
        }
    }
}

/// For each actor, whether the last motion that it started is one of waiting.
#[derive(Default)]
struct Waiting(HashMap<String, bool>);

impl Observer for Waiting {
    fn wants_state(&self) -> bool {
        false
    }

    fn record(&mut self, actor: Option<&str>, record: &Record) {
        if let (Some(actor @ (HERO | OPPONENT)), Record::Play { motion, .. }) = (actor, record) {
            self.0.insert(actor.into(), motion.motion.is_waiting());
        }
    }
}

impl Fight {
    pub fn to_case(&self, pack: &Arc<Pack>) -> Result<Case> {
        let mut writer = CaseWriter::begin(pack, &self.title, self.characters())?;

        let run_up = Action::ClickGround { x: X, y: HERO_Y };
        writer.play([(None, run_up), (Some(OPPONENT), command(MoveFunc::Wait))])?;
        let attack = Action::ClickActor {
            target: OPPONENT.into(),
            auto: false,
        };
        writer.play([(None, attack)])?;
        let aim = Action::GcFlyTarget {
            target: Some(HERO.into()),
            x: 0,
            y: 0,
        };
        writer.play([aim, command(MoveFunc::Attack)].map(|action| (Some(OPPONENT), action)))?;

        let mut case = writer.case;
        for actor in [OPPONENT, HERO] {
            let death = Step::new(case.ticks, Some(actor.into()), Action::GcDead {});
            case.steps.push(death);
        }
        case.ticks += DYING_TICKS;
        Ok(case)
    }

    fn characters(&self) -> Vec<CharacterEntry> {
        let hero = CharacterEntry {
            kind: Kind::Pc,
            main: true,
            weapon: self.hero.weapon,
            horse: self.hero.horse,
            ..CharacterEntry::new(HERO, self.hero.race, X + RUN, HERO_Y + RUN)
        };
        let mut opponent = CharacterEntry::new(OPPONENT, self.opponent, X - RUN, OPPONENT_Y - RUN);
        if opponent.kind == Kind::Pc {
            opponent.empire = 2;
        }
        vec![hero, opponent]
    }
}

/// For the opponent, at its place and facing the hero.
fn command(func: MoveFunc) -> Action {
    Action::GcMove(MoveCommand {
        func,
        motion: None,
        loops: 0,
        moving: false,
        x: X,
        y: OPPONENT_Y,
        rot: 0,
        lag: 0,
        duration: 0,
    })
}

/// A case in the making, and the game after its ticks so far.
struct CaseWriter {
    case: Case,
    game: Game,
    waiting: Waiting,
}

impl CaseWriter {
    /// Runs tick 0, in which the characters are added.
    fn begin(pack: &Arc<Pack>, title: &str, entries: Vec<CharacterEntry>) -> Result<Self> {
        let case = Case {
            level: Level::Game,
            actors: entries.iter().cloned().map(Entrance::from).collect(),
            ..Case::new(title, NAME, 0)
        };
        let mut arrivals = Vec::new();
        for entrance in &case.actors {
            let id = Some(entrance.actor.id.clone());
            arrivals.extend(entrance.arrival().map(|add| Step::new(0, id, add)));
        }
        let mut writer = Self {
            game: Game::new(
                pack.clone(),
                case.settings(Mistakes::NONE),
                Roster::new(entries)?,
            ),
            case,
            waiting: Waiting::default(),
        };
        writer.tick(&arrivals)?;
        Ok(writer)
    }

    /// Takes the steps in one tick, and goes on until both characters wait again.
    fn play<const N: usize>(&mut self, steps: [(Option<&str>, Action); N]) -> Result<()> {
        let first = self.case.ticks;
        let steps = steps.map(|(actor, action)| Step::new(first, actor.map(Into::into), action));
        self.tick(&steps)?;
        self.case.steps.extend(steps);
        for ticks in 1..MOST_TICKS {
            if ticks >= FEWEST_TICKS && self.waiting.0.values().all(|&waits| waits) {
                break;
            }
            self.tick(&[])?;
        }
        Ok(())
    }

    fn tick(&mut self, steps: &[Step]) -> Result<()> {
        let deltas = &self.case.deltas;
        let items = steps
            .iter()
            .map(|step| TickItem::Step(step.actor.as_deref(), &step.action));
        let input = TickInput {
            milliseconds: deltas[self.case.ticks as usize % deltas.len()],
            items,
        };
        self.case.ticks += 1;
        let ticked = self.game.tick(input, &mut self.waiting);
        Ok(ticked.map_err(|error| error.fault)?)
    }
}
