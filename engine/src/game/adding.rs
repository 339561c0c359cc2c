//! Coming and going: `gc_add`, `gc_update` and `gc_remove`.

use super::bodies::BodySpheres;
use super::commands::Commands;
use super::walking::Walk;
use super::{Character, CharacterRules, Game, GameRules, from_map, to_map};
use crate::actor::{Actor, Reporter, Request, Serial, SphereEnds};
use crate::vocabulary::rule::rule;
use crate::{
    Affect, Affects, CharacterEntry, Entrance, Fault, Kind, Mistake, Mode, Motion, NotCovered,
    Observer, Record, Spawn, Vec3, Weapon,
};

const FADE_IN_SECONDS: f32 = 0.5;
/// How much `alpha` a leaving character loses in a second.
const FADE_OUT_RATE: f32 = 1.5;
/// The reach of a character with that affect.
const LONG_REACH: f32 = 1.5;

impl Game {
    /// `gc_add`
    pub(super) fn add(
        &mut self,
        vid: u32,
        entry: &CharacterEntry,
        entrance: Option<Entrance>,
        observer: &mut impl Observer,
    ) -> Result<(), Fault> {
        let mut at = from_map(entry.x, entry.y);
        if self.index_of(vid).is_some() {
            at = self.despawn_former(vid, entry, observer)?.unwrap_or(at);
        }
        let serial = Serial {
            order: vid,
            life: self.client.created,
        };
        self.client.created += 1;
        self.client.has_had_doors |= entry.kind == Kind::Door;
        let index = self.characters.insert(Character::new(serial, entry, at))?;
        self.apply_rules(observer, |all| {
            all.character(index).create(entry, entrance);
            if entry.main {
                all.context.listener.outbox.mark = None;
                all.player_at(index).select(None);
            }
        })
    }

    /// add.again and add.main-again. Gives the place that the new character takes over, if any.
    fn despawn_former(
        &mut self,
        vid: u32,
        entry: &CharacterEntry,
        observer: &mut impl Observer,
    ) -> Result<Option<Vec3>, Fault> {
        let actor = &*entry.id;
        if entry.main {
            rule!(Reporter { observer, actor }, "add.main-again:extra-update");
            self.update_characters(observer)?;
        }
        let Some(index) = self.index_of(vid) else {
            return Ok(None);
        };
        let former = &self.characters.members()[index];
        if former.is_leaving {
            return Err(NotCovered::AddingLeaver(entry.id.clone()).into());
        }
        let serial = former.actor.serial;
        if former.actor.horse.is_some() != entry.horse.is_some() {
            rule!(Reporter { observer, actor }, "add.again:keeps-place");
            let (x, y) = to_map(former.at());
            self.despawn(&[serial], observer)?;
            return Ok(Some(from_map(x, y)));
        }
        rule!(Reporter { observer, actor }, "add.again:replaced");
        if entry.main && !self.makes(Mistake::MainAgainKeepsOthers) {
            self.despawn_all_but_stones_and_doors(observer)?;
        } else {
            self.despawn(&[serial], observer)?;
        }
        Ok(None)
    }

    fn despawn_all_but_stones_and_doors(
        &mut self,
        observer: &mut impl Observer,
    ) -> Result<(), Fault> {
        let mut present = Vec::new();
        for character in self.characters.members() {
            let actor = &*character.actor.name;
            let mut reporter = Reporter { observer, actor };
            if character.is_leaving {
                rule!(reporter, "add.main-again:cleared");
            } else if matches!(character.actor.kind, Kind::Stone | Kind::Door) {
                rule!(reporter, "add.main-again:stays");
            } else {
                rule!(reporter, "add.main-again:cleared");
                present.push(character.actor.serial);
            }
        }
        self.despawn(&[&present[..], &self.client.leaving].concat(), observer)
    }

    /// Writes `despawn` for each, and ends every reference to them.
    pub(super) fn despawn(
        &mut self,
        gone: &[Serial],
        observer: &mut impl Observer,
    ) -> Result<(), Fault> {
        for &serial in gone {
            if let Some(index) = self.characters.index_of(serial) {
                let name = &self.characters.members()[index].actor.name;
                observer.record(Some(name), &Record::Despawn);
            }
            self.client.leaving.retain(|&leaving| leaving != serial);
            self.client.outbox.lose_mark(serial);
            for projectile in &mut self.client.projectiles {
                projectile.target.lose(serial);
            }
        }
        self.characters.remove(gone, &mut self.client, observer)
    }
}

impl Character {
    /// A character before the steps of add.create, with its pose and spheres at the origin.
    fn new(serial: Serial, entry: &CharacterEntry, at: Vec3) -> Self {
        let at_origin = Spawn {
            kind: entry.kind,
            main: entry.main,
            horse: entry.horse,
            ..Spawn::new(entry.id.clone(), entry.race)
        };
        let mut actor = Actor::new(serial, &at_origin, true);
        actor.body.sphere_ends = SphereEnds::BothAtOrigin;
        actor.body.at = at;
        if let Some(horse) = &mut actor.horse {
            horse.body.at = at;
        }
        Self {
            actor,
            side: entry.side(),
            is_leaving: false,
            weapon: entry.held_weapon(),
            affects: Affects::default(),
            walk: Walk::default(),
            commands: Commands::default(),
            body_spheres: BodySpheres::default(),
        }
    }
}

impl Weapon {
    /// The mode of a `pc` that holds it (add.mode).
    pub fn mode(self, is_mounted: bool) -> Mode {
        let (on_foot, on_horse) = match self {
            Self::None => (Mode::GENERAL, Mode::HORSE),
            Self::Sword => (Mode::ONEHAND_SWORD, Mode::HORSE_ONEHAND_SWORD),
            Self::TwoHanded => (Mode::TWOHAND_SWORD, Mode::HORSE_TWOHAND_SWORD),
            Self::Dagger => (Mode::DUALHAND_SWORD, Mode::HORSE_DUALHAND_SWORD),
            Self::Bow => (Mode::BOW, Mode::HORSE_BOW),
            Self::Fan => (Mode::FAN, Mode::HORSE_FAN),
            Self::Bell => (Mode::BELL, Mode::HORSE_BELL),
            Self::Rod => (Mode::FISHING, Mode::HORSE),
        };
        if is_mounted { on_horse } else { on_foot }
    }
}

impl CharacterEntry {
    /// A `pc` of race 8 or above has none.
    fn held_weapon(&self) -> Weapon {
        if self.race < Kind::PLAYER_RACES {
            self.weapon
        } else {
            Weapon::None
        }
    }
}

impl<O: Observer> GameRules<'_, '_, O> {
    /// `gc_update`
    pub(super) fn update_from(&mut self, index: usize, entry: &CharacterEntry) {
        let mut character = self.character(index);
        let has_new_weapon = character.set_weapon(entry.held_weapon());
        character.set_affects(entry.affects);
        character.set_speeds(entry);
        if has_new_weapon {
            self.poses_changed();
        }
        if self.members[index].is_dead() {
            self.deselect(index);
        }
    }

    /// `gc_remove`
    pub(super) fn remove(&mut self, index: usize) {
        let mut character = self.character(index);
        rule!(character, "add.remove:leaves");
        character.me.actor.looks.alpha = 1.0;
        character.me.is_leaving = true;
        let serial = character.me.actor.serial;
        self.context.listener.leaving.push(serial);
        self.deselect(index);
    }
}

impl<O: Observer> CharacterRules<'_, '_, O> {
    fn create(&mut self, entry: &CharacterEntry, entrance: Option<Entrance>) {
        rule!(self, "add.create");
        if entry.horse.is_some() {
            self.mount();
        }
        self.actor().set_facing(entry.facing);
        self.set_speeds(entry);
        self.fade_in();
        self.set_affects(entry.affects);
        self.take_weapon_mode();
        self.enter(entrance);
    }

    fn fade_in(&mut self) {
        if self.makes(Mistake::NoFadeIn) {
            self.me.actor.looks.alpha = 1.0;
            return;
        }
        self.me.actor.looks.alpha = 0.0;
        self.actor().begin_fade(1.0, FADE_IN_SECONDS);
    }

    fn mount(&mut self) {
        rule!(self, "add.horse");
        let mut rider = self.actor();
        if let Some(mut horse) = rider.horse() {
            horse.stop();
        }
        rider.set_mode(Mode::HORSE);
        rider.stop();
    }

    fn take_weapon_mode(&mut self) {
        let is_mounted = self.me.actor.horse.is_some();
        rule!(self, "add.mode:mounted" if is_mounted, else "add.mode:on-foot");
        let mode = self.me.weapon.mode(is_mounted);
        self.actor().set_mode(mode);
    }

    fn enter(&mut self, entrance: Option<Entrance>) {
        if entrance == Some(Entrance::Spawn) && self.me.actor.kind != Kind::Pc {
            rule!(self, "add.entrance:spawn");
            self.actor().intercept(Request::once(Motion::SPAWN));
        } else {
            rule!(self, "add.entrance:wait");
            self.actor().intercept(Request::looped(Motion::WAIT));
        }
        if entrance == Some(Entrance::Dead) {
            rule!(self, "add.entrance:dead");
            self.actor().die();
            self.actor().hold();
        }
    }

    /// Follows each commit.
    #[inline(always)]
    pub(super) fn place_defending_spheres(&mut self) {
        let ends = self.me.actor.body.sphere_ends;
        if ends != SphereEnds::Placed {
            rule!(self, "add.pose:from-origin");
            self.me.actor.body.sphere_ends = ends.after_commit();
        }
    }

    /// Says whether the weapon differs.
    fn set_weapon(&mut self, weapon: Weapon) -> bool {
        if weapon == self.me.weapon {
            rule!(self, "update.weapon:declined");
            return false;
        }
        rule!(self, "update.weapon");
        self.me.weapon = weapon;
        self.take_weapon_mode();
        self.actor().intercept(Request::looped(Motion::WAIT));

        rule!(self, "add.pose:new-weapon");
        self.me.actor.body.sphere_ends = SphereEnds::BothAtOrigin;
        self.me.body_spheres = BodySpheres::default();
        true
    }

    fn set_affects(&mut self, affects: Affects) {
        if affects == self.me.affects {
            return rule!(self, "update.affects:declined");
        }
        if self.me.actor.kind == Kind::Stone {
            return rule!(self, "update.affects:stone");
        }
        let before = std::mem::replace(&mut self.me.affects, affects);
        let change =
            |affect| Some(affects.contains(affect)).filter(|&is| is != before.contains(affect));
        if let Some(begins) = change(Affect::Sleep) {
            rule!(self, "update.affects:sleep");
            self.actor().set_sleep(begins);
        }
        if let Some(begins) = change(Affect::Reach) {
            rule!(self, "update.affects:reach");
            self.me.actor.ratios.reach = if begins { LONG_REACH } else { 1.0 };
        }
        if let Some(begins) = change(Affect::ResistFall) {
            rule!(self, "update.affects:resist-fall");
            self.me.actor.condition.resists_falls = begins;
        }
    }

    fn set_speeds(&mut self, entry: &CharacterEntry) {
        let move_speed = f32::from(entry.move_speed) / 100.0;
        let mut actor = self.actor();
        rule!(actor, "update.speed:own");
        actor.set_move_speed(move_speed);
        if let Some(mut horse) = actor.horse() {
            rule!(horse, "update.speed:horse");
            horse.set_move_speed(move_speed);
        }
        self.me.actor.ratios.attack_speed = f32::from(entry.attack_speed) / 100.0;
    }

    /// Follows each commit of a leaving character. Says whether it despawns.
    pub(super) fn fade_out(&mut self) -> bool {
        if self.makes(Mistake::RemovedAtOnce) {
            return true;
        }
        let alpha = self.me.actor.looks.alpha - FADE_OUT_RATE * self.context.environment.dt;
        rule!(self, "add.remove:gone" if alpha < 0.0, else "add.remove:fading");
        self.me.actor.looks.alpha = alpha;
        alpha < 0.0
    }
}
