//! What a report says before its rows: how the subject stands, and what it was judged by.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Matrix;
use crate::format::config::Accepted;
use crate::format::manifest::{Provenance, SourceKind};
use crate::format::status::Status;
use crate::judge::Run;
use crate::report::finding::WordedFinding;
use crate::words::{Language, say};

pub fn state(run: &Run, findings: &[WordedFinding], language: Language) -> String {
    let counts = run.counts();
    let count = |status| counts.get(&status).copied().unwrap_or(0);
    let subject = &run.subject.name;
    let agreeing = count(Status::Pass) + count(Status::Partial);
    let (failing, errors) = (count(Status::Fail), count(Status::Error));
    let n = agreeing + failing + errors;
    let mut sentences = vec![if agreeing == n {
        say!(language, "matrix.state.agrees", subject, n)
    } else {
        say!(
            language,
            "matrix.state.differs",
            subject,
            n,
            agreeing,
            failing
        )
    }];
    if errors > 0 {
        sentences.push(say!(language, "matrix.state.errors", n = errors));
    }
    if let Some(first) = findings.first() {
        let (n, first) = (findings.len(), &first.heading);
        sentences.push(say!(language, "matrix.state.findings", n, first));
    }
    if let n @ 1.. = count(Status::Partial) {
        sentences.push(say!(language, "matrix.state.partial", n));
    }
    if let n @ 1.. = count(Status::Unsupported) {
        sentences.push(say!(language, "matrix.state.unsupported", n));
    }
    language.sentences(sentences)
}

/// Cases in which the subject broke down in the same way.
#[derive(Serialize)]
pub struct Breakdown<'a> {
    /// The first line of the error. The rest is the subject's own output.
    pub cause: &'a str,
    pub cases: Vec<&'a str>,
}

impl<'a> Breakdown<'a> {
    pub fn all_in(run: &'a Run) -> Vec<Self> {
        let mut by_cause = BTreeMap::<_, Vec<_>>::new();
        for outcome in &run.outcomes {
            if let Some(error) = outcome.error() {
                let cause = error.cause.lines().next().unwrap_or_default();
                by_cause.entry(cause).or_default().push(&*outcome.id);
            }
        }
        let breakdown = |(cause, cases)| Self { cause, cases };
        by_cause.into_iter().map(breakdown).collect()
    }
}

#[derive(Serialize)]
pub struct GoldenSource<'a> {
    #[serde(flatten)]
    provenance: &'a Provenance,
    count: usize,
}

impl<'a> GoldenSource<'a> {
    pub fn all_in(run: &'a Run) -> Vec<Self> {
        let mut counts = BTreeMap::new();
        for provenance in run.outcomes.iter().flat_map(|outcome| &outcome.provenance) {
            *counts.entry(provenance).or_default() += 1;
        }
        let source = |(provenance, count)| Self { provenance, count };
        counts.into_iter().map(source).collect()
    }

    fn in_words(&self, language: Language) -> String {
        let (Provenance { kind, source }, n) = (self.provenance, self.count);
        let counted = match kind {
            SourceKind::Client => say!(language, "matrix.goldens.client", n),
            SourceKind::Port => say!(language, "matrix.goldens.port", n),
            SourceKind::Engine => say!(language, "matrix.goldens.engine", n),
            SourceKind::Unknown => say!(language, "matrix.goldens.unknown", n),
        };
        if source.is_empty() {
            return counted;
        }
        let source = language.title(source);
        say!(language, "matrix.aside", text = counted, aside = source)
    }
}

impl Matrix<'_> {
    /// What was judged and how, as pairs of a label and a text.
    pub fn terms(&self) -> Vec<(String, String)> {
        let language = self.language;
        let goldens = language.list(self.goldens.iter().map(|it| it.in_words(language)));
        let rules = self.rules_in_scope().grades_in_words(language);
        let mut terms = vec![
            (say!(language, "matrix.term.rules"), rules),
            (say!(language, "matrix.term.goldens"), goldens),
            (
                say!(language, "matrix.term.profile"),
                self.profile.to_string(),
            ),
        ];
        terms.retain(|(_, text)| !text.is_empty());
        for Accepted { mistake, reason } in self.accepted {
            let label = say!(language, "matrix.term.accepted");
            terms.push((label, format!("{mistake}: {reason}")));
        }
        terms
    }
}
