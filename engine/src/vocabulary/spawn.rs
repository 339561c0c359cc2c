//! A new actor of a world.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::EnumIter;

use super::argument::{BadArgument, finite, point};
use super::{Mode, Name, Vec3};

/// What sort of actor one is, which decides how it reacts and whom it hits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, EnumIter)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "each is the word of docs/formats.md")]
pub enum Kind {
    Pc,
    Poly,
    Monster,
    Npc,
    Stone,
    Door,
    Building,
}

impl Kind {
    /// Races below this number are the players'.
    pub const PLAYER_RACES: u32 = 8;

    /// The kind that a case gives a race by default.
    pub fn usual_for(race: u32) -> Self {
        if race < Self::PLAYER_RACES {
            Self::Pc
        } else {
            Self::Monster
        }
    }

    /// The team that a case gives this kind by default.
    pub fn usual_team(self) -> i32 {
        i32::from(!matches!(self, Self::Pc | Self::Poly))
    }
}

/// A new actor, with nothing left to a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Spawn {
    /// Its name in steps and traces.
    pub id: Name,
    /// Its race's number.
    pub race: u32,
    /// What sort of actor it is.
    pub kind: Kind,
    /// The local player's own actor.
    pub main: bool,
    /// Actors hit only other teams.
    pub team: i32,
    /// Where it stands.
    pub at: Vec3,
    /// Degrees: 0 faces -y and 90 faces +x.
    pub facing: f32,
    /// Its first mode.
    pub mode: Mode,
    /// The race of its mount.
    pub horse: Option<u32>,
    /// Its clock at spawn, in seconds.
    pub age: f32,
}

impl Spawn {
    /// An actor at the origin, with the defaults of a case.
    pub fn new(id: impl Into<Name>, race: u32) -> Self {
        let kind = Kind::usual_for(race);
        let (team, mode) = (kind.usual_team(), Mode::GENERAL);
        Self {
            id: id.into(),
            race,
            kind,
            main: false,
            team,
            at: Vec3::ZERO,
            facing: 0.0,
            mode,
            horse: None,
            age: 0.0,
        }
    }

    /// Refuses numbers that are not finite.
    pub fn check(&self) -> Result<(), BadArgument> {
        point("at", self.at)
            .and(finite("facing", self.facing))
            .and(finite("age", self.age))
    }
}
