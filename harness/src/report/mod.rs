//! Putting a run into words: for a terminal, for CI and for people elsewhere.

pub mod changes;
pub mod difference;
pub mod failure;
pub mod finding;
pub mod github;
pub mod html;
pub mod json;
pub mod junit;
pub mod lint;
pub mod markdown;
pub mod matrix;
pub mod show;
pub mod style;
pub mod terminal;
pub mod unsupported;

use crate::explain::Findings;
use crate::format::status::Status;
use crate::gate::Gate;
use crate::judge::Run;
use crate::words::Language;

/// Everything that `check` found.
pub struct Report<'a> {
    pub run: &'a Run,
    pub suite: String,
    pub findings: Findings,
    /// Nothing without a baseline.
    pub gate: Option<Gate>,
    /// What was assumed, each said once.
    pub notes: Vec<String>,
    pub language: Language,
}

/// A command's exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Agree = 0,
    Differ = 1,
    BadInput = 2,
    Interrupted = 130,
}

impl Report<'_> {
    pub fn exit(&self) -> Exit {
        let mut errors = self
            .run
            .outcomes
            .iter()
            .filter_map(|outcome| outcome.error());
        // A baseline may know that the subject crashes on a case, but it cannot excuse a broken
        // suite.
        let is_bad_input = errors.any(|error| self.gate.is_none() || !error.kind.is_subjects());
        let differs = self
            .gate
            .as_ref()
            .map_or(self.run.has(Status::Fail), |gate| !gate.passed());
        match () {
            _ if self.run.interrupted => Exit::Interrupted,
            _ if is_bad_input => Exit::BadInput,
            _ if differs || self.run.judged_nothing() => Exit::Differ,
            _ => Exit::Agree,
        }
    }

    /// Whether a failure or an error is news, rather than known to the baseline.
    pub fn is_news(&self, outcome: &crate::judge::Outcome) -> bool {
        let is_suites_fault = outcome
            .error()
            .is_some_and(|error| !error.kind.is_subjects());
        outcome.verdict.status() >= Status::Fail
            && (is_suites_fault
                || self
                    .gate
                    .as_ref()
                    .is_none_or(|gate| gate.blames(&outcome.id)))
    }
}
