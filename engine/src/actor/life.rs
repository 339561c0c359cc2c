//! Death, revival, and the gates that say what an actor may do.

use super::{Acting, Actor, Condition};
use crate::resource::Race;
use crate::rule::{branch, rule};
use crate::step::GAIT_BLEND;
use crate::{Kind, Mistake, Motion, Observer};

pub(super) struct Gates {
    pub locked: bool,
    pub can_move: bool,
    pub can_attack: bool,
}

impl Actor {
    fn can_cancel(&self, race: &Race) -> bool {
        self.variant(race)
            .and_then(|variant| variant.data.looping)
            .is_some_and(|looping| looping.cancel)
    }

    pub(super) fn is_locked(&self, race: &Race) -> bool {
        let motion = self.motion();
        let always =
            motion.is_attack() || motion.is_special() || motion.is_fishing() || motion.is_emote();
        always || motion.is_skill() && !self.can_cancel(race)
    }

    pub(super) fn gates(&self, race: &Race, observer: &mut impl Observer) -> Gates {
        let Condition {
            dead,
            stunned,
            fainted,
            paralysed,
            asleep,
            ..
        } = self.condition;
        let can_act = !(dead || stunned || fainted || paralysed || asleep);
        let (locked, casting) = (self.is_locked(race), self.motion().is_casting());
        let committed = casting && !self.can_cancel(race);
        let branches = [
            branch!(if can_act {
                "gate.act:declined"
            } else {
                "gate.act"
            }),
            branch!(if locked {
                "gate.lock"
            } else {
                "gate.lock:declined"
            }),
            match casting {
                true => branch!(if committed {
                    "gate.attack:committed"
                } else {
                    "gate.attack:may-cancel"
                }),
                false => branch!("gate.attack:declined"),
            },
        ];
        branches
            .into_iter()
            .for_each(|branch| observer.rule(Some(&self.name), branch));
        Gates {
            locked,
            can_move: can_act && !locked,
            can_attack: can_act && !committed,
        }
    }
}

impl<O: Observer> Acting<'_, '_, O> {
    pub(super) fn die(&mut self) {
        if self.me.condition.dead {
            return rule!(self, "life.die:already-dead");
        }
        if self.me.motion().is_moving() {
            rule!(self, "life.die:moving");
            self.stop(GAIT_BLEND);
        }
        self.me.body.heading = self.me.body.facing;
        let motion = self.me.motion();
        let plays = self.me.kind == Kind::Stone || !(motion.is_down() || motion.is_dying());
        rule!(
            self,
            if plays {
                "life.die:plays"
            } else {
                "life.die:lying"
            }
        );
        if plays {
            self.play_once(Motion::DEAD);
        }
        self.me.condition.dead = true;
    }

    pub(super) fn revive(&mut self) {
        rule!(self, "life.revive");
        self.me.condition = Condition::default();
        self.me.main &= self.makes(Mistake::ReviveKeepsMain);
    }

    pub(super) fn set_sleep(&mut self, asleep: bool) {
        rule!(self, "life.sleep");
        self.me.condition.asleep = asleep;
        self.stop(GAIT_BLEND);
    }
}
