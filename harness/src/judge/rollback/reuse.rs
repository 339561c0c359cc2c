//! Actors that spawn again after a despawn (sim.reuse).
//!
//! The start of the case is played twice in one world, and its second playing is compared with one
//! in a world that stood empty until then. Seed 0 makes every roll the same, so the two worlds'
//! generators cannot drift apart.

use m2parity_engine::{Action, ActorId, RecordType, Verb};

use super::driver::Driver;
use super::inputs::Inputs;
use super::{Stop, Tested, Tests, must_agree};
use crate::format::case::Order;
use crate::format::greeting::Aid;
use crate::format::protocol::TickPlan;
use crate::format::protocol::simulation::Control;
use crate::format::trace::{Recorder, Trace};
use crate::subject::Job;

const TICKS: usize = 300;
/// Long enough for the sound throttle, which is the world's, to forget.
const PAUSE_MILLISECONDS: u32 = 1000;

impl Tests<'_> {
    pub(super) fn reuse(&mut self) -> Result<Tested, Stop> {
        let capabilities = &self.subject.greeting().capabilities;
        let can_despawn = capabilities.steps.contains(&Verb::Despawn);
        let are_rolls_known = capabilities.records.contains(&RecordType::Pick)
            || capabilities.aids.contains(&Aid::Rolls);
        let mut start = self.plans[..self.plans.len().min(TICKS)].to_vec();
        let has_actors = start.iter().any(|plan| !plan.spawns.is_empty());
        if !(can_despawn && are_rolls_known && has_actors) {
            return Ok(Tested::NotApplicable);
        }
        // Until a main actor spawns, the listener is wherever the last one left it.
        for spawn in start[1..].iter_mut().flat_map(|plan| &mut plan.spawns) {
            spawn.main = false;
        }

        let mut played = start.clone();
        played.push(despawn_all_after(&start));
        let idle: Vec<_> = played.iter().map(|plan| TickPlan::idle(plan.ms)).collect();
        let expected = self.play_after(&idle, &start)?;
        let actual = self.play_after(&played, &start)?;

        // A generator that moves on from seed 0 breaks pick.generator, and not this rule.
        if !has_one_roll([&expected, &actual]) {
            return Ok(Tested::NotApplicable);
        }
        let note =
            "with seed 0, after every actor had despawned and spawned again under its old id";
        must_agree(&expected, actual, note)
    }

    /// The trace of `plans`, in a world with seed 0 that has been through `before`.
    fn play_after(&mut self, before: &[TickPlan], plans: &[TickPlan]) -> Result<Trace, Stop> {
        let mut unseeded = self.job.case.clone();
        unseeded.case.seed = 0;
        let job = Job {
            case: &unseeded,
            ..self.job
        };
        let mut driver = Driver::begin(self.subject, job, &Control::new())?;
        driver.play_unrecorded(&Inputs::of(before, 0))?;
        let inputs = Inputs::of(plans, before.len() as u32);
        let mut trace = Recorder::default();
        driver.play(&inputs, 0..plans.len(), &mut trace)?;
        Ok(trace.finish())
    }
}

fn despawn_all_after(plans: &[TickPlan]) -> TickPlan {
    let mut tick = TickPlan::idle(PAUSE_MILLISECONDS);
    for actor in Inputs::of(plans, 0).present(plans.len() as u32 - 1) {
        if !ActorId::parse(actor).is_horse {
            let despawn = Order::new(Some(actor.clone()), Action::Despawn {});
            tick.steps.push(despawn);
        }
    }
    tick
}

/// Whether every pick in the traces rolled the same.
fn has_one_roll(traces: [&Trace; 2]) -> bool {
    let records = traces.into_iter().flat_map(|trace| &trace.records);
    let picks = records.filter(|line| line.kind == Some(RecordType::Pick));
    let rolls: Vec<_> = picks.map(|line| line.fields().remove("roll")).collect();
    rolls.iter().all(|roll| *roll == rolls[0])
}
