//! Commands from the server: what `gc_move` makes another character do, and when.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::walking::Route;
use super::{CharacterRules, distance, from_fifths, from_map};
use crate::actor::{Environment, Request, SHORT_TURN, SkillUse};
use crate::limits::MAX_COMMANDS;
use crate::vocabulary::geometry::Rotation;
use crate::vocabulary::rule::rule;
use crate::{Fault, Mistake, Motion, MoveCommand, MoveFunc, Observer, Vec3};

/// The server's clock before tick 0, in ms.
const SERVER_EPOCH: i64 = 1_000_000;
/// From this far away, a character walks to where it is to attack or cast.
const FAR: f32 = 50.0;

pub(super) fn server_clock(environment: &Environment) -> i64 {
    SERVER_EPOCH + environment.milliseconds.cast_signed()
}

/// What a command has a character do at its point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Func {
    #[default]
    Wait,
    Move,
    Attack,
    Combo(Motion),
    MobSkill(Motion),
    Skill(SkillUse),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Command {
    func: Func,
    point: Vec3,
    facing: f32,
    /// On the server's clock: the packet's time, and once it is queued, when it is due.
    time: i64,
    /// In ms. Only a mistake reads it.
    duration: u32,
}

impl Command {
    pub fn new(packet: MoveCommand, arrival: i64) -> Self {
        let motion = packet.motion.unwrap_or(Motion::NONE);
        let func = match packet.func {
            MoveFunc::Wait => Func::Wait,
            MoveFunc::Move => Func::Move,
            MoveFunc::Attack => Func::Attack,
            MoveFunc::Combo => Func::Combo(motion),
            MoveFunc::MobSkill => Func::MobSkill(motion),
            MoveFunc::Skill => Func::Skill(SkillUse {
                motion,
                skill: 0,
                loops: packet.loops.into(),
                moving: packet.moving,
            }),
        };
        Self {
            func,
            point: from_map(packet.x, packet.y),
            facing: from_fifths(packet.rot),
            time: arrival - i64::from(packet.lag),
            duration: packet.duration,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Commands {
    /// The average age of its packets when they were handled, in ms.
    gap: i64,
    queue: VecDeque<Command>,
}

impl<O: Observer> CharacterRules<'_, '_, O> {
    pub(super) fn queue_command(&mut self, mut command: Command) {
        if self.me.actor.main {
            return rule!(self, "command.due:main-ignores");
        }
        if self.me.commands.queue.len() == MAX_COMMANDS {
            let fault = Fault::TooManyCommands(self.me.actor.name.clone());
            return self.context.fail(fault);
        }
        rule!(self, "command.due:queued");
        let age = server_clock(self.context.environment) - command.time;
        let commands = &mut self.me.commands;
        commands.gap = (70 * commands.gap + 30 * age) / 100;
        command.time += commands.gap;
        if self.context.makes(Mistake::ObeysAtOnce) {
            command.time = 0;
        }
        commands.queue.push_back(command);
    }

    /// The command phase.
    #[inline(always)]
    pub(super) fn take_commands(&mut self) {
        if !self.me.commands.queue.is_empty() {
            self.reborrow().take_due_commands();
        }
    }

    fn take_due_commands(&mut self) {
        while let Some(&command) = self.me.commands.queue.front() {
            if command.time > server_clock(self.context.environment) {
                return rule!(self, "command.due:declined");
            }
            rule!(self, "command.due:taken");
            self.me.commands.queue.pop_front();
            if self.loses_command() {
                if self.makes(Mistake::CommandsWait) {
                    self.me.commands.queue.push_front(command);
                }
                return;
            }
            self.obey(command);
        }
    }

    fn loses_command(&mut self) -> bool {
        if self.me.is_dead() {
            rule!(self, "command.lost:dead");
        } else if self.me.actor.motion().is_down() {
            rule!(self, "command.lost:down");
        } else if self.me.actor.is_casting_without_cancel() {
            rule!(self, "command.lost:casting");
        } else {
            rule!(self, "command.lost:declined");
            return false;
        }
        true
    }

    fn obey(&mut self, command: Command) {
        let d = distance(self.me.at(), command.point);
        match command.func {
            Func::Move => rule!(self, "command.set-off:move"),
            Func::Wait if d > 1.0 => rule!(self, "command.set-off:wait"),
            Func::Wait => return self.wait_here(command),
            _ if self.makes(Mistake::TeleportsToAct) => return self.act_here(command),
            _ if d >= FAR => rule!(self, "command.set-off:far"),
            _ => return self.act_here(command),
        }
        let route = Route::new(self.me.at(), command.point);
        let walk = &mut self.me.walk;
        walk.route = route;
        walk.goal = command.facing;
        walk.then = command.func;
        walk.going = true;
        walk.ghost = true;
        if self.context.makes(Mistake::SlidesOverDuration) {
            walk.pace = (command.duration > 0).then(|| d * 1000.0 / command.duration as f32);
        }
        self.move_unless_moving();
    }

    /// Replaces what the travel phase made of a walk that has a pace.
    #[inline(always)]
    pub(super) fn keep_pace(&mut self) {
        if let Some(pace) = self.me.walk.pace
            && self.me.walk.going
            && self.me.is_moving()
        {
            let ahead = Rotation::new(self.me.walk.route.bearing).forward();
            let movement = ahead * (pace * self.context.environment.dt);
            self.me.mover_body().set_movement(movement);
        }
    }

    fn wait_here(&mut self, command: Command) {
        rule!(self, "command.set-off:declined");
        rule!(self, "command.wait");
        self.me.walk.going = false;
        self.halt_unless_waiting();
        self.actor().place(command.point);
        self.steer_and_face(command.facing);
    }

    fn act_here(&mut self, command: Command) {
        rule!(self, "command.set-off:declined");
        rule!(self, "command.near:placed");
        self.me.walk.going = false;
        self.halt_if_moving();
        self.actor().place(command.point);

        let facing = command.facing;
        match command.func {
            Func::Combo(motion) => {
                rule!(self, "command.near:combo");
                self.strike(Some(motion), facing);
            }
            Func::Attack => {
                rule!(self, "command.near:attack");
                self.actor().turn_to(facing, SHORT_TURN);
                self.strike(None, facing);
            }
            Func::MobSkill(motion) => {
                rule!(self, "command.near:mob-skill");
                self.actor().turn_to(facing, SHORT_TURN);
                self.actor().intercept(Request::once(motion));
            }
            Func::Skill(using) => {
                rule!(self, "command.near:skill");
                self.steer_and_face(facing);
                self.use_skill(using);
            }
            Func::Wait | Func::Move => {}
        }
    }

    pub(super) fn steer_and_face(&mut self, facing: f32) {
        self.steer(facing);
        self.actor().set_facing(facing);
    }

    /// With that step of a combo, or else with the normal attack.
    pub(super) fn strike(&mut self, combo: Option<Motion>, facing: f32) {
        self.halt_unless_waiting();
        self.me.walk.going = false;
        match combo {
            Some(motion) => self.actor().combo(motion, facing),
            None => _ = self.actor().attack(facing),
        }
    }
}
