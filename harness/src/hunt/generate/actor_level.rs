//! The actors and steps of a random actor case.

use m2parity_engine::resource::Race;
use m2parity_engine::{Action, Aim, Kind, Mode, Motion, Name, Spawn, Verb};
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use strum::IntoEnumIterator;

use super::CaseGenerator;
use crate::format::case::{Case, Entrance, Step};

impl CaseGenerator {
    pub(super) fn actors(&mut self) -> Vec<Entrance> {
        let count = self.one_of(&[1, 2, 2, 3, 4]);
        (0..count).map(|number| self.actor(number).into()).collect()
    }

    fn actor(&mut self, number: i32) -> Spawn {
        let race = self.race();
        let mut actor = Spawn {
            at: self.offset(),
            facing: self.facing(),
            team: number % 2,
            main: number == 0 && self.chance(0.7),
            ..Spawn::new(format!("a{number}"), race.number)
        };
        if self.chance(0.6) {
            actor.mode = self.mode_of(&race);
        }
        if self.chance(0.1) {
            actor.kind = self.one_of(&Vec::from_iter(Kind::iter()));
        }
        if self.chance(0.05) {
            actor.age = self.one_of(&[100.0, 36_000.0]);
        }
        if actor.mode >= Mode::HORSE && self.chance(0.8) {
            actor.horse = self.horse();
        }
        actor
    }

    fn any_mode(&mut self) -> Mode {
        Mode(self.random.random_range(1..=16))
    }

    /// Mostly one that it has registered.
    fn mode_of(&mut self, race: &Race) -> Mode {
        match race.modes.iter().choose(&mut self.random) {
            Some(&mode) if self.chance(0.9) => mode,
            _ => self.any_mode(),
        }
    }

    pub(super) fn actor_step(&mut self, case: &Case, tick: u32, verb: Verb) -> Option<Step> {
        let actor = &case.actors.choose(&mut self.random)?.actor;
        let other = &case.actors.choose(&mut self.random)?.actor;
        let action = self.actor_action(verb, actor, other.id.clone())?;
        let mut step = Step::new(tick, Some(actor.id.clone()), action);
        if matches!(verb, Verb::ComboInput | Verb::AttackInput) && self.chance(0.5) {
            self.repeat(&mut step, case);
        }
        Some(step)
    }

    #[rustfmt::skip]
    fn actor_action(&mut self, verb: Verb, actor: &Spawn, other: Name) -> Option<Action> {
        use Action::*;
        let motion = self.motion(actor.race, actor.mode, match verb {
            Verb::Combo => Motion::is_attack,
            Verb::UseSkill => Motion::is_skill,
            _ => |_| true,
        })?;
        let blend = self.one_of(&[0.1, 0.1, 0.0, 0.05, 0.3]);
        let speed = self.one_of(&[1.0, 1.0, 1.0, 0.5, 0.8, 1.25, 2.0]);
        let skill = self.one_of(&[0, 3, 137]);
        let (facing, at, value) = (self.facing(), self.offset(), self.chance(0.6));
        let target = if self.chance(0.6) { Aim::Actor(other.clone()) } else { Aim::Point(at) };
        Some(match verb {
            Verb::SetLoop => SetLoop { motion, blend, speed },
            Verb::InterceptOnce => InterceptOnce { motion, blend, speed, skill },
            Verb::InterceptLoop => InterceptLoop { motion, blend },
            Verb::PushOnce => PushOnce { motion, blend, speed },
            Verb::PushLoop => PushLoop { motion, blend, speed },
            Verb::SetMode => SetMode { mode: self.any_mode() },
            Verb::Move => Move {},
            Verb::Stop => Stop { blend },
            Verb::Stun => Stun {},
            Verb::Die => Die {},
            Verb::Revive => Revive {},
            Verb::Shot => Shot {},
            Verb::ClearTargets => ClearTargets {},
            Verb::Despawn => Despawn {},
            Verb::SetLoopCount => SetLoopCount { value: self.random.random_range(-1..4) },
            Verb::SetComboType => SetComboType { value: self.random.random_range(0..4) },
            Verb::SetMoveSpeed => SetMoveSpeed { value: speed },
            Verb::SetAttackSpeed => SetAttackSpeed { value: speed },
            Verb::SetReach => SetReach { value: speed },
            Verb::SetWalking => SetWalking { value },
            Verb::SetFaint => SetFaint { value },
            Verb::SetParalysis => SetParalysis { value },
            Verb::SetSleep => SetSleep { value },
            Verb::SetResistFall => SetResistFall { value },
            Verb::AttackInput => AttackInput { facing },
            Verb::Attack => Attack { facing },
            Verb::ComboInput => ComboInput { facing },
            Verb::Combo => Combo { motion, facing },
            Verb::UseSkill => {
                UseSkill { motion, skill, loops: self.one_of(&[0, 0, 2]), moving: self.chance(0.2) }
            }
            Verb::KnockBack => KnockBack { to: [at.x as i32, at.y as i32] },
            Verb::SetOwner => SetOwner { owner: other },
            Verb::SetTarget => SetTarget { target },
            Verb::AddTarget => AddTarget { target },
            Verb::LookAt => LookAt { facing },
            Verb::SetFacing => SetFacing { facing },
            Verb::Place => Place { at },
            Verb::SetFishingSpot => SetFishingSpot { at },
            Verb::Fade => Fade { alpha: self.one_of(&[0.0, 0.5, 1.0]), seconds: blend * 3.0 },
            Verb::HitStop => HitStop { seconds: blend },
            _ => return None,
        })
    }
}
