//! What a subject is told of a case.

use std::collections::BTreeSet;

use m2parity_engine::resource::script::Defines;
use m2parity_engine::{CharacterEntry, Roster};

use super::{Job, aids};
use crate::Result;
use crate::format::case::{Entrance, Item, Order, Schedule};
use crate::format::greeting::Aid;
use crate::format::protocol::{Assignment, Character, TickPlan};
use crate::format::trace::Sends;
use crate::format::wire;

impl Job<'_> {
    /// The case tick by tick, with these aids.
    pub fn assignment(self, aids: &BTreeSet<Aid>) -> Result<Assignment> {
        Ok(Assignment {
            ticks: self.plans_with(aids),
            ..self.setting(aids)?
        })
    }

    /// The ticks of the assignment alone.
    pub fn plans(self) -> Vec<TickPlan> {
        self.plans_with(&BTreeSet::new())
    }

    pub(crate) fn plans_with(self, aids: &BTreeSet<Aid>) -> Vec<TickPlan> {
        let case = &self.case.case;
        let mut plans = Vec::new();
        let schedule = Schedule::of(case);
        for due in schedule.ticks(case) {
            let mut plan = TickPlan::idle(due.milliseconds);
            for item in due.items() {
                match item {
                    Item::Spawn(index) => enter(&case.actors[index as usize], &mut plan),
                    Item::Step(index) => {
                        let step = &case.steps[index as usize];
                        let order = Order::new(step.actor.clone(), step.action.clone());
                        plan.steps.push(order);
                    }
                }
            }
            plans.push(plan);
        }
        if let Some(roster) = self.roster() {
            complete_game(&mut plans, roster, aids.contains(&Aid::Wire));
        }
        plans
    }

    /// The characters of a game case.
    pub(super) fn roster(self) -> Option<Roster> {
        Roster::new(self.case.case.entries()).ok()
    }

    /// A subject may answer a game case with the bytes that it sent.
    pub(super) fn sends(self) -> Sends {
        Sends::decoding(self.roster())
    }

    /// The assignment without its ticks.
    pub fn setting(self, aids: &BTreeSet<Aid>) -> Result<Assignment> {
        let (case, wants) = (&self.case.case, |aid| aids.contains(&aid));
        Ok(Assignment {
            id: self.case.id.clone(),
            seed: case.seed,
            blocked: case.blocked.clone(),
            root_motion: case.travels(),
            characters: case.entries().into_iter().zip(1..).map(identity).collect(),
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

fn enter(entrance: &Entrance, plan: &mut TickPlan) {
    let actor = Some(entrance.actor.id.clone());
    match entrance.arrival() {
        Some(action) => plan.steps.push(Order::new(actor, action)),
        None => plan.spawns.push(entrance.actor.clone()),
    }
}

fn identity((entry, vid): (CharacterEntry, u32)) -> Character {
    Character {
        id: entry.id,
        vid,
        race: entry.race,
        kind: entry.kind,
        main: entry.main,
        empire: entry.empire,
    }
}

/// Adds the server's clock, the keys that a step leaves as they were, and the packets' bytes.
fn complete_game(plans: &mut [TickPlan], mut roster: Roster, with_bytes: bool) {
    let mut server_time = wire::SERVER_TIME_AT_START;
    for plan in plans {
        server_time = server_time.wrapping_add(plan.ms);
        plan.server_time = Some(server_time);
        for step in &mut plan.steps {
            let completed = roster.complete(step.actor.as_deref(), &step.action);
            step.action = completed.expect("a case's steps were checked against its roster");
            if let Some(actor) = step.actor.as_ref().filter(|_| with_bytes) {
                let bytes = wire::encode_received(actor, &step.action, &roster, server_time);
                step.bytes = Some(hex::encode(bytes));
            }
        }
    }
}
