//! Life and gates: death, revival, and what an actor may do.

use super::{Actor, ActorRules, Condition, Listener, Reporter, Request};
use crate::vocabulary::rule::rule;
use crate::{Kind, Mistake, Motion, Observer};

impl Actor {
    /// gate.act
    pub fn can_act(&self) -> bool {
        let is = &self.condition;
        !(is.dead || is.stunned || is.paralysed || is.fainted || is.asleep)
    }

    pub fn can_move(&self) -> bool {
        self.can_act() && !self.is_locked()
    }

    /// gate.lock
    pub fn is_locked(&self) -> bool {
        let motion = self.motion();
        motion.is_attack()
            || motion.is_special()
            || motion.is_fishing()
            || motion.is_emote()
            || motion.is_skill() && !self.playback.may_cancel
    }

    /// gate.attack
    pub fn can_attack(&self) -> bool {
        self.can_act() && !self.is_casting_without_cancel()
    }

    /// Whether it is casting without `LoopCancelEnable`.
    pub fn is_casting_without_cancel(&self) -> bool {
        self.motion().is_casting() && !self.playback.may_cancel
    }

    pub(super) fn report_gates(&self, mut reporter: Reporter<impl Observer>) {
        rule!(reporter, "gate.act:declined" if self.can_act(), else "gate.act");
        rule!(reporter, "gate.lock" if self.is_locked(), else "gate.lock:declined");
        if self.is_casting_without_cancel() {
            rule!(reporter, "gate.attack:committed");
        } else if self.motion().is_casting() {
            rule!(reporter, "gate.attack:may-cancel");
        } else {
            rule!(reporter, "gate.attack:declined");
        }
    }
}

impl<O: Observer, L: Listener> ActorRules<'_, '_, O, L> {
    pub fn die(&mut self) {
        if self.me.condition.dead {
            return rule!(self, "life.die:already-dead");
        }
        if self.me.motion().is_moving() {
            rule!(self, "life.die:moving");
            self.stop();
        }
        self.me.body.heading = self.me.body.facing;
        let is_lying = self.me.motion().is_down() || self.me.motion().is_dying();
        if is_lying && self.me.kind != Kind::Stone {
            rule!(self, "life.die:lying");
        } else {
            rule!(self, "life.die:plays");
            self.intercept(Request::once(Motion::DEAD));
        }
        self.me.condition.dead = true;
    }

    pub fn revive(&mut self) {
        rule!(self, "life.revive");
        self.me.condition = Condition::default();
        if self.makes(Mistake::ReviveKeepsMain) {
            return;
        }
        self.me.main = false;
    }

    pub fn set_sleep(&mut self, asleep: bool) {
        rule!(self, "life.sleep");
        self.me.condition.asleep = asleep;
        self.stop();
    }
}
