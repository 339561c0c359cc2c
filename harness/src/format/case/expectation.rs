//! Outcomes that a case states itself, under `expect:` (docs/formats.md).

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use m2parity_engine::{Field, Key, Name, Vec3};
use m2parity_replication::Var;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::format::yaml;

/// Something that must hold in a run. It makes one or more claims about the same actor and ticks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "an expectation, such as { tick: 9, actor: hero, state: { combo: 1 } }"
)]
pub struct Expectation {
    /// The specified rule that it tests. By default, it tests those in the case's `rules`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// In a multiplayer case, the peer that it is about. By default it is the authority.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tick: Option<u32>,
    /// The last tick of a range. Without `tick` and `until`, the range is the whole case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actor: Option<Name>,
    /// State fields, which hold at the end of every tick of the range.
    #[serde(
        skip_serializing_if = "BTreeMap::is_empty",
        deserialize_with = "yaml::without_repeats"
    )]
    pub state: BTreeMap<Field, Value>,
    /// How far the motion has come: 0 at its start and 1 at its end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub normalised_time: Option<f64>,
    /// How far off `normalised_time` may be; 0.01 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<f64>,
    /// A record's `type`, and any of its other fields.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<Map<String, Value>>,
    /// A motion that is entered in the range.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub motion: Option<Key>,
    /// The tick in which `motion` begins.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<u32>,
    /// The tick in which the next motion begins, or the actor leaves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit: Option<u32>,
    /// How often `record` or `motion` occurs in the range; 1 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u32>,
    /// All the worlds that the node shows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worlds: Option<BTreeSet<Name>>,
    /// All the actors that the node shows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actors: Option<BTreeSet<Name>>,
    /// All of the actor's synced variables.
    #[serde(skip_serializing_if = "Option::is_none", with = "yaml::tagless")]
    #[schemars(with = "Option<BTreeMap<Name, Var>>")]
    pub vars: Option<BTreeMap<Name, Var>>,
    /// Where the node draws the actor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shown: Option<Vec3>,
    /// The peer has the same state and variables as the authority or, with `record`, the same such
    /// records.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matches: Option<Reference>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reference {
    Authority,
}

impl Expectation {
    pub(crate) fn range(&self, ticks: u32) -> RangeInclusive<u32> {
        self.tick.unwrap_or(0)..=self.until.or(self.tick).unwrap_or(ticks - 1)
    }

    pub(crate) fn record_type(&self) -> Option<&str> {
        self.record_text("type")
    }

    /// A field of its `record`, if that is text.
    pub(crate) fn record_text(&self, key: &str) -> Option<&str> {
        self.record.as_ref()?.get(key)?.as_str()
    }

    /// Whether it makes a claim that only a multiplayer case can.
    pub(crate) fn is_of_view(&self) -> bool {
        let is_of_figure = self.vars.is_some() || self.shown.is_some();
        is_of_figure || self.worlds.is_some() || self.actors.is_some() || self.matches.is_some()
    }
}
