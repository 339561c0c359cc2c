//! Arriving: what a character does at its destination.

use super::commands::Func;
use super::walking::Route;
use super::{CharacterRules, distance};
use crate::actor::{Request, SHORT_TURN};
use crate::vocabulary::rule::rule;
use crate::{Mistake, Observer};

/// Further past its destination than this, a character turns back.
const OVERSHOOT: f32 = 100.0;

impl<O: Observer> CharacterRules<'_, '_, O> {
    /// The arrival phase.
    #[inline(always)]
    pub(super) fn arrive(&mut self) {
        if !(self.me.walk.going && self.me.is_moving()) {
            return;
        }
        let route = self.me.walk.route;
        let (done, total) = (distance(route.source, self.me.at()), route.length);
        self.steer(route.bearing);

        if self.me.actor.main {
            return self.reborrow().arrive_as_main(done >= total);
        }
        if total - done < -OVERSHOOT && !self.makes(Mistake::NeverTurnsBack) {
            return self.reborrow().turn_back();
        }
        let next = distance(route.source, self.me.at() + self.me.movement());
        if done <= total && total <= next {
            self.reborrow().go_by_then();
        } else {
            self.report_not_arrived(done > total);
        }
    }

    fn arrive_as_main(&mut self, has_arrived: bool) {
        if !has_arrived {
            return rule!(self, "arrive.main:declined");
        }
        rule!(self, "arrive.main");
        self.halt();
        self.me.block();
        if self.makes(Mistake::MainLandsOnDestination) {
            self.come_to_rest();
        }
    }

    fn turn_back(&mut self) {
        rule!(self, "arrive.overshoot");
        let route = Route::new(self.me.at(), self.me.walk.route.destination);
        self.me.walk.route = route;
        self.steer(route.bearing);
        if self.me.walk.then == Func::Move {
            self.me.walk.then = Func::Wait;
        }
    }

    fn go_by_then(&mut self) {
        if self.me.is_dead() {
            rule!(self, "arrive.dead");
            self.me.walk.going = false;
            self.me.walk.ghost = false;
            return;
        }
        if self.makes(Mistake::StopsAfterMove) && self.me.walk.then == Func::Move {
            self.me.walk.then = Func::Wait;
        }
        let goal = self.me.walk.goal;
        match self.me.walk.then {
            Func::Move => rule!(self, "arrive.move"),
            Func::Wait => {
                rule!(self, "arrive.wait");
                self.come_to_rest();
                self.steer(goal);
                self.actor().turn_to(goal, SHORT_TURN);
                self.halt();
            }
            Func::Attack => {
                rule!(self, "arrive.act:attack");
                self.halt();
                self.come_to_rest();
                self.steer_and_face(goal);
                self.strike(None, goal);
            }
            Func::Combo(motion) => {
                rule!(self, "arrive.act:combo");
                self.halt();
                self.come_to_rest();
                self.strike(Some(motion), goal);
            }
            Func::MobSkill(motion) => {
                rule!(self, "arrive.act:mob-skill");
                self.halt();
                self.come_to_rest();
                self.steer_and_face(goal);
                self.actor().intercept(Request::once(motion));
            }
            Func::Skill(using) => {
                rule!(self, "arrive.skill");
                self.steer(goal);
                self.actor().turn_to(goal, SHORT_TURN);
                self.use_skill(using);
            }
        }
    }

    /// Unsets going and ghost, blocks, and is placed on the destination.
    fn come_to_rest(&mut self) {
        self.me.walk.going = false;
        self.me.walk.ghost = false;
        self.me.block();
        let destination = self.me.walk.route.destination;
        self.actor().place(destination);
    }

    #[inline(always)]
    fn report_not_arrived(&mut self, is_past: bool) {
        match self.me.walk.then {
            _ if is_past => rule!(self, "arrive.overshoot:declined"),
            Func::Move => rule!(self, "arrive.move:declined"),
            Func::Wait => rule!(self, "arrive.wait:declined"),
            Func::Skill(_) => rule!(self, "arrive.skill:declined"),
            Func::Attack | Func::Combo(_) | Func::MobSkill(_) => rule!(self, "arrive.act:declined"),
        }
    }
}
