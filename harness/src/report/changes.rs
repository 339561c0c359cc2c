//! What a change fixed and broke: two runs' JSON, as Markdown for a pull request.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Deserialize;

use super::markdown::{self, escape};
use crate::Result;
use crate::explain::verdict::Grade;
use crate::format::files;
use crate::format::profile::Profile;
use crate::format::status::Status;
use crate::words::counted;

/// The part of `check --format json` and `matrix --format json` that is compared.
#[derive(Deserialize)]
#[serde(
    expecting = "the output of `m2parity matrix --format json` or `m2parity check --format json`"
)]
pub struct Snapshot {
    profile: Profile,
    cases: Vec<Case>,
    #[serde(default)]
    rules: Vec<Rule>,
}

#[derive(Deserialize)]
struct Case {
    id: String,
    status: Status,
    tick: Option<u32>,
}

#[derive(Deserialize)]
struct Rule {
    id: String,
    verdict: Grade,
}

impl Snapshot {
    pub fn read(file: &Path) -> Result<Self> {
        files::parse_json(&files::read_text(file)?, file)
    }
}

/// How a case or a rule stands: a higher rank is better.
#[derive(PartialEq)]
struct Standing {
    rank: (i32, Option<u32>),
    is_failing: bool,
    words: String,
}

impl Case {
    fn standing(&self) -> (&str, Standing) {
        let words = self.tick.map_or(self.status.to_string(), |tick| {
            format!("{} at tick {tick}", self.status)
        });
        (
            &self.id,
            Standing {
                rank: (-(self.status as i32), self.tick),
                is_failing: self.status >= Status::Fail,
                words,
            },
        )
    }
}

impl Rule {
    fn standing(&self) -> (&str, Standing) {
        (
            &self.id,
            Standing {
                rank: (-(self.verdict as i32), None),
                is_failing: self.verdict == Grade::Fail,
                words: self.verdict.to_string(),
            },
        )
    }
}

#[derive(Default)]
pub struct Changes {
    broke: Vec<[String; 4]>,
    fixed: Vec<[String; 4]>,
    /// Added, or no longer seen to fail.
    other: Vec<[String; 4]>,
    looser: Option<String>,
}

impl Changes {
    pub fn between(old: &Snapshot, new: &Snapshot) -> Self {
        let looser = new.profile.is_looser_than(&old.profile).then(|| {
            format!(
                "The profile is looser: {} in place of {}.",
                new.profile, old.profile
            )
        });
        let mut changes = Self {
            looser,
            ..Self::default()
        };
        if !old.rules.is_empty() && !new.rules.is_empty() {
            changes.add(
                "rule",
                [old, new].map(|run| run.rules.iter().map(Rule::standing).collect()),
            );
        }
        changes.add(
            "case",
            [old, new].map(|run| run.cases.iter().map(Case::standing).collect()),
        );
        changes
    }

    fn add(&mut self, what: &str, [old, new]: [BTreeMap<&str, Standing>; 2]) {
        for id in BTreeSet::from_iter(old.keys().chain(new.keys())) {
            let (before, after) = (old.get(id), new.get(id));
            let list = match (before, after) {
                _ if before == after => continue,
                (Some(before), Some(after)) => match after.rank.cmp(&before.rank) {
                    // A failure that is merely out of sight is not fixed.
                    Ordering::Greater
                        if matches!(&*after.words, "unsupported" | "NOT TESTED" | "BLOCKED") =>
                    {
                        &mut self.other
                    }
                    Ordering::Greater => &mut self.fixed,
                    _ => &mut self.broke,
                },
                (None, Some(after)) if after.is_failing => &mut self.broke,
                (Some(before), None) if !before.is_failing && before.words != "unsupported" => {
                    &mut self.broke
                }
                _ => &mut self.other,
            };
            let words =
                |side: Option<&Standing>| side.map_or("absent".into(), |side| side.words.clone());
            list.push([what.into(), escape(id), words(before), words(after)]);
        }
    }

    pub fn broke_anything(&self) -> bool {
        !self.broke.is_empty() || self.looser.is_some()
    }

    pub fn to_markdown(&self) -> String {
        let mut text = format!(
            "## Motion parity: {} fixed, {} broken\n",
            self.fixed.len(),
            self.broke.len()
        );
        text.extend(
            self.looser
                .iter()
                .map(|looser| format!("\n**{}**\n", escape(looser))),
        );
        for (title, rows) in [
            ("Broken", &self.broke),
            ("Fixed", &self.fixed),
            ("Otherwise changed", &self.other),
        ] {
            if !rows.is_empty() {
                let table =
                    markdown::table(["Kind", "Id", "Before", "After"], rows.iter().cloned());
                let open = if rows.len() <= 20 { " open" } else { "" };
                text += &format!(
                    "\n<details{open}><summary>{title}: {}</summary>\n\n{table}\n</details>\n",
                    counted(rows.len(), "item")
                );
            }
        }
        text
    }
}
