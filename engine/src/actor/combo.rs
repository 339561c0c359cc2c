//! Attacks, combos and skills: from input to a request.

use serde::{Deserialize, Serialize};

use super::Acting;
use crate::resource::MotionData;
use crate::rule::rule;
use crate::step::{BLEND, GAIT_BLEND};
use crate::{Mistake, Mode, Motion, Notice, Observer, Play, Stance};

const ATTACK_TURN: f32 = 0.1;
/// The share of `MotionDuration` after which a motion without a combo window takes input.
const NEARLY_OVER: f32 = 0.9;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Combo {
    /// `combo` in a trace.
    pub step: u32,
    pub combo_type: i32,
    pub buffered: bool,
    pub buffered_next: bool,
    aim: f32,
}

impl<O: Observer> Acting<'_, '_, O> {
    /// The `combo` step.
    pub(super) fn strike(&mut self, motion: Motion, facing: f32) {
        rule!(self, "attack.direct:combo");
        self.turn_to(facing, ATTACK_TURN);
        self.me.body.heading = facing;
        self.intercept(motion, Play::Once, BLEND, self.me.ratios.attack_speed, 0);
        self.notify(Notice::Attack {
            stance: Stance {
                facing: self.me.body.turn.goal,
                ..self.stance()
            },
            motion,
        });
        self.me.strikes.point = self.me.body.at;
    }

    pub(super) fn attack(&mut self, facing: f32) -> bool {
        let motion = self.race().normal_attacks.get(&self.me.mode);
        rule!(
            self,
            if motion.is_some() {
                "attack.direct:normal"
            } else {
                "attack.direct:no-normal-attack"
            }
        );
        motion.map(|&motion| self.strike(motion, facing)).is_some()
    }

    pub(super) fn attack_input(&mut self, facing: f32) {
        let share = if self.makes(Mistake::AttackWaitsForEnd) {
            1.0
        } else {
            NEARLY_OVER
        };
        let is_normal = |data: &MotionData| {
            data.attack
                .as_ref()
                .is_some_and(|attack| attack.motion_type == 1)
        };
        if self.me.motion().is_waiting() {
            rule!(self, "attack.input:waiting");
        } else if self
            .data()
            .is_some_and(|data| is_normal(data) && self.me.elapsed() > data.duration * share)
        {
            rule!(self, "attack.input:nearly-over");
        } else {
            return rule!(self, "attack.input:busy");
        }
        self.me.combo.aim = facing;
        self.attack(facing);
    }

    pub(super) fn combo_input(&mut self, facing: f32) -> bool {
        self.me.combo.aim = facing;
        let advances = if self.me.combo.buffered {
            rule!(self, "combo.window:already-buffered");
            false
        } else if self.me.combo.step == 0 {
            rule!(self, "combo.window:first");
            true
        } else {
            self.data().is_some_and(|data| self.judge_timing(data))
        };
        if advances {
            self.advance();
        }
        advances
    }

    /// Whether input during a combo's step advances it now. Input that does not may be buffered.
    fn judge_timing(&mut self, data: &MotionData) -> bool {
        let elapsed = self.me.elapsed();
        let Some(window) = data.combo else {
            let nearly_over = elapsed > data.duration * NEARLY_OVER;
            rule!(
                self,
                if nearly_over {
                    "combo.no-window:nearly-over"
                } else {
                    "combo.no-window:too-early"
                }
            );
            return nearly_over;
        };
        if elapsed > window.input_limit && !self.makes(Mistake::NoInputLimit) {
            rule!(self, "combo.window:too-late");
            if self.me.mode.is_bow() {
                rule!(self, "combo.bow:buffered");
                self.me.combo.buffered_next = true;
            }
        } else if elapsed > window.direct_input {
            rule!(self, "combo.window:direct");
            return true;
        } else if elapsed > window.pre_input {
            rule!(self, "combo.buffer:buffered");
            self.me.combo.buffered = !self.makes(Mistake::NoInputBuffer);
        } else {
            rule!(self, "combo.window:too-early");
        }
        false
    }

    #[inline(always)]
    pub(super) fn combo_buffer(&mut self) {
        if self.me.combo.step == 0 {
            self.me.combo.buffered = false;
            if self.me.combo.buffered_next {
                self.aside().release_bow();
            }
        } else if self.me.playback.data.is_none() {
            self.aside().reset_combo();
        } else if self.me.combo.buffered {
            self.aside().release_buffer();
        }
    }

    fn release_buffer(&mut self) {
        let window = self.data().and_then(|data| data.combo);
        let due = window.is_some_and(|window| self.me.elapsed() > window.direct_input);
        rule!(
            self,
            if due {
                "combo.buffer:released"
            } else {
                "combo.buffer:declined"
            }
        );
        if due {
            self.advance();
            self.me.combo.buffered = false;
        }
    }

    fn release_bow(&mut self) {
        let casting = self.me.motion().is_casting();
        rule!(
            self,
            if casting {
                "combo.bow:casting"
            } else {
                "combo.bow:released"
            }
        );
        if !casting {
            self.advance();
            self.me.combo.buffered_next = false;
        }
    }

    pub(super) fn reset_combo(&mut self) {
        rule!(
            self,
            if self.me.combo.step > 0 {
                "combo.reset"
            } else {
                "combo.reset:declined"
            }
        );
        self.me.combo.step = 0;
    }

    fn advance(&mut self) {
        let mounted = self.me.horse.is_some();
        let fixed_type =
            mounted || self.me.mode.is_bow() || matches!(self.me.mode, Mode::GENERAL | Mode::HORSE);
        rule!(
            self,
            if fixed_type {
                "combo.type:zero"
            } else {
                "combo.type:as-set"
            }
        );
        let combo_type = if fixed_type {
            0
        } else {
            self.me.combo.combo_type
        };
        let table = self
            .race()
            .combos
            .get(&(self.me.mode, combo_type))
            .map_or(&[][..], Vec::as_slice);
        let motion = table.get(self.me.combo.step as usize);
        self.me.combo.step += 1;
        let Some(&motion) = motion else {
            return rule!(self, "combo.advance:no-step");
        };
        rule!(self, "combo.advance:played");
        self.strike(motion, self.me.combo.aim);
        if self.me.combo.step as usize == table.len() {
            rule!(
                self,
                if mounted {
                    "combo.end:mounted"
                } else {
                    "combo.end:on-foot"
                }
            );
            if mounted || self.makes(Mistake::ComboWrapsOnFoot) {
                self.me.combo.step = 1;
            }
        }
    }

    pub(super) fn use_skill(
        &mut self,
        motion: Motion,
        skill: u32,
        loops: i32,
        moving: bool,
    ) -> bool {
        if self.me.condition.dead || self.me.condition.stunned || self.me.motion().is_down() {
            rule!(self, "skill.use:refused");
            return false;
        }
        rule!(
            self,
            if moving {
                "skill.use:moving"
            } else {
                "skill.use:standing"
            }
        );
        match (moving, self.me.motion().is_moving()) {
            (true, false) => self.set_off(),
            (false, true) => self.stop(GAIT_BLEND),
            _ => {}
        }
        self.me.body.heading = self.me.body.turn.goal;
        self.intercept(motion, Play::Once, BLEND, 1.0, skill);
        self.notify(Notice::Skill {
            stance: self.stance(),
            motion,
            arg: loops | if moving { 16 } else { 0 },
        });
        if loops > 0 {
            self.set_loop_count(loops);
        }
        true
    }

    pub(super) fn set_loop_count(&mut self, loops: i32) {
        rule!(self, "loop.override");
        self.me.playback.loops = loops;
    }
}
