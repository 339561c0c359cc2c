//! What a change fixed and broke: two runs' JSON, as Markdown for a pull request.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Deserialize;

use super::markdown::{self, escape};
use crate::Result;
use crate::explain::verdict::Grade;
use crate::format::files;
use crate::format::profile::Profile;
use crate::format::status::Status;
use crate::words::{Language, say};

/// A list of no more rows than this is shown unfolded.
const UNFOLDED: usize = 20;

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
    #[serde(default)]
    cases: Vec<String>,
    #[serde(default)]
    cases_failing: Vec<String>,
}

impl Snapshot {
    pub fn read(file: &Path) -> Result<Self> {
        files::parse_json(&files::read_text(file)?, file)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Broken,
    Fixed,
    /// A rule that fails now only because nothing hides it any more.
    Uncovered,
    /// Added, or merely out of sight.
    Other,
}

fn case_section(before: Option<&Case>, after: Option<&Case>) -> Option<Section> {
    let (before, after) = match (before, after) {
        (Some(before), Some(after)) => (before, after),
        (None, Some(after)) if after.status >= Status::Fail => return Some(Section::Broken),
        (Some(before), None) if before.status <= Status::Partial => return Some(Section::Broken),
        _ => return Some(Section::Other),
    };
    let is_better = (after.status, before.tick) < (before.status, after.tick);
    match after.status {
        status if (status, after.tick) == (before.status, before.tick) => None,
        Status::Unsupported if is_better => Some(Section::Other),
        _ if is_better => Some(Section::Fixed),
        _ => Some(Section::Broken),
    }
}

/// A verdict also moves with what other rules hide, so a rule is broken only by its cases.
fn rule_section(
    before: Option<&Rule>,
    after: Option<&Rule>,
    broken: &BTreeSet<&str>,
) -> Option<Section> {
    let Some(after) = after else {
        return Some(Section::Other);
    };
    let before = before.map_or(Grade::NotTested, |before| before.verdict);
    let is_blamed = after.verdict >= Grade::Suspect;
    let cases = if is_blamed {
        &after.cases_failing
    } else {
        &after.cases
    };
    let has_broken_case = cases.iter().any(|case| broken.contains(&**case));
    match after.verdict {
        verdict if verdict == before => None,
        verdict if verdict < before && verdict <= Grade::Partial => Some(Section::Fixed),
        verdict if verdict < before => Some(Section::Other),
        Grade::Fail if before == Grade::Pass => Some(Section::Broken),
        Grade::Accepted => Some(Section::Broken),
        _ if has_broken_case => Some(Section::Broken),
        _ if is_blamed => Some(Section::Uncovered),
        _ => Some(Section::Other),
    }
}

/// Each id of either run, with what both have under it.
fn paired<'a, T>(
    sides: [&'a [T]; 2],
    id: impl Fn(&'a T) -> &'a str,
) -> BTreeMap<&'a str, [Option<&'a T>; 2]> {
    let mut pairs = BTreeMap::<_, [_; 2]>::new();
    for (side, items) in sides.into_iter().enumerate() {
        for item in items {
            pairs.entry(id(item)).or_default()[side] = Some(item);
        }
    }
    pairs
}

pub struct Changes {
    rows: BTreeMap<Section, Vec<[String; 4]>>,
    looser: Option<String>,
    language: Language,
}

impl Changes {
    pub fn between(old: &Snapshot, new: &Snapshot, language: Language) -> Self {
        let is_looser = new.profile.is_looser_than(&old.profile);
        let looser = say!(
            language,
            "gate.compare.looser",
            new = &new.profile,
            old = &old.profile
        );
        let mut changes = Self {
            rows: BTreeMap::new(),
            looser: is_looser.then_some(looser),
            language,
        };
        let cases = paired([&old.cases, &new.cases], |case| &case.id);
        let is_broken =
            |[before, after]: [_; 2]| case_section(before, after) == Some(Section::Broken);
        let broken = cases.iter().filter(|(_, pair)| is_broken(**pair));
        let broken = BTreeSet::from_iter(broken.map(|(&id, _)| id));

        if !old.rules.is_empty() && !new.rules.is_empty() {
            for (id, [before, after]) in paired([&old.rules, &new.rules], |rule| &rule.id) {
                let sides = [before, after].map(|rule| Some(rule?.verdict.to_string()));
                let kind = say!(language, "gate.compare.rule");
                changes.add(rule_section(before, after, &broken), kind, id, sides);
            }
        }
        let standing = |case: &Case| match (case.status, case.tick) {
            (status, Some(tick)) => say!(language, "gate.compare.at_tick", status, tick),
            (status, None) => status.to_string(),
        };
        for (id, [before, after]) in cases {
            let sides = [before, after].map(|case| case.map(standing));
            let kind = say!(language, "gate.compare.case");
            changes.add(case_section(before, after), kind, id, sides);
        }
        changes
    }

    fn add(
        &mut self,
        section: Option<Section>,
        kind: String,
        id: &str,
        sides: [Option<String>; 2],
    ) {
        let Some(section) = section else { return };
        let absent = || say!(self.language, "gate.compare.absent");
        let [before, after] = sides.map(|side| side.unwrap_or_else(absent));
        self.rows
            .entry(section)
            .or_default()
            .push([kind, escape(id), before, after]);
    }

    fn count(&self, section: Section) -> usize {
        self.rows.get(&section).map_or(0, Vec::len)
    }

    pub fn broke_anything(&self) -> bool {
        self.count(Section::Broken) > 0 || self.looser.is_some()
    }

    pub fn to_markdown(&self) -> String {
        let language = self.language;
        let (fixed, broken) = (self.count(Section::Fixed), self.count(Section::Broken));
        let mut text = format!(
            "## {}\n",
            say!(language, "gate.compare.title", fixed, broken)
        );
        if let Some(looser) = &self.looser {
            text += &format!("\n**{}**\n", escape(looser));
        }
        let columns = [
            say!(language, "gate.compare.kind"),
            say!(language, "gate.compare.id"),
            say!(language, "gate.compare.before"),
            say!(language, "gate.compare.after"),
        ];
        for (section, rows) in &self.rows {
            let title = match section {
                Section::Broken => say!(language, "gate.compare.broken"),
                Section::Fixed => say!(language, "gate.compare.fixed"),
                Section::Uncovered => say!(language, "gate.compare.uncovered"),
                Section::Other => say!(language, "gate.compare.other"),
            };
            let summary = say!(language, "gate.compare.items", title, n = rows.len());
            let table =
                markdown::table(columns.each_ref().map(String::as_str), rows.iter().cloned());
            let open = if rows.len() <= UNFOLDED { " open" } else { "" };
            text +=
                &format!("\n<details{open}><summary>{summary}</summary>\n\n{table}\n</details>\n");
        }
        text
    }
}
