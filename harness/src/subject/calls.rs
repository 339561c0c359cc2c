//! Calls on a subject's hooks. They go in batches, so that a process is not waited for after each.

use std::collections::VecDeque;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Job, Process};
use crate::format::trace::{Recorder, Sends};
use crate::{Kind, Result};

/// A hook's answer: ok, or an error in the subject's own words.
pub type Reply<T> = Result<T, String>;

/// One of the calls of a capability.
pub trait Call: Serialize {
    /// What `ok` may carry.
    type Answer: Serialize + DeserializeOwned;
}

/// A subject's hooks, wherever they run.
pub trait Hooks<C: Call> {
    /// Every answer to the last batch must have been taken.
    fn send(&mut self, calls: Vec<C>) -> Result<()>;

    /// The answer to the next call of the batch. Its records and state go to the recorder.
    fn answer(&mut self, recorder: &mut Recorder) -> Result<Reply<C::Answer>>;
}

/// Hooks in this process. Each call is made when its answer is asked for.
pub(crate) struct Local<C, F> {
    calls: VecDeque<C>,
    respond: F,
}

impl<C: Call, F: FnMut(&C, &mut Recorder) -> Reply<C::Answer>> Local<C, F> {
    pub fn new(respond: F) -> Self {
        Self {
            calls: VecDeque::new(),
            respond,
        }
    }
}

impl<C: Call, F: FnMut(&C, &mut Recorder) -> Reply<C::Answer>> Hooks<C> for Local<C, F> {
    fn send(&mut self, calls: Vec<C>) -> Result<()> {
        self.calls = calls.into();
        Ok(())
    }

    fn answer(&mut self, recorder: &mut Recorder) -> Result<Reply<C::Answer>> {
        let call = self
            .calls
            .pop_front()
            .expect("an answer is asked for only after its call");
        Ok((self.respond)(&call, recorder))
    }
}

/// Hooks behind the protocol.
pub(super) struct Remote<'p> {
    process: &'p mut Process,
    /// How many actors one answer may be about.
    actors: u64,
    sends: Sends,
    unanswered: usize,
}

impl<'p> Remote<'p> {
    /// `opening` is the request that sets the subject up for the calls.
    pub fn open(process: &'p mut Process, opening: &impl Serialize, job: Job) -> Result<Self> {
        let actors = job.case.case.actors.len() as u64;
        let reply = process.begin_case(&job.case.id, |connection| {
            connection.send_all(&[opening], actors);
            connection.answer::<serde::de::IgnoredAny>(&mut Recorder::default())
        })?;
        match reply {
            Ok(_) => Ok(Self {
                process,
                actors,
                sends: job.sends(),
                unanswered: 0,
            }),
            Err(message) => {
                Err(Kind::Subject.error(format!("the subject reported an error: {message}")))
            }
        }
    }

    fn send_all(&mut self, calls: &[impl Serialize]) -> Result<()> {
        self.process.converse(|connection| {
            connection.send_all(calls, self.actors * calls.len() as u64);
            Ok(())
        })?;
        self.unanswered = calls.len();
        Ok(())
    }

    fn next<T: DeserializeOwned>(&mut self, recorder: &mut Recorder) -> Result<Reply<T>> {
        let reply = self
            .process
            .converse(|connection| connection.answer(recorder));
        // After an error the process is gone, and its answers with it.
        self.unanswered = if reply.is_ok() {
            self.unanswered - 1
        } else {
            0
        };
        reply
    }
}

impl<C: Call> Hooks<C> for Remote<'_> {
    fn send(&mut self, calls: Vec<C>) -> Result<()> {
        self.send_all(&calls)
    }

    fn answer(&mut self, recorder: &mut Recorder) -> Result<Reply<C::Answer>> {
        recorder.sends = self.sends.clone();
        self.next(recorder)
    }
}

/// A check that stops at a fault leaves answers unread, which the next case must not get.
impl Drop for Remote<'_> {
    fn drop(&mut self) {
        while self.unanswered > 0 {
            _ = self.next::<serde::de::IgnoredAny>(&mut Recorder::default());
        }
    }
}
