//! What a subject is told of a case.

use std::collections::BTreeSet;

use m2parity_engine::resource::script::Defines;

use super::{Job, aids};
use crate::Result;
use crate::format::case::{Order, Schedule};
use crate::format::greeting::Aid;
use crate::format::protocol::{Assignment, TickPlan};

impl Job<'_> {
    /// The case tick by tick, with these aids.
    pub fn assignment(self, aids: &BTreeSet<Aid>) -> Result<Assignment> {
        Ok(Assignment {
            ticks: self.plans(),
            ..self.setting(aids)?
        })
    }

    /// The ticks of the assignment alone.
    pub fn plans(self) -> Vec<TickPlan> {
        let case = &self.case.case;
        let order = |index: usize| Order {
            actor: case.steps[index].actor.clone(),
            action: case.steps[index].action.clone(),
        };
        let mut plans = Vec::new();
        let schedule = Schedule::of(case);
        for due in schedule.ticks(case) {
            let (mut spawns, mut steps) = (Vec::new(), Vec::new());
            for entrance in due.spawns().map(|index| &case.actors[index]) {
                let actor = Some(entrance.actor.id.clone());
                match entrance.arrival() {
                    Some(action) => steps.push(Order { actor, action }),
                    None => spawns.push(entrance.actor.clone()),
                }
            }
            steps.extend(due.steps().map(order));
            let ms = due.milliseconds;
            plans.push(TickPlan { ms, spawns, steps });
        }
        plans
    }

    /// The assignment without its ticks.
    pub fn setting(self, aids: &BTreeSet<Aid>) -> Result<Assignment> {
        let (case, wants) = (&self.case.case, |aid| aids.contains(&aid));
        Ok(Assignment {
            id: self.case.id.clone(),
            seed: case.seed,
            blocked: case.blocked.clone(),
            root_motion: case.root_motion,
            ticks: Vec::new(),
            pack: wants(Aid::Pack)
                .then(|| self.assets.folder().map(Into::into))
                .transpose()?,
            defines: if wants(Aid::Pack) {
                self.assets.defines.clone()
            } else {
                Defines::new()
            },
            races: wants(Aid::Races).then(|| aids::races(self)).transpose()?,
            motions: wants(Aid::Motions)
                .then(|| aids::motions(self))
                .transpose()?,
            rolls: wants(Aid::Rolls).then(|| aids::rolls(self)).transpose()?,
        })
    }
}
