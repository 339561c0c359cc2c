//! What is sent to the server.

use serde::{Deserialize, Serialize};

use super::character::index_of;
use super::{CharacterRules, Client, GameRules, PlayerRules, distance, from_map, to_map};
use crate::actor::{Actor, Context, GIANT_RACE, Hit, Reporter, Serial, SkillUse};
use crate::vocabulary::rule::rule;
use crate::{Landing, Mistake, Name, Notice, Observer, Record, SentFunc, SentPacket, Stance, Vec3};

/// The ms between two reports of a main that runs, and of one that gets nowhere.
const RUNNING_PERIOD: u64 = 300;
const STANDING_PERIOD: u64 = 100;
/// The server is told of no destination further away than this.
const FURTHEST_DESTINATION: f32 = 1000.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Outbox {
    /// In ms, like now.
    running_timer: u64,
    standing_timer: u64,
    /// The point last noted by send.standing.
    noted: Vec3,
    /// Those of this tick.
    landings: Vec<Landing>,
    pub mark: Option<Mark>,
}

/// The character that main's `fly_target` names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Mark {
    /// Nothing once it has despawned.
    character: Option<(Serial, Name)>,
    /// Its pose's position. It is kept here since main may aim while the others are borrowed.
    at: Vec3,
}

impl Outbox {
    pub fn lose_mark(&mut self, gone: Serial) {
        if self.marked() == Some(gone) {
            self.mark = Some(Mark::default());
        }
    }

    fn marked(&self) -> Option<Serial> {
        Some(self.mark.as_ref()?.character.as_ref()?.0)
    }
}

/// `rot` of send.move.
fn to_fifths(mut facing: f32) -> u8 {
    if facing < 0.0 {
        facing += 360.0;
    } else if facing > 360.0 {
        facing %= 360.0;
    }
    (facing / 5.0) as i32 as u8
}

impl<O: Observer> Context<'_, O, Client> {
    /// What one of main's notifications becomes.
    pub(super) fn send_notice(&mut self, main: &Actor, notice: Notice) {
        let now = self.environment.milliseconds;
        let mut reporter = self.about(&main.name);
        match notice {
            Notice::Move(stance) => {
                rule!(reporter, "send.move:move");
                self.listener.outbox.running_timer = now + RUNNING_PERIOD;
                self.listener.outbox.standing_timer = now + STANDING_PERIOD;
                self.send_move(main, SentFunc::Move, stance);
            }
            Notice::Stop(stance) | Notice::Warp(stance) => {
                rule!(reporter, "send.move:wait");
                self.send_move(main, SentFunc::Wait, stance);
            }
            Notice::Attack { stance, motion } => {
                rule!(reporter, "send.combo");
                self.send_move(main, SentFunc::Combo { motion }, stance);
            }
            Notice::Skill {
                stance,
                motion,
                arg,
            } => {
                rule!(reporter, "send.skill");
                let func = SentFunc::Skill {
                    motion,
                    loops: (arg & !SkillUse::MOVING_BIT) as u8,
                    moving: arg & SkillUse::MOVING_BIT != 0,
                };
                self.send_move(main, func, stance);
            }
            Notice::Aim => self.send_at_mark(main, None),
            Notice::Shoot { skill } => self.send_at_mark(main, Some(skill)),
        }
    }

    fn send_move(&mut self, main: &Actor, func: SentFunc, stance: Stance) {
        let ((x, y), mut rot) = (to_map(stance.at), to_fifths(stance.facing));
        if self.makes(Mistake::RotRounded) {
            rot = to_fifths(stance.facing + 2.5);
        }
        self.send_through_gate(main, SentPacket::Move { func, x, y, rot });
    }

    fn send_through_gate(&mut self, main: &Actor, packet: SentPacket) {
        if self.makes(Mistake::NoSendGate) {
            return self.about(&main.name).write(Record::Send(packet));
        }
        let mut reporter = self.about(&main.name);
        if !main.can_act() {
            return rule!(reporter, "send.gate");
        }
        rule!(reporter, "send.gate:declined");
        reporter.write(Record::Send(packet));
    }

    /// `shoot` if a skill was shot, and otherwise `fly_target`.
    fn send_at_mark(&mut self, main: &Actor, shot: Option<u32>) {
        let mut reporter = Reporter {
            observer: &mut *self.observer,
            actor: &main.name,
        };
        let Some(mark) = &self.listener.outbox.mark else {
            return rule!(reporter, "send.aim:no-mark");
        };
        if let Some(skill) = shot {
            rule!(reporter, "send.aim:shoot");
            return reporter.write(Record::Send(SentPacket::Shoot { skill }));
        }
        rule!(reporter, "send.aim:fly-target");
        reporter.write(Record::Send(SentPacket::FlyTarget {
            target: mark.character.as_ref().map(|(_, name)| &**name),
            x: mark.at.x as i32,
            y: mark.at.y as i32,
        }));
    }
}

impl<O: Observer> CharacterRules<'_, '_, O> {
    /// What main sends before its commit.
    pub(super) fn report_movement(&mut self) {
        if !(self.me.is_moving() || self.me.actor.is_charging()) {
            return;
        }
        if self.me.is_syncing() {
            rule!(self, "send.running:syncing");
        } else if self.me.movement().flat().length() > 1.0 {
            self.report_running();
        } else {
            self.report_standing();
        }
    }

    fn report_running(&mut self) {
        let now = self.context.environment.milliseconds;
        if self.context.listener.outbox.running_timer > now && !self.makes(Mistake::MoveEveryTick) {
            return rule!(self, "send.running:declined");
        }
        self.context.listener.outbox.running_timer = now + RUNNING_PERIOD;
        let (at, mut destination) = (self.me.at(), self.me.walk.route.destination);
        if distance(at, destination) > FURTHEST_DESTINATION {
            rule!(self, "send.running:far");
            destination = at + (destination - at).flat().unit() * FURTHEST_DESTINATION;
        } else {
            rule!(self, "send.running:near");
        }
        if self.makes(Mistake::SendsOwnPosition) {
            destination = at;
        }
        let stance = Stance {
            at: destination,
            facing: self.me.actor.body.heading,
        };
        self.context
            .send_move(&self.me.actor, SentFunc::Move, stance);
    }

    fn report_standing(&mut self) {
        if self.makes(Mistake::NoStandingReport) {
            return;
        }
        let now = self.context.environment.milliseconds;
        let outbox = &mut self.context.listener.outbox;
        if outbox.standing_timer > now {
            return rule!(self, "send.standing:declined");
        }
        outbox.standing_timer = now + STANDING_PERIOD;
        if distance(self.me.at(), outbox.noted) < 1.0 {
            return rule!(self, "send.standing:same-point");
        }
        outbox.noted = self.me.at();
        rule!(self, "send.standing:new-point");
        let stance = self.actor().stance();
        self.context
            .send_move(&self.me.actor, SentFunc::Wait, stance);
    }
}

impl<O: Observer> PlayerRules<'_, '_, O> {
    /// Follows the `hit` record of a hit by main.
    pub(super) fn send_hit(&mut self, hit: Hit, victim: usize) {
        self.select_gently(self.all.members[victim].vid());
        if hit.send {
            rule!(self, "send.hit:sent");
            let packet = SentPacket::Attack {
                skill: hit.skill,
                victim: &self.all.members[victim].actor.name,
            };
            let main = &self.all.members[self.main].actor;
            self.all.context.send_through_gate(main, packet);
        } else {
            rule!(self, "send.hit:silent");
        }
        self.note_landing(victim);
    }

    /// send.push
    fn note_landing(&mut self, victim: usize) {
        let pushed = &self.all.members[victim];
        if !pushed.is_sliding() || pushed.actor.race == GIANT_RACE {
            return rule!(self, "send.push:declined");
        }
        self.all.stop_push_at_obstacles(victim);

        let mut pushed = self.all.actor(victim);
        rule!(pushed, "send.push:landing");
        let offset = pushed.me.body.slide.map(|slide| slide.whole_offset);
        let (x, y) = to_map(pushed.me.body.at + offset.unwrap_or_default());
        pushed.knock_back(from_map(x, y));
        let actor = pushed.me.name.clone();
        let outbox = &mut self.all.context.listener.outbox;
        outbox.landings.push(Landing { actor, x, y });
    }

    pub(super) fn send_landings(&mut self) {
        if self.all.context.listener.outbox.landings.is_empty() {
            return;
        }
        rule!(self, "send.push:sync");
        if self.makes(Mistake::NoSyncSent) {
            return self.all.context.listener.outbox.landings.clear();
        }
        let context = &mut *self.all.context;
        let victims = &context.listener.outbox.landings;
        let main = &self.all.members[self.main].actor.name;
        let record = Record::Send(SentPacket::Sync { victims });
        context.observer.record(Some(main), &record);
        context.listener.outbox.landings.clear();
    }

    pub(super) fn set_mark(&mut self, index: usize) {
        let marked = &self.all.members[index].actor;
        self.all.context.listener.outbox.mark = Some(Mark {
            character: Some((marked.serial, marked.name.clone())),
            at: marked.body.pose.at,
        });
    }
}

impl<O: Observer> GameRules<'_, '_, O> {
    /// Follows commits, which may have moved the mark.
    pub(super) fn follow_mark(&mut self) {
        if let Some(marked) = self.context.listener.outbox.marked()
            && let Some(index) = index_of(self.members, marked.order)
            && self.members[index].actor.serial == marked
            && let Some(mark) = &mut self.context.listener.outbox.mark
        {
            mark.at = self.members[index].actor.body.pose.at;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::to_fifths;

    #[test]
    fn a_facing_is_wrapped_once_and_truncated_to_fifths() {
        let fifths = [-90.0, 4.9, 359.9, 360.0, 370.0].map(to_fifths);
        assert_eq!(fifths, [54, 0, 71, 72, 2]);
    }
}
