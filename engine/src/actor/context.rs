//! What an actor's rules may consult or change besides the actor itself.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Actor, Blade, Launch};
use crate::resource::{MotionData, Pack, Race, Variant};
use crate::{
    Branch, Fault, Generator, Mistake, Mistakes, Notice, Observer, Record, Rectangle, Settings,
    Vec3,
};

/// The state that all actors share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Environment {
    pub generator: Generator,
    pub dt: f32,
    /// In seconds.
    pub now: f32,
    /// All ticks so far, this one included.
    pub milliseconds: u64,
    /// Where sounds are heard and shakes are felt.
    pub listener_at: Vec3,
    /// When each sound last passed the throttle.
    pub(super) sounds_passed: BTreeMap<Arc<str>, f32>,
    pub root_motion: bool,
    blocked: Arc<[Rectangle]>,
    pub mistakes: Mistakes,
}

impl Environment {
    pub fn new(settings: Settings) -> Self {
        let mut root_motion = settings.root_motion;
        if settings.mistakes.has(Mistake::AlwaysRootMotion) {
            root_motion = true;
        }
        Self {
            generator: Generator::new(settings.seed),
            dt: 0.0,
            now: 0.0,
            milliseconds: 0,
            listener_at: Vec3::ZERO,
            sounds_passed: BTreeMap::new(),
            root_motion,
            blocked: settings.blocked.into(),
            mistakes: settings.mistakes,
        }
    }

    /// dt and now of tick.order.
    #[inline]
    pub fn begin_tick(&mut self, milliseconds: u32) {
        self.milliseconds += u64::from(milliseconds);
        self.now = self.milliseconds.cast_signed() as f32 / 1000.0;
        self.dt = milliseconds as f32 / 1000.0;
        if self.mistakes.has(Mistake::SixtiethTick) {
            self.dt = 1.0 / 60.0;
        }
    }

    pub fn has_blocked_ground(&self) -> bool {
        !self.blocked.is_empty()
    }

    pub fn is_blocked(&self, point: Vec3) -> bool {
        self.blocked.iter().any(|area| area.contains(point))
    }
}

/// The races of an actor and of its horse.
#[derive(Clone, Debug)]
pub(crate) struct Races {
    pub own: Arc<Race>,
    pub horse: Option<Arc<Races>>,
    /// How far its own spheres of either kind reach from its position, over the ground.
    pub reach: f32,
}

/// Whoever wraps an actor, and acts on what it announces at the moment that it does.
pub(crate) trait Listener: Sized {
    /// An actor, never a horse, tells the network layer something.
    fn notified<O: Observer>(context: &mut Context<O, Self>, actor: &Actor, notice: Notice);

    /// An actor has written a `fly` record whose file loads.
    fn launched<O: Observer>(context: &mut Context<O, Self>, actor: &Actor, launch: Launch);
}

/// Everything but the actors, borrowed for a part of a tick.
pub(crate) struct Context<'w, O, L> {
    pub environment: &'w mut Environment,
    pub pack: &'w Pack,
    pub observer: &'w mut O,
    pub listener: &'w mut L,
    /// The blades of the attacker whose hits are being tested.
    pub blades: &'w mut Vec<Blade>,
    pub fault: &'w mut Option<Fault>,
}

impl<O: Observer, L> Context<'_, O, L> {
    /// Rules cannot fail in the client, so they go on, and the tick reports the fault afterwards.
    #[cold]
    pub fn fail(&mut self, fault: impl Into<Fault>) {
        self.fault.get_or_insert(fault.into());
    }

    #[inline(always)]
    pub fn makes(&self, mistake: Mistake) -> bool {
        self.environment.mistakes.has(mistake)
    }

    /// Reports rules and records under that actor's id.
    #[inline(always)]
    pub fn about<'a>(&'a mut self, actor: &'a str) -> Reporter<'a, O> {
        Reporter {
            observer: self.observer,
            actor,
        }
    }
}

/// The observer, with the actor that a rule or a record is about.
pub(crate) struct Reporter<'a, O> {
    pub observer: &'a mut O,
    pub actor: &'a str,
}

impl<O: Observer> Reporter<'_, O> {
    #[inline(always)]
    pub fn reach(&mut self, branch: Branch) {
        self.observer.rule(Some(self.actor), branch);
    }

    #[inline(always)]
    pub fn write(&mut self, record: Record) {
        self.observer.record(Some(self.actor), &record);
    }
}

/// One actor with its context. The rules of docs/behaviour.md are its methods.
pub(crate) struct ActorRules<'a, 'w, O, L> {
    pub me: &'a mut Actor,
    pub races: &'w Races,
    pub context: &'a mut Context<'w, O, L>,
}

impl<'w, O: Observer, L: Listener> ActorRules<'_, 'w, O, L> {
    /// For calling a rule that most ticks skip. Calling it on `self` would make every tick keep
    /// these references in memory rather than in registers.
    #[inline(always)]
    pub(super) fn reborrow(&mut self) -> ActorRules<'_, 'w, O, L> {
        ActorRules {
            me: self.me,
            races: self.races,
            context: self.context,
        }
    }

    pub(super) fn race(&self) -> &'w Race {
        &self.races.own
    }

    pub(super) fn variant(&self) -> Option<&'w Variant> {
        self.me.variant(self.race())
    }

    pub(super) fn data(&self) -> Option<&'w MotionData> {
        self.variant().map(|variant| &*variant.data)
    }

    #[inline(always)]
    pub fn write(&mut self, record: Record) {
        self.context.about(&self.me.name).write(record);
    }

    #[inline(always)]
    pub fn reach(&mut self, branch: Branch) {
        self.context.about(&self.me.name).reach(branch);
    }

    #[inline(always)]
    pub(super) fn makes(&self, mistake: Mistake) -> bool {
        self.context.makes(mistake)
    }
}
