//! One actor, and the rules that move it: a file per section of docs/behaviour.md.
//!
//! An [`Actor`] is plain data. The rules are methods of [`Acting`], which borrows an actor together with all that it
//! may consult.

mod clock;
mod combo;
mod distance;
mod events;
mod hits;
mod horse;
mod key;
mod life;
mod looping;
mod push;
mod queue;
mod reactions;
mod root;
mod start;
mod steps;
mod targets;
mod turn;

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(crate) use self::hits::Blade;
use crate::geometry::{Pose, Rotation};
use crate::record::Spatial;
use crate::resource::{MotionData, Outline, Race, Variant};
use crate::world::Scene;
use crate::{
    Branch, Key, Kind, Mistake, Mode, Motion, Name, Observer, Play, Queued, Record, Spawn, State,
    Target, Vec3,
};

/// Counts spawns, so it orders actors and is never used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct ActorId(pub u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Actor {
    pub id: ActorId,
    pub name: Name,
    pub race: u32,
    kind: Kind,
    team: i32,
    /// The flag that the rules test. `revive` unsets it, while the listener stays with the actor.
    main: bool,
    is_horse: bool,
    mode: Mode,
    playback: Playback,
    queue: VecDeque<queue::Entry>,
    clock: clock::Clock,
    pub body: Body,
    looks: Looks,
    condition: Condition,
    ratios: Ratios,
    combo: combo::Combo,
    strikes: hits::Strikes,
    targets: targets::Targets,
    pub horse: Option<Box<Actor>>,
}

/// The motion last started.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Playback {
    key: Option<Key>,
    variant: u32,
    /// The actor's data, as an index into its race's variants.
    data: Option<u32>,
    outline: Outline,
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
    /// How many times its `Accumulation` has carried the actor so far.
    carried: f32,
}

impl Playback {
    fn go_to(&mut self, frame: i32) {
        (self.frame, self.quiet_until) = (frame, frame);
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Body {
    pub at: Vec3,
    facing: f32,
    heading: f32,
    turn: turn::Turn,
    pub pose: Pose,
    pub previous_pose: Pose,
    slide: Option<push::Slide>,
    /// Movement that the next commit adds.
    pending: Option<Vec3>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Looks {
    hidden: bool,
    alpha: f32,
    fade: Option<turn::Fade>,
    fishing_spot: Vec3,
    fishing_effect: Option<Arc<str>>,
}

/// What `revive` unsets, apart from main.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Condition {
    dead: bool,
    stunned: bool,
    fainted: bool,
    paralysed: bool,
    asleep: bool,
    walking: bool,
    resists_falls: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Ratios {
    move_speed: f32,
    attack_speed: f32,
    reach: f32,
}

/// The races of an actor and of its horse.
#[derive(Clone, Debug)]
pub(crate) struct Cast {
    pub race: Arc<Race>,
    pub horse: Option<Arc<Cast>>,
}

impl Actor {
    pub fn new(id: ActorId, spawn: &Spawn) -> Self {
        let pose = Pose {
            at: spawn.at,
            rotation: Rotation::new(spawn.facing),
        };
        Self {
            id,
            name: spawn.id.clone(),
            race: spawn.race,
            kind: spawn.kind,
            team: spawn.team,
            main: spawn.main,
            is_horse: false,
            mode: Mode::GENERAL,
            playback: Playback::default(),
            queue: VecDeque::new(),
            clock: clock::Clock::new(spawn.age),
            body: Body {
                at: spawn.at,
                facing: spawn.facing,
                heading: spawn.facing,
                turn: turn::Turn::ended_at(spawn.facing),
                pose,
                previous_pose: pose,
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
            strikes: hits::Strikes::default(),
            targets: targets::Targets::default(),
            horse: spawn
                .horse
                .map(|race| Box::new(Self::new_horse(id, race, spawn))),
        }
    }

    /// The current motion's index.
    fn motion(&self) -> Motion {
        self.playback.key.map_or(Motion::NONE, |key| key.motion)
    }

    fn elapsed(&self) -> f32 {
        (self.clock.time - self.playback.start) * self.playback.speed
    }

    fn variant<'r>(&self, race: &'r Race) -> Option<&'r Variant> {
        race.variants.get(self.playback.data? as usize)
    }

    pub fn queued(&self) -> impl Iterator<Item = Queued> {
        self.queue.iter().map(|entry| Queued {
            motion: entry.request.key,
            play: entry.request.play,
            start: entry.start,
        })
    }

    /// Tells the observer what loaded the actor's race and data.
    pub fn report_resources(&self, race: &Race, observer: &mut impl Observer) {
        observer.loaded_by(Some(&self.name), &race.loaded_by);
        if let Some(variant) = self.variant(race) {
            observer.loaded_by(Some(&self.name), &variant.data.loaded_by);
        }
    }

    pub fn report_state(
        &self,
        race: &Race,
        queue: &[Queued],
        others: &[Actor],
        observer: &mut impl Observer,
    ) {
        let Playback {
            key,
            variant,
            play,
            frame,
            frames,
            start,
            end,
            speed,
            loops,
            skill,
            trail,
            ..
        } = self.playback;
        let gates = self.gates(race, observer);
        let target = self
            .targets
            .current
            .and_then(|target| target.shown(|id| find(others, id)));
        let state = State {
            time: self.clock.time,
            mode: self.mode,
            motion: key,
            variant,
            play,
            frame,
            frames,
            start,
            end,
            speed,
            loops,
            skill,
            queue,
            combo: self.combo.step,
            buffered: self.combo.buffered,
            buffered_next: self.combo.buffered_next,
            hit_stop: self.clock.hit_stop,
            hidden: self.looks.hidden,
            alpha: self.looks.alpha.rounded(),
            trail,
            dead: self.condition.dead,
            locked: gates.locked,
            can_move: gates.can_move,
            can_attack: gates.can_attack,
            target: target.map(|target| match target {
                Target::Point(point) => Target::Point(point.rounded()),
                actor => actor,
            }),
            targets_queued: self.targets.queued.len() as u32,
            at: self.body.at.rounded(),
            facing: self.body.facing.rounded(),
        };
        observer.state(&self.name, self.is_horse, &state);
    }
}

pub(crate) fn position(actors: &[Actor], id: ActorId) -> Option<usize> {
    actors.binary_search_by_key(&id, |actor| actor.id).ok()
}

fn find(actors: &[Actor], id: ActorId) -> Option<&Actor> {
    position(actors, id).map(|index| &actors[index])
}

/// The actors spawned before and after the one that is acting.
#[derive(Default)]
struct Others<'a> {
    before: &'a mut [Actor],
    after: &'a mut [Actor],
}

impl Others<'_> {
    fn find(&self, id: ActorId) -> Option<&Actor> {
        find(self.before, id).or_else(|| find(self.after, id))
    }

    /// By its index in the world. Nothing for the acting one's own.
    fn at(&mut self, index: usize) -> Option<&mut Actor> {
        match index.checked_sub(self.before.len() + 1) {
            Some(later) => self.after.get_mut(later),
            None => self.before.get_mut(index),
        }
    }
}

/// An actor at work, with all that its rules may consult or change.
pub(crate) struct Acting<'a, 'w, O> {
    me: &'a mut Actor,
    cast: &'w Cast,
    others: Others<'a>,
    scene: &'a mut Scene<'w, O>,
}

impl<'a, 'w, O: Observer> Acting<'a, 'w, O> {
    #[inline(always)]
    pub fn new(actors: &'a mut [Actor], index: usize, scene: &'a mut Scene<'w, O>) -> Self {
        let (before, rest) = actors.split_at_mut(index);
        let (me, after) = rest.split_at_mut(1);
        Self {
            others: Others { before, after },
            ..Self::alone(&mut me[0], &scene.cast[index], scene)
        }
    }

    /// For rules that look at no other actor: a commit, a victim's, a horse's.
    pub fn alone(me: &'a mut Actor, cast: &'w Cast, scene: &'a mut Scene<'w, O>) -> Self {
        Self {
            me,
            cast,
            others: Others::default(),
            scene,
        }
    }

    /// A copy for a rule that most ticks skip. Calling those on `self` would make every tick put it into memory.
    #[inline(always)]
    fn aside(&mut self) -> Acting<'_, 'w, O> {
        let others = Others {
            before: self.others.before,
            after: self.others.after,
        };
        Acting {
            me: self.me,
            cast: self.cast,
            others,
            scene: self.scene,
        }
    }

    /// The third part of tick.order.
    #[inline(always)]
    pub fn update(&mut self) {
        self.slide();
        self.turn();
        self.combo_buffer();
        self.hit_tests();
        self.fire_frames();
        self.end_of_motion();
        self.start_queued();
        self.horse_frames();
    }

    fn race(&self) -> &'w Race {
        &self.cast.race
    }

    fn variant(&self) -> Option<&'w Variant> {
        self.me.variant(self.race())
    }

    fn data(&self) -> Option<&'w MotionData> {
        self.variant().map(|variant| &*variant.data)
    }

    fn write(&mut self, record: Record) {
        self.scene.observer.record(Some(&self.me.name), &record);
    }

    fn reach(&mut self, branch: Branch) {
        self.scene.observer.rule(Some(&self.me.name), branch);
    }

    fn makes(&self, mistake: Mistake) -> bool {
        self.scene.mistakes.has(mistake)
    }
}
