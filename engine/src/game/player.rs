//! The player: keys, clicks, errands and the automatic attack.

use serde::{Deserialize, Serialize};

use super::bodies::{SphereKind, SpheresOf};
use super::walking::Route;
use super::{Character, CharacterRules, GameRules, distance, from_map};
use crate::actor::SkillUse;
use crate::vocabulary::geometry::{Rotation, floored_angle};
use crate::vocabulary::rule::rule;
use crate::{Action, Branch, Kind, Mistake, Mode, Observer, Vec3};

/// How far ahead a held direction puts the destination.
const LOOK_AHEAD: f32 = 300.0;
/// A click on the ground nearer than this goes nowhere.
const SHORTEST_WALK: f32 = 40.0;
/// How many seconds an errand to a point waits.
const ERRAND_DELAY: f32 = 0.1;

/// All of it outlives main. Characters are named by their VIDs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Player {
    held_direction: Option<f32>,
    holds_attack: bool,
    errand: Option<Errand>,
    pub automatic: Option<u32>,
    pub selected: Option<u32>,
    /// Until when, in ms, a hit does not change the selected target.
    pub lock: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Errand {
    Point { point: Vec3, delay: f32 },
    Actor(u32),
}

/// An input step, with its character as a VID.
#[derive(Clone, Copy)]
pub(super) enum Input {
    HoldDirection(f32),
    ReleaseDirection,
    AttackKey { is_held: bool },
    ClickGround(Vec3),
    ClickActor { vid: u32, auto: bool },
    Select(Option<u32>),
    Cast(SkillUse),
}

impl Input {
    /// Nothing for a packet. `other` is the VID that the arguments name.
    #[rustfmt::skip]
    pub fn of(action: &Action, other: Option<u32>) -> Option<Self> {
        Some(match *action {
            Action::HoldDirection { facing } => Self::HoldDirection(facing),
            Action::ReleaseDirection {} => Self::ReleaseDirection,
            Action::HoldAttack {} => Self::AttackKey { is_held: true },
            Action::ReleaseAttack {} => Self::AttackKey { is_held: false },
            Action::ClickGround { x, y } => Self::ClickGround(from_map(x, y)),
            Action::ClickActor { auto, .. } => Self::ClickActor { vid: other?, auto },
            Action::Select { .. } => Self::Select(other),
            Action::Cast { motion, skill, loops, moving } => {
                Self::Cast(SkillUse { motion, skill: skill.into(), loops: loops.into(), moving })
            }
            _ => return None,
        })
    }
}

/// What a mount lets its rider do. Each allows what those before it do.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum HorseLevel {
    Riding,
    Attacks,
    Skills,
}

impl HorseLevel {
    fn of(race: u32) -> Self {
        match race {
            20104..=20106 | 20119 => Self::Attacks,
            20107..=20118 | 20120..=20125 => Self::Skills,
            _ => Self::Riding,
        }
    }
}

/// All characters, and which of them is main. Its rules are reported for main.
pub(super) struct PlayerRules<'a, 'w, O> {
    pub all: GameRules<'a, 'w, O>,
    pub main: usize,
}

impl<'w, O: Observer> GameRules<'_, 'w, O> {
    pub(super) fn player_at(&mut self, main: usize) -> PlayerRules<'_, 'w, O> {
        let all = self.reborrow();
        PlayerRules { all, main }
    }

    /// Nothing until main has been added.
    pub(super) fn player(&mut self) -> Option<PlayerRules<'_, 'w, O>> {
        let main = self.present(self.context.listener.main_vid)?;
        Some(self.player_at(main))
    }
}

impl<'w, O: Observer> PlayerRules<'_, 'w, O> {
    pub fn player(&mut self) -> &mut Player {
        &mut self.all.context.listener.player
    }

    pub fn main(&self) -> &Character {
        &self.all.members[self.main]
    }

    pub fn main_rules(&mut self) -> CharacterRules<'_, 'w, O> {
        self.all.character(self.main)
    }

    #[inline(always)]
    pub fn reach(&mut self, branch: Branch) {
        self.main_rules().reach(branch);
    }

    #[inline(always)]
    pub fn makes(&self, mistake: Mistake) -> bool {
        self.all.context.makes(mistake)
    }

    pub fn take_input(&mut self, input: Input) {
        match input {
            Input::HoldDirection(direction) => {
                self.player().held_direction = Some(direction);
                self.go_in(direction);
            }
            Input::ReleaseDirection => self.release_direction(),
            Input::AttackKey { is_held } => self.player().holds_attack = is_held,
            Input::ClickGround(_) | Input::ClickActor { .. }
                if self.main().actor.condition.asleep =>
            {
                rule!(self, "input.ground:asleep");
            }
            Input::ClickGround(point) => self.click_ground(point),
            Input::ClickActor { vid, auto } => self.click_actor(vid, auto),
            Input::Select(vid) => self.select(vid),
            Input::Cast(using) => self.cast(using),
        }
    }

    /// The player's phase.
    pub fn update(&mut self) {
        match self.player().errand {
            Some(Errand::Point { point, delay }) => self.run_errand_to_point(point, delay),
            Some(Errand::Actor(vid)) => self.run_errand_to_actor(vid),
            None => {}
        }
        if let Some(direction) = self.player().held_direction {
            self.go_in(direction);
        }
        if self.player().holds_attack {
            self.attack_by_key();
        }
        self.send_landings();
        if let Some(vid) = self.player().automatic {
            self.attack_automatically(vid);
        }
    }

    fn horse_allows(&mut self, needed: HorseLevel) -> bool {
        let Some(horse) = &self.main().actor.horse else {
            return true;
        };
        if self.makes(Mistake::AnyHorseFights) {
            return true;
        }
        let allows = HorseLevel::of(horse.race) >= needed;
        rule!(self, "horse.level:allows" if allows, else "horse.level:forbids");
        allows
    }

    fn main_can_attack(&mut self) -> bool {
        self.main().actor.can_attack() && self.horse_allows(HorseLevel::Attacks)
    }

    fn go_in(&mut self, direction: f32) {
        let is_charging = self.main().actor.is_charging();
        if !self.main().actor.can_move() && !is_charging {
            return rule!(self, "input.direction:cannot-move");
        }
        self.player().errand = None;
        let mut main = self.main_rules();
        if main.me.is_syncing() {
            return rule!(main, "input.direction:syncing");
        }
        if is_charging {
            rule!(main, "input.direction:charging");
            return main.steer(direction);
        }
        rule!(main, "input.direction:moves");
        main.me.walk.going = false;
        main.steer(direction);
        main.move_unless_moving();
        let ahead = Rotation::new(direction).forward() * LOOK_AHEAD;
        main.me.walk.route = Route::new(main.me.at(), main.me.at() + ahead);
    }

    fn release_direction(&mut self) {
        self.player().held_direction = None;
        if !self.main().actor.can_move() {
            return rule!(self, "input.release:cannot-move");
        }
        rule!(self, "input.release:stands");
        self.main_rules().stand();
    }

    fn click_ground(&mut self, point: Vec3) {
        self.player().errand = None;
        self.player().automatic = None;
        if distance(self.main().at(), point) < SHORTEST_WALK && !self.makes(Mistake::NoShortestWalk)
        {
            return rule!(self, "input.ground:too-near");
        }
        rule!(self, "input.ground:walks");
        if !self.main_rules().walk_to(point) {
            rule!(self, "input.ground:errand");
            if self.makes(Mistake::BusyClickDropped) {
                return;
            }
            let delay = ERRAND_DELAY;
            self.player().errand = Some(Errand::Point { point, delay });
        }
        // Once for the press, and once for the release.
        self.main_rules().walk_to(point);
    }

    fn run_errand_to_point(&mut self, point: Vec3, mut delay: f32) {
        if self.main().actor.is_locked() {
            return rule!(self, "errand.ground:locked");
        }
        delay -= self.all.context.environment.dt;
        if delay > 0.0 {
            rule!(self, "errand.ground:declined");
            self.player().errand = Some(Errand::Point { point, delay });
            return;
        }
        rule!(self, "errand.ground:walks");
        self.main_rules().walk_to(point);
        self.player().errand = None;
    }

    fn is_in_reach(&mut self, index: usize) -> bool {
        let margin = if self.all.members[index].actor.kind == Kind::Npc {
            500.0
        } else if self.main().actor.mode.is_bow() {
            rule!(self, "input.reach:bow");
            2400.0
        } else {
            150.0
        };
        let (other, races) = (&self.all.members[index], &self.all.races[index]);
        let at = self.main().at();
        let is_in_reach = SpheresOf::new(other, races, SphereKind::Defending)
            .all()
            .any(|sphere| (sphere.end - at).length() < sphere.radius + margin);
        rule!(self, "input.reach:inside" if is_in_reach, else "input.reach:outside");
        is_in_reach
    }

    fn click_actor(&mut self, vid: u32, auto: bool) {
        let Some(index) = self.all.living(vid) else {
            return rule!(self, "input.actor:gone");
        };
        rule!(self, "input.actor:selects");
        self.select(Some(vid));
        self.player().errand = None;
        if self.main_can_attack() {
            if auto {
                self.player().automatic = Some(vid);
            }
            if self.is_in_reach(index) {
                rule!(self, "input.actor:attacks");
                self.set_mark(index);
                self.attack_toward(index);
            } else {
                rule!(self, "input.actor:errand");
                self.player().errand = Some(Errand::Actor(vid));
            }
        }
        // The button is released.
        if self.main_can_attack() && self.is_in_reach(index) {
            rule!(self, "input.actor:stands");
            self.main_rules().stand();
        }
    }

    fn run_errand_to_actor(&mut self, vid: u32) {
        let Some(index) = self.all.present(vid) else {
            rule!(self, "errand.actor:gone");
            self.player().errand = None;
            return;
        };
        if !self.is_in_reach(index) {
            rule!(self, "errand.actor:walks");
            let at = self.all.members[index].at();
            self.main_rules().walk_to(at);
            return;
        }
        self.player().errand = None;
        if !self.main().side.can_attack(self.all.members[index].side) {
            rule!(self, "errand.actor:friend");
            self.main_rules().stand();
        } else if self.all.members[index].is_dead() {
            rule!(self, "errand.actor:dead");
        } else {
            rule!(self, "errand.actor:attacks");
            if self.player().selected != Some(vid) {
                self.select(Some(vid));
            }
            self.attack_toward(index);
        }
    }

    fn attack_automatically(&mut self, vid: u32) {
        if self.makes(Mistake::AutoAttackStrikesOnce) {
            return;
        }
        if self.all.living(vid).is_none() || !self.horse_allows(HorseLevel::Attacks) {
            rule!(self, "errand.auto:ends");
            self.player().automatic = None;
        } else if self.main().actor.condition.asleep {
            rule!(self, "errand.auto:asleep");
        } else {
            rule!(self, "errand.auto:renews");
            self.player().errand = Some(Errand::Actor(vid));
        }
    }

    /// input.attack
    fn attack_by_key(&mut self) {
        if !self.main_can_attack() {
            return rule!(self, "input.attack:cannot-attack");
        }
        let mode = self.main().actor.mode;
        if mode.is_bow() {
            self.shoot_by_key();
        } else if let Some(direction) = self.player().held_direction {
            rule!(self, "input.attack:held-direction");
            self.main_rules().attack_at(direction);
        } else if mode == Mode::HORSE {
            rule!(self, "input.attack:unarmed-rider");
        } else {
            rule!(self, "input.attack:ahead");
            let facing = self.main().actor.body.facing;
            self.main_rules().attack_at(facing);
        }
    }

    fn shoot_by_key(&mut self) {
        let selected = self.player().selected;
        let Some(index) = selected.and_then(|vid| self.all.living(vid)) else {
            return rule!(self, "input.attack:no-target");
        };
        if !self.is_in_reach(index) {
            rule!(self, "input.attack:errand");
            self.player().errand = selected.map(Errand::Actor);
        } else if self.main().side.can_attack(self.all.members[index].side) {
            rule!(self, "input.attack:shoots");
            let angle = floored_angle(self.main().at(), self.all.members[index].at());
            self.main_rules().actor().look_at(angle);
            self.attack_toward(index);
        } else {
            rule!(self, "input.attack:friend");
        }
    }

    fn attack_toward(&mut self, index: usize) {
        let n = (self.all.members[index].at() - self.main().at()).unit();
        let angle = (-n.y).acos().to_degrees();
        let facing = if n.x < 0.0 { -angle } else { angle };
        self.main_rules().attack_at(facing);
    }

    fn cast(&mut self, using: SkillUse) {
        let has_skills = self.main().actor.race < Kind::PLAYER_RACES;
        if !(has_skills && self.horse_allows(HorseLevel::Skills) && self.main().actor.can_attack())
        {
            return rule!(self, "input.cast:refused");
        }
        rule!(self, "input.cast:casts");
        self.main_rules().use_skill(using);
    }
}

impl<O: Observer> CharacterRules<'_, '_, O> {
    /// attack.begin
    fn attack_at(&mut self, facing: f32) {
        let actor = &self.me.actor;
        let motion = actor.motion();
        if actor.condition.dead
            || actor.condition.stunned
            || motion.is_down()
            || motion.is_casting()
        {
            return rule!(self, "attack.begin:refused");
        }
        let has_combos = actor.race < Kind::PLAYER_RACES;
        rule!(self, "attack.begin:combo" if has_combos, else "attack.begin:normal");
        self.halt_if_moving();
        self.me.walk.going = false;
        if has_combos {
            self.actor().combo_input(facing);
        } else {
            self.actor().attack_input(facing);
        }
    }
}
