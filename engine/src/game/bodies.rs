//! Bodies: where a character's spheres are, and whether it bumps another.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Character, CharacterRules, Client, GameRules};
use crate::actor::{Context, MovingSphere, Races};
use crate::resource::Spheres;
use crate::vocabulary::geometry::Pose;
use crate::vocabulary::rule::rule;
use crate::world::grid::Circle;
use crate::{Mistake, Observer, Sphere, Vec3};

/// Nothing is an obstacle from further away than this.
pub(super) const OBSTACLE_RANGE: f32 = 800.0;

/// Where the last bodies phase put a character's body spheres. Each is worked out when asked for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct BodySpheres {
    /// Nothing while they are at the origin (add.pose).
    pose: Option<Pose>,
    pub movement: Vec3,
    /// The end of each, once block.slide has moved any. Otherwise empty.
    pub ends: Vec<Vec3>,
}

/// A body sphere as the bodies phase places it.
pub(super) fn body_sphere(sphere: &Sphere, pose: &Pose, movement: Vec3) -> MovingSphere {
    let start = pose.through(sphere.at);
    MovingSphere {
        start,
        end: start + movement,
        radius: sphere.radius,
    }
}

impl BodySpheres {
    /// `index` is the sphere's place among its race's body spheres.
    #[inline(always)]
    pub fn get(&self, index: usize, sphere: &Sphere) -> MovingSphere {
        let Some(pose) = &self.pose else {
            return MovingSphere {
                start: Vec3::ZERO,
                end: Vec3::ZERO,
                radius: sphere.radius,
            };
        };
        let placed = body_sphere(sphere, pose, self.movement);
        let end = self.ends.get(index).copied().unwrap_or(placed.end);
        MovingSphere { end, ..placed }
    }
}

impl Client {
    /// Keeps searches for body spheres wide enough for one that goes this way.
    #[inline(always)]
    pub(super) fn note_body_move(&mut self, way: Vec3) {
        let length = way.x.abs() + way.y.abs();
        if length > self.longest_body_move {
            self.longest_body_move = length;
        }
    }
}

impl<O: Observer> CharacterRules<'_, '_, O> {
    /// The bodies phase.
    #[inline(always)]
    pub(super) fn place_body_spheres(&mut self) {
        let movement = self.me.movement();
        rule!(self, "block.spheres:declined" if movement == Vec3::ZERO, else "block.spheres");
        self.me.body_spheres.pose = Some(self.me.actor.body.pose);
        self.me.body_spheres.movement = movement;
        self.me.body_spheres.ends.clear();
        self.context.listener.note_body_move(movement);
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SphereKind {
    Body,
    Defending,
}

impl Character {
    /// The spheres that both use when this one is tested against an obstacle.
    pub(super) fn bumps_with(&self) -> SphereKind {
        if self.actor.is_attacking() || self.is_waiting() {
            SphereKind::Defending
        } else {
            SphereKind::Body
        }
    }
}

/// One character's spheres of one kind.
#[derive(Clone, Copy)]
pub(super) struct SpheresOf<'a> {
    pub character: &'a Character,
    kind: SphereKind,
    spheres: &'a Spheres,
}

impl<'a> SpheresOf<'a> {
    #[inline]
    pub fn new(character: &'a Character, races: &'a Races, kind: SphereKind) -> Self {
        let spheres = match kind {
            SphereKind::Body => &races.own.model.body,
            SphereKind::Defending => &races.own.model.defending,
        };
        Self {
            character,
            kind,
            spheres,
        }
    }

    /// By its place among all of them.
    #[inline(always)]
    pub fn get(self, index: usize) -> MovingSphere {
        let sphere = &self.spheres[index];
        match self.kind {
            SphereKind::Body => self.character.body_spheres.get(index, sphere),
            SphereKind::Defending => self.character.actor.body.defending(sphere),
        }
    }

    pub fn all(self) -> impl Iterator<Item = MovingSphere> {
        (0..self.spheres.len()).map(move |index| self.get(index))
    }

    /// The places of each group's spheres.
    #[inline(always)]
    pub fn groups(self) -> impl Iterator<Item = Range<usize>> {
        self.spheres.group_ranges().iter().cloned()
    }

    #[inline(always)]
    pub fn first_group(self) -> Range<usize> {
        self.groups().next().unwrap_or_default()
    }
}

impl MovingSphere {
    /// Whether its end is no farther from the other's end than its start is.
    pub(super) fn approaches(self, other: Self) -> bool {
        (self.end - other.end).length_squared() <= (self.start - other.end).length_squared()
    }
}

impl<O: Observer> Context<'_, O, Client> {
    /// hit.distance in three dimensions, reported for `actor`.
    #[inline]
    pub(super) fn spheres_touch(
        &mut self,
        actor: &str,
        attack: MovingSphere,
        other: MovingSphere,
    ) -> bool {
        let radii = attack.radius + other.radius;
        self.touches(actor, attack.path(), other.path(), radii)
    }
}

impl<O: Observer> GameRules<'_, '_, O> {
    /// The first present character, from the index `first` on, that is wanted and that `a` bumps.
    #[inline(always)]
    pub(super) fn first_bump(
        &mut self,
        a: usize,
        first: usize,
        is_wanted: impl Fn(&Character) -> bool,
    ) -> Option<usize> {
        let area = self.bump_area(a);
        let candidates = self.members_reaching(area);
        let mut bumped = None;
        for b in candidates.iter() {
            let other = &self.members[b];
            if b >= first && b != a && !other.is_leaving && is_wanted(other) && self.bumps(a, b) {
                bumped = Some(b);
                break;
            }
        }
        self.give_back(candidates);
        bumped
    }

    /// The ground that another's spheres must reach into, through its pose, to be bumped.
    #[inline(always)]
    fn bump_area(&self, a: usize) -> Circle {
        let around = Circle::around_actor(&self.members[a].actor, &self.races[a]);
        match self.members[a].bumps_with() {
            // The spheres of both may end that far from their pose.
            SphereKind::Body => around.grown(2.0 * self.context.listener.longest_body_move),
            SphereKind::Defending => around,
        }
    }

    pub(super) fn bumps(&mut self, a: usize, b: usize) -> bool {
        let kind = self.members[a].bumps_with();
        let own = SpheresOf::new(&self.members[a], &self.races[a], kind);
        let other = SpheresOf::new(&self.members[b], &self.races[b], kind);
        let name = &*own.character.actor.name;
        if other.character.is_dead() && !self.context.makes(Mistake::CorpsesBlock) {
            rule!(self.context.about(name), "block.bump:dead");
            return false;
        }
        let apart = other.character.at() - own.character.at();
        if apart.length_squared() > OBSTACLE_RANGE * OBSTACLE_RANGE {
            rule!(self.context.about(name), "block.bump:too-far");
            return false;
        }
        for group in other.groups() {
            for sphere in own.first_group() {
                let sphere = own.get(sphere);
                for obstacle in group.clone() {
                    let obstacle = other.get(obstacle);
                    if !self.context.spheres_touch(name, sphere, obstacle) {
                        continue;
                    }
                    let mut reporter = self.context.about(name);
                    if !sphere.approaches(obstacle) {
                        rule!(reporter, "block.bump:parting");
                        return false;
                    }
                    let by_body = kind == SphereKind::Body;
                    rule!(reporter, "block.bump:bodies" if by_body, else "block.bump:defending");
                    return true;
                }
            }
        }
        rule!(self.context.about(name), "block.bump:declined");
        false
    }
}
