//! `--rollback N`: a case once more through the simulation contract, which must give the subject's
//! own trace.

mod driver;
mod inputs;
mod probes;
mod replay;
mod reuse;

use std::collections::BTreeMap;

use m2parity_engine::Level;

use self::driver::Driver;
use self::inputs::Inputs;
use super::compare::{Comparison, Difference, Failure};
use crate::format::profile::Strictness;
use crate::format::protocol::TickPlan;
use crate::format::protocol::simulation::Control;
use crate::format::trace::{Recorder, Trace};
use crate::subject::{Job, Subject};
use crate::{Error, Result};

/// A rule of the contract that did not hold.
pub struct Breach {
    pub difference: Failure,
    /// What was expected and what came, if it showed in a trace.
    pub traces: Option<[Trace; 2]>,
}

/// Why a test ended early.
enum Stop {
    Breach(Box<Breach>),
    Error(Error),
}

impl Stop {
    fn breach(first: Difference, note: &str, traces: Option<[Trace; 2]>) -> Self {
        let difference = Failure {
            note: Some(note.into()),
            ..first.into()
        };
        Self::Breach(Box::new(Breach { difference, traces }))
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// How the test of a rule ended, if it found no breach.
enum Tested {
    Held,
    /// The case, or the subject, gives the rule nothing to be tested on.
    NotApplicable,
}

/// The tests of the contract on one case.
struct Tests<'a> {
    subject: &'a mut dyn Subject,
    job: Job<'a>,
    /// What the subject gave for the case as a whole.
    first_run: &'a Trace,
    /// How many ticks each rollback goes back.
    depth: usize,
    plans: Vec<TickPlan>,
    inputs: Inputs,
}

type Test = fn(&mut Tests) -> Result<Tested, Stop>;
/// The rules that were tested, and whether each held.
type Contract = BTreeMap<&'static str, bool>;

const FRESH: &str = "sim.fresh";
const SECOND_RUN: &str = "in a second run in the same process";

/// Each builds on those before it, so the first that fails is the one to blame.
const RULES: [(&str, Test); 9] = [
    (FRESH, |tests| tests.second_run()),
    ("sim.tick", |tests| tests.tick_by_tick()),
    ("sim.equal", |tests| tests.equality()),
    ("sim.input", |tests| tests.senders()),
    ("sim.validate", |tests| tests.validators()),
    ("sim.damaged", |tests| tests.damaged_snapshots()),
    ("sim.restore", |tests| tests.roll_back()),
    ("sim.tolerance", |tests| tests.tolerance()),
    ("sim.reuse", |tests| tests.reuse()),
];

/// Tests the contract up to its first breach, and notes in `contract` each rule that was tested.
pub fn check(
    subject: &mut dyn Subject,
    job: Job,
    first_run: &Trace,
    depth: u32,
    contract: &mut Contract,
) -> Result<Option<Breach>> {
    let plans = job.plans_with(&subject.greeting().capabilities.aids);
    let mut tests = Tests {
        subject,
        job,
        first_run,
        depth: depth as usize,
        inputs: match job.case.case.level {
            Level::Actor => Inputs::of(&plans, 0),
            Level::Game => Inputs::of_game(&plans, first_run),
        },
        plans,
    };
    for (rule, test) in RULES {
        if let Some(breach) = note_result(rule, test(&mut tests), contract)? {
            return Ok(Some(breach));
        }
    }
    Ok(None)
}

/// Tests only that a second run gave the same trace.
pub fn check_rerun(
    first: &Trace,
    second: Trace,
    contract: &mut Contract,
) -> Result<Option<Breach>> {
    note_result(FRESH, must_agree(first, second, SECOND_RUN), contract)
}

fn note_result(
    rule: &'static str,
    result: Result<Tested, Stop>,
    contract: &mut Contract,
) -> Result<Option<Breach>> {
    match result {
        Ok(Tested::NotApplicable) => Ok(None),
        Ok(Tested::Held) => {
            contract.insert(rule, true);
            Ok(None)
        }
        Err(Stop::Breach(mut breach)) => {
            contract.insert(rule, false);
            breach.difference.note = breach.difference.note.map(|note| format!("{rule}: {note}"));
            Ok(Some(*breach))
        }
        Err(Stop::Error(error)) => Err(error),
    }
}

/// A subject is held against itself, so no profile loosens this.
pub fn comparison() -> Comparison {
    Comparison::whole(Strictness::Exact.into())
}

fn must_agree(expected: &Trace, actual: Trace, note: &str) -> Result<Tested, Stop> {
    match comparison().first(&mut expected.walk(), &mut actual.walk())? {
        Some(first) => Err(Stop::breach(first, note, Some([expected.clone(), actual]))),
        None => Ok(Tested::Held),
    }
}

impl Tests<'_> {
    fn second_run(&mut self) -> Result<Tested, Stop> {
        let second = self.subject.run(self.job)?.unwrap_or_default();
        must_agree(self.first_run, second, SECOND_RUN)
    }

    fn tick_by_tick(&mut self) -> Result<Tested, Stop> {
        let mut driver = Driver::begin(self.subject, self.job, &Control::new())?;
        let mut trace = Recorder::default();
        driver.play(&self.inputs, 0..self.plans.len(), &mut trace)?;
        let note = "when run with `simulate_tick`, with no rollback yet";
        must_agree(self.first_run, trace.finish(), note)
    }
}
