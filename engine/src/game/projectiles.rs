//! Projectiles: their launch, their flight, and what they strike.

use std::mem;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::bodies::{SphereKind, SpheresOf};
use super::{Client, GameRules};
use crate::actor::{Actor, Context, Launch, MovingSphere, Reference, Serial};
use crate::limits::MAX_PROJECTILES;
use crate::resource::ProjectileData;
use crate::vocabulary::geometry::AxisRotation;
use crate::vocabulary::rule::rule;
use crate::world::grid::Circle;
use crate::{Branch, Fault, ImpactOn, Mistake, Name, Observer, Record, Vec3};

const Y: Vec3 = Vec3::new(0.0, 1.0, 0.0);
const MINUS_Y: Vec3 = Vec3::new(0.0, -1.0, 0.0);
const Z: Vec3 = Vec3::new(0.0, 0.0, 1.0);
/// How much higher `MaintainParallelFlag` aims.
const PARALLEL_LIFT: f32 = 50.0;
/// The radius at which a projectile meets bystanders.
const RADIUS: f32 = 10.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Projectile {
    file: Arc<str>,
    data: ProjectileData,
    launcher: Serial,
    launcher_name: Name,
    /// now, at its launch.
    launched_at: f32,
    pub target: Reference,
    at: Vec3,
    velocity: Vec3,
    acceleration: Vec3,
    flown: f32,
    pierces_left: i32,
    has_struck_target: bool,
    struck_bystanders: Vec<Serial>,
}

impl Projectile {
    fn turn(&mut self, rotation: AxisRotation) {
        self.velocity = rotation.turn(self.velocity);
        self.acceleration = rotation.turn(self.acceleration);
    }
}

impl<O: Observer> Context<'_, O, Client> {
    pub(super) fn launch(&mut self, launcher: &Actor, launch: Launch) {
        if self.listener.projectiles.len() == MAX_PROJECTILES {
            return self.fail(Fault::TooManyProjectiles);
        }
        let data = *launch.data;
        rule!(self.about(&launcher.name), "msf.fields");
        let mut projectile = Projectile {
            file: launch.file.clone(),
            data,
            launcher: launcher.serial,
            launcher_name: launcher.name.clone(),
            launched_at: self.environment.now,
            target: launch.target,
            at: launch.from,
            velocity: Vec3::new(0.0, -data.initial_velocity, 0.0),
            acceleration: data.acceleration,
            flown: 0.0,
            pierces_left: data.pierce_count,
            has_struck_target: false,
            struck_bystanders: Vec::new(),
        };
        if data.spreading && !self.makes(Mistake::NoSpread) {
            rule!(self.about(&launcher.name), "flight.spread");
            let [a, b, c] = [(); 3].map(|()| self.environment.generator.fraction());
            projectile.turn(AxisRotation::about(Z, (a + b - 1.0) * 60.0));
            projectile.turn(AxisRotation::about(MINUS_Y, c * 360.0));
        }
        let mut aimed_at = launch.target.point;
        if data.maintain_parallel {
            rule!(self.about(&launcher.name), "flight.launch:lifted");
            aimed_at.z += PARALLEL_LIFT;
        } else {
            rule!(self.about(&launcher.name), "flight.launch:straight");
        }
        projectile.turn(AxisRotation::about(Z, data.cone_angle));
        projectile.turn(AxisRotation::about(Y, data.roll_angle - 90.0));
        projectile.turn(AxisRotation::shortest(
            MINUS_Y,
            (aimed_at - launch.from).unit(),
        ));
        self.listener.projectiles.push(projectile);
    }
}

/// What a tick has made of a projectile.
#[derive(PartialEq)]
enum Fate {
    FliesOn,
    Ends,
}

/// One projectile among all characters. Its rules are reported for its launcher.
struct FlightRules<'a, 'w, O> {
    me: &'a mut Projectile,
    all: GameRules<'a, 'w, O>,
}

impl<O: Observer> GameRules<'_, '_, O> {
    /// Part 8 of game.order.
    #[inline]
    pub(super) fn fly_projectiles(&mut self) {
        if self.context.listener.projectiles.is_empty() {
            return;
        }
        // Nothing is launched meanwhile, since only the frames phase fires events.
        let mut projectiles = mem::take(&mut self.context.listener.projectiles);
        projectiles.retain_mut(|me| {
            let all = self.reborrow();
            FlightRules { me, all }.fly() == Fate::FliesOn
        });
        self.context.listener.projectiles = projectiles;
    }
}

impl<O: Observer> FlightRules<'_, '_, O> {
    #[inline(always)]
    fn reach(&mut self, branch: Branch) {
        self.all.context.about(&self.me.launcher_name).reach(branch);
    }

    #[inline(always)]
    fn makes(&self, mistake: Mistake) -> bool {
        self.all.context.makes(mistake)
    }

    fn fly(&mut self) -> Fate {
        if self.me.data.homing && !self.makes(Mistake::NoHoming) {
            self.home();
        }
        let way = self.advance();
        self.test_range()
            .or_else(|| self.test_target(way))
            .or_else(|| self.test_bystanders(way))
            .or_else(|| self.test_ground())
            .unwrap_or(Fate::FliesOn)
    }

    /// The index of the actor that is its target, whose position this reads.
    fn read_target(&mut self) -> Option<usize> {
        let index = self.all.index_of(self.me.target.actor?)?;
        self.me.target.point = self.all.members[index].actor.body.pose.at;
        Some(index)
    }

    fn home(&mut self) {
        let now = self.all.context.environment.now;
        let has_begun = self.me.launched_at + self.me.data.homing_start_time < now;
        if !has_begun || self.read_target().is_none() {
            return rule!(self, "flight.homing:declined");
        }
        let (u, w) = (
            self.me.velocity.unit(),
            (self.me.target.point - self.me.at).unit(),
        );
        if (u - w).length_squared() < 0.001 {
            return rule!(self, "flight.homing:on-course");
        }
        let (whole, limit) = (
            AxisRotation::shortest(u, w),
            2.0 * self.me.data.homing_max_angle,
        );
        if whole.degrees() > limit {
            rule!(self, "flight.homing:limited");
            self.me.turn(AxisRotation::about(whole.axis, limit));
        } else {
            rule!(self, "flight.homing:whole");
            self.me.turn(whole);
        }
    }

    /// Gives this tick's segment.
    fn advance(&mut self) -> MovingSphere {
        if self.me.data.gravity != 0.0 {
            rule!(self, "flight.move:falling");
        } else {
            let is_steady = self.me.acceleration == Vec3::ZERO;
            rule!(self, "flight.move:steady" if is_steady, else "flight.move:accelerated");
        }
        let mut gravity = self.me.data.gravity;
        if self.all.context.makes(Mistake::NoGravity) {
            gravity = 0.0;
        }
        let (me, dt) = (&mut *self.me, self.all.context.environment.dt);
        me.velocity = me.velocity + me.acceleration * dt;
        me.velocity.z += gravity * dt;
        let (start, step) = (me.at, me.velocity * dt);
        me.at = start + step;
        me.flown += step.length();
        MovingSphere {
            start,
            end: me.at,
            radius: RADIUS,
        }
    }

    fn test_range(&mut self) -> Option<Fate> {
        if self.me.flown > self.me.data.range {
            rule!(self, "flight.range");
            self.write_impact(ImpactOn::Range, None);
            return Some(Fate::Ends);
        }
        rule!(self, "flight.range:declined");
        None
    }

    fn test_target(&mut self, way: MovingSphere) -> Option<Fate> {
        if self.me.target.actor.is_none() {
            return self.test_point(way);
        }
        if self.me.has_struck_target {
            rule!(self, "flight.target:struck-before");
            return None;
        }
        let target = self.read_target()?;
        if !self.passes_target(way) && !self.makes(Mistake::HitAtLaunch) {
            rule!(self, "flight.target:declined");
            return None;
        }
        rule!(self, "flight.target:strikes");
        self.me.has_struck_target = true;
        self.write_impact(ImpactOn::Target, Some(target));
        let mut victim = self.all.actor(target);
        rule!(victim, "flight.target:shot");
        victim.take_shot();
        Some(self.pierce())
    }

    fn test_point(&mut self, way: MovingSphere) -> Option<Fate> {
        if !self.passes_target(way) {
            rule!(self, "flight.point:declined");
            return None;
        }
        rule!(self, "flight.point");
        self.write_impact(ImpactOn::Point, None);
        Some(Fate::Ends)
    }

    fn passes_target(&self, way: MovingSphere) -> bool {
        let (target, range) = (self.me.target.point, self.me.data.bomb_range);
        (way.path().nearest_to(target) - target).length_squared() < range * range
    }

    fn test_bystanders(&mut self, way: MovingSphere) -> Option<Fate> {
        if !self.me.data.hit_on_another_monster {
            return None;
        }
        let Some(bystander) = self.first_bystander(way) else {
            rule!(self, "flight.bystander:declined");
            return None;
        };
        let serial = self.all.members[bystander].actor.serial;
        if self.me.struck_bystanders.contains(&serial) {
            rule!(self, "flight.bystander:struck-before");
            return None;
        }
        rule!(self, "flight.bystander:strikes");
        self.write_impact(ImpactOn::Bystander, Some(bystander));
        if self.makes(Mistake::BystandersReact) {
            self.all.actor(bystander).take_shot();
        }
        let fate = self.pierce();
        if fate == Fate::FliesOn {
            self.me.struck_bystanders.push(serial);
        }
        Some(fate)
    }

    /// Of those present in VID order, and then of those leaving.
    fn first_bystander(&mut self, way: MovingSphere) -> Option<usize> {
        let around = Circle::new(way.end, (way.end - way.start).length() + way.radius);
        let area = around.grown(self.all.context.listener.longest_body_move);
        let candidates = self.all.members_reaching(area);
        let mut present = candidates.iter();
        let found =
            present.find(|&index| !self.all.members[index].is_leaving && self.meets(index, way));
        drop(present);
        self.all.give_back(candidates);

        found.or_else(|| {
            (0..self.all.context.listener.leaving.len()).find_map(|place| {
                let index = self
                    .all
                    .index_of(self.all.context.listener.leaving[place])?;
                self.meets(index, way).then_some(index)
            })
        })
    }

    fn meets(&mut self, index: usize, way: MovingSphere) -> bool {
        let (character, races) = (&self.all.members[index], &self.all.races[index]);
        let mut bodies = SpheresOf::new(character, races, SphereKind::Body).all();
        let launcher = &*self.me.launcher_name;
        character.actor.serial != self.me.launcher
            && bodies.any(|body| self.all.context.spheres_touch(launcher, body, way))
    }

    fn test_ground(&mut self) -> Option<Fate> {
        if !(self.me.data.hit_on_background && self.me.at.z < 0.0) {
            rule!(self, "flight.ground:declined");
            return None;
        }
        rule!(self, "flight.ground");
        self.write_impact(ImpactOn::Ground, None);
        Some(Fate::Ends)
    }

    fn pierce(&mut self) -> Fate {
        if self.makes(Mistake::NoPierce) {
            return Fate::Ends;
        }
        if self.me.pierces_left <= 0 {
            rule!(self, "flight.pierce:spent");
            return Fate::Ends;
        }
        rule!(self, "flight.pierce:goes-on");
        self.me.pierces_left -= 1;
        Fate::FliesOn
    }

    fn write_impact(&mut self, on: ImpactOn, victim: Option<usize>) {
        let impact = Record::Impact {
            file: &self.me.file,
            at: self.me.at,
            on,
            victim: victim.map(|index| &*self.all.members[index].actor.name),
        };
        self.all.context.about(&self.me.launcher_name).write(impact);
    }
}
