//! Telling an adapter's protocol mistakes from its port's motion mistakes.

mod form;

use std::collections::{BTreeMap, BTreeSet};

use m2parity_engine::{Level, Verb};
use serde_json::{Value, json};

use super::{Check, Traces, Verdict};
use crate::Result;
use crate::format::case::{Case, CaseFile};
use crate::format::trace::{Line, Trace};
use crate::subject::{Job, Log, Process, Reach, Subject};

/// Each may have taken a whole time-out, and more would say nothing new.
const ENOUGH_ERRORS: usize = 3;
/// Makes a request that is longer than a pipe's buffer.
const LONG_TICKS: u32 = 4000;

/// What a sound adapter does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum Topic {
    #[strum(to_string = "greets, and declares something to judge")]
    Greeting,
    #[strum(to_string = "answers each case with a trace of its ticks and actors")]
    Answers,
    #[strum(to_string = "writes the records that it declares, with their keys")]
    Records,
    #[strum(to_string = "reports the state that it declares, from each spawn on")]
    State,
    #[strum(to_string = "carries nothing from one case to the next")]
    Isolation,
    #[strum(to_string = "reads a long request")]
    LongRequest,
    #[strum(to_string = "answers an unknown request with `error`")]
    UnknownRequest,
    #[strum(to_string = "exits on `bye`")]
    Bye,
}

#[derive(Default)]
pub struct Examination {
    /// The topics that were reached, each with its mistakes and the cases that show them.
    pub topics: BTreeMap<Topic, BTreeMap<String, Vec<String>>>,
    /// How many cases it answered, and in how many of those its motion differs from the golden.
    pub judged: usize,
    pub differing: usize,
}

/// An error means that the suite or the settings are at fault, and not the adapter.
pub fn examine(mut check: Check, reach: Reach, log: Option<Log>) -> Result<Examination> {
    check.keeps_traces = true;
    let mut found = Examination::default();
    let started = Process::start(reach, log);
    let Some(mut process) = found.attempt(Topic::Greeting, None, started)? else {
        return Ok(found);
    };
    let answered = found.run_suite(&check, &mut process)?;
    // With the fewest actors and steps, it stays cheap and valid however long it runs.
    let size = |(file, _): &&Answered| {
        let case = &file.case;
        (case.actors.is_empty(), case.actors.len(), case.steps.len())
    };
    let Some((sample, _)) = answered.iter().min_by_key(size) else {
        return Ok(found);
    };
    found.check_form(&process, &answered);
    found.check_isolation(&check, &mut process, &answered)?;
    found.check_long_request(&check, &mut process, sample.case.clone())?;
    for (id, fault) in process.late_faults() {
        found.note(Topic::Answers, Some(&id), fault.cause);
    }
    found.check_unknown_request(&mut process)?;
    found.check_bye(&mut process)?;
    Ok(found)
}

/// A case that the adapter gave a trace of.
type Answered = (CaseFile, Traces);

fn run_case(check: &Check, process: &mut Process, case: &CaseFile) -> Result<Option<Trace>> {
    let assets = &check.suite.assets(case)?;
    process.run(Job { case, assets })
}

/// The order of keys and of actors' states is free, also from one run to the next.
fn are_alike(a: &Trace, b: &Trace) -> bool {
    let records = |trace: &Trace| Vec::from_iter(trace.records.iter().map(Line::fields));
    let changes = |trace: &Trace| {
        let mut values = BTreeMap::new();
        for change in &trace.changes {
            let actor = trace.actors[change.actor as usize].clone();
            values.insert((change.tick, actor, change.field), change.value.clone());
        }
        values
    };
    a == b || a.ticks == b.ticks && records(a) == records(b) && changes(a) == changes(b)
}

impl Examination {
    fn note(&mut self, topic: Topic, case: Option<&str>, mistake: impl Into<String>) {
        let mistakes = self.topics.entry(topic).or_default();
        let cases = mistakes.entry(mistake.into()).or_default();
        cases.extend(case.map(Into::into));
    }

    /// Notes an error that is the subject's fault, and passes any other on.
    fn attempt<T>(
        &mut self,
        topic: Topic,
        case: Option<&str>,
        result: Result<T>,
    ) -> Result<Option<T>> {
        self.topics.entry(topic).or_default();
        match result {
            Ok(value) => Ok(Some(value)),
            Err(error) if error.kind.is_subjects() => {
                self.note(topic, case, error.cause);
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    fn run_suite(&mut self, check: &Check, process: &mut Process) -> Result<Vec<Answered>> {
        let declared = &process.greeting().capabilities;
        let has_game_steps = declared
            .steps
            .iter()
            .any(|verb| verb.level() == Level::Game);
        if has_game_steps && !declared.steps.contains(&Verb::GcAdd) {
            let mistake = "it declares steps of the game level, whose every case needs `gc_add`";
            self.note(Topic::Greeting, None, mistake);
        }
        let mut answered = Vec::new();
        let mut errors = 0;
        for id in check.suite.ids() {
            let outcome = check.judge(process, id);
            // A session is many calls rather than one answer, and `check` reports a wrong one.
            let case = outcome.case.filter(|file| file.case.sync.is_none());
            answered.extend(case.zip(outcome.traces));
            match outcome.verdict {
                Verdict::Fail(_) => self.differing += 1,
                Verdict::Error(error) => {
                    self.attempt::<()>(Topic::Answers, Some(id), Err(error))?;
                    errors += 1;
                }
                _ => {}
            }
            if errors == ENOUGH_ERRORS {
                break;
            }
        }
        self.judged = answered.len();
        if answered.is_empty() && errors == 0 {
            let mistake = "every case is unsupported; declare more steps, records or state";
            self.note(Topic::Greeting, None, mistake);
        }
        Ok(answered)
    }

    fn check_form(&mut self, process: &Process, answered: &[Answered]) {
        let declared = &process.greeting().capabilities;
        for topic in [Topic::Answers, Topic::Records, Topic::State] {
            self.topics.entry(topic).or_default();
        }
        let (mut due, mut written) = (BTreeSet::new(), BTreeSet::new());
        for (case, traces) in answered {
            let (golden, trace) = (&*traces.expected(), &*traces.actual());
            for (topic, mistake) in form::mistakes(declared, case.case.level, golden, trace) {
                self.note(topic, Some(&case.id), mistake);
            }
            due.extend(golden.records.iter().filter_map(|line| line.kind));
            written.extend(trace.records.iter().filter_map(|line| line.kind));
        }
        for kind in (&due & &declared.records).difference(&written) {
            let mistake = format!("`{kind}` is declared, but never written");
            self.note(Topic::Records, None, mistake);
        }
    }

    fn check_isolation(
        &mut self,
        check: &Check,
        process: &mut Process,
        answered: &[Answered],
    ) -> Result<()> {
        // Backwards, so that each case follows another than it did the first time.
        for (case, traces) in answered.iter().rev() {
            let ran = run_case(check, process, case);
            let Some(again) = self.attempt(Topic::Isolation, Some(&case.id), ran)? else {
                break;
            };
            if !again.is_some_and(|again| are_alike(&again, &traces.actual())) {
                let mistake = "a second run gave another trace; start each case with new actors, \
                               clocks and generator";
                self.note(Topic::Isolation, Some(&case.id), mistake);
            }
        }
        Ok(())
    }

    fn check_long_request(
        &mut self,
        check: &Check,
        process: &mut Process,
        sample: Case,
    ) -> Result<()> {
        let ticks = sample.ticks.max(LONG_TICKS);
        let long = CaseFile::generated("long-request", Case { ticks, ..sample })?;
        let ran = run_case(check, process, &long);
        if let Some(trace) = self.attempt(Topic::LongRequest, None, ran)?.flatten()
            && trace.ticks != ticks
        {
            let mistake = format!("it ran {} of {ticks} ticks", trace.ticks);
            self.note(Topic::LongRequest, None, mistake);
        }
        Ok(())
    }

    fn check_unknown_request(&mut self, process: &mut Process) -> Result<()> {
        let request = json!({ "type": "from_a_later_version" });
        let answer = process.converse(|connection| connection.ask::<Value>(&request));
        if let Some(answer) = self.attempt(Topic::UnknownRequest, None, answer)?
            && answer["type"] != "error"
        {
            let mistake = format!("it answered {:.80}", answer.to_string());
            self.note(Topic::UnknownRequest, None, mistake);
        }
        Ok(())
    }

    fn check_bye(&mut self, process: &mut Process) -> Result<()> {
        let has_exited = process.converse(|connection| Ok(connection.close()));
        if self.attempt(Topic::Bye, None, has_exited)? == Some(false) {
            let mistake = "it had to be stopped; exit on `bye`, and at the end of the input";
            self.note(Topic::Bye, None, mistake);
        }
        Ok(())
    }
}
