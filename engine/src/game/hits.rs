//! A character's hit tests: whom it can attack, and what follows a hit in a game.

use super::GameRules;
use crate::actor::{AttacksDue, Hit};
use crate::vocabulary::rule::rule;
use crate::{Mistake, Observer};

impl<O: Observer> GameRules<'_, '_, O> {
    #[inline(never)]
    pub(super) fn test_hits(&mut self, index: usize, due: AttacksDue) {
        let side = self.members[index].side;
        let candidates = self.possible_victims(index, due);
        for other in candidates.iter() {
            let (is_leaving, other_side) =
                (self.members[other].is_leaving, self.members[other].side);
            let Some((mut attacker, victim)) = self.attacker_and_victim(index, other) else {
                continue;
            };
            if is_leaving {
                rule!(attacker, "hit.sides:leaving");
            } else if !side.can_attack(other_side) && !attacker.context.makes(Mistake::FriendlyFire)
            {
                rule!(attacker, "hit.sides:friend");
            } else {
                rule!(attacker, "hit.sides:foe");
                if let Some(hit) = attacker.test_victim(due, &victim) {
                    self.land(hit, index, other);
                }
            }
        }
        self.give_back(candidates);
    }

    /// hit.land, with block.push after its push and send.hit after its record.
    fn land(&mut self, hit: Hit, attacker: usize, victim: usize) -> Option<()> {
        let (mut rules, mut struck) = self.attacker_and_victim(attacker, victim)?;
        let landing = rules.begin_landing(hit, &mut struck)?;
        if landing.pushed {
            self.stop_push_at_obstacles(victim);
        }
        let (mut rules, mut struck) = self.attacker_and_victim(attacker, victim)?;
        rules.finish_landing(landing, &mut struck);
        if self.members[attacker].actor.main {
            self.player_at(attacker).send_hit(hit, victim);
        }
        Some(())
    }
}
