//! The verdicts on a row's rules, counted together and worded one by one.

use std::collections::BTreeSet;

use serde::Serialize;
use strum::IntoEnumIterator;

use crate::explain::verdict::{Grade, Limit, RuleVerdict};
use crate::format::catalogue::Evidence;
use crate::format::manual::ClientFunction;
use crate::format::status::Status;
use crate::judge::{Outcome, Run};
use crate::words::{Language, say};

pub struct Rules<'v>(pub Vec<&'v RuleVerdict>);

impl<'v> Rules<'v> {
    pub fn among(all: &'v [RuleVerdict], belongs: impl Fn(&RuleVerdict) -> bool) -> Self {
        Self(all.iter().filter(|rule| belongs(rule)).collect())
    }

    pub fn ids(&self) -> Vec<&'static str> {
        self.0.iter().map(|rule| rule.id).collect()
    }

    pub fn graded(&self, grade: Grade) -> impl Iterator<Item = &'v RuleVerdict> {
        let rules = self.0.iter().copied();
        rules.filter(move |rule| rule.verdict == grade)
    }

    pub fn count(&self, grade: Grade) -> usize {
        self.graded(grade).count()
    }

    pub fn grade(&self) -> Grade {
        Grade::of_all(&Vec::from_iter(self.0.iter().map(|rule| rule.verdict)))
    }

    /// The grades that occur, the worst first.
    pub fn counts(&self) -> Vec<(Grade, usize)> {
        let counts = Grade::iter().rev().map(|grade| (grade, self.count(grade)));
        counts.filter(|&(_, count)| count > 0).collect()
    }

    /// Such as `6 rules: 1 FAIL, 5 PASS`.
    pub fn grades_in_words(&self, language: Language) -> String {
        let counts = self.counts().into_iter();
        let grades = counts.map(|(grade, n)| say!(language, "matrix.count.graded", n, grade));
        let (n, grades) = (self.0.len(), language.list(grades));
        say!(language, "matrix.count.rules", n, grades)
    }

    pub fn limits(&self) -> BTreeSet<&'v Limit> {
        self.0.iter().flat_map(|rule| &rule.limits).collect()
    }

    /// The cases that were written for any of them or, if none was, all that reach one.
    pub fn testing<'r>(&self, run: &'r Run) -> Vec<&'r Outcome> {
        let mut ids = BTreeSet::from_iter(self.0.iter().flat_map(|rule| &rule.pinned_by));
        if ids.is_empty() {
            ids.extend(self.0.iter().flat_map(|rule| &rule.cases));
        }
        let outcomes = run.outcomes.iter();
        outcomes.filter(|it| ids.contains(&it.id)).collect()
    }

    /// Such as `12 cases, 9 of them run`.
    pub fn cases_in_words(&self, run: &Run, language: Language) -> String {
        let testing = self.testing(run);
        let statuses = testing.iter().map(|outcome| outcome.verdict.status());
        let ran = statuses.filter(|&it| it != Status::Unsupported).count();
        match testing.len() {
            0 => say!(language, "matrix.count.no_cases"),
            n if n == ran => say!(language, "matrix.count.cases", n),
            n => say!(language, "matrix.count.some_cases", n, ran),
        }
    }

    /// Each once, those of the worst rules first.
    pub fn client_functions(&self) -> Vec<ClientFunction> {
        let worst_first = Grade::iter().rev().flat_map(|grade| self.graded(grade));
        let functions = worst_first.flat_map(|rule| ClientFunction::all_of(rule.id));
        let mut seen = BTreeSet::new();
        functions.filter(|it| seen.insert(it.function)).collect()
    }
}

impl RuleVerdict {
    /// The cases that were written for it or, if none was, all that reach it.
    pub fn tested_by(&self) -> &[String] {
        if self.pinned_by.is_empty() {
            &self.cases
        } else {
            &self.pinned_by
        }
    }
}

pub fn limits_in_words<'a>(
    limits: impl IntoIterator<Item = &'a Limit>,
    language: Language,
) -> String {
    language.list(limits.into_iter().map(|limit| match limit {
        Limit::Aided => say!(language, "matrix.limit.aided"),
        Limit::Unreported => say!(language, "matrix.limit.unreported"),
        Limit::Unreached => say!(language, "matrix.limit.unreached"),
        Limit::Unsupported => say!(language, "matrix.limit.unsupported"),
        Limit::Diverged => say!(language, "matrix.limit.diverged"),
        Limit::NotTheClient => say!(language, "matrix.limit.not_the_client"),
    }))
}

/// One rule, as the table under its row shows it.
#[derive(Serialize)]
pub struct RuleRow<'v> {
    pub id: &'static str,
    pub statement: String,
    pub functions: Vec<ClientFunction>,
    pub verdict: Grade,
    /// Why it has less than a PASS, unless a finding says why.
    pub limits: String,
    /// Its branches and its cases, counted.
    pub evidence: Vec<String>,
    /// Those that fail by it, or else those that test it.
    #[serde(skip)]
    pub examples: &'v [String],
}

impl<'v> RuleRow<'v> {
    pub fn of(rule: &'v RuleVerdict, run: &Run, language: Language) -> Self {
        let mut evidence = vec![Rules(vec![rule]).cases_in_words(run, language)];
        let failing = rule.cases_failing.len();
        if failing > 0 {
            evidence.push(say!(language, "matrix.count.failing", n = failing));
        } else if rule.branches > 0 {
            let (n, agreeing) = (rule.branches, rule.branches_agreeing);
            evidence.push(say!(language, "matrix.count.branches", n, agreeing));
        }
        Self {
            id: rule.id,
            statement: marked_if_specified(rule.statement, rule.evidence, language),
            functions: ClientFunction::all_of(rule.id),
            verdict: rule.verdict,
            limits: limits_in_words(rule.limits.iter().filter(|_| failing == 0), language),
            evidence,
            examples: if failing > 0 {
                &rule.cases_failing
            } else {
                rule.tested_by()
            },
        }
    }
}

/// Our own models are never passed off as the client's.
pub fn marked_if_specified(text: &str, evidence: Evidence, language: Language) -> String {
    match evidence {
        Evidence::Captured => text.into(),
        Evidence::Specified => say!(language, "matrix.specified", text),
    }
}
