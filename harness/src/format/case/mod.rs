//! Cases: actors, steps and tick lengths (docs/formats.md).

mod actor;
mod declaration;
mod expectation;
pub mod scenario;
mod schedule;
mod step;
mod validate;
mod write;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use m2parity_engine::{Action, CharacterEntry, Level, Mistakes, Name, Rectangle, Settings, Verb};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::actor::{Character, Entrance};
pub use self::declaration::{ACTOR_KEYS, GAME_KEYS};
pub use self::expectation::Expectation;
use self::scenario::Scenario;
pub use self::schedule::{Cursor, Due, Item, Schedule};
pub use self::step::{Order, Step};
use super::files;
use super::yaml::{self, Segment};
use crate::{Error, Kind, Result};

/// Actors, the steps that they take, and the lengths of the ticks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    expecting = "a case, with `title`, `assets` and `ticks`"
)]
pub struct Case {
    /// What the case shows.
    pub title: String,
    /// The ids of the rules that it was written to pin down.
    #[serde(default)]
    pub rules: Vec<String>,
    /// The pack's name, a folder under `cases/assets/`.
    pub assets: String,
    /// `actor`, whose steps call an actor directly, or `game`, whose steps are packets and input.
    #[serde(default)]
    pub level: Level,
    /// The generator's first state.
    #[serde(default = "default_seed")]
    pub seed: u32,
    /// Tick lengths in milliseconds, repeated in a cycle.
    #[serde(default = "default_deltas")]
    pub deltas: Vec<u32>,
    /// How many ticks run, numbered from 0.
    #[schemars(range(min = 1, max = crate::format::limits::TICKS))]
    pub ticks: u32,
    /// Ground that nothing can be moved onto.
    #[serde(default)]
    pub blocked: Vec<Rectangle>,
    /// Whether clips carry their actors. In a game case they always do.
    #[serde(default)]
    pub root_motion: bool,
    /// Who takes part.
    #[serde(default)]
    pub actors: Vec<Entrance>,
    /// What they are told to do, and when.
    #[serde(default)]
    pub steps: Vec<Step>,
    /// Peers and their links, which make it a multiplayer case (docs/multiplayer.md).
    #[serde(default)]
    pub sync: Option<Box<Scenario>>,
    /// What must hold. A case needs a golden, this, or both.
    #[serde(default)]
    pub expect: Vec<Expectation>,
}

fn default_seed() -> u32 {
    1
}

fn default_deltas() -> Vec<u32> {
    vec![17, 16]
}

impl Case {
    /// A case with no actors and no steps, and every default.
    pub fn new(title: impl Into<String>, assets: impl Into<String>, ticks: u32) -> Self {
        Self {
            title: title.into(),
            rules: Vec::new(),
            assets: assets.into(),
            level: Level::Actor,
            seed: default_seed(),
            deltas: default_deltas(),
            ticks,
            blocked: Vec::new(),
            root_motion: false,
            actors: Vec::new(),
            steps: Vec::new(),
            sync: None,
            expect: Vec::new(),
        }
    }

    pub(crate) fn settings(&self, mistakes: Mistakes) -> Settings {
        Settings {
            seed: self.seed,
            blocked: self.blocked.clone(),
            root_motion: self.travels(),
            mistakes,
        }
    }

    /// Whether clips carry its actors.
    pub fn travels(&self) -> bool {
        self.root_motion || self.level == Level::Game
    }

    /// The characters of a game case, in VID order. An actor case has none.
    pub fn entries(&self) -> Vec<CharacterEntry> {
        self.actors.iter().filter_map(Entrance::entry).collect()
    }

    /// The kinds of step that a subject must take to run it.
    pub fn verbs(&self) -> BTreeSet<Verb> {
        let inputs = self
            .sync
            .iter()
            .flat_map(|scenario| scenario.inputs())
            .map(|order| &order.action);
        let actions = self.steps.iter().map(|step| &step.action).chain(inputs);
        let mut verbs: BTreeSet<_> = actions.map(Action::verb).collect();
        if self.level == Level::Game {
            verbs.insert(Verb::GcAdd);
        }
        verbs
    }

    /// The id of the local player's own actor.
    pub fn main(&self) -> Option<&str> {
        let main = self.actors.iter().find(|entrance| entrance.actor.main);
        main.map(|entrance| &*entrance.actor.id)
    }

    /// The races of its actors and their horses.
    pub fn races(&self) -> BTreeSet<u32> {
        let own = self.actors.iter().map(|entrance| entrance.actor.race);
        own.chain(self.mounts().map(|(_, horse)| horse)).collect()
    }

    /// Whether any of its actors rides.
    pub fn has_horses(&self) -> bool {
        self.mounts().next().is_some()
    }

    /// Each rider with the race of a horse that it has, from the start or by a `gc_add`.
    pub(crate) fn mounts(&self) -> impl Iterator<Item = (&Name, u32)> {
        let actors = self.actors.iter().map(|entrance| &entrance.actor);
        let declared = actors.filter_map(|actor| Some((&actor.id, actor.horse?)));
        declared.chain(self.steps.iter().filter_map(Step::mount))
    }
}

/// A valid case, with where it came from.
#[derive(Clone, Debug)]
pub struct CaseFile {
    /// Its path under `cases/`, without the ending.
    pub id: String,
    /// Its file, as messages name it.
    pub path: PathBuf,
    /// Empty for a case that was generated.
    pub text: String,
    /// What the file says.
    pub case: Case,
}

impl CaseFile {
    /// Reads and validates a case's YAML. `path` is only for messages.
    pub fn parse(id: impl Into<String>, path: impl Into<PathBuf>, text: String) -> Result<Self> {
        let path = path.into();
        let case = yaml::parse(&text, &path)?;
        Self {
            id: id.into(),
            path,
            text,
            case,
        }
        .validated()
    }

    /// Reads and validates a case's file.
    pub fn read(id: impl Into<String>, path: &Path) -> Result<Self> {
        Self::parse(id, path, files::read_text(path)?)
    }

    /// Validates a case that has no file.
    pub fn generated(id: &str, case: Case) -> Result<Self> {
        Self {
            id: id.into(),
            path: id.into(),
            text: String::new(),
            case,
        }
        .validated()
    }

    pub(crate) fn line_of(&self, path: &[Segment]) -> Option<usize> {
        yaml::line_of(&self.text, path).filter(|_| !self.text.is_empty())
    }

    /// An error at the value that `path` leads to.
    pub fn error(&self, path: &[Segment], cause: impl std::fmt::Display) -> Error {
        Kind::Case
            .error(cause)
            .in_file(&self.path)
            .at_line(self.line_of(path))
    }
}
