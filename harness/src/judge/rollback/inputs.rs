//! A case's ticks as `simulate_tick` takes them.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use m2parity_engine::{ActorId, Name, Verb};

use crate::format::protocol::TickPlan;
use crate::format::protocol::simulation::{AUTHORITY, Call, Input, TickInputs};
use crate::format::trace::Trace;

/// The inputs of a run of ticks, and who is there at the end of each.
pub(super) struct Inputs {
    pub ticks: Vec<Arc<TickInputs>>,
    /// Of actors and horses, sorted by their first tick.
    lifetimes: Vec<(Name, Range<u32>)>,
}

impl Inputs {
    /// The ticks are numbered from `first`.
    pub fn of(plans: &[TickPlan], first: u32) -> Self {
        let mut sequences = 0..;
        let mut ticks = Vec::new();
        for (tick, plan) in (first..).zip(plans) {
            let numbered = plan.steps.iter().zip(&mut sequences);
            let inputs = numbered.map(|(order, sequence)| Input {
                peer: AUTHORITY,
                sequence,
                order: order.clone(),
            });
            ticks.push(Arc::new(TickInputs {
                tick,
                ms: plan.ms,
                server_time: plan.server_time,
                spawns: plan.spawns.clone(),
                inputs: inputs.collect(),
            }));
        }
        let lifetimes = lifetimes(&ticks);
        Self { ticks, lifetimes }
    }

    /// In a game, who is there depends on the run, so it is read from the subject's own trace.
    pub fn of_game(plans: &[TickPlan], trace: &Trace) -> Self {
        let lifetimes = trace.lifetimes().into_iter();
        let named = lifetimes.map(|lifetime| {
            (
                trace.actors[lifetime.actor as usize].clone(),
                lifetime.ticks,
            )
        });
        Self {
            lifetimes: named.collect(),
            ..Self::of(plans, 0)
        }
    }

    /// The actors and horses that are there at the end of a tick.
    pub fn present(&self, tick: u32) -> impl Iterator<Item = &Name> {
        self.lifetimes
            .iter()
            .take_while(move |(_, lifetime)| lifetime.start <= tick)
            .filter(move |(_, lifetime)| tick < lifetime.end)
            .map(|(actor, _)| actor)
    }

    pub fn call(&self, index: usize) -> Call {
        Call::SimulateTick(self.ticks[index].clone())
    }
}

fn lifetimes(ticks: &[Arc<TickInputs>]) -> Vec<(Name, Range<u32>)> {
    let mut despawns = HashMap::default();
    for tick in ticks {
        for Input { order, .. } in &tick.inputs {
            if let (Verb::Despawn, Some(actor)) = (order.action.verb(), &order.actor) {
                despawns.insert(actor, tick.tick);
            }
        }
    }
    let mut lifetimes = Vec::new();
    for tick in ticks {
        for spawn in &tick.spawns {
            let lifetime = tick.tick..despawns.get(&spawn.id).copied().unwrap_or(u32::MAX);
            lifetimes.push((spawn.id.clone(), lifetime.clone()));
            if spawn.horse.is_some() {
                lifetimes.push((ActorId::horse_of(&spawn.id).to_string().into(), lifetime));
            }
        }
    }
    lifetimes
}
