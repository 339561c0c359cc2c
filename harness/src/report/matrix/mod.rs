//! The two matrices as data, already in words. The terminal, Markdown, JSON and HTML all show this.

mod headings;
mod rows;
pub mod stored;
pub mod text;

use std::collections::BTreeMap;

use m2parity_engine::{Branches, Mistake, UnknownName};
use rayon::prelude::*;
use serde::Serialize;
use strum::IntoEnumIterator;

pub use self::headings::Headings;
pub use self::rows::{BranchRow, EquivalenceRow, limits_in_words};
use self::rows::{count_graded, grades_in_words};
use crate::explain::Findings;
use crate::explain::holes::Holes;
use crate::explain::verdict::{Grade, RuleVerdict};
use crate::format::catalogue::{self, CATALOGUE, Evidence};
use crate::format::config::{Accepted, RowRemark};
use crate::format::greeting::Greeting;
use crate::format::manifest::Provenance;
use crate::format::profile::Profile;
use crate::format::status::Status;
use crate::judge::Run;
use crate::report::finding::WordedFinding;
use crate::report::json::CaseJson;
use crate::words::{Language, say};

#[derive(Serialize)]
pub struct Matrix<'a> {
    pub language: Language,
    pub subject: &'a Greeting,
    pub profile: &'a Profile,
    pub accepted: &'a [Accepted],
    pub goldens: Vec<Source<'a>>,
    /// Of every rule in the catalogue, whatever the subject supports.
    pub totals: BTreeMap<Grade, usize>,
    pub summary: BTreeMap<Status, usize>,
    pub diagnosis: Vec<Mistake>,
    pub findings: Vec<WordedFinding<'a>>,
    pub branch_matrix: Vec<BranchRow>,
    pub equivalence_matrix: Vec<EquivalenceRow>,
    pub holes: &'a Holes,
    pub rules: Vec<RuleVerdict>,
    /// In the order of the run's outcomes.
    pub cases: Vec<CaseJson<'a>>,
}

#[derive(Serialize)]
pub struct Source<'a> {
    #[serde(flatten)]
    pub provenance: &'a Provenance,
    pub count: usize,
}

pub type Remarks = BTreeMap<String, RowRemark>;

/// Refuses a remark on a row that does not exist.
pub fn check_remarks(remarks: &Remarks) -> Result<(), UnknownName> {
    match remarks.keys().find(|id| !CATALOGUE.areas.contains(id)) {
        Some(id) => Err(UnknownName::among("row", id, &CATALOGUE.areas)),
        None => Ok(()),
    }
}

impl<'a> Matrix<'a> {
    pub fn of(
        run: &'a Run,
        findings: &'a Findings,
        reached: &[Branches],
        holes: &'a Holes,
        remarks: &Remarks,
        language: Language,
    ) -> Self {
        let rules: Vec<_> = CATALOGUE
            .rules
            .par_iter()
            .map(|rule| RuleVerdict::of(rule, run, findings, reached, language))
            .collect();
        let branch_rows = CATALOGUE.areas.iter().map(|id| {
            let in_row = Vec::from_iter(rules.iter().filter(|rule| rule.area == id));
            let remark = remarks.get(id).cloned().unwrap_or_default();
            BranchRow::of(id, &in_row, run, remark, language)
        });
        let equivalence_rows = CATALOGUE.dimensions.iter().map(|id| {
            // Equivalence is with the client, so our own models have no part in it.
            let in_row = rules
                .iter()
                .filter(|rule| rule.evidence == Evidence::Captured)
                .filter(|rule| catalogue::rule(rule.id).dimensions.contains(id));
            EquivalenceRow::of(id, &Vec::from_iter(in_row), language)
        });
        let all = Vec::from_iter(&rules);
        let totals = Grade::iter().map(|grade| (grade, count_graded(&all, grade)));
        Self {
            language,
            subject: &run.subject,
            profile: &run.profile,
            accepted: &run.accepted,
            goldens: Source::all_in(run),
            totals: totals.collect(),
            summary: run.counts(),
            diagnosis: findings.diagnosis(),
            findings: WordedFinding::all(&findings.ranked, run, language),
            branch_matrix: branch_rows.collect(),
            equivalence_matrix: equivalence_rows.collect(),
            holes,
            cases: run.outcomes.iter().map(Into::into).collect(),
            rules,
        }
    }

    /// What was judged and how, as pairs of a label and a text.
    pub fn terms(&self) -> Vec<(String, String)> {
        let language = self.language;
        let goldens = language.list(self.goldens.iter().map(Source::in_words));
        let statuses = self
            .summary
            .iter()
            .map(|(status, count)| format!("{count} {status}"));
        let cases = format!("{}: {}", self.cases.len(), language.list(statuses));
        let grades = grades_in_words(&Vec::from_iter(&self.rules), language);
        let rules = format!("{}: {grades}", self.rules.len());
        let (subject, profile) = (self.subject.name.clone(), self.profile.to_string());
        let mut terms = vec![
            (say!(language, "matrix.term.subject"), subject),
            (say!(language, "matrix.term.profile"), profile),
            (say!(language, "matrix.term.goldens"), goldens),
            (say!(language, "matrix.term.cases"), cases),
            (say!(language, "matrix.term.rules"), rules),
        ];
        for Accepted { mistake, reason } in self.accepted {
            let label = say!(language, "matrix.term.accepted");
            terms.push((label, format!("{mistake}: {reason}")));
        }
        terms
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

impl<'a> Source<'a> {
    fn all_in(run: &'a Run) -> Vec<Self> {
        let mut counts = BTreeMap::new();
        for provenance in run.outcomes.iter().flat_map(|outcome| &outcome.provenance) {
            *counts.entry(provenance).or_default() += 1;
        }
        let source = |(provenance, count)| Self { provenance, count };
        counts.into_iter().map(source).collect()
    }

    fn in_words(&self) -> String {
        let Provenance { kind, source } = self.provenance;
        if source.is_empty() {
            format!("{} {kind}", self.count)
        } else {
            format!("{} {kind} ({source})", self.count)
        }
    }
}
