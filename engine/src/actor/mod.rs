//! One actor, and the rules that move it: a file per section of docs/behaviour.md.
//!
//! An [`Actor`] is plain data. The rules are methods of [`ActorRules`], which borrows one actor
//! with what all actors share. Whoever owns the actors calls the phases of a tick one by one, and
//! decides who is tested against whom.

mod clock;
mod combo;
mod context;
mod distance;
mod events;
mod hits;
mod horse;
mod key;
mod life;
mod looping;
mod moving;
mod push;
mod queue;
mod reactions;
mod sounds;
mod splash;
mod start;
mod state;
mod targets;
mod travel;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(crate) use self::combo::{SHORT_TURN, SkillUse};
pub(crate) use self::context::{ActorRules, Context, Environment, Listener, Races, Reporter};
pub(crate) use self::distance::{MovingSphere, SphereEnds};
pub(crate) use self::events::Launch;
pub(crate) use self::hits::{AttacksDue, Blade, GIANT_RACE, Victim};
pub(crate) use self::queue::Request;
pub(crate) use self::reactions::Hit;
pub(crate) use self::targets::Reference;
use crate::resource::{Outline, Race, Variant};
use crate::vocabulary::geometry::{Pose, Rotation};
use crate::{Key, Kind, Mode, Motion, Name, Play, Spawn, Vec3};

/// Orders actors, and tells one from any that had its name before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Serial {
    /// Its place in the order of a tick: the count of spawns in a world, the VID in a game.
    pub order: u32,
    /// Differs each time that a game adds that VID.
    pub life: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Actor {
    pub serial: Serial,
    pub name: Name,
    pub race: u32,
    pub kind: Kind,
    pub team: i32,
    /// The flag that the rules test. `revive` unsets it, while the listener stays with the actor.
    pub main: bool,
    is_horse: bool,
    pub mode: Mode,
    playback: Playback,
    queue: queue::Queue,
    pub clock: clock::Clock,
    pub body: Body,
    pub looks: Looks,
    pub condition: Condition,
    pub ratios: Ratios,
    pub combo: combo::Combo,
    combat: hits::Combat,
    targets: targets::Targets,
    /// Only with root motion.
    layers: Option<Box<travel::Layers>>,
    pub horse: Option<Box<Actor>>,
}

/// The motion last started.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Playback {
    key: Option<Key>,
    /// That of `key`, which nearly every rule asks for.
    motion: Motion,
    variant: u32,
    /// The actor's data, as an index into its race's variants.
    data: Option<u32>,
    outline: Outline,
    /// The data's `LoopCancelEnable`.
    may_cancel: bool,
    play: Play,
    frame: i32,
    /// No frame from `frame` up to this one has an event or a sound.
    quiet_until: i32,
    frames: i32,
    start: f32,
    end: f32,
    speed: f32,
    length: f32,
    loops: i32,
    skill: u32,
    trail: bool,
}

impl Playback {
    fn set_frame(&mut self, frame: i32) {
        self.frame = frame;
        self.quiet_until = frame;
    }
}

/// Where the actor is, and where it is going.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Body {
    pub at: Vec3,
    pub facing: f32,
    /// The facing that the turn phase left, which the next commit gives the pose (game.pose).
    turned_facing: f32,
    pub heading: f32,
    pub turn: moving::Turn,
    pub pose: Pose,
    pub previous_pose: Pose,
    pub sphere_ends: distance::SphereEnds,
    pub slide: Option<push::Slide>,
    /// What the next commit adds to `at`. Never zero.
    pending: Option<Vec3>,
}

impl Body {
    /// Whether `facing` has changed since the turn phase.
    pub fn turned_late(&self) -> bool {
        self.facing != self.turned_facing
    }

    pub fn has_movement(&self) -> bool {
        self.pending.is_some()
    }

    /// The pending movement.
    pub fn movement(&self) -> Vec3 {
        self.pending.unwrap_or(Vec3::ZERO)
    }

    pub fn set_movement(&mut self, movement: Vec3) {
        self.pending = (movement != Vec3::ZERO).then_some(movement);
    }

    pub fn add_movement(&mut self, movement: Vec3) {
        match self.pending {
            Some(earlier) => self.set_movement(earlier + movement),
            None => self.set_movement(movement),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Looks {
    hidden: bool,
    pub alpha: f32,
    fade: Option<moving::Fade>,
    pub fishing_spot: Vec3,
    fishing_effect: Option<Arc<str>>,
}

/// What `revive` unsets, apart from main.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Condition {
    pub dead: bool,
    pub stunned: bool,
    pub fainted: bool,
    pub paralysed: bool,
    pub asleep: bool,
    pub resists_falls: bool,
    walking: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ratios {
    move_speed: f32,
    pub attack_speed: f32,
    pub reach: f32,
}

impl Actor {
    /// tick.spawn, up to its first motion.
    pub fn new(serial: Serial, spawn: &Spawn, root_motion: bool) -> Self {
        let pose = Pose {
            at: spawn.at,
            rotation: Rotation::new(spawn.facing),
        };
        let new_horse = |race| Box::new(Self::new_horse(serial, race, spawn, root_motion));
        Self {
            serial,
            name: spawn.id.clone(),
            race: spawn.race,
            kind: spawn.kind,
            team: spawn.team,
            main: spawn.main,
            is_horse: false,
            mode: Mode::GENERAL,
            playback: Playback::default(),
            queue: queue::Queue::default(),
            clock: clock::Clock::new(spawn.age),
            body: Body {
                at: spawn.at,
                facing: spawn.facing,
                turned_facing: spawn.facing,
                heading: spawn.facing,
                turn: moving::Turn::ended_at(spawn.facing),
                pose,
                previous_pose: pose,
                sphere_ends: distance::SphereEnds::Placed,
                slide: None,
                pending: None,
            },
            looks: Looks {
                alpha: 1.0,
                ..Looks::default()
            },
            condition: Condition::default(),
            ratios: Ratios {
                move_speed: 1.0,
                attack_speed: 1.0,
                reach: 1.0,
            },
            combo: combo::Combo::default(),
            combat: hits::Combat::default(),
            targets: targets::Targets::default(),
            layers: root_motion.then(Box::default),
            horse: spawn.horse.map(new_horse),
        }
    }

    /// The current motion's index.
    pub fn motion(&self) -> Motion {
        self.playback.motion
    }

    /// Its `target`, if that is an actor.
    pub fn targeted_actor(&self) -> Option<Serial> {
        self.targets.current()?.actor
    }

    pub fn is_attacking(&self) -> bool {
        self.playback.outline.is_attack
    }

    pub fn is_charging(&self) -> bool {
        self.playback.skill == start::CHARGE_SKILL
    }

    fn elapsed(&self) -> f32 {
        (self.clock.time - self.playback.start) * self.playback.speed
    }

    /// The variant whose `.msa` is the actor's data.
    pub fn variant<'r>(&self, race: &'r Race) -> Option<&'r Variant> {
        race.variants.get(self.playback.data? as usize)
    }
}

impl AsRef<Actor> for Actor {
    fn as_ref(&self) -> &Actor {
        self
    }
}

impl AsMut<Actor> for Actor {
    fn as_mut(&mut self) -> &mut Actor {
        self
    }
}
