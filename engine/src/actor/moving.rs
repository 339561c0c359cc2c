//! Moving, turning and fading.

use serde::{Deserialize, Serialize};

use super::{ActorRules, Listener};
use crate::vocabulary::rule::rule;
use crate::vocabulary::step::GAIT_BLEND;
use crate::{Mistake, Motion, Observer, Vec3};

/// How long the turn of `look_at` takes, in seconds.
const LOOK_TURN: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Turn {
    from: f32,
    pub goal: f32,
    begin: f32,
    seconds: f32,
}

impl Turn {
    pub(super) fn ended_at(goal: f32) -> Self {
        Self {
            from: goal,
            goal,
            begin: f32::MIN,
            seconds: 0.0,
        }
    }

    /// Whether it goes without passing 0 degrees.
    fn is_direct(&self) -> bool {
        let (a, g) = (self.from, self.goal);
        if a < g {
            (360.0 - g + a).trunc().abs() >= g - a
        } else {
            360.0 - a + g > a - g
        }
    }

    fn facing_at(&self, time: f32) -> f32 {
        let (a, g) = (self.from, self.goal);
        let share = (time - self.begin) / self.seconds;
        let toward = |goal: f32| (goal - a) * share + a;
        if self.is_direct() {
            toward(g)
        } else if a < g {
            360.0 + toward(g - 360.0)
        } else {
            toward(g + 360.0)
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Fade {
    from: f32,
    to: f32,
    begin: f32,
    seconds: f32,
}

impl<O: Observer, L: Listener> ActorRules<'_, '_, O, L> {
    /// The `move` step.
    pub fn start_moving(&mut self) {
        let gait = if self.me.condition.walking {
            rule!(self, "move.gait:walk");
            Motion::WALK
        } else {
            rule!(self, "move.gait:run");
            Motion::RUN
        };
        self.set_loop(gait, GAIT_BLEND, self.me.ratios.move_speed);
    }

    pub fn set_walking(&mut self, walking: bool) {
        self.me.condition.walking = walking;
        let other_gait = if walking { Motion::RUN } else { Motion::WALK };
        if self.me.motion() != other_gait {
            return rule!(self, "move.gait:declined");
        }
        rule!(self, "move.gait:changed");
        self.start_moving();
    }

    /// `stop`, as the rules do it.
    pub fn stop(&mut self) {
        self.stop_with_blend(GAIT_BLEND);
    }

    pub fn stop_with_blend(&mut self, blend: f32) {
        rule!(self, "move.stop");
        self.clear();
        self.set_loop(Motion::WAIT, blend, 1.0);
    }

    pub fn set_move_speed(&mut self, speed: f32) {
        let differs = speed != self.me.ratios.move_speed;
        self.me.ratios.move_speed = speed;
        if !(differs && self.me.motion().is_moving()) {
            return rule!(self, "move.speed:declined");
        }
        rule!(self, "move.speed");
        self.stop();
        self.start_moving();
    }

    pub fn place(&mut self, at: Vec3) {
        rule!(self, "tick.pose:placed");
        self.me.body.at = at;
        if let Some(mut horse) = self.horse() {
            horse.place(at);
        }
    }

    pub fn set_facing(&mut self, facing: f32) {
        rule!(self, "turn.blend:set");
        self.me.body.facing = facing;
        self.me.body.turn = Turn::ended_at(facing);
        if let Some(mut horse) = self.horse() {
            horse.set_facing(facing);
        }
    }

    pub fn look_at(&mut self, facing: f32) {
        self.turn_to(facing, LOOK_TURN);
    }

    pub fn turn_to(&mut self, goal: f32, mut seconds: f32) {
        if self.makes(Mistake::InstantTurn) {
            seconds = 0.0;
        }
        if self.me.body.facing == goal {
            rule!(self, "turn.blend:declined");
        } else {
            rule!(self, "turn.blend:begun");
            self.me.body.turn = Turn {
                from: self.me.body.facing % 360.0,
                goal,
                begin: self.me.clock.time,
                seconds,
            };
        }
        if let Some(mut horse) = self.horse() {
            horse.turn_to(goal, seconds);
        }
    }

    /// The turn phase, of the actor and of its horse.
    #[inline(always)]
    pub fn turn(&mut self) {
        self.turn_self();
        if let Some(mut horse) = self.horse() {
            horse.turn_self();
        }
    }

    #[inline(always)]
    fn turn_self(&mut self) {
        let turn = self.me.body.turn;
        if self.me.clock.time < turn.begin + turn.seconds {
            self.reborrow().turn_part_way();
        } else {
            if self.me.body.facing != turn.goal {
                rule!(self, "turn.blend:over");
            }
            self.me.body.facing = turn.goal;
        }
        self.me.body.turned_facing = self.me.body.facing;
    }

    fn turn_part_way(&mut self) {
        let turn = self.me.body.turn;
        rule!(self, "turn.blend:direct" if turn.is_direct(), else "turn.blend:past-zero");
        self.me.body.facing = turn.facing_at(self.me.clock.time);
        self.me.body.heading = self.me.body.facing;
    }

    /// The `fade` step.
    pub fn begin_fade(&mut self, to: f32, seconds: f32) {
        self.me.looks.fade = Some(Fade {
            from: self.me.looks.alpha,
            to,
            begin: self.me.clock.time,
            seconds,
        });
    }

    #[inline(always)]
    pub(super) fn fade(&mut self) {
        let Some(fade) = self.me.looks.fade else {
            return;
        };
        let elapsed = self.me.clock.time - fade.begin;
        if elapsed < fade.seconds {
            rule!(self, "alpha.fade:fading");
            self.me.looks.alpha = fade.from + (fade.to - fade.from) * elapsed / fade.seconds;
        } else {
            rule!(self, "alpha.fade:over");
            self.me.looks.alpha = fade.to;
            self.me.looks.fade = None;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Turn;

    fn halfway(from: f32, goal: f32) -> f32 {
        let (begin, seconds) = (2.0, 1.0);
        let turn = Turn {
            from,
            goal,
            begin,
            seconds,
        };
        turn.facing_at(2.5)
    }

    #[test]
    fn a_turn_takes_the_shorter_way_without_wrapping() {
        assert_eq!(halfway(10.0, 90.0), 50.0);
        assert_eq!(halfway(30.0, 350.0), 370.0);
        assert_eq!(halfway(350.0, 30.0), 370.0);
    }

    #[test]
    fn half_a_circle_is_always_turned_upward() {
        assert_eq!(halfway(0.0, 180.0), 90.0);
        assert_eq!(halfway(180.0, 0.0), 270.0);
    }
}
