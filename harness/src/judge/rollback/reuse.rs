//! Actors that spawn again after a despawn (sim.reuse).
//!
//! The start of the case is played twice in one world, and its second playing is compared with one
//! in a world that stood empty until then. Seed 0 makes every roll the same, so the two worlds'
//! generators cannot drift apart.

use m2parity_engine::{Action, ActorId, RecordType, Verb};

use super::driver::Script;
use super::{Stop, Tested, Trial, agree, begin};
use crate::format::case::{Case, CaseFile, Order};
use crate::format::greeting::Aid;
use crate::format::protocol::TickPlan;
use crate::format::protocol::simulation::Control;
use crate::format::trace::{Recorder, Trace};
use crate::subject::Job;

const TICKS: usize = 300;
/// Long enough for the sound throttle, which is the world's, to forget.
const PAUSE_MILLISECONDS: u32 = 1000;

impl Trial<'_> {
    pub(super) fn reuse(&mut self) -> Tested {
        let capabilities = &self.subject.greeting().capabilities;
        let are_rolls_known = capabilities.records.contains(&RecordType::Pick)
            || capabilities.aids.contains(&Aid::Rolls);
        let mut life = self.plans[..self.plans.len().min(TICKS)].to_vec();
        if !capabilities.steps.contains(&Verb::Despawn)
            || !are_rolls_known
            || life.iter().all(|plan| plan.spawns.is_empty())
        {
            return Ok(false);
        }
        // Until a main actor spawns, the listener is wherever the last one left it.
        life[1..]
            .iter_mut()
            .flat_map(|plan| &mut plan.spawns)
            .for_each(|spawn| spawn.main = false);

        let (first, last) = (Script::of(&life, 0), life.len() as u32 - 1);
        let riders = first
            .present(last)
            .filter(|actor| !ActorId::parse(actor).is_horse);
        let steps = riders
            .map(|actor| Order {
                actor: Some(actor.clone()),
                action: Action::Despawn {},
            })
            .collect();
        let used = [
            &life[..],
            &[TickPlan {
                ms: PAUSE_MILLISECONDS,
                spawns: Vec::new(),
                steps,
            }],
        ]
        .concat();
        let unused = used.iter().map(|plan| TickPlan {
            ms: plan.ms,
            spawns: Vec::new(),
            steps: Vec::new(),
        });

        let expected = self.second_life(&Vec::from_iter(unused), &life)?;
        let actual = self.second_life(&used, &life)?;
        let picks = [&expected, &actual]
            .into_iter()
            .flat_map(|trace| &trace.records);
        let rolls: Vec<_> = picks
            .filter(|line| line.kind == Some(RecordType::Pick))
            .map(|line| line.fields().remove("roll"))
            .collect();
        // A generator that moves on from seed 0 breaks pick.generator, and says nothing about this
        // rule.
        if rolls.iter().any(|roll| *roll != rolls[0]) {
            return Ok(false);
        }
        agree(
            &expected,
            actual,
            "with seed 0, after every actor had despawned and spawned again under its old id",
        )
    }

    fn second_life(&mut self, before: &[TickPlan], life: &[TickPlan]) -> Result<Trace, Stop> {
        let case = &CaseFile {
            case: Case {
                seed: 0,
                ..self.job.case.case.clone()
            },
            ..self.job.case.clone()
        };
        let (mut driver, mut trace) = (
            begin(self.subject, Job { case, ..self.job }, &Control::new())?,
            Recorder::default(),
        );
        driver.play(
            &Script::of(before, 0),
            0..before.len(),
            &mut Recorder::default(),
        )?;
        driver.play(
            &Script::of(life, before.len() as u32),
            0..life.len(),
            &mut trace,
        )?;
        Ok(trace.finish())
    }
}
