//! From a spawn or a step of an actor case to the rule that carries it out.

use super::update::Recording;
use crate::actor::{ActorRules, Reference, Request, Serial, SkillUse};
use crate::vocabulary::rule::rule;
use crate::{Action, Aim, Mode, Motion, Observer, Record, Vec3};

impl<O: Observer> ActorRules<'_, '_, O, Recording> {
    pub(super) fn enter(&mut self, mode: Mode) {
        rule!(self, "tick.spawn:mounted" if self.me.horse.is_some(), else "tick.spawn:on-foot");
        if let Some(mut horse) = self.horse() {
            horse.stop();
        }
        self.set_mode(mode);
        self.intercept(Request::looped(Motion::WAIT));
    }

    /// `other` is the actor that the action's arguments name.
    #[rustfmt::skip]
    pub(super) fn perform(&mut self, action: &Action, other: Option<Serial>) {
        use Action::*;
        let ok = match *action {
            InterceptOnce { motion, blend, speed, skill } => {
                self.intercept(Request { blend, speed, skill, ..Request::once(motion) })
            }
            InterceptLoop { motion, blend } => {
                self.intercept(Request::looped(motion).with_blend(blend))
            }
            PushOnce { motion, blend, speed } => {
                self.push(Request::once(motion).with_blend(blend).at_speed(speed))
            }
            PushLoop { motion, blend, speed } => {
                self.push(Request::looped(motion).with_blend(blend).at_speed(speed))
            }
            Attack { facing } => self.attack(facing),
            ComboInput { facing } => self.combo_input(facing),
            UseSkill { motion, skill, loops, moving } => {
                self.use_skill(SkillUse { motion, skill, loops, moving })
            }
            _ => return self.perform_without_result(action, other),
        };
        self.write(Record::Result { verb: action.verb(), ok });
    }

    #[rustfmt::skip]
    fn perform_without_result(&mut self, action: &Action, other: Option<Serial>) {
        use Action::*;
        let reference = |aim: &Aim| match *aim {
            Aim::Actor(_) => other.map(Reference::to_actor).unwrap_or_default(),
            Aim::Point(point) => Reference::to_point(point),
        };
        match *action {
            SetLoop { motion, blend, speed } => self.set_loop(motion, blend, speed),
            SetMode { mode } => {
                rule!(self, "key.mode-change");
                self.set_mode(mode);
            }
            Move {} => self.start_moving(),
            Stop { blend } => self.stop_with_blend(blend),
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
            Combo { motion, facing } => self.combo(motion, facing),
            KnockBack { to: [x, y] } => self.knock_back(Vec3::new(x as f32, y as f32, 0.0)),
            SetOwner { .. } => other.into_iter().for_each(|owner| self.set_owner(owner.order)),
            SetTarget { ref target } => self.set_target(reference(target)),
            AddTarget { ref target } => self.add_target(reference(target)),
            LookAt { facing } => self.look_at(facing),
            SetFacing { facing } => self.set_facing(facing),
            Place { at } => self.place(at),
            SetFishingSpot { at } => self.me.looks.fishing_spot = at,
            Fade { alpha, seconds } => self.begin_fade(alpha, seconds),
            HitStop { seconds } => self.set_hit_stop(seconds),
            _ => unreachable!("the world answers or refuses `{}` itself", action.verb()),
        }
    }
}
