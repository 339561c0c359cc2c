//! The baseline: what a port was known to pass and fail, in a file made for review.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use m2parity_engine::Mistake;
use serde::de::{self, value::MapAccessDeserializer};
use serde::{Deserialize, Serialize};

use crate::check::{Outcome, Run, Status};
use crate::compare::Profile;
use crate::subject::Capabilities;
use crate::{Kind, Result, files};

pub const FILE: &str = "m2parity-baseline.toml";
const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Baseline {
    version: u32,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub accepted: BTreeSet<Mistake>,
    /// A run with less, or with none, is on looser terms.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rollback: Option<u32>,
    pub profile: Profile,
    pub capabilities: Capabilities,
    /// Written apart, so that each case is one line.
    #[serde(skip_serializing)]
    pub cases: BTreeMap<String, Known>,
}

/// One case. With nothing but its status, it is written as just that.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, remote = "Self")]
pub struct Known {
    pub status: Status,
    /// Of a failure's first divergence.
    pub tick: Option<u32>,
    pub first: Option<String>,
    /// The user's own words, which a rewrite keeps.
    pub reason: Option<String>,
}

impl From<Status> for Known {
    fn from(status: Status) -> Self {
        Self {
            status,
            tick: None,
            first: None,
            reason: None,
        }
    }
}

impl Serialize for Known {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if *self == self.status.into() {
            self.status.serialize(serializer)
        } else {
            Self::serialize(self, serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Known {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer
            .deserialize_any(KnownVisitor)
            .and_then(|known| match (known.status, known.tick) {
                (Status::Fail, None) => Err(de::Error::custom(
                    "a known failure needs its `tick`; run `m2parity baseline`",
                )),
                _ => Ok(known),
            })
    }
}

struct KnownVisitor;

impl<'de> de::Visitor<'de> for KnownVisitor {
    type Value = Known;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a status, or a table with `status`")
    }

    fn visit_str<E: de::Error>(self, status: &str) -> Result<Known, E> {
        Status::deserialize(de::IntoDeserializer::into_deserializer(status)).map(Into::into)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Known, A::Error> {
        Known::deserialize(MapAccessDeserializer::new(map))
    }
}

impl Known {
    fn of(outcome: &Outcome, reason: Option<String>) -> Self {
        let divergence = outcome.difference().map(|difference| &difference.first);
        let first = divergence.map(|first| {
            first
                .actor
                .iter()
                .map(|actor| format!("{actor}, "))
                .collect::<String>()
                + &first.in_words()
        });
        let status = outcome.verdict.status();
        Self {
            status,
            tick: divergence.map(|first| first.tick),
            first,
            reason: reason.filter(|_| status != Status::Pass),
        }
    }
}

impl Baseline {
    pub fn read(file: &Path) -> Result<Self> {
        let text = files::read_text(file)?;
        files::check_version(
            files::parse_toml::<files::Versioned>(&text, file)
                .ok()
                .map(|head| head.version),
            VERSION,
            file,
        )?;
        files::parse_toml(&text, file)
    }

    /// The run's outcomes, with the old baseline's reasons, and its entries for the suite's other cases.
    fn of(run: &Run, suite_ids: &[&str], old: Option<Self>) -> Self {
        let mut cases = old.map(|old| old.cases).unwrap_or_default();
        cases.retain(|id, _| suite_ids.binary_search(&id.as_str()).is_ok());
        for outcome in &run.outcomes {
            let reason = cases.remove(&outcome.id).and_then(|known| known.reason);
            cases.insert(outcome.id.clone(), Known::of(outcome, reason));
        }
        let (profile, capabilities) = (run.profile.clone(), run.subject.capabilities.clone());
        Self {
            version: VERSION,
            accepted: run.accepted_mistakes().iter().collect(),
            rollback: run.rollback,
            profile,
            capabilities,
            cases,
        }
    }

    /// Whether it was written for this suite, as far as a case in common shows.
    pub fn is_for(&self, suite_ids: &[&str]) -> bool {
        self.cases.is_empty() || suite_ids.iter().any(|&id| self.cases.contains_key(id))
    }

    /// Writes the run into the file, unless that would lose another suite's entries or loosen those not run.
    pub fn rewrite(file: &Path, old: Option<Self>, run: &Run, suite_ids: &[&str]) -> Result<()> {
        let refuse = |cause| Err(Kind::Usage.error(cause).in_file(file));
        match &old {
            Some(old) if !old.is_for(suite_ids) => refuse(
                "this is another suite's baseline; name a new file with --baseline".to_owned(),
            ),
            Some(old)
                if run.outcomes.len() < suite_ids.len()
                    && let Some(looser) = super::looser_terms(old, run).first() =>
            {
                refuse(format!(
                    "{looser}; that concerns every case, so rewrite the baseline without a filter or shard"
                ))
            }
            _ => files::write(file, Self::of(run, suite_ids, old).to_toml()),
        }
    }

    fn to_toml(&self) -> String {
        let head = toml::to_string_pretty(self).expect("a baseline is tables, text and numbers");
        let inline = |value: toml::Value| value.to_string();
        let cases = self.cases.iter().map(|(id, known)| {
            format!(
                "{} = {}\n",
                crate::json::to_string(id),
                inline(toml::Value::try_from(known).expect("an entry is text and numbers"))
            )
        });
        let notice = "# Written by `m2parity baseline`, which keeps any `reason = \"...\"` that you add to a case.";
        format!("{notice}\n{head}\n[cases]\n{}", cases.collect::<String>())
    }
}
