//! The part of a world's tick that follows its spawns and steps.

use super::population::PopulationRules;
use crate::actor::{Actor, ActorRules, AttacksDue, Context, Launch, Listener};
use crate::vocabulary::rule::rule;
use crate::{Notice, Observer, Record};

/// A world has no network and no projectiles: it only writes down what its actors announce.
pub(super) struct Recording;

impl Listener for Recording {
    fn notified<O: Observer>(context: &mut Context<O, Self>, actor: &Actor, notice: Notice) {
        context.about(&actor.name).write(Record::Notify(notice));
    }

    fn launched<O: Observer>(_: &mut Context<O, Self>, _: &Actor, _: Launch) {}
}

impl<O: Observer> PopulationRules<'_, '_, Actor, O, Recording> {
    /// Parts 2 to 4 of tick.order.
    #[inline(always)]
    pub(super) fn update_and_commit(&mut self, main: Option<usize>) {
        if let Some(main) = main.and_then(|index| self.members.get(index)) {
            self.context.environment.listener_at = main.body.at;
        }
        for index in 0..self.members.len() {
            self.update(index);
        }
        for (me, races) in self.members.iter_mut().zip(self.races) {
            let context = &mut *self.context;
            ActorRules { me, races, context }.commit();
        }
        self.poses_changed();
    }

    #[inline(always)]
    fn update(&mut self, index: usize) {
        let mut actor = self.actor(index);
        rule!(actor, "tick.order");
        actor.slide();
        actor.turn();
        actor.combo_buffer();
        actor.travel();
        actor.bring_horse();
        if let Some(due) = actor.attacks_due() {
            self.reborrow().test_hits(index, due);
        }
        self.play_motion(index);
    }

    #[inline(never)]
    fn test_hits(&mut self, index: usize, due: AttacksDue) {
        let candidates = self.possible_victims(index, due);
        for other in candidates.iter() {
            let Some((mut attacker, mut victim)) = self.attacker_and_victim(index, other) else {
                continue;
            };
            if victim.actor.team == attacker.me.team {
                rule!(attacker, "hit.teams:same");
                continue;
            }
            rule!(attacker, "hit.teams:other");
            if let Some(hit) = attacker.test_victim(due, &victim)
                && let Some(landing) = attacker.begin_landing(hit, &mut victim)
            {
                attacker.finish_landing(landing, &mut victim);
            }
        }
        self.give_back(candidates);
    }
}
