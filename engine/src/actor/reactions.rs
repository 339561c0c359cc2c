//! Landing a hit, and what its victim does.

use serde::{Deserialize, Serialize};

use super::{Actor, ActorRules, Listener, Request, Victim};
use crate::resource::Damage;
use crate::vocabulary::rule::rule;
use crate::{Kind, Mistake, Motion, Observer, Record, Vec3};

// Values of `HittingType`.
const NO_EFFECT: i32 = 0;
const GREAT: i32 = 1;
const GOOD: i32 = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hit {
    pub damage: Damage,
    pub skill: u32,
    pub send: bool,
}

/// A hit that has stopped both clocks and pushed, and to which the victim has yet to react.
#[derive(Clone, Copy)]
pub(crate) struct HalfLanded {
    hit: Hit,
    /// Whether it made the victim slide.
    pub pushed: bool,
}

impl Actor {
    /// Its facing as a unit vector.
    fn forward(&self) -> Vec3 {
        let mut rotation = self.body.pose.rotation;
        rotation.change_to(self.body.facing);
        rotation.forward()
    }
}

impl<'w, O: Observer, L: Listener> ActorRules<'_, 'w, O, L> {
    /// The first half of hit.land. It is in two since a game may cancel the push between them.
    pub fn begin_landing(&mut self, hit: Hit, victim: &mut Victim<'_, 'w>) -> Option<HalfLanded> {
        if hit.damage.hit_type == NO_EFFECT {
            rule!(self, "hit.land:no-effect");
            return None;
        }
        self.stop_attackers_clock(hit.damage.stiffen);
        let mut victim = ActorRules {
            me: victim.actor,
            races: victim.races,
            context: self.context,
        };
        victim.set_hit_stop(hit.damage.stiffen);
        let pushed = victim.take_push(self.me, hit.damage.force);
        Some(HalfLanded { hit, pushed })
    }

    fn stop_attackers_clock(&mut self, seconds: f32) {
        if self.makes(Mistake::HitStopVictimOnly) {
            return;
        }
        self.set_hit_stop(seconds);
    }

    /// The second half of hit.land: immunity, the reaction and the record.
    pub fn finish_landing(&mut self, landing: HalfLanded, victim: &mut Victim<'_, 'w>) {
        let Hit { skill, send, .. } = landing.hit;
        let damage = landing.hit.damage;
        let mut grants_immunity = skill != 0 || self.me.main;
        if self.makes(Mistake::AlwaysImmune) {
            grants_immunity = true;
        }
        let is_frontal = self.me.forward().dot(victim.actor.forward()) < 0.0;

        let mut struck = ActorRules {
            me: victim.actor,
            races: victim.races,
            context: self.context,
        };
        rule!(struck, "hit.land:immunity" if grants_immunity, else "hit.land:no-immunity");
        if grants_immunity {
            struck.me.combat.immune_until = struck.context.environment.now + damage.invisible;
        }
        struck.react(damage.hit_type, is_frontal);

        rule!(self, "hit.land:immunity" if grants_immunity, else "hit.land:no-immunity");
        self.write(Record::Hit {
            victim: &victim.actor.name,
            skill,
            send,
        });
    }

    fn react(&mut self, hit_type: i32, is_frontal: bool) {
        if self.me.kind == Kind::Building {
            rule!(self, "react.kind:building");
        } else if matches!(self.me.kind, Kind::Stone | Kind::Door) {
            rule!(self, "react.kind:stone-or-door");
            if self.me.condition.stunned {
                self.die();
            }
        } else if hit_type == GOOD || self.me.condition.resists_falls {
            rule!(self, "react.kind:good" if hit_type == GOOD, else "react.kind:resisted");
            self.take_good_hit(is_frontal);
        } else if hit_type == GREAT {
            rule!(self, "react.kind:great");
            self.take_great_hit(is_frontal);
        } else {
            rule!(self, "react.kind:declined");
        }
    }

    /// Plays the motion for the side that was hit, or failing that the front's. Gives the one
    /// that started.
    fn play_for_side(&mut self, is_frontal: bool, front: Motion, back: Motion) -> Option<Motion> {
        if !is_frontal && self.intercept(Request::once(back)) {
            return Some(back);
        }
        self.intercept(Request::once(front)).then_some(front)
    }

    fn take_good_hit(&mut self, is_frontal: bool) {
        if self.me.motion().is_down() {
            return rule!(self, "react.down:down");
        }
        let is_rising = self.me.motion().is_rising();
        rule!(self, "react.down:rising-good" if is_rising, else "react.down:declined");
        if is_rising && self.makes(Mistake::NoFlinchWhileRising) {
            return;
        }
        if self.me.condition.stunned {
            rule!(self, "react.good:stunned");
            return self.die();
        }
        let mut is_locked = self.me.is_locked();
        if self.makes(Mistake::LockedVictimFlinches) {
            is_locked = false;
        }
        if is_locked {
            return rule!(self, "react.good:locked");
        }
        rule!(self, "react.good:front" if is_frontal, else "react.good:back");
        let flinch = self.play_for_side(is_frontal, Motion::DAMAGE, Motion::DAMAGE_BACK);
        if flinch.is_some() {
            self.push(Request::looped(Motion::WAIT));
        }
    }

    fn take_great_hit(&mut self, is_frontal: bool) {
        let motion = self.me.motion();
        if motion.is_down() {
            return rule!(self, "react.down:down");
        }
        if motion.is_rising() {
            return rule!(self, "react.down:rising-great");
        }
        if motion.is_casting() && !self.makes(Mistake::CastersFall) {
            return rule!(self, "react.great:casting");
        }
        rule!(self, "react.great:front" if is_frontal, else "react.great:back");
        let (front, back) = (Motion::DAMAGE_FLYING, Motion::DAMAGE_FLYING_BACK);
        let fall = self.play_for_side(is_frontal, front, back);
        if self.me.condition.stunned {
            rule!(self, "react.great:stunned");
            self.me.condition.dead = true;
        } else if let Some(fall) = fall {
            self.push(Request::once(match fall {
                Motion::DAMAGE_FLYING => Motion::STAND_UP,
                _ => Motion::STAND_UP_BACK,
            }));
            self.push(Request::looped(Motion::WAIT));
        }
    }

    /// The `shot` step.
    pub fn take_shot(&mut self) {
        let motion = self.me.motion();
        if self.me.condition.stunned {
            rule!(self, "react.shot:stunned");
            self.die();
        } else if self.me.is_locked() || motion.is_down() || motion.is_rising() {
            rule!(self, "react.shot:ignored");
        } else {
            rule!(self, "react.shot:flinch");
            if self.intercept(Request::once(Motion::DAMAGE)) {
                self.push(Request::looped(Motion::WAIT));
            }
        }
    }
}
