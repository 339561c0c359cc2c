//! `--rollback N`: a case once more through the simulation contract, which must give the subject's
//! own trace.

mod driver;
mod probes;
mod replay;
mod reuse;

use std::collections::BTreeMap;

use self::driver::{Driver, Script};
use super::compare::{Comparison, Difference, Divergence};
use crate::format::profile::Strictness;
use crate::format::protocol::TickPlan;
use crate::format::protocol::simulation::Control;
use crate::format::trace::{Recorder, Trace};
use crate::subject::{Job, Subject};
use crate::{Error, Result};

/// A rule of the contract that did not hold.
pub struct Breach {
    pub difference: Difference,
    /// What was expected and what came, if it showed in a trace.
    pub traces: Option<[Trace; 2]>,
}

impl Stop {
    fn breach(first: Divergence, note: &str, traces: Option<[Trace; 2]>) -> Self {
        Self::Breach(Box::new(Breach {
            difference: Difference {
                note: Some(note.into()),
                ..first.into()
            },
            traces,
        }))
    }
}

/// Why a check ended early.
enum Stop {
    Breach(Box<Breach>),
    Error(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// Whether the case gave a rule anything to be tested on.
type Tested = Result<bool, Stop>;

/// The checks of one case.
struct Trial<'a> {
    subject: &'a mut dyn Subject,
    job: Job<'a>,
    /// What the subject gave for the case as a whole.
    plain: &'a Trace,
    depth: usize,
    plans: Vec<TickPlan>,
    script: Script,
}

type Test = fn(&mut Trial) -> Tested;
type Contract = BTreeMap<&'static str, bool>;

const FRESH: &str = "sim.fresh";
const SECOND_RUN: &str = "in a second run in the same process";

/// Each builds on those before it, so the first that fails is the one to blame.
const RULES: [(&str, Test); 9] = [
    (FRESH, |trial| trial.run_again()),
    ("sim.tick", |trial| trial.tick_by_tick()),
    ("sim.equal", |trial| trial.equality()),
    ("sim.input", |trial| trial.inputs()),
    ("sim.validate", |trial| trial.validators()),
    ("sim.damaged", |trial| trial.damage()),
    ("sim.restore", |trial| trial.roll_back()),
    ("sim.tolerance", |trial| trial.tolerance()),
    ("sim.reuse", |trial| trial.reuse()),
];

/// Tests the contract up to its first breach, and notes in `contract` each rule that was tested.
pub fn check(
    subject: &mut dyn Subject,
    job: Job,
    plain: &Trace,
    depth: u32,
    contract: &mut Contract,
) -> Result<Option<Breach>> {
    let plans = job.plans();
    let mut trial = Trial {
        subject,
        job,
        plain,
        depth: depth as usize,
        script: Script::of(&plans, 0),
        plans,
    };
    RULES
        .into_iter()
        .find_map(|(rule, test)| enter(rule, test(&mut trial), contract).transpose())
        .transpose()
}

/// Tests only that a second run gave the same trace.
pub fn check_rerun(
    first: &Trace,
    second: Trace,
    contract: &mut Contract,
) -> Result<Option<Breach>> {
    enter(FRESH, agree(first, second, SECOND_RUN), contract)
}

fn enter(rule: &'static str, tested: Tested, contract: &mut Contract) -> Result<Option<Breach>> {
    match tested {
        Ok(is_tested) => {
            contract.extend(is_tested.then_some((rule, true)));
            Ok(None)
        }
        Err(Stop::Error(error)) => Err(error),
        Err(Stop::Breach(mut breach)) => {
            contract.insert(rule, false);
            breach.difference.note = breach.difference.note.map(|note| format!("{rule}: {note}"));
            Ok(Some(*breach))
        }
    }
}

/// A subject is held against itself, so no profile loosens this.
pub fn comparison() -> Comparison {
    Comparison::whole(Strictness::Exact.into())
}

fn agree(expected: &Trace, actual: Trace, note: &str) -> Tested {
    match comparison().first(&mut expected.walk(), &mut actual.walk())? {
        Some(first) => Err(Stop::breach(first, note, Some([expected.clone(), actual]))),
        None => Ok(true),
    }
}

/// A fresh world of the subject's.
fn begin<'s>(subject: &'s mut dyn Subject, job: Job, control: &Control) -> Result<Driver<'s>> {
    let lacking = || {
        crate::Kind::Subject
            .error("the subject declares the feature `simulation`, but has no hooks")
    };
    subject
        .simulation(job, control)?
        .map(Driver::new)
        .ok_or_else(lacking)
}

impl Trial<'_> {
    fn run_again(&mut self) -> Tested {
        agree(
            self.plain,
            self.subject.run(self.job)?.unwrap_or_default(),
            SECOND_RUN,
        )
    }

    fn tick_by_tick(&mut self) -> Tested {
        let mut trace = Recorder::default();
        begin(self.subject, self.job, &Control::new())?.play(
            &self.script,
            0..self.plans.len(),
            &mut trace,
        )?;
        agree(
            self.plain,
            trace.finish(),
            "when run with `simulate_tick`, with no rollback yet",
        )
    }
}
