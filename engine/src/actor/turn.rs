//! Moving, turning and fading.

use serde::{Deserialize, Serialize};

use super::Acting;
use crate::rule::rule;
use crate::step::GAIT_BLEND;
use crate::{Mistake, Motion, Observer, Vec3};

const LOOK_TURN: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Turn {
    from: f32,
    pub goal: f32,
    begin: f32,
    seconds: f32,
}

impl Turn {
    pub fn ended_at(goal: f32) -> Self {
        Self {
            from: goal,
            goal,
            begin: f32::MIN,
            seconds: 0.0,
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

impl<O: Observer> Acting<'_, '_, O> {
    /// The `move` step.
    pub(super) fn set_off(&mut self) {
        let walking = self.me.condition.walking;
        rule!(
            self,
            if walking {
                "move.gait:walk"
            } else {
                "move.gait:run"
            }
        );
        self.set_loop(
            if walking { Motion::WALK } else { Motion::RUN },
            GAIT_BLEND,
            self.me.ratios.move_speed,
        );
    }

    pub(super) fn set_walking(&mut self, walking: bool) {
        self.me.condition.walking = walking;
        let other_gait = self.me.motion() == if walking { Motion::RUN } else { Motion::WALK };
        rule!(
            self,
            if other_gait {
                "move.gait:changed"
            } else {
                "move.gait:declined"
            }
        );
        if other_gait {
            self.set_off();
        }
    }

    pub(super) fn stop(&mut self, blend: f32) {
        rule!(self, "move.stop");
        self.clear();
        self.set_loop(Motion::WAIT, blend, 1.0);
    }

    pub(super) fn set_move_speed(&mut self, speed: f32) {
        let restarts = speed != self.me.ratios.move_speed && self.me.motion().is_moving();
        rule!(
            self,
            if restarts {
                "move.speed"
            } else {
                "move.speed:declined"
            }
        );
        self.me.ratios.move_speed = speed;
        if restarts {
            self.stop(GAIT_BLEND);
            self.set_off();
        }
    }

    pub(super) fn place(&mut self, at: Vec3) {
        rule!(self, "tick.pose:placed");
        self.me.body.at = at;
        self.with_horse(|horse| horse.place(at));
    }

    pub(super) fn set_facing(&mut self, facing: f32) {
        rule!(self, "turn.blend:set");
        (self.me.body.facing, self.me.body.turn) = (facing, Turn::ended_at(facing));
        self.with_horse(|horse| horse.set_facing(facing));
    }

    pub(super) fn look_at(&mut self, facing: f32) {
        self.turn_to(facing, LOOK_TURN);
    }

    pub(super) fn turn_to(&mut self, goal: f32, seconds: f32) {
        let facing = self.me.body.facing;
        rule!(
            self,
            if facing == goal {
                "turn.blend:declined"
            } else {
                "turn.blend:begun"
            }
        );
        if facing != goal {
            let seconds = if self.makes(Mistake::InstantTurn) {
                0.0
            } else {
                seconds
            };
            self.me.body.turn = Turn {
                from: facing % 360.0,
                goal,
                begin: self.me.clock.time,
                seconds,
            };
        }
        self.with_horse(|horse| horse.turn_to(goal, seconds));
    }

    #[inline(always)]
    pub(super) fn turn(&mut self) {
        let turn = &self.me.body.turn;
        if self.me.clock.time < turn.begin + turn.seconds {
            self.aside().turn_part_way();
        } else {
            self.me.body.facing = turn.goal;
        }
    }

    fn turn_part_way(&mut self) {
        let Turn {
            from,
            goal,
            begin,
            seconds,
        } = self.me.body.turn;
        let share = (self.me.clock.time - begin) / seconds;
        let toward = |goal: f32| (goal - from) * share + from;
        let direct = match from < goal {
            true => (360.0 - goal + from).trunc().abs() >= goal - from,
            false => 360.0 - from + goal > from - goal,
        };
        rule!(
            self,
            if direct {
                "turn.blend:direct"
            } else {
                "turn.blend:past-zero"
            }
        );
        let facing = match (direct, from < goal) {
            (true, _) => toward(goal),
            (false, true) => 360.0 + toward(goal - 360.0),
            (false, false) => toward(goal + 360.0),
        };
        (self.me.body.facing, self.me.body.heading) = (facing, facing);
    }

    pub(super) fn begin_fade(&mut self, to: f32, seconds: f32) {
        self.me.looks.fade = Some(Fade {
            from: self.me.looks.alpha,
            to,
            begin: self.me.clock.time,
            seconds,
        });
    }

    #[inline(always)]
    pub(super) fn fade(&mut self) {
        let Some(Fade {
            from,
            to,
            begin,
            seconds,
        }) = self.me.looks.fade
        else {
            return;
        };
        let elapsed = self.me.clock.time - begin;
        if elapsed < seconds {
            rule!(self, "alpha.fade:fading");
            self.me.looks.alpha = from + (to - from) * elapsed / seconds;
        } else {
            rule!(self, "alpha.fade:over");
            (self.me.looks.alpha, self.me.looks.fade) = (to, None);
        }
    }
}
