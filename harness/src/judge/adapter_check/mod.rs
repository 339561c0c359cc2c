//! Telling an adapter's protocol mistakes from its port's motion mistakes.

mod form;

use std::collections::{BTreeMap, BTreeSet};

use m2parity_engine::RecordType;
use serde_json::{Value, json};

use super::{Check, Outcome, Traces, Verdict};
use crate::format::case::{Case, CaseFile};
use crate::format::trace::Trace;
use crate::subject::{Job, Log, Process, Reach, Subject};
use crate::{Error, Result};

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
pub fn examine(check: Check, reach: Reach, log: Option<Log>) -> Result<Examination> {
    let (check, mut found) = (
        Check {
            keeps_traces: true,
            ..check
        },
        Examination::default(),
    );
    let Some(mut process) = found.attempt(Topic::Greeting, None, Process::start(reach, log))?
    else {
        return Ok(found);
    };
    let answered = found.run_suite(&check, &mut process)?;
    let Some((sample, _)) = answered
        .iter()
        .max_by_key(|(file, _)| file.case.actors.len() == 1)
    else {
        return Ok(found);
    };
    found.check_form(&process, &answered);

    let mut run = |case: &CaseFile| {
        process.run(Job {
            case,
            assets: &*check.suite.assets(case)?,
        })
    };
    // Backwards, so that each case follows another than it did the first time.
    for (case, traces) in answered.iter().rev() {
        let Some(again) = found.attempt(Topic::Isolation, Some(&case.id), run(case))? else {
            break;
        };
        if !again.is_some_and(|again| are_alike(&again, &traces.actual)) {
            let mistake = "a second run gave another trace; start each case with new actors, \
                           clocks and generator";
            found.note(Topic::Isolation, Some(&case.id), mistake);
        }
    }
    let ticks = sample.case.ticks.max(LONG_TICKS);
    let long = CaseFile::generated(
        "long-request",
        Case {
            ticks,
            ..sample.case.clone()
        },
    )?;
    if let Some(Some(trace)) = found.attempt(Topic::LongRequest, None, run(&long))?
        && trace.ticks != ticks
    {
        found.note(
            Topic::LongRequest,
            None,
            format!("it ran {} of {ticks} ticks", trace.ticks),
        );
    }

    let answer = process
        .converse(|connection| connection.ask::<Value>(&json!({ "type": "from_a_later_version" })));
    if let Some(answer) = found
        .attempt(Topic::UnknownRequest, None, answer)?
        .filter(|it| it["type"] != "error")
    {
        found.note(
            Topic::UnknownRequest,
            None,
            format!("it answered {:.80}", answer.to_string()),
        );
    }
    if found.attempt(
        Topic::Bye,
        None,
        process.converse(|connection| Ok(connection.close())),
    )? == Some(false)
    {
        found.note(
            Topic::Bye,
            None,
            "it had to be stopped; exit on `bye`, and at the end of the input",
        );
    }
    Ok(found)
}

/// The order of keys and of actors' states is free, also from one run to the next.
fn are_alike(a: &Trace, b: &Trace) -> bool {
    let records = |trace: &Trace| Vec::from_iter(trace.records.iter().map(|line| line.fields()));
    let changes = |trace: &Trace| -> BTreeMap<_, _> {
        let changes = trace.changes.iter();
        changes
            .map(|it| {
                (
                    (it.tick, trace.actors[it.actor as usize].clone(), it.field),
                    it.value.clone(),
                )
            })
            .collect()
    };
    a == b || a.ticks == b.ticks && records(a) == records(b) && changes(a) == changes(b)
}

impl Examination {
    fn note(&mut self, topic: Topic, case: Option<&str>, mistake: impl Into<String>) {
        self.topics
            .entry(topic)
            .or_default()
            .entry(mistake.into())
            .or_default()
            .extend(case.map(Into::into));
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
            Err(Error { kind, cause, .. }) if kind.is_subjects() => self.note(topic, case, cause),
            other => return other.map(Some),
        }
        Ok(None)
    }

    fn run_suite(
        &mut self,
        check: &Check,
        process: &mut Process,
    ) -> Result<Vec<(CaseFile, Traces)>> {
        let (mut answered, mut errors) = (Vec::new(), 0);
        for id in check.suite.ids() {
            let Outcome {
                case,
                verdict,
                traces,
                ..
            } = check.judge(process, id);
            // A session is many calls rather than one answer, and `check` already reports a wrong
            // one.
            answered.extend(case.filter(|file| file.case.sync.is_none()).zip(traces));
            match verdict {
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
            self.note(
                Topic::Greeting,
                None,
                "every case is unsupported; declare more steps, records or state",
            );
        }
        Ok(answered)
    }

    fn check_form(&mut self, process: &Process, answered: &[(CaseFile, Traces)]) {
        let declared = &process.greeting().capabilities;
        for topic in [Topic::Answers, Topic::Records, Topic::State] {
            self.topics.entry(topic).or_default();
        }
        for (case, traces) in answered {
            for (topic, mistake) in form::mistakes(declared, &traces.expected, &traces.actual) {
                self.note(topic, Some(&case.id), mistake);
            }
        }
        let kinds = |side: fn(&Traces) -> &Trace| -> BTreeSet<RecordType> {
            answered
                .iter()
                .flat_map(|(_, traces)| &side(traces).records)
                .filter_map(|line| line.kind)
                .collect()
        };
        let (due, written) = (
            kinds(|traces| &traces.expected),
            kinds(|traces| &traces.actual),
        );
        for kind in (&due & &declared.records).difference(&written) {
            self.note(
                Topic::Records,
                None,
                format!("`{kind}` is declared, but never written"),
            );
        }
    }
}
