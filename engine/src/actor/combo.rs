//! Attacks, combos and skills: from input to a request.

use serde::{Deserialize, Serialize};

use super::{ActorRules, Listener, Request};
use crate::resource::MotionData;
use crate::vocabulary::geometry::wrap;
use crate::vocabulary::rule::rule;
use crate::{Mistake, Mode, Motion, NotCovered, Notice, Observer, Stance};

/// How long the turn toward an attack takes, in seconds.
pub(crate) const SHORT_TURN: f32 = 0.1;
/// The share of `MotionDuration` after which a motion without a combo window takes input.
const NEARLY_OVER: f32 = 0.9;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Combo {
    /// `combo` in a trace.
    pub(super) step: u32,
    pub combo_type: i32,
    pub(super) buffered: bool,
    pub(super) buffered_next: bool,
    aim: f32,
}

/// The arguments of `use_skill`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SkillUse {
    pub motion: Motion,
    pub skill: u32,
    pub loops: i32,
    pub moving: bool,
}

impl SkillUse {
    /// The bit of a `skill` notification's `arg` that says `moving`.
    pub const MOVING_BIT: i32 = 16;
}

impl<O: Observer, L: Listener> ActorRules<'_, '_, O, L> {
    pub fn combo(&mut self, motion: Motion, facing: f32) {
        rule!(self, "attack.direct:combo");
        self.turn_to(facing, SHORT_TURN);
        self.me.body.heading = facing;
        self.intercept(Request::once(motion).at_speed(self.me.ratios.attack_speed));
        let stance = Stance {
            at: self.me.body.at,
            facing: self.me.body.turn.goal,
        };
        self.notify(Notice::Attack { stance, motion });
        self.me.combat.strike_point = self.me.body.at;
    }

    pub fn attack(&mut self, facing: f32) -> bool {
        let Some(&motion) = self.race().normal_attacks.get(&self.me.mode) else {
            rule!(self, "attack.direct:no-normal-attack");
            return false;
        };
        rule!(self, "attack.direct:normal");
        self.combo(motion, facing);
        true
    }

    pub fn attack_input(&mut self, facing: f32) {
        if self.me.motion().is_waiting() {
            rule!(self, "attack.input:waiting");
        } else if self.normal_attack_is_nearly_over() {
            rule!(self, "attack.input:nearly-over");
        } else {
            return rule!(self, "attack.input:busy");
        }
        self.me.combo.aim = facing;
        self.attack(facing);
    }

    fn normal_attack_is_nearly_over(&self) -> bool {
        let Some(data) = self.data() else {
            return false;
        };
        let mut share = NEARLY_OVER;
        if self.makes(Mistake::AttackWaitsForEnd) {
            share = 1.0;
        }
        let motion_type = data.attack.as_ref().map(|attack| attack.motion_type);
        motion_type == Some(1) && self.me.elapsed() > data.duration * share
    }

    pub fn combo_input(&mut self, facing: f32) -> bool {
        self.me.combo.aim = facing;
        let advances = if self.me.combo.buffered {
            rule!(self, "combo.window:already-buffered");
            false
        } else if self.me.combo.step == 0 {
            rule!(self, "combo.window:first");
            true
        } else if let Some(data) = self.data() {
            self.judge_timing(data)
        } else {
            let undefined = NotCovered::ComboWithoutData(self.me.name.clone());
            self.context.fail(undefined);
            false
        };
        if advances {
            self.advance_combo();
        }
        advances
    }

    /// Whether input during a combo's step advances it now. Input that does not may be buffered.
    fn judge_timing(&mut self, data: &MotionData) -> bool {
        let elapsed = self.me.elapsed();
        let Some(mut window) = data.combo else {
            let is_late = elapsed > data.duration * NEARLY_OVER;
            rule!(self, "combo.no-window:nearly-over" if is_late, else "combo.no-window:too-early");
            return is_late;
        };
        if self.makes(Mistake::NoInputLimit) {
            window.input_limit = f32::INFINITY;
        }
        if elapsed > window.input_limit {
            rule!(self, "combo.window:too-late");
            if self.me.mode.is_bow() {
                rule!(self, "combo.bow:buffered");
                if self.makes(Mistake::LateBowDropped) {
                    return false;
                }
                self.me.combo.buffered_next = true;
            }
        } else if elapsed > window.direct_input {
            rule!(self, "combo.window:direct");
            return true;
        } else if elapsed > window.pre_input {
            rule!(self, "combo.buffer:buffered");
            if self.makes(Mistake::NoInputBuffer) {
                return false;
            }
            self.me.combo.buffered = true;
        } else {
            rule!(self, "combo.window:too-early");
        }
        false
    }

    /// The combo buffer phase.
    #[inline(always)]
    pub fn combo_buffer(&mut self) {
        if self.me.combo.step == 0 {
            self.me.combo.buffered = false;
            if self.me.combo.buffered_next {
                self.reborrow().release_bow();
            }
        } else if self.me.playback.data.is_none() {
            self.reborrow().reset_combo();
        } else if self.me.combo.buffered {
            self.reborrow().release_buffer();
        }
    }

    fn release_buffer(&mut self) {
        let window = self.data().and_then(|data| data.combo);
        if !window.is_some_and(|window| self.me.elapsed() > window.direct_input) {
            return rule!(self, "combo.buffer:declined");
        }
        rule!(self, "combo.buffer:released");
        self.advance_combo();
        self.me.combo.buffered = false;
    }

    fn release_bow(&mut self) {
        if self.me.motion().is_casting() {
            return rule!(self, "combo.bow:casting");
        }
        rule!(self, "combo.bow:released");
        self.advance_combo();
        self.me.combo.buffered_next = false;
    }

    pub(super) fn reset_combo(&mut self) {
        rule!(self, "combo.reset" if self.me.combo.step > 0, else "combo.reset:declined");
        if self.makes(Mistake::ComboNeverReset) {
            return;
        }
        self.me.combo.step = 0;
    }

    fn advance_combo(&mut self) {
        let combo_type = self.combo_type();
        let table = self.race().combos.get(&(self.me.mode, combo_type));
        let table = table.map_or(&[][..], Vec::as_slice);
        let Some(&motion) = table.get(self.me.combo.step as usize) else {
            rule!(self, "combo.advance:no-step");
            self.me.combo.step += 1;
            return;
        };
        rule!(self, "combo.advance:played");
        self.me.combo.step += 1;
        self.combo(motion, self.me.combo.aim);
        if self.me.combo.step as usize == table.len() {
            self.end_combo();
        }
    }

    fn combo_type(&mut self) -> i32 {
        let mode = self.me.mode;
        if matches!(mode, Mode::GENERAL | Mode::HORSE) || mode.is_bow() || self.me.horse.is_some() {
            rule!(self, "combo.type:zero");
            return 0;
        }
        rule!(self, "combo.type:as-set");
        self.me.combo.combo_type
    }

    fn end_combo(&mut self) {
        if self.me.horse.is_some() {
            rule!(self, "combo.end:mounted");
            self.me.combo.step = 1;
            return;
        }
        rule!(self, "combo.end:on-foot");
        if self.makes(Mistake::ComboWrapsOnFoot) {
            self.me.combo.step = 1;
        }
    }

    pub fn use_skill(&mut self, using: SkillUse) -> bool {
        if self.me.condition.dead || self.me.condition.stunned || self.me.motion().is_down() {
            rule!(self, "skill.use:refused");
            return false;
        }
        let is_moving = self.me.motion().is_moving();
        let mut arg = using.loops;
        if using.moving {
            rule!(self, "skill.use:moving");
            arg |= SkillUse::MOVING_BIT;
            if !is_moving {
                self.start_moving();
            }
        } else {
            rule!(self, "skill.use:standing");
            if is_moving {
                self.stop();
            }
        }
        self.me.body.heading = wrap(self.me.body.turn.goal);
        self.intercept(Request {
            skill: using.skill,
            ..Request::once(using.motion)
        });
        self.notify(Notice::Skill {
            stance: self.stance(),
            motion: using.motion,
            arg,
        });
        if using.loops > 0 {
            self.set_loop_count(using.loops);
        }
        true
    }
}
