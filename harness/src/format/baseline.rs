//! The baseline: what a port was known to pass and fail, in a file made for review.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use m2parity_engine::Mistake;
use serde::de::{self, value::MapAccessDeserializer};
use serde::{Deserialize, Serialize};

use super::greeting::Capabilities;
use super::profile::Profile;
use super::status::Status;
use super::{files, json};
use crate::Result;

pub const FILE: &str = "m2parity-baseline.toml";
/// Version 1 pinned only the tick of a failure. It opens as it is.
pub const VERSION: u32 = 2;

const NOTICE: &str = "# Written by `m2parity baseline`, which keeps your comments and any `reason = \"...\"` of a case.";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Baseline {
    pub version: u32,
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
    /// Of a failure's first difference, for the reader.
    pub tick: Option<u32>,
    pub first: Option<String>,
    /// A hash of all that differs and has no tolerance.
    pub differences: Option<String>,
    /// The rest, by field.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub off: BTreeMap<String, Off>,
    /// The user's own words, which a rewrite keeps.
    pub reason: Option<String>,
}

/// How far a field's values are beyond its tolerance: at most, in all, and how many are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Off(pub f64, pub f64, pub u64);

impl From<Status> for Known {
    fn from(status: Status) -> Self {
        Self {
            status,
            tick: None,
            first: None,
            differences: None,
            off: BTreeMap::new(),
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

impl Baseline {
    pub fn read(file: &Path) -> Result<Self> {
        Self::parse(&files::read_text(file)?, file)
    }

    pub fn parse(text: &str, file: &Path) -> Result<Self> {
        let head = files::parse_toml::<files::Versioned>(text, file).ok();
        let version = head.map(|head| head.version);
        files::check_version(version.filter(|&version| version != 1), VERSION, file)?;
        files::parse_toml(text, file)
    }

    /// Whether it was written for this suite, as far as a case in common shows.
    pub fn is_for(&self, suite_ids: &[&str]) -> bool {
        self.cases.is_empty() || suite_ids.iter().any(|&id| self.cases.contains_key(id))
    }

    pub fn to_toml(&self) -> String {
        let head = toml::to_string_pretty(self).expect("a baseline is tables, text and numbers");
        let mut text = format!(
            "{NOTICE}
{head}
[cases]
"
        );
        for (id, known) in &self.cases {
            let entry = known.serialize(toml_edit::ser::ValueSerializer::new());
            let entry = entry.expect("an entry is text and numbers");
            text += &format!(
                "{} = {entry}
",
                json::to_string(id)
            );
        }
        text
    }
}
