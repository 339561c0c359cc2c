//! Landing a hit, and what its victim does.

use serde::{Deserialize, Serialize};

use super::{Acting, Actor, Cast};
use crate::resource::Damage;
use crate::rule::rule;
use crate::{Kind, Mistake, Motion, Observer, Play, Record};

const GREAT: i32 = 1;
const GOOD: i32 = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Hit {
    pub damage: Damage,
    pub skill: u32,
    pub send: bool,
}

impl<'w, O: Observer> Acting<'_, 'w, O> {
    pub(super) fn land(
        &mut self,
        Hit {
            damage,
            skill,
            send,
        }: Hit,
        victim: &mut Actor,
        cast: &'w Cast,
    ) {
        if damage.hit_type == 0 {
            return rule!(self, "hit.land:no-effect");
        }
        if !self.makes(Mistake::HitStopVictimOnly) {
            self.set_hit_stop(damage.stiffen);
        }
        let grants_immunity = skill != 0 || self.me.main || self.makes(Mistake::AlwaysImmune);
        rule!(
            self,
            if grants_immunity {
                "hit.land:immunity"
            } else {
                "hit.land:no-immunity"
            }
        );
        if grants_immunity {
            victim.strikes.immune_until = self.scene.stage.now + damage.invisible;
        }
        let forward = |actor: &Actor| {
            actor
                .body
                .pose
                .rotation
                .changed_to(actor.body.facing)
                .forward()
        };
        let frontal = forward(self.me).dot(forward(victim)) < 0.0;

        let mut struck = Acting::alone(victim, cast, self.scene);
        struck.set_hit_stop(damage.stiffen);
        struck.take_push(self.me, damage.force);
        struck.react(damage.hit_type, frontal);
        self.write(Record::Hit {
            victim: &victim.name,
            skill,
            send,
        });
    }

    fn react(&mut self, hit_type: i32, frontal: bool) {
        match self.me.kind {
            Kind::Building => rule!(self, "react.kind:building"),
            Kind::Stone | Kind::Door => {
                rule!(self, "react.kind:stone-or-door");
                if self.me.condition.stunned {
                    self.die();
                }
            }
            _ if hit_type == GOOD || self.me.condition.resists_falls => {
                rule!(
                    self,
                    if hit_type == GOOD {
                        "react.kind:good"
                    } else {
                        "react.kind:resisted"
                    }
                );
                self.take_good_hit(frontal);
            }
            _ if hit_type == GREAT => {
                rule!(self, "react.kind:great");
                self.take_great_hit(frontal);
            }
            _ => {}
        }
    }

    /// Plays the motion for the side that was hit, or failing that the front's, and says which one started.
    fn reel(&mut self, frontal: bool, front: Motion, back: Motion) -> Option<Motion> {
        let sides = if frontal {
            &[front][..]
        } else {
            &[back, front]
        };
        sides.iter().copied().find(|&motion| self.play_once(motion))
    }

    fn take_good_hit(&mut self, frontal: bool) {
        let motion = self.me.motion();
        if motion.is_down() {
            return rule!(self, "react.down:down");
        }
        rule!(
            self,
            if motion.is_rising() {
                "react.down:rising-good"
            } else {
                "react.down:declined"
            }
        );
        if motion.is_rising() && self.makes(Mistake::NoFlinchWhileRising) {
            return;
        }
        if self.me.condition.stunned {
            rule!(self, "react.good:stunned");
            self.die();
        } else if self.me.is_locked(self.race()) && !self.makes(Mistake::LockedVictimFlinches) {
            rule!(self, "react.good:locked");
        } else {
            rule!(
                self,
                if frontal {
                    "react.good:front"
                } else {
                    "react.good:back"
                }
            );
            if self
                .reel(frontal, Motion::DAMAGE, Motion::DAMAGE_BACK)
                .is_some()
            {
                self.then(Motion::WAIT, Play::Loop);
            }
        }
    }

    fn take_great_hit(&mut self, frontal: bool) {
        let motion = self.me.motion();
        if motion.is_down() || motion.is_rising() {
            return rule!(
                self,
                if motion.is_down() {
                    "react.down:down"
                } else {
                    "react.down:rising-great"
                }
            );
        }
        if motion.is_casting() {
            return rule!(self, "react.great:casting");
        }
        rule!(
            self,
            if frontal {
                "react.great:front"
            } else {
                "react.great:back"
            }
        );
        let fall = self.reel(frontal, Motion::DAMAGE_FLYING, Motion::DAMAGE_FLYING_BACK);
        if self.me.condition.stunned {
            rule!(self, "react.great:stunned");
            self.me.condition.dead = true;
        } else if let Some(fall) = fall {
            self.then(
                if fall == Motion::DAMAGE_FLYING {
                    Motion::STAND_UP
                } else {
                    Motion::STAND_UP_BACK
                },
                Play::Once,
            );
            self.then(Motion::WAIT, Play::Loop);
        }
    }

    pub(super) fn take_shot(&mut self) {
        let motion = self.me.motion();
        if self.me.condition.stunned {
            rule!(self, "react.shot:stunned");
            self.die();
        } else if self.me.is_locked(self.race()) || motion.is_down() || motion.is_rising() {
            rule!(self, "react.shot:ignored");
        } else {
            rule!(self, "react.shot:flinch");
            if self.play_once(Motion::DAMAGE) {
                self.then(Motion::WAIT, Play::Loop);
            }
        }
    }
}
