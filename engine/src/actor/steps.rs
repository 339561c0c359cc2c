//! From a spawn or a step to the rule that carries it out.

use super::targets::Reference;
use super::{Acting, ActorId};
use crate::rule::rule;
use crate::step::GAIT_BLEND;
use crate::{Action, Aim, Mode, Observer, Play, Record, Vec3};

impl<O: Observer> Acting<'_, '_, O> {
    pub fn enter(&mut self, mode: Mode) {
        rule!(
            self,
            if self.me.horse.is_some() {
                "tick.spawn:mounted"
            } else {
                "tick.spawn:on-foot"
            }
        );
        self.with_horse(|horse| horse.stop(GAIT_BLEND));
        self.set_mode(mode);
        self.wait();
    }

    /// `other` is the actor that the action's arguments name.
    pub fn perform(&mut self, action: &Action, other: Option<ActorId>) {
        if let Some(ok) = self.answer(action, other) {
            self.write(Record::Result {
                verb: action.verb(),
                ok,
            });
        }
    }

    /// Carries the action out, and gives its result if it is one that has any.
    fn answer(&mut self, action: &Action, other: Option<ActorId>) -> Option<bool> {
        use Action::*;
        let reference = |aim: &Aim| Reference {
            actor: other,
            point: if let Aim::Point(point) = *aim {
                point
            } else {
                Vec3::ZERO
            },
        };
        match *action {
            InterceptOnce {
                motion,
                blend,
                speed,
                skill,
            } => {
                return Some(self.intercept(motion, Play::Once, blend, speed, skill));
            }
            InterceptLoop { motion, blend } => {
                return Some(self.intercept(motion, Play::Loop, blend, 1.0, 0));
            }
            PushOnce {
                motion,
                blend,
                speed,
            } => return Some(self.push(motion, Play::Once, blend, speed)),
            PushLoop {
                motion,
                blend,
                speed,
            } => return Some(self.push(motion, Play::Loop, blend, speed)),
            Attack { facing } => return Some(self.attack(facing)),
            ComboInput { facing } => return Some(self.combo_input(facing)),
            UseSkill {
                motion,
                skill,
                loops,
                moving,
            } => return Some(self.use_skill(motion, skill, loops, moving)),
            SetLoop {
                motion,
                blend,
                speed,
            } => self.set_loop(motion, blend, speed),
            SetMode { mode } => {
                rule!(self, "key.mode-change");
                self.set_mode(mode);
            }
            Move {} => self.set_off(),
            Stop { blend } => self.stop(blend),
            Stun {} => self.me.condition.stunned = true,
            Die {} => self.die(),
            Revive {} => self.revive(),
            Shot {} => self.take_shot(),
            ClearTargets {} => self.clear_targets(),
            Despawn {} => self.write(Record::Despawn),
            SetLoopCount { value } => self.set_loop_count(value),
            SetComboType { value } => self.me.combo.combo_type = value,
            SetMoveSpeed { value } => self.set_move_speed(value),
            SetAttackSpeed { value } => self.me.ratios.attack_speed = value,
            SetReach { value } => self.me.ratios.reach = value,
            SetWalking { value } => self.set_walking(value),
            SetFaint { value } => self.me.condition.fainted = value,
            SetParalysis { value } => self.me.condition.paralysed = value,
            SetSleep { value } => self.set_sleep(value),
            SetResistFall { value } => self.me.condition.resists_falls = value,
            AttackInput { facing } => self.attack_input(facing),
            Combo { motion, facing } => self.strike(motion, facing),
            KnockBack { to } => self.knock_back(to),
            SetOwner { .. } => {
                self.me.strikes.owner = other.map(|owner| (owner, self.me.clock.time))
            }
            SetTarget { ref target } => self.set_target(reference(target)),
            AddTarget { ref target } => self.add_target(reference(target)),
            LookAt { facing } => self.look_at(facing),
            SetFacing { facing } => self.set_facing(facing),
            Place { at } => self.place(at),
            SetFishingSpot { at } => self.me.looks.fishing_spot = at,
            Fade { alpha, seconds } => self.begin_fade(alpha, seconds),
            HitStop { seconds } => self.set_hit_stop(seconds),
            // The world answers these itself.
            _ => {}
        }
        None
    }
}
