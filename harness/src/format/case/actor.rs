//! An actor as a case declares it.

use m2parity_engine::{Kind, Mode, Name, Spawn, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An actor, with its defaults filled in, and the tick in which it appears.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "Declaration", into = "Declaration")]
pub struct Entrance {
    /// The tick in which it spawns.
    pub tick: u32,
    /// The actor as it then is.
    pub actor: Spawn,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an actor, with `id` and `race`")]
struct Declaration {
    /// Its name in steps and traces.
    id: Name,
    race: u32,
    /// `pc` for races below 8, else `monster`.
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<Kind>,
    /// The local player's own actor; at most one.
    #[serde(default, skip_serializing_if = "is_default")]
    main: bool,
    /// Actors hit only other teams. 0 for `pc` and `poly`, else 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    team: Option<i32>,
    /// `HORSE` with a horse, else `GENERAL`.
    #[serde(skip_serializing_if = "Option::is_none")]
    mode: Option<Mode>,
    /// The race of its mount, traced as the actor `ID.horse`.
    #[serde(skip_serializing_if = "Option::is_none")]
    horse: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    at: Vec3,
    /// Degrees: 0 faces -y and 90 faces +x.
    #[serde(default, skip_serializing_if = "is_default")]
    facing: f32,
    /// Its clock at spawn, in seconds.
    #[serde(default, skip_serializing_if = "is_default")]
    age: f32,
    /// The tick in which it appears.
    #[serde(default, skip_serializing_if = "is_default")]
    spawn: u32,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn usual_mode(horse: Option<u32>) -> Mode {
    if horse.is_some() {
        Mode::HORSE
    } else {
        Mode::GENERAL
    }
}

impl From<Declaration> for Entrance {
    fn from(
        Declaration {
            id,
            race,
            kind,
            main,
            team,
            mode,
            horse,
            at,
            facing,
            age,
            spawn,
        }: Declaration,
    ) -> Self {
        let kind = kind.unwrap_or(Kind::usual_for(race));
        let (team, mode) = (
            team.unwrap_or(kind.usual_team()),
            mode.unwrap_or(usual_mode(horse)),
        );
        Self {
            tick: spawn,
            actor: Spawn {
                id,
                race,
                kind,
                main,
                team,
                at,
                facing,
                mode,
                horse,
                age,
            },
        }
    }
}

impl From<Entrance> for Declaration {
    fn from(Entrance { tick, actor }: Entrance) -> Self {
        let Spawn {
            id,
            race,
            kind,
            main,
            team,
            at,
            facing,
            mode,
            horse,
            age,
        } = actor;
        let team = Some(team).filter(|&team| team != kind.usual_team());
        let kind = Some(kind).filter(|&kind| kind != Kind::usual_for(race));
        let mode = Some(mode).filter(|&mode| mode != usual_mode(horse));
        Self {
            id,
            race,
            kind,
            main,
            team,
            mode,
            horse,
            at,
            facing,
            age,
            spawn: tick,
        }
    }
}

impl From<Spawn> for Entrance {
    fn from(actor: Spawn) -> Self {
        Self { tick: 0, actor }
    }
}
