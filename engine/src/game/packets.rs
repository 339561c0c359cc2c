//! Packets: what each does when it is handled.

use super::inbox::{FlyTarget, Packet};
use super::{CharacterRules, Game, GameRules};
use crate::actor::{Reference, Reporter, Request, SHORT_TURN};
use crate::vocabulary::geometry::Rotation;
use crate::vocabulary::rule::rule;
use crate::{Affects, Fault, FishingStage, Mistake, Motion, Observer};

/// How far ahead of an angler its fishing spot is.
const CAST_LENGTH: f32 = 600.0;

impl Game {
    pub(super) fn handle(
        &mut self,
        vid: u32,
        packet: Packet,
        observer: &mut impl Observer,
    ) -> Result<(), Fault> {
        match packet {
            Packet::AddBegins => return Ok(()),
            Packet::Add(entry, entrance) => return self.add(vid, &entry, entrance, observer),
            _ => {}
        }
        let is_present = |&index: &usize| !self.characters.members()[index].is_leaving;
        let Some(index) = self.index_of(vid).filter(is_present) else {
            let actor = &*self.inbox.roster.entry(vid).id;
            rule!(Reporter { observer, actor }, "net.unknown");
            return Ok(());
        };
        self.apply_rules(observer, |all| all.handle(index, packet))
    }
}

impl<O: Observer> GameRules<'_, '_, O> {
    /// A packet about a character that is present.
    fn handle(&mut self, index: usize, packet: Packet) {
        let mut character = self.character(index);
        match packet {
            Packet::AddBegins | Packet::Add(..) => {}
            Packet::Update(entry) => self.update_from(index, &entry),
            Packet::Remove => self.remove(index),
            Packet::Stun => character.stun(),
            Packet::Dead => character.kill(),
            Packet::Move(command) => character.queue_command(command),
            Packet::Sync(point) => {
                rule!(character, "net.direct:sync");
                if character.makes(Mistake::SyncTeleports) {
                    return character.actor().place(point);
                }
                character.actor().knock_back(point);
            }
            Packet::Own(owner) => {
                rule!(character, "net.direct:own");
                character.actor().set_owner(owner);
            }
            Packet::WalkMode(walking) => {
                rule!(character, "net.direct:walk-mode");
                character.actor().set_walking(walking);
            }
            Packet::FlyTarget(target) => {
                let target = self.reference_to(index, target);
                self.actor(index).set_target(target);
            }
            Packet::AddFlyTarget(target) => {
                let target = self.reference_to(index, target);
                self.actor(index).add_target(target);
            }
            Packet::Fishing(stage, facing) => character.fish(stage, facing),
        }
    }

    fn reference_to(&mut self, aimer: usize, mut target: FlyTarget) -> Reference {
        if self.context.makes(Mistake::FlyPointNegated) {
            target.point.y = -target.point.y;
        }
        let Some(present) = target.vid.and_then(|vid| self.present(vid)) else {
            rule!(self.actor(aimer), "net.fly-target:point");
            return Reference::to_point(target.point);
        };
        rule!(self.actor(aimer), "net.fly-target:actor");
        Reference::to_actor(self.members[present].actor.serial)
    }
}

impl<O: Observer> CharacterRules<'_, '_, O> {
    /// `gc_dead`
    fn kill(&mut self) {
        rule!(self, "net.direct:dead");
        if self.me.actor.main {
            self.context.listener.player.automatic = None;
        }
        self.die_and_forget_affects();
    }

    /// `gc_stun`
    fn stun(&mut self) {
        if self.me.actor.main && !self.makes(Mistake::MainOnlyStunned) {
            rule!(self, "net.stun:main");
            return self.die_and_forget_affects();
        }
        rule!(self, "net.stun:other");
        self.stand();
        self.me.actor.condition.stunned = true;
    }

    fn die_and_forget_affects(&mut self) {
        if self.me.affects != Affects::default() {
            rule!(self, "update.affects:forgotten");
            self.me.affects = Affects::default();
        }
        self.actor().die();
    }

    fn fish(&mut self, stage: FishingStage, facing: f32) {
        let motion = self.me.actor.motion();
        let has_line_out = matches!(motion, Motion::FISHING_WAIT | Motion::FISHING_REACT);
        match stage {
            FishingStage::Start => {
                rule!(self, "net.fishing:start");
                self.actor().turn_to(facing, SHORT_TURN);
                let ahead = Rotation::new(self.me.actor.body.turn.goal).forward();
                self.me.actor.looks.fishing_spot = self.me.at() + ahead * CAST_LENGTH;
                self.go_on_fishing_after(Motion::FISHING_THROW);
            }
            FishingStage::Catch => self.end_fishing_with(Motion::FISHING_CATCH),
            FishingStage::Fail => self.end_fishing_with(Motion::FISHING_FAIL),
            FishingStage::Stop if has_line_out => self.end_fishing_with(Motion::FISHING_STOP),
            FishingStage::React if has_line_out => {
                rule!(self, "net.fishing:react");
                self.go_on_fishing_after(Motion::FISHING_REACT);
            }
            FishingStage::Stop | FishingStage::React => rule!(self, "net.fishing:ignored"),
        }
    }

    fn go_on_fishing_after(&mut self, motion: Motion) {
        self.actor().push(Request::once(motion));
        self.actor().push(Request::looped(Motion::FISHING_WAIT));
    }

    fn end_fishing_with(&mut self, motion: Motion) {
        rule!(self, "net.fishing:end");
        self.actor().intercept(Request::once(motion));
        self.actor().push(Request::looped(Motion::WAIT));
    }
}
