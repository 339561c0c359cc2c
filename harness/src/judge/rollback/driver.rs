//! Playing a case's ticks through the hooks, in any order.

use std::ops::Range;

use foldhash::HashMap;
use m2parity_engine::Name;

use super::Stop;
use super::inputs::Inputs;
use crate::format::protocol::simulation::{Answer, Call, Control, Snapshot};
use crate::format::trace::{ActorState, Recorder};
use crate::judge::compare::{Claim, Difference, Signal};
use crate::subject::simulation::SimulationHooks;
use crate::subject::{Job, Subject};
use crate::{Kind, Result};

const BATCH_TICKS: usize = 256;

/// One simulation of a subject's.
pub(super) struct Driver<'h> {
    pub hooks: SimulationHooks<'h>,
    /// The tick last simulated, at which a refusal is reported.
    pub tick: u32,
    /// What the subject has reported in its answers.
    reported: Recorder,
    /// Each actor as last reported, in whatever tick: a subject may leave out what it has said
    /// before.
    states: HashMap<Name, ActorState>,
}

impl<'h> Driver<'h> {
    /// On a fresh world of the subject's.
    pub fn begin(subject: &'h mut dyn Subject, job: Job, control: &Control) -> Result<Self> {
        let Some(hooks) = subject.simulation(job, control)? else {
            let cause = "the subject declares the feature `simulation`, but has no hooks";
            return Err(Kind::Subject.error(cause));
        };
        Ok(Self {
            hooks,
            tick: 0,
            reported: Recorder::default(),
            states: HashMap::default(),
        })
    }

    /// Simulates those of the ticks in order, and adds them to `trace`.
    pub fn play(
        &mut self,
        inputs: &Inputs,
        indices: Range<usize>,
        trace: &mut Recorder,
    ) -> Result<(), Stop> {
        for first in indices.clone().step_by(BATCH_TICKS) {
            let batch = first..indices.end.min(first + BATCH_TICKS);
            let calls = batch.clone().map(|index| inputs.call(index));
            self.hooks.send(calls.collect())?;
            for index in batch {
                self.take_tick(inputs, index, trace)?;
            }
        }
        Ok(())
    }

    /// Simulates all of the ticks, and keeps no trace of them.
    pub fn play_unrecorded(&mut self, inputs: &Inputs) -> Result<(), Stop> {
        self.play(inputs, 0..inputs.ticks.len(), &mut Recorder::default())
    }

    pub fn capture(&mut self) -> Result<Snapshot, Stop> {
        self.hooks.send(vec![Call::CaptureState])?;
        self.take_snapshot()
    }

    /// `states_equal` must give `expected`. `note` says what it is given.
    pub fn compare(
        &mut self,
        [a, b]: [&Snapshot; 2],
        tolerance: f64,
        expected: bool,
        note: &str,
    ) -> Result<(), Stop> {
        let (a, b) = (a.clone(), b.clone());
        self.hooks
            .send(vec![Call::StatesEqual { a, b, tolerance }])?;
        self.take_comparison(expected, note)
    }

    /// `note` says what the subject is given.
    pub fn must_accept(&mut self, call: Call, note: &str) -> Result<(), Stop> {
        let hook = <&str>::from(&call);
        self.hooks.send(vec![call])?;
        self.take_ok_or_note(hook, note).map(drop)
    }

    /// `note` says what the subject is given.
    pub fn must_refuse(&mut self, call: Call, note: &str) -> Result<(), Stop> {
        let hook = <&str>::from(&call);
        self.hooks.send(vec![call])?;
        match self.hooks.answer(&mut self.reported)? {
            Ok(_) => Err(self.wrong_answer(hook, "an error", "ok", note)),
            Err(_) => Ok(()),
        }
    }

    /// The next answer, which must be `ok`.
    pub fn take_ok(&mut self, hook: &str) -> Result<Answer, Stop> {
        self.take_ok_or_note(hook, "a sound call was refused")
    }

    fn take_ok_or_note(&mut self, hook: &str, note: &str) -> Result<Answer, Stop> {
        let reply = self.hooks.answer(&mut self.reported)?;
        reply.map_err(|message| self.wrong_answer(hook, "ok", format!("error: {message}"), note))
    }

    /// The next answer, which is to `capture_state`.
    pub fn take_snapshot(&mut self) -> Result<Snapshot, Stop> {
        let missing = || Kind::Protocol.error("the answer to `capture_state` has no `state`");
        let state = self.take_ok("capture_state")?.state;
        Ok(state.filter(|text| !text.is_empty()).ok_or_else(missing)?)
    }

    /// The next answer, which is to `states_equal`.
    pub fn take_comparison(&mut self, expected: bool, note: &str) -> Result<(), Stop> {
        let missing = || Kind::Protocol.error("the answer to `states_equal` has no `equal`");
        let equal = self.take_ok("states_equal")?.equal.ok_or_else(missing)?;
        if equal != expected {
            return Err(self.wrong_answer("states_equal", expected, equal, note));
        }
        Ok(())
    }

    /// The next answer, which is to `simulate_tick`. The tick is added to `trace`.
    pub fn take_tick(
        &mut self,
        inputs: &Inputs,
        index: usize,
        trace: &mut Recorder,
    ) -> Result<(), Stop> {
        self.tick = inputs.ticks[index].tick;
        self.reported.discard();
        self.reported.seek(self.tick);
        self.take_ok("simulate_tick")?;
        self.reported.end_tick();

        let tick = self.reported.last_tick();
        for line in tick.records {
            trace.copy(line.actor.map(|actor| &*tick.actors[actor as usize]), line);
        }
        for changes in tick.changes.chunk_by(|a, b| a.actor == b.actor) {
            let actor = tick.actors[changes[0].actor as usize].clone();
            let state = self.states.entry(actor).or_default();
            for change in changes {
                state.set(change.field, change.value.clone());
            }
        }
        for actor in inputs.present(self.tick) {
            if let Some(state) = self.states.get(actor) {
                trace.set_all(actor, state);
            }
        }
        trace.end_tick();
        Ok(())
    }

    fn wrong_answer(
        &self,
        hook: &str,
        expected: impl ToString,
        actual: impl ToString,
        note: &str,
    ) -> Stop {
        let signal = Signal::Claim(Claim::Hook(hook.into()));
        let (expected, actual) = (Some(expected.to_string()), Some(actual.to_string()));
        let first = Difference::unmet(self.tick, None, signal, expected, actual);
        Stop::breach(first, note, None)
    }
}
