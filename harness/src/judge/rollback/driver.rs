//! Playing a case's ticks through the hooks, in any order.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use m2parity_engine::{ActorId, Name, Verb};

use super::Stop;
use crate::format::protocol::TickPlan;
use crate::format::protocol::simulation::{AUTHORITY, Answer, Call, Input, Snapshot, TickInputs};
use crate::format::trace::{ActorState, Recorder};
use crate::judge::compare::Divergence;
use crate::subject::simulation::SimulationHooks;
use crate::{Kind, Result};

const BATCH_TICKS: usize = 256;

/// Ticks as `simulate_tick` takes them, and who is there at the end of each.
pub(super) struct Script {
    pub ticks: Vec<Arc<TickInputs>>,
    /// Of actors and horses, sorted by their first tick.
    stays: Vec<(Name, Range<u32>)>,
}

impl Script {
    /// The ticks are numbered from `first`.
    pub fn of(plans: &[TickPlan], first: u32) -> Self {
        let (mut sequence, mut despawns) = (0.., HashMap::default());
        let mut ticks = Vec::new();
        for (tick, plan) in (first..).zip(plans) {
            let leaving = plan
                .steps
                .iter()
                .filter(|order| order.action.verb() == Verb::Despawn);
            despawns.extend(leaving.map(|order| (order.actor.clone(), tick)));
            let input = |(order, sequence): (&_, _)| Input {
                peer: AUTHORITY,
                sequence,
                order: Clone::clone(order),
            };
            let inputs = plan.steps.iter().zip(&mut sequence).map(input).collect();
            ticks.push(Arc::new(TickInputs {
                tick,
                ms: plan.ms,
                spawns: plan.spawns.clone(),
                inputs,
            }));
        }
        let spawns = ticks
            .iter()
            .flat_map(|tick| tick.spawns.iter().map(|spawn| (tick.tick, spawn)));
        let stays = spawns.flat_map(|(tick, spawn)| {
            let stay = tick..despawns
                .get(&Some(spawn.id.clone()))
                .copied()
                .unwrap_or(u32::MAX);
            let horse = spawn.horse.map(|_| {
                (
                    ActorId::horse_of(&spawn.id).to_string().into(),
                    stay.clone(),
                )
            });
            [(spawn.id.clone(), stay)].into_iter().chain(horse)
        });
        Self {
            stays: stays.collect(),
            ticks,
        }
    }

    pub fn present(&self, tick: u32) -> impl Iterator<Item = &Name> {
        let spawned = self
            .stays
            .iter()
            .take_while(move |(_, stay)| stay.start <= tick);
        spawned
            .filter(move |(_, stay)| tick < stay.end)
            .map(|(actor, _)| actor)
    }

    pub fn call(&self, index: usize) -> Call {
        Call::SimulateTick(self.ticks[index].clone())
    }
}

/// One simulation of a subject's.
pub(super) struct Driver<'h> {
    pub hooks: SimulationHooks<'h>,
    /// The tick last simulated, at which a refusal is reported.
    pub tick: u32,
    heard: Recorder,
    /// Each actor as last reported, in whatever tick: a subject may leave out what it has said
    /// before.
    states: HashMap<Name, ActorState>,
}

impl<'h> Driver<'h> {
    pub fn new(hooks: SimulationHooks<'h>) -> Self {
        Self {
            hooks,
            tick: 0,
            heard: Recorder::default(),
            states: HashMap::default(),
        }
    }

    /// A hook answered wrongly.
    pub fn breach(&self, hook: &str, expected: &str, actual: String, note: &str) -> Stop {
        let (what, expected) = (hook.into(), Some(expected.into()));
        Stop::breach(
            Divergence {
                tick: self.tick,
                actor: None,
                what,
                expected,
                actual: Some(actual),
            },
            note,
            None,
        )
    }

    /// The next answer, which must be `ok`.
    pub fn accepted(&mut self, hook: &str) -> Result<Answer, Stop> {
        let reply = self.hooks.answer(&mut self.heard)?;
        reply.map_err(|message| {
            self.breach(
                hook,
                "ok",
                format!("error: {message}"),
                "a sound call was refused",
            )
        })
    }

    /// The next answer, which is to `capture_state`.
    pub fn captured(&mut self) -> Result<Snapshot, Stop> {
        let state = self
            .accepted("capture_state")?
            .state
            .filter(|state| !state.is_empty());
        Ok(state
            .ok_or_else(|| Kind::Protocol.error("the answer to `capture_state` has no `state`"))?)
    }

    /// The next answer, which is to `states_equal`.
    pub fn compared(&mut self, expected: bool, note: &str) -> Result<(), Stop> {
        match self.accepted("states_equal")?.equal {
            None => Err(Kind::Protocol
                .error("the answer to `states_equal` has no `equal`")
                .into()),
            Some(equal) if equal == expected => Ok(()),
            Some(equal) => Err(self.breach(
                "states_equal",
                &expected.to_string(),
                equal.to_string(),
                note,
            )),
        }
    }

    /// The next answer, which is to `simulate_tick`. The tick is added to `trace`.
    pub fn simulated(
        &mut self,
        script: &Script,
        index: usize,
        trace: &mut Recorder,
    ) -> Result<(), Stop> {
        self.tick = script.ticks[index].tick;
        self.heard.discard();
        self.heard.seek(self.tick);
        self.accepted("simulate_tick")?;
        self.heard.end_tick();
        let heard = self.heard.last_tick();
        heard.records.iter().for_each(|line| {
            trace.copy(line.actor.map(|actor| &*heard.actors[actor as usize]), line)
        });
        for changes in heard.changes.chunk_by(|a, b| a.actor == b.actor) {
            let state = self
                .states
                .entry(heard.actors[changes[0].actor as usize].clone())
                .or_default();
            changes
                .iter()
                .for_each(|change| _ = state.set(change.field, change.value.clone()));
        }
        let present = script
            .present(self.tick)
            .filter_map(|actor| self.states.get_key_value(actor));
        present.for_each(|(actor, state)| trace.set_all(actor, state));
        trace.end_tick();
        Ok(())
    }

    /// Simulates those of the script's ticks in order.
    pub fn play(
        &mut self,
        script: &Script,
        indices: Range<usize>,
        trace: &mut Recorder,
    ) -> Result<(), Stop> {
        for first in indices.clone().step_by(BATCH_TICKS) {
            let mut batch = first..indices.end.min(first + BATCH_TICKS);
            self.hooks
                .send(batch.clone().map(|index| script.call(index)).collect())?;
            batch.try_for_each(|index| self.simulated(script, index, trace))?;
        }
        Ok(())
    }

    pub fn capture(&mut self) -> Result<Snapshot, Stop> {
        self.hooks.send(vec![Call::CaptureState])?;
        self.captured()
    }

    pub fn compare(
        &mut self,
        [a, b]: [&Snapshot; 2],
        tolerance: f64,
        expected: bool,
        note: &str,
    ) -> Result<(), Stop> {
        self.hooks.send(vec![Call::StatesEqual {
            a: a.clone(),
            b: b.clone(),
            tolerance,
        }])?;
        self.compared(expected, note)
    }

    /// Makes a call that the subject must accept, or must refuse. `note` says what it is given.
    pub fn probe(&mut self, call: Call, is_sound: bool, note: &str) -> Result<(), Stop> {
        let hook = <&str>::from(&call);
        self.hooks.send(vec![call])?;
        let reply = self.hooks.answer(&mut self.heard)?;
        match (reply, is_sound) {
            (Ok(_), false) => Err(self.breach(hook, "an error", "ok".into(), note)),
            (Err(message), true) => Err(self.breach(hook, "ok", format!("error: {message}"), note)),
            _ => Ok(()),
        }
    }
}
