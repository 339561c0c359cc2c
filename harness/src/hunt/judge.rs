//! Judging a case that has no golden, and shrinking it with that judgement.

use std::collections::BTreeMap;
use std::time::Duration;

use super::ShrunkCase;
use super::coverage::branches_if_covered;
use super::mend::played_part;
use super::shrink::shrink;
use crate::format::case::{Case, CaseFile};
use crate::judge::{Check, Expected, Outcome, Verdict};
use crate::subject::{Job, Subject};
use crate::{Kind, Result};

/// The longest that one case is shrunk for, which only a slow or hanging subject takes.
const SHRINK_TIME: Duration = Duration::from_secs(60);

/// How a subject fails, which shrinking preserves.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Symptom {
    /// The record type or state field of its first difference.
    DiffersIn(String),
    /// It crashed, hung or answered nonsense.
    NoTrace,
}

pub struct Failing {
    pub symptom: Symptom,
    pub from_tick: u32,
}

impl Failing {
    pub fn of(outcome: &Outcome) -> Option<Self> {
        match &outcome.verdict {
            Verdict::Fail(failure) => Some(Self {
                symptom: Symptom::DiffersIn(failure.first.what()),
                from_tick: failure.first.tick,
            }),
            Verdict::Error(error) if error.kind.is_subjects() => Some(Self {
                symptom: Symptom::NoTrace,
                from_tick: outcome.case.as_ref()?.case.ticks,
            }),
            _ => None,
        }
    }
}

impl Check<'_> {
    /// Judges a case by the engine's trace in place of a golden.
    pub(super) fn judge_by_engine(&self, subject: &mut dyn Subject, case: CaseFile) -> Outcome {
        let judged = self.suite.assets(&case).and_then(|assets| {
            let job = Job {
                case: &case,
                assets: &assets,
            };
            self.judge_against(subject, job, &Expected::Engine(self.accepted_mistakes()))
        });
        let (verdict, traces) = judged.unwrap_or_else(|error| (Verdict::Error(error), None));
        Outcome {
            id: case.id.clone(),
            case: Some(case),
            verdict,
            provenance: None,
            deviates: false,
            traces,
            contract: BTreeMap::new(),
        }
    }

    /// The smallest case found that fails as this outcome does.
    /// One that does not fail comes back as it is.
    pub(super) fn shrink(&self, subject: &mut dyn Subject, outcome: Outcome) -> Outcome {
        let Some((original, file)) = Failing::of(&outcome).zip(outcome.case.as_ref()) else {
            return outcome;
        };
        let mut smallest = None;
        let still_fails = |case: &Case| {
            let candidate = CaseFile::generated(&file.id, case.clone()).ok()?;
            let pack = self.suite.assets(&candidate).ok()?.pack.clone();
            branches_if_covered(&candidate, pack, self.accepted_mistakes())?;
            let judged = self.judge_by_engine(subject, candidate);
            let failing = Failing::of(&judged).filter(|it| it.symptom == original.symptom)?;
            smallest = Some(judged);
            Some(failing.from_tick)
        };
        let (case, slack) = (played_part(&file.case), 2 * self.profile.slack());
        shrink(case, original.from_tick, slack, SHRINK_TIME, still_fails);
        smallest.unwrap_or(outcome)
    }

    /// Shrinks a case that the user gives.
    pub fn shrink_case(&self, subject: &mut dyn Subject, case: CaseFile) -> Result<ShrunkCase> {
        let path = case.path.clone();
        let refuse = |cause: &str| Err(Kind::Usage.error(cause).in_file(&path));
        if case.case.sync.is_some() {
            return refuse("a case with `sync` cannot be shrunk");
        }
        let outcome = self.judge_by_engine(subject, case);
        if Failing::of(&outcome).is_some() {
            return Ok(ShrunkCase {
                outcome: self.shrink(subject, outcome),
                suspects: Vec::new(),
            });
        }
        match outcome.verdict {
            Verdict::Error(error) => Err(error),
            Verdict::Unsupported(lack) => refuse(&format!("the subject lacks {lack}")),
            _ => refuse(
                "the subject agrees with the engine on this case, so there is nothing to shrink",
            ),
        }
    }
}
