//! A row of the equivalence matrix: one respect in which a subject may equal the client.

use serde::Serialize;

use super::Rules;
use crate::explain::verdict::{Grade, RuleVerdict};
use crate::format::catalogue::{self, Evidence};
use crate::judge::Run;
use crate::words::{Language, say};

#[derive(Serialize)]
pub struct EquivalenceRow {
    pub id: &'static str,
    pub item: &'static str,
    pub verdict: Grade,
    pub passing: usize,
    /// Its rules and its cases, counted in words.
    pub counts: [String; 2],
    /// The rules that fail, and then the limits of the evidence.
    pub evidence: String,
    pub rules: Vec<&'static str>,
}

impl EquivalenceRow {
    pub(super) fn of(id: &'static str, all: &[RuleVerdict], run: &Run, language: Language) -> Self {
        // Equivalence is with the client, so our own models have no part in it.
        let rules = Rules::among(all, |rule| {
            let mut dimensions = catalogue::rule(rule.id).dimensions.iter();
            rule.evidence == Evidence::Captured && dimensions.any(|own| own == id)
        });
        let mut sentences = Vec::new();
        let failing = language.list(rules.graded(Grade::Fail).map(|rule| rule.id));
        if !failing.is_empty() {
            sentences.push(say!(language, "matrix.failing", rules = failing));
        }
        sentences.push(language.text(&format!("dimension.{id}.says")).into());
        Self {
            id,
            item: language.text(&format!("dimension.{id}.name")),
            verdict: rules.grade(),
            passing: rules.count(Grade::Pass),
            counts: [
                rules.grades_in_words(language),
                rules.cases_in_words(run, language),
            ],
            evidence: language.sentences(sentences),
            rules: rules.ids(),
        }
    }
}
