//! A world: its actors, and the order of a tick.

mod describe;
mod grid;
mod inspect;
mod snapshot;

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

pub use self::snapshot::SnapshotError;
use crate::actor::{self, Acting, Actor, ActorId, Blade, Cast};
use crate::resource::Pack;
use crate::rule::branch;
use crate::{
    Action, Fault, Generator, Level, Mistake, Mistakes, Name, Observer, Queued, Rectangle,
    Settings, Spawn, TickError, TickInput, TickItem, UnknownName, Vec3, Verb,
};

/// A plain value: a clone is a snapshot, and shares only immutable resources.
#[derive(Clone)]
pub struct World {
    pack: Arc<Pack>,
    stage: Stage,
    /// In spawn order.
    actors: Vec<Actor>,
    /// The races of each of `actors`.
    cast: Vec<Cast>,
    ids: HashMap<Name, ActorId>,
    scratch: Scratch,
}

/// What all actors share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stage {
    pub generator: Generator,
    pub dt: f32,
    pub now: f32,
    pub listener: Vec3,
    /// When each sound last passed the throttle.
    pub sounds_passed: BTreeMap<Arc<str>, f32>,
    pub root_motion: bool,
    milliseconds: u64,
    /// The index of the actor that was declared main.
    main: Option<usize>,
    spawned: u32,
    blocked: Arc<[Rectangle]>,
    mistakes: Mistakes,
}

impl Stage {
    pub fn is_blocked(&self, point: Vec3) -> bool {
        self.blocked
            .iter()
            .any(|rectangle| rectangle.contains(point))
    }
}

/// Buffers kept between ticks only so that a tick allocates nothing.
#[derive(Default)]
pub(crate) struct Scratch {
    pub blades: Vec<Blade>,
    pub near: Vec<u32>,
    pub grid: grid::Grid,
    queue: Vec<Queued>,
    fault: Option<Fault>,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// The world without its actors, as one of them sees it.
pub(crate) struct Scene<'w, O> {
    pub stage: &'w mut Stage,
    pub cast: &'w [Cast],
    pub pack: &'w Pack,
    pub scratch: &'w mut Scratch,
    pub observer: &'w mut O,
    pub mistakes: Mistakes,
}

impl<O> Scene<'_, O> {
    /// Rules cannot fail in the client, so they go on, and the world reports the fault afterwards.
    #[cold]
    pub fn fail(&mut self, fault: impl Into<Fault>) {
        self.scratch.fault.get_or_insert(fault.into());
    }

    /// Whether the index of victims is worth building.
    pub fn is_crowded(&self) -> bool {
        self.cast.len() > 12
    }
}

impl World {
    pub fn new(
        pack: Arc<Pack>,
        Settings {
            seed,
            blocked,
            root_motion,
            mistakes,
        }: Settings,
    ) -> Self {
        let stage = Stage {
            generator: Generator::new(seed),
            dt: 0.0,
            now: 0.0,
            listener: Vec3::ZERO,
            sounds_passed: BTreeMap::new(),
            root_motion,
            milliseconds: 0,
            main: None,
            spawned: 0,
            blocked: blocked.into(),
            mistakes,
        };
        Self {
            pack,
            stage,
            actors: Vec::new(),
            cast: Vec::new(),
            ids: HashMap::default(),
            scratch: Scratch::default(),
        }
    }

    pub fn pack(&self) -> &Arc<Pack> {
        &self.pack
    }

    /// The ids of its actors, in spawn order.
    pub fn actors(&self) -> impl Iterator<Item = &Name> {
        self.actors.iter().map(|actor| &actor.name)
    }

    pub fn contains(&self, actor: &str) -> bool {
        self.ids.contains_key(actor)
    }

    /// Runs a tick: its items in order, the rest of tick.order, and the state report.
    #[inline(always)]
    pub fn tick<'a>(
        &mut self,
        input: TickInput<impl IntoIterator<Item = TickItem<'a>>>,
        observer: &mut impl Observer,
    ) -> Result<(), TickError> {
        self.begin_tick(input.milliseconds);
        for (index, item) in input.items.into_iter().enumerate() {
            let done = match item {
                TickItem::Spawn(spawn) => self.spawn(spawn, observer),
                TickItem::Step(actor, action) => self.apply(actor, action, observer),
            };
            done.map_err(|fault| fault.in_item(index))?;
        }
        self.end_tick(observer)?;
        if observer.wants_state() {
            self.report(observer);
        }
        Ok(())
    }

    /// Opens a tick. Its spawns and then its steps follow, and [`Self::end_tick`] runs the rest of it.
    #[inline]
    pub fn begin_tick(&mut self, milliseconds: u32) {
        let stage = &mut self.stage;
        stage.milliseconds += u64::from(milliseconds);
        stage.dt = if stage.mistakes.has(Mistake::SixtiethTick) {
            1.0 / 60.0
        } else {
            milliseconds as f32 / 1000.0
        };
        stage.now = stage.milliseconds.cast_signed() as f32 / 1000.0;
    }

    pub fn spawn(&mut self, spawn: &Spawn, observer: &mut impl Observer) -> Result<(), Fault> {
        spawn.check()?;
        if self.contains(&spawn.id) {
            return Err(Fault::DuplicateActor(spawn.id.clone()));
        }
        let id = ActorId(self.stage.spawned);
        let index = self.admit(Actor::new(id, spawn))?;
        self.stage.spawned += 1;
        if spawn.main {
            self.stage.main = Some(index);
        }
        self.act(observer, |actors, scene| {
            Acting::new(actors, index, scene).enter(spawn.mode)
        })
    }

    /// Adds an actor after all others, and gives its index.
    fn admit(&mut self, actor: Actor) -> Result<usize, Fault> {
        self.cast.push(self.cast_of(&actor)?);
        self.ids.insert(actor.name.clone(), actor.id);
        self.actors.push(actor);
        Ok(self.actors.len() - 1)
    }

    fn cast_of(&self, actor: &Actor) -> Result<Cast, Fault> {
        let Some(race) = self
            .pack
            .race(actor.race, self.stage.mistakes)?
            .race
            .clone()
        else {
            let known = self
                .pack
                .race_numbers()?
                .into_iter()
                .filter(|&race| race != actor.race);
            return Err(Fault::UnknownRace {
                race: actor.race,
                nearest: known.min_by_key(|race| race.abs_diff(actor.race)),
            });
        };
        Ok(Cast {
            race,
            horse: actor
                .horse
                .as_ref()
                .map(|horse| self.cast_of(horse).map(Arc::new))
                .transpose()?,
        })
    }

    fn locate(&self, actor: &str) -> Result<usize, Fault> {
        let index = self
            .ids
            .get(actor)
            .and_then(|&id| actor::position(&self.actors, id));
        index.ok_or_else(|| Fault::UnknownActor(UnknownName::among("actor", actor, self.actors())))
    }

    /// Carries out a step. `actor` is absent for those that describe a resource.
    pub fn apply(
        &mut self,
        actor: Option<&str>,
        action: &Action,
        observer: &mut impl Observer,
    ) -> Result<(), Fault> {
        match action {
            &Action::DescribeRace { race } => return self.describe_race(race, observer),
            Action::DescribeMotion { file } => return self.describe_motion(file, observer),
            _ if action.verb().level() != Level::Actor => {
                return Err(Fault::OtherLevel(action.verb()));
            }
            _ => action.check()?,
        }
        let index = self.locate(actor.ok_or(Fault::NoActor(action.verb()))?)?;
        let other = action
            .other_actor()
            .map(|(_, name)| self.locate(name))
            .transpose()?
            .map(|other| self.actors[other].id);
        self.act(observer, |actors, scene| {
            Acting::new(actors, index, scene).perform(action, other)
        })?;
        if action.verb() == Verb::Despawn {
            let gone = self.actors.remove(index);
            self.cast.remove(index);
            self.stage.main = self
                .stage
                .main
                .filter(|&main| main != index)
                .map(|main| main - usize::from(main > index));
            self.ids.remove(&gone.name);
            self.act(observer, |actors, scene| {
                (0..actors.len())
                    .for_each(|index| Acting::new(actors, index, scene).forget(gone.id));
            })?;
        }
        Ok(())
    }

    /// Runs the tick from the listener's move to the commits (tick.order).
    #[inline(always)]
    pub fn end_tick(&mut self, observer: &mut impl Observer) -> Result<(), Fault> {
        if let Some(main) = self.stage.main.and_then(|index| self.actors.get(index)) {
            self.stage.listener = main.body.at;
        }
        self.scratch.grid.expire();
        self.act(observer, |actors, scene| {
            for index in 0..actors.len() {
                scene
                    .observer
                    .rule(Some(&actors[index].name), branch!("tick.order"));
                Acting::new(actors, index, scene).update();
            }
            for (actor, cast) in actors.iter_mut().zip(scene.cast) {
                Acting::alone(actor, cast, scene).commit();
            }
        })
    }

    /// Reports every actor's state, and then its horse's: the last part of tick.order.
    pub fn report(&mut self, observer: &mut impl Observer) {
        for (actor, cast) in self.actors.iter().zip(&self.cast) {
            self.scratch.queue.clear();
            self.scratch.queue.extend(actor.queued());
            let horse = actor.horse.as_deref().zip(cast.horse.as_deref());
            for (actor, cast) in [(actor, cast)].into_iter().chain(horse) {
                actor.report_resources(&cast.race, observer);
                actor.report_state(&cast.race, &self.scratch.queue, &self.actors, observer);
            }
        }
    }

    #[inline(always)]
    fn act<O: Observer>(
        &mut self,
        observer: &mut O,
        act: impl FnOnce(&mut [Actor], &mut Scene<O>),
    ) -> Result<(), Fault> {
        let Self {
            pack,
            stage,
            actors,
            cast,
            scratch,
            ..
        } = self;
        let mistakes = stage.mistakes;
        act(
            actors,
            &mut Scene {
                stage,
                cast,
                pack,
                scratch,
                observer,
                mistakes,
            },
        );
        if self.scratch.fault.is_none() {
            Ok(())
        } else {
            self.scratch.fault.take().map_or(Ok(()), Err)
        }
    }
}
