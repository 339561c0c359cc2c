//! Bodies and ground: what stops a character, or makes it slide past another.

use super::bodies::{OBSTACLE_RANGE, SphereKind, SpheresOf, body_sphere};
use super::{Character, CharacterRules, GameRules};
use crate::actor::MovingSphere;
use crate::limits::MAX_DISTANCE;
use crate::vocabulary::rule::rule;
use crate::{Kind, Mistake, NotCovered, Observer, Vec3};

/// The longest movement of a character that slides past another.
const SLIDING_STEP: f32 = 5.0;
/// How far apart the points are at which a movement is tested against blocked ground.
const GROUND_STEP: f32 = 10.0;
/// In how many steps a push is tested against an obstacle.
const PUSH_STEPS: u8 = 50;

fn is_door(character: &Character) -> bool {
    character.actor.kind == Kind::Door
}

fn is_stone_or_door(character: &Character) -> bool {
    matches!(character.actor.kind, Kind::Stone | Kind::Door)
}

/// The same movement with a length of at most 5, if it is longer.
fn cut_short(movement: Vec3) -> Option<Vec3> {
    let length = movement.length();
    (length > SLIDING_STEP).then(|| movement * (SLIDING_STEP / length))
}

/// 0.5 t c of block.slide: how far a sphere steps aside for another.
fn sidestep(sphere: MovingSphere, other: MovingSphere) -> Option<Vec3> {
    let (o, r) = (sphere.end - other.end, sphere.radius + other.radius);
    let u = sphere.end - sphere.start;
    let c = Vec3::new(u.y, -u.x, 0.0);
    let b = -c.dot(o);
    let d = b * b - 4.0 * (r * r - o.length_squared());
    if !(o.length_squared() < r * r && d > 0.0) {
        return None;
    }
    let (first, second) = ((-b - d.sqrt()) / 2.0, (-b + d.sqrt()) / 2.0);
    let t = if first.abs() <= second.abs() {
        first
    } else {
        second
    };
    Some(c * (0.5 * t)).filter(|&step| step != Vec3::ZERO)
}

impl<O: Observer> GameRules<'_, '_, O> {
    /// The obstacles phase.
    #[inline(always)]
    pub(super) fn meet_obstacles(&mut self, index: usize) {
        let mut character = self.character(index);
        let me = &*character.me;
        if !me.mover().body.has_movement() && me.body_spheres.movement == Vec3::ZERO {
            // Whatever it touches, there is nothing to block and no way to slide.
            return rule!(character, "block.who:declined");
        }
        if me.actor.main {
            rule!(character, "block.who:main");
            self.reborrow().meet_bodies_and_ground(index);
        } else if me.actor.is_attacking() && me.walk.ghost {
            rule!(character, "block.who:ghost");
        } else if me.actor.is_attacking() {
            rule!(character, "block.who:attacking");
            self.reborrow().meet_bodies_and_ground(index);
        } else if character.makes(Mistake::EveryoneCollides) {
            self.reborrow().meet_bodies_and_ground(index);
        } else if me.actor.kind == Kind::Pc && me.is_moving() {
            rule!(character, "block.who:doors-only");
            self.reborrow().meet_doors(index);
        } else {
            rule!(character, "block.who:untested");
        }
    }

    #[inline(always)]
    fn meet_doors(&mut self, index: usize) {
        if self.context.listener.has_had_doors && self.first_bump(index, 0, is_door).is_some() {
            rule!(self.actor(index), "block.who:door");
            self.members[index].block();
        }
    }

    fn meet_bodies_and_ground(&mut self, index: usize) {
        if self.is_stopped_by_bodies(index) {
            self.members[index].block();
        } else {
            self.character(index).meet_ground();
        }
    }

    /// block.body
    fn is_stopped_by_bodies(&mut self, index: usize) -> bool {
        if self.context.makes(Mistake::BodiesPassThrough) {
            return false;
        }
        let is_casting = self.members[index].actor.motion().is_casting();
        if is_casting {
            rule!(self.actor(index), "block.body:casting");
        }
        let is_obstacle = |other: &Character| !is_casting || is_door(other);
        let Some(first) = self.first_bump(index, 0, is_obstacle) else {
            rule!(self.actor(index), "block.body:declined");
            return false;
        };
        self.slide_past(index, first);
        // No slide moves defending spheres, so a bump of those need not be tested again.
        if self.members[index].bumps_with() == SphereKind::Defending || self.bumps(index, first) {
            rule!(self.actor(index), "block.body:still-bumps");
            return true;
        }
        let mut character = self.character(index);
        rule!(character, "block.body:walks-on");
        character.walk_to(character.me.walk.route.destination);

        if self.first_bump(index, first + 1, is_obstacle).is_some() {
            rule!(self.actor(index), "block.body:second-bump");
            return true;
        }
        false
    }

    /// block.slide
    #[inline(always)]
    fn slide_past(&mut self, index: usize, other: usize) {
        if self.members[index].mover().is_attacking() {
            rule!(self.actor(index), "block.slide:attacking");
        } else if is_stone_or_door(&self.members[other]) {
            rule!(self.actor(index), "block.slide:stone-or-door");
            self.members[index].block();
        } else {
            self.step_aside(index, other);
        }
    }

    #[inline(never)]
    fn step_aside(&mut self, index: usize, other: usize) {
        if self.context.makes(Mistake::BumpAlwaysBlocks) {
            return self.members[index].block();
        }
        let Ok([me, obstacle]) = self.members.get_disjoint_mut([index, other]) else {
            return;
        };
        let obstacle = SpheresOf::new(obstacle, &self.races[other], SphereKind::Body);
        let races = &self.races[index];
        let mut reporter = self.context.about(&me.actor.name);
        rule!(reporter, "block.slide:horse" if races.horse.is_some(), else "block.slide:on-foot");

        let mut movement = cut_short(me.movement()).unwrap_or(me.movement());
        let mut longest = Vec3::ZERO;
        for sphere in races
            .horse
            .as_deref()
            .unwrap_or(races)
            .own
            .model
            .body
            .iter()
        {
            let mut sphere = body_sphere(sphere, &me.mover().body.pose, me.body_spheres.movement);
            for first in obstacle.groups().filter_map(|mut group| group.next()) {
                let Some(step) = sidestep(sphere, obstacle.get(first)) else {
                    continue;
                };
                rule!(reporter, "block.slide:steps-aside");
                movement = movement + step;
                sphere.end = sphere.end + step;
                if let Some(shorter) = cut_short(movement) {
                    movement = shorter;
                    sphere.end = sphere.start + movement;
                }
            }
            if races.horse.is_none() {
                me.body_spheres.ends.push(sphere.end);
                longest = longest + (sphere.end - sphere.start).map(f32::abs);
            }
        }
        me.mover_body().set_movement(movement);
        self.context.listener.note_body_move(longest);
    }

    /// block.push: a sliding `pc` is not pushed into a stone or a door.
    pub(super) fn stop_push_at_obstacles(&mut self, index: usize) {
        if self.context.makes(Mistake::PushedThroughStones) {
            return;
        }
        let pushed = &self.members[index].actor;
        let Some(slide) = pushed.body.slide.filter(|_| pushed.kind == Kind::Pc) else {
            return;
        };
        let landing = pushed.body.at + slide.whole_offset;
        for other in 0..self.members.len() {
            let obstacle = &self.members[other];
            if is_stone_or_door(obstacle)
                && !obstacle.is_leaving
                && !obstacle.is_dead()
                && (obstacle.at() - landing).length() <= OBSTACLE_RANGE
                && self.is_pushed_into(index, other, slide.whole_offset)
            {
                rule!(self.actor(index), "block.push:stopped");
                return self.actor(index).begin_slide(Vec3::ZERO, 1.0);
            }
        }
        rule!(self.actor(index), "block.push:free");
    }

    fn is_pushed_into(&mut self, index: usize, other: usize, offset: Vec3) -> bool {
        let kind = self.members[index].bumps_with();
        let own = SpheresOf::new(&self.members[index], &self.races[index], kind);
        let obstacle = SpheresOf::new(&self.members[other], &self.races[other], kind);
        let name = &*own.character.actor.name;
        for group in obstacle.groups() {
            for sphere in own.first_group().map(|index| own.get(index)) {
                for k in 1..=PUSH_STEPS {
                    let pushed = MovingSphere {
                        start: sphere.end,
                        end: sphere.end + offset * (f32::from(k) / f32::from(PUSH_STEPS)),
                        radius: sphere.radius,
                    };
                    for other in group.clone().map(|index| obstacle.get(index)) {
                        if self.context.spheres_touch(name, pushed, other) {
                            return pushed.approaches(other);
                        }
                    }
                }
            }
        }
        false
    }
}

impl<O: Observer> CharacterRules<'_, '_, O> {
    /// block.ground
    fn meet_ground(&mut self) {
        let environment = &*self.context.environment;
        if !environment.has_blocked_ground() {
            return;
        }
        if self.makes(Mistake::GroundNeverBlocks) {
            return;
        }
        let (from, movement) = (self.me.actor.body.pose.at, self.me.movement());
        if movement.length() > 2.0 * MAX_DISTANCE {
            let name = self.me.actor.name.clone();
            return self.context.fail(NotCovered::TooFast(name));
        }
        let n = (movement.length() / GROUND_STEP) as u32;
        let mut on_the_way = (1..=n).map(|k| from + movement * (k as f32 / n as f32));
        if on_the_way.any(|point| environment.is_blocked(point)) {
            rule!(self, "block.ground:on-the-way");
        } else if environment.is_blocked(from + movement) {
            rule!(self, "block.ground:at-the-end");
        } else {
            return rule!(self, "block.ground:declined");
        }
        self.me.block();
    }
}
