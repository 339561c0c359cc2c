//! One judged case, held against the engine with whatever mistakes are in question.

use std::sync::Arc;

use m2parity_engine::Mistakes;

use super::causes::{Causes, owner};
use super::influence::Influence;
use super::suspects::Testimony;
use super::topic::{Topic, Topics};
use crate::format::case::CaseFile;
use crate::format::profile::Strictness;
use crate::judge::compare::{Comparison, Difference, Shape, Signal};
use crate::judge::{Outcome, Run, rounding};
use crate::subject::Job;
use crate::subject::engine::Model;
use crate::suite::{Assets, Suite};

/// A drift that is put off by no more ticks than this has not gone.
const SAME_DRIFT: u32 = 5;

pub struct Examination<'r> {
    /// Into the run's outcomes.
    pub index: usize,
    pub outcome: &'r Outcome,
    pub case: &'r CaseFile,
    /// What the engine has to be, to give the trace that the case was judged by.
    pub model: Model,
    assets: Arc<Assets>,
    /// What the subject reports, under the run's profile.
    comparison: &'r Comparison,
}

/// How the subject stands against one model.
#[derive(Clone, Default)]
pub struct Standing {
    pub differences: Arc<[Difference]>,
    pub causes: Causes,
}

impl<'r> Examination<'r> {
    /// Nothing unless one run of the subject was held against a golden or an expectation.
    pub fn of(
        index: usize,
        run: &'r Run,
        suite: &Suite,
        comparison: &'r Comparison,
    ) -> Option<Self> {
        let outcome = &run.outcomes[index];
        let is_evidence = outcome.is_judged() && outcome.is_of_one_run();
        let is_evidence = is_evidence
            && (outcome.provenance.is_some()
                || outcome.case.as_ref()?.case.expect.is_empty()
                || outcome.failure().is_some());
        let case = outcome.case.as_ref().filter(|_| is_evidence)?;
        let traces = outcome.traces.as_ref();
        Some(Self {
            index,
            outcome,
            case,
            assets: suite.assets(case).ok()?,
            model: traces.map_or(run.accepted_mistakes().into(), |it| it.model.clone()),
            comparison: traces.map_or(comparison, |it| &it.comparison),
        })
    }

    fn job(&self) -> Job<'_> {
        Job {
            case: self.case,
            assets: &self.assets,
        }
    }

    pub fn slack(&self) -> u32 {
        self.comparison.profile.slack()
    }

    /// All topics, unless every difference is known.
    pub fn differing(&self) -> Topics {
        match self.outcome.failure() {
            None => Topics::default(),
            Some(failure) if failure.lists_all() => {
                let topics = failure.differences.iter().map(Topic::of);
                topics.collect::<Option<_>>().unwrap_or(Topics::ALL)
            }
            Some(_) => Topics::ALL,
        }
    }

    /// Against what the case was judged by.
    pub fn as_judged(&self) -> Standing {
        self.standing(match self.outcome.failure() {
            None => Arc::default(),
            Some(failure) if failure.differences.is_empty() => [failure.first.clone()].into(),
            Some(failure) => failure.differences.clone(),
        })
    }

    /// Against the engine. Nothing if the subject's trace was not kept, or the case cannot run so.
    pub fn against(&self, model: &Model) -> Option<Standing> {
        let mut expected = self.job().on_engine(model.clone());
        let differences = match (self.outcome.failure(), &self.outcome.traces) {
            (Some(_), Some(traces)) => {
                let failure = self
                    .comparison
                    .run(&mut expected, &mut traces.actual().walk());
                failure.ok()?.map(|it| it.differences).unwrap_or_default()
            }
            (Some(_), None) => return None,
            // The subject did what the engine does, so any difference is one too many.
            (None, _) => {
                let mut actual = self.job().on_engine(self.model.clone());
                Arc::from_iter(self.comparison.first(&mut expected, &mut actual).ok()?)
            }
        };
        Some(self.standing(differences))
    }

    /// Whether the engine could stand in for what the case was judged by. It cannot for an
    /// expectation, or for a golden from a client that behaves otherwise.
    pub fn is_reproduced(&self) -> bool {
        let Some(failure) = self.outcome.failure() else {
            return true;
        };
        let of_a_trace =
            !failure.differences.is_empty() && !matches!(failure.first.signal, Signal::Claim(_));
        let Some(traces) = self.outcome.traces.as_ref().filter(|_| of_a_trace) else {
            return false;
        };
        let mut engine = self.job().on_engine(self.model.clone());
        let first = self
            .comparison
            .first(&mut traces.expected().walk(), &mut engine);
        matches!(first, Ok(None))
    }

    /// The case's model with those mistakes too, and with its ties resolved afresh.
    pub fn model_with(&self, mistakes: Mistakes) -> Model {
        let model = self.model.with(mistakes);
        let is_lenient = self.comparison.profile.name == Strictness::Gameplay;
        let Some(traces) = self.outcome.traces.as_ref().filter(|_| is_lenient) else {
            return model;
        };
        rounding::follow(
            self.job(),
            model.mistakes,
            self.comparison,
            &traces.actual(),
        )
    }

    /// A case that cannot run so says nothing.
    pub fn testimony(
        &self,
        model: &Model,
        standing: &Standing,
        influences: &[Influence],
    ) -> Testimony {
        let performance = self.job().perform(model.clone());
        let Standing {
            differences,
            causes,
        } = standing;
        Testimony::of(performance, differences, causes, influences, self.slack())
            .unwrap_or_default()
    }

    fn standing(&self, differences: Arc<[Difference]>) -> Standing {
        Standing {
            causes: Causes::among(&differences, &self.case.case, self.slack()),
            differences,
        }
    }
}

impl Standing {
    pub fn causes(&self) -> impl Iterator<Item = &Difference> {
        let indices = self.causes.indices.iter();
        indices.map(|&index| &self.differences[index])
    }

    /// Its causes in whose place the other standing, with no doubt on it, has nothing.
    pub fn causes_absent_from<'s>(
        &'s self,
        other: &'s Self,
        slack: u32,
    ) -> impl Iterator<Item = &'s Difference> {
        self.causes()
            .filter(move |cause| other.agrees_at(cause, slack))
    }

    fn agrees_at(&self, cause: &Difference, slack: u32) -> bool {
        let Some(topic) = Topic::of(cause) else {
            return false;
        };
        let actor = owner(cause);
        let doubted_from = self.causes.doubted_from(actor, topic);
        let is_upstream =
            |own: &Difference| own.tick == cause.tick && Topic::of(own) <= Some(topic);
        if doubted_from < cause.tick || doubted_from == cause.tick && self.causes().any(is_upstream)
        {
            return false;
        }
        let last = match (&cause.shape, &cause.signal) {
            (Shape::Late(ticks) | Shape::Early(ticks), _) => cause.tick + ticks,
            (_, Signal::State(_)) => cause.until.min(cause.tick + SAME_DRIFT),
            _ => cause.tick,
        };
        let is_in_its_place = |own: &&Difference| {
            own.tick <= last + slack && cause.tick <= own.until + slack && own.actor == cause.actor
        };
        let is_about_the_same = |own: &Difference| match topic {
            Topic::Resource => {
                own.record().map(|it| it.resource()) == cause.record().map(|it| it.resource())
            }
            _ => Topic::of(own) == Some(topic),
        };
        !self
            .differences
            .iter()
            .filter(is_in_its_place)
            .any(is_about_the_same)
    }
}
