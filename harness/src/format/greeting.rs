//! What a subject declares.

use std::collections::BTreeSet;

use m2parity_engine::{Field, Level, Mistakes, RecordType, Verb};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, IntoEnumIterator};

use super::trace::RecordField;

/// How our own engine's name begins, whatever stands between it and us. Its mistakes follow.
const ENGINE: &str = "m2parity engine";

/// What a subject says of itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Greeting {
    /// How reports name it.
    pub name: String,
    /// What of it there is to judge.
    #[serde(flatten)]
    pub capabilities: Capabilities,
}

/// What a subject takes and reports. It is judged on no more than this.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Capabilities {
    /// The steps that it takes. With `gc_add`, it is given game cases.
    pub steps: BTreeSet<Verb>,
    /// The record types that it reports, apart from `state` and `end`.
    pub records: BTreeSet<RecordType>,
    /// The fields that it leaves out of those records.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub omits: BTreeSet<RecordField>,
    /// The state fields that it reports.
    pub state: BTreeSet<Field>,
    /// The optional kinds of case that it can run.
    #[serde(default)]
    pub features: BTreeSet<Feature>,
    /// What it wants to be sent with each case.
    #[serde(default)]
    pub aids: BTreeSet<Aid>,
}

/// An optional kind of case.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    Display,
    EnumIter,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Feature {
    /// Actors with a `horse`.
    Horses,
    /// Cases with `root_motion: true`.
    RootMotion,
    /// The six hooks that `--rollback` calls.
    Simulation,
    /// Cases with `sync`.
    Replication,
}

/// Something that the harness sends with each case, for a subject that asks.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    Display,
    EnumIter,
    clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Aid {
    /// The pack's path
    Pack,
    /// The case's races, resolved into slots with weights and lengths
    Races,
    /// What the .msa and .mss files of those races hold
    Motions,
    /// The rolls that the seed yields
    Rolls,
    /// The bytes of each packet from the server
    Wire,
}

impl Aid {
    /// Whether it does some of the subject's work, so that the rules behind it go untested.
    pub fn spares_rules(self) -> bool {
        !matches!(self, Self::Pack | Self::Wire)
    }
}

impl Greeting {
    /// That of our own engine, when it makes these known mistakes.
    pub fn of_engine(mistakes: Mistakes) -> Self {
        let name = mistakes.iter().fold(ENGINE.to_owned(), |name, mistake| {
            format!("{name} + {mistake}")
        });
        Self {
            name,
            capabilities: Capabilities::all(),
        }
    }

    pub(crate) fn is_engine(&self) -> bool {
        self.name.starts_with(ENGINE)
    }
}

impl Capabilities {
    /// Everything, with no aid but the pack's path.
    pub fn all() -> Self {
        Self {
            steps: Verb::iter().collect(),
            records: RecordType::iter().collect(),
            omits: BTreeSet::new(),
            state: Field::iter().collect(),
            features: Feature::iter().collect(),
            aids: [Aid::Pack].into(),
        }
    }

    /// Whether it reports every record and state field that a trace of that level can have.
    pub(crate) fn reports_all_of(&self, level: Level) -> bool {
        let mut fields = Field::iter().filter(|field| field.occurs_at(level));
        self.omits.is_empty()
            && RecordType::of_level(level).all(|kind| self.records.contains(&kind))
            && fields.all(|field| self.state.contains(&field))
    }

    /// What is declared here but not by the other, and the aids that only the other needs.
    pub fn lost_in(&self, other: &Self) -> Vec<String> {
        fn named<'a, T: Ord + std::fmt::Display>(
            what: &str,
            a: &'a BTreeSet<T>,
            b: &'a BTreeSet<T>,
        ) -> Vec<String> {
            a.difference(b)
                .map(|item| format!("{what} {item}"))
                .collect()
        }
        let answers = |capabilities: &Self| {
            capabilities
                .aids
                .iter()
                .copied()
                .filter(|aid| aid.spares_rules())
                .collect()
        };
        let is_reported_here = |field: &&RecordField| self.records.contains(&field.record);
        let omitted_there = other.omits.iter().filter(is_reported_here).cloned();
        [
            named("step", &self.steps, &other.steps),
            named("record", &self.records, &other.records),
            named("record field", &omitted_there.collect(), &self.omits),
            named("state field", &self.state, &other.state),
            named("feature", &self.features, &other.features),
            named("doing without the aid", &answers(other), &answers(self)),
        ]
        .concat()
    }
}
