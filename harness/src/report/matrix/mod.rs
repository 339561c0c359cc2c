//! The report as data, already in words. The terminal, Markdown, JSON and HTML all show this.

mod branch_row;
mod equivalence_row;
mod headings;
pub mod markdown;
mod next_step;
mod opening;
mod rules;
mod scope;
pub mod sources;
pub mod stored;
pub mod terminal;

use std::collections::BTreeMap;
use std::path::Path;

use m2parity_engine::{Branches, Mistake};
use rayon::prelude::*;
use serde::Serialize;
use strum::IntoEnumIterator;

pub use self::branch_row::BranchRow;
pub use self::equivalence_row::EquivalenceRow;
pub use self::headings::Headings;
use self::opening::{Breakdown, GoldenSource};
pub use self::rules::{RuleRow, Rules, limits_in_words};
use crate::explain::holes::Holes;
use crate::explain::verdict::{Grade, RuleVerdict};
use crate::explain::{Findings, coverage};
use crate::format::catalogue::CATALOGUE;
use crate::format::config::{Accepted, Config};
use crate::format::greeting::Greeting;
use crate::format::profile::Profile;
use crate::format::status::Status;
use crate::judge::Run;
use crate::report::finding::WordedFinding;
use crate::report::json::CaseJson;
use crate::suite::Suite;
use crate::words::{Language, say};

/// What is known of a run, before it is put into words.
pub struct Audit<'a> {
    pub run: &'a Run,
    pub findings: Findings,
    config: &'a Config,
    /// By each outcome's case.
    reached: Vec<Branches>,
    holes: Holes,
}

impl<'a> Audit<'a> {
    pub fn of(run: &'a Run, suite: &Suite, config: &'a Config) -> Self {
        let findings = Findings::of(run, suite);
        let reached = coverage::measure(run, &findings, suite);
        Self {
            run,
            config,
            holes: Holes::of(run, &reached, suite),
            findings,
            reached,
        }
    }
}

#[derive(Serialize)]
pub struct Matrix<'a> {
    pub language: Language,
    /// How the subject stands, in a sentence or two.
    pub state: String,
    pub subject: &'a Greeting,
    pub profile: &'a Profile,
    pub accepted: &'a [Accepted],
    goldens: Vec<GoldenSource<'a>>,
    /// Of every rule in the catalogue, whatever the subject supports.
    pub totals: BTreeMap<Grade, usize>,
    pub summary: BTreeMap<Status, usize>,
    pub diagnosis: Vec<Mistake>,
    pub findings: Vec<WordedFinding<'a>>,
    /// The cases in which the subject crashed, hung or broke the protocol.
    pub errors: Vec<Breakdown<'a>>,
    pub branch_matrix: Vec<BranchRow<'a>>,
    /// A line for each level that the subject does not support.
    pub unsupported_levels: Vec<String>,
    pub equivalence_matrix: Vec<EquivalenceRow>,
    pub holes: &'a Holes,
    pub rules: Vec<RuleVerdict>,
    /// In the order of the run's outcomes.
    pub cases: Vec<CaseJson<'a>>,
    #[serde(skip)]
    pub run: &'a Run,
}

impl<'a> Matrix<'a> {
    /// Its links lead from `folder`, where it is to be written.
    pub fn of(audit: &'a Audit, language: Language, folder: &Path) -> Self {
        let run = audit.run;
        let judge = |rule| RuleVerdict::of(rule, run, &audit.findings, &audit.reached, language);
        let rules: Vec<_> = CATALOGUE.rules.par_iter().map(judge).collect();
        let findings = WordedFinding::all(&audit.findings.ranked, run, language);
        let branch_matrix = CATALOGUE.areas.iter().filter_map(|id| {
            let in_row = Rules::among(&rules, |rule| rule.area == id);
            let is_shown = scope::shows_row(id, in_row.grade(), run);
            is_shown.then(|| BranchRow::of(id, &in_row, &findings, audit, language, folder))
        });
        let dimensions = CATALOGUE.dimensions.iter();
        let equivalence_matrix = dimensions.map(|id| EquivalenceRow::of(id, &rules, run, language));
        let all = Rules::among(&rules, |_| true);
        Self {
            language,
            state: opening::state(run, &findings, language),
            subject: &run.subject,
            profile: &run.profile,
            accepted: &run.accepted,
            goldens: GoldenSource::all_in(run),
            totals: Grade::iter().map(|it| (it, all.count(it))).collect(),
            summary: run.counts(),
            diagnosis: audit.findings.diagnosis(),
            errors: Breakdown::all_in(run),
            branch_matrix: branch_matrix.collect(),
            unsupported_levels: scope::unsupported_levels(run, language),
            equivalence_matrix: equivalence_matrix.collect(),
            holes: &audit.holes,
            cases: run.outcomes.iter().map(Into::into).collect(),
            findings,
            rules,
            run,
        }
    }

    /// The rules of the client, and those of our own that the subject has taken on.
    pub fn rules_in_scope(&self) -> Rules<'_> {
        Rules::among(&self.rules, |rule| scope::counts_row(rule.area, self.run))
    }

    pub fn rules_of(&self, row: &BranchRow) -> Vec<RuleRow<'_>> {
        let rules = self.rules.iter().filter(|rule| rule.area == row.id);
        let rows = rules.map(|rule| RuleRow::of(rule, self.run, self.language));
        rows.collect()
    }

    /// What the goldens do not cover, a sentence each.
    pub fn gaps(&self) -> Vec<String> {
        let language = self.language;
        let mut gaps = vec![say!(language, "matrix.gap.stand_ins")];
        if !self.holes.branches.is_empty() {
            let branches = language.list(&self.holes.branches);
            gaps.push(say!(language, "matrix.gap.branches", branches));
        }
        if !self.holes.mistakes.is_empty() {
            let mistakes = language.list(&self.holes.mistakes);
            gaps.push(say!(language, "matrix.gap.mistakes", mistakes));
        }
        gaps
    }
}
