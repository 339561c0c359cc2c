//! A world: the actors of an actor case, and the order of their tick.

mod describe;
pub(crate) mod grid;
pub(crate) mod population;
pub(crate) mod snapshot;
mod steps;
mod update;

use std::sync::Arc;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use self::population::Population;
pub use self::population::load_race;
use self::snapshot::Contents;
pub use self::snapshot::SnapshotError;
use self::update::Recording;
use crate::actor::{Actor, Environment, Serial};
use crate::resource::Pack;
use crate::{
    Action, ActorId, Fault, Generator, Level, Name, Observer, Settings, Spawn, State, TickError,
    TickInput, TickItem, UnknownName, Vec3, Verb,
};

/// The last byte is the version. Raise it with any change to what a world holds.
const SNAPSHOT_HEADER: &[u8; 4] = b"M2W\x03";

/// Actors that steps call directly.
///
/// It is a plain value: a clone is a snapshot, and shares only immutable resources.
#[derive(Clone)]
pub struct World {
    population: Population<Actor>,
    spawns: Spawns,
    serials: HashMap<Name, Serial>,
}

/// What a world remembers of its spawns.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Spawns {
    count: u32,
    /// The index of the actor that was declared main.
    main: Option<usize>,
}

impl World {
    /// A world with no actors yet.
    pub fn new(pack: Arc<Pack>, settings: Settings) -> Self {
        Self {
            population: Population::new(pack, Environment::new(settings)),
            spawns: Spawns::default(),
            serials: HashMap::default(),
        }
    }

    /// Runs a tick (tick.order), and reports state if the observer wants it.
    #[inline(always)]
    pub fn tick<'a>(
        &mut self,
        input: TickInput<impl IntoIterator<Item = TickItem<'a>>>,
        observer: &mut impl Observer,
    ) -> Result<(), TickError> {
        self.begin_tick(input.milliseconds);
        let items = input.items.into_iter();
        // Most ticks have none.
        if items.size_hint().1 != Some(0) {
            self.apply_all(items, observer)?;
        }
        self.end_tick(observer)?;
        if observer.wants_state() {
            self.report(observer);
        }
        Ok(())
    }

    #[inline(never)]
    fn apply_all<'a>(
        &mut self,
        items: impl Iterator<Item = TickItem<'a>>,
        observer: &mut impl Observer,
    ) -> Result<(), TickError> {
        for (index, item) in items.enumerate() {
            let done = match item {
                TickItem::Spawn(spawn) => self.spawn(spawn, observer),
                TickItem::Step(actor, action) => self.apply(actor, action, observer),
            };
            done.map_err(|fault| fault.in_item(index))?;
        }
        Ok(())
    }

    /// Opens a tick, for a caller whose next step depends on what the last one did. Its calls of
    /// [`Self::spawn`] and [`Self::apply`] follow, and then [`Self::end_tick`].
    #[inline]
    pub fn begin_tick(&mut self, milliseconds: u32) {
        self.population.begin_tick(milliseconds);
    }

    /// Refuses a spawn that could never succeed here: for its numbers, or a race that the pack
    /// lacks.
    pub fn check_spawn(&self, spawn: &Spawn) -> Result<(), Fault> {
        spawn.check()?;
        for race in [spawn.race].into_iter().chain(spawn.horse) {
            load_race(self.pack(), race, self.population.environment.mistakes)?;
        }
        Ok(())
    }

    /// Adds an actor after all others.
    pub fn spawn(&mut self, spawn: &Spawn, observer: &mut impl Observer) -> Result<(), Fault> {
        spawn.check()?;
        if self.contains(&spawn.id) {
            return Err(Fault::DuplicateActor(spawn.id.clone()));
        }
        let serial = Serial {
            order: self.spawns.count,
            life: 0,
        };
        let root_motion = self.population.environment.root_motion;
        let actor = Actor::new(serial, spawn, root_motion);
        let index = self.population.insert(actor)?;
        self.serials.insert(spawn.id.clone(), serial);
        self.spawns.count += 1;
        if spawn.main {
            self.spawns.main = Some(index);
        }
        self.population
            .apply_rules(&mut Recording, observer, |all| {
                all.actor(index).enter(spawn.mode);
            })
    }

    /// Carries out a step. `actor` is absent for those that describe a resource.
    pub fn apply(
        &mut self,
        actor: Option<&str>,
        action: &Action,
        observer: &mut impl Observer,
    ) -> Result<(), Fault> {
        let verb = action.verb();
        match action {
            &Action::DescribeRace { race } => return self.describe_race(race, observer),
            Action::DescribeMotion { file } => return self.describe_motion(file, observer),
            _ if verb.level() != Level::Actor => return Err(Fault::OtherLevel(verb)),
            _ => action.check()?,
        }
        let Some(actor) = actor else {
            return Err(Fault::NoActor(verb));
        };
        let index = self.index_of(actor)?;
        let other = match action.other_actor() {
            Some((_, other)) => Some(self.population.members()[self.index_of(other)?].serial),
            None => None,
        };
        self.population
            .apply_rules(&mut Recording, observer, |all| {
                all.actor(index).perform(action, other);
            })?;
        if verb == Verb::Despawn {
            self.remove(index, observer)?;
        }
        Ok(())
    }

    fn remove(&mut self, index: usize, observer: &mut impl Observer) -> Result<(), Fault> {
        let Actor { serial, name, .. } = &self.population.members()[index];
        self.serials.remove(name);
        self.spawns.main = match self.spawns.main {
            Some(main) if main == index => None,
            Some(main) if main > index => Some(main - 1),
            main => main,
        };
        self.population.remove(&[*serial], &mut Recording, observer)
    }

    /// Runs the tick that [`Self::begin_tick`] opened, from the listener's move to the commits.
    #[inline(always)]
    pub fn end_tick(&mut self, observer: &mut impl Observer) -> Result<(), Fault> {
        let main = self.spawns.main;
        let population = &mut self.population;
        population.apply_rules(
            &mut Recording,
            observer,
            #[inline(always)]
            |all| all.update_and_commit(main),
        )?;
        population.end_tick();
        Ok(())
    }

    /// Shifts now and every actor's `time` for the coming tick only. A port that keeps time in 64
    /// bits may resolve a tie the other way, and this shows what then follows.
    pub fn skew_clocks(&mut self, seconds: f32) {
        self.population.skew_clocks(seconds);
    }

    /// As [`Self::skew_clocks`], for the `time` of one actor, if it is there, and of its horse.
    pub fn skew_clock(&mut self, actor: &str, seconds: f32) {
        if let Some(index) = self.find(actor) {
            self.population.skew_clock(index, seconds);
        }
    }

    /// Reports every actor's state, and then its horse's.
    pub fn report(&self, observer: &mut impl Observer) {
        self.population.report(observer);
    }

    /// The state of an actor or a horse, if it is there.
    pub fn state(&self, actor: &str) -> Option<State<'_>> {
        let id = ActorId::parse(actor);
        self.population.state(self.find(id.declared)?, id)
    }

    /// Where its resources come from.
    pub fn pack(&self) -> &Arc<Pack> {
        &self.population.pack
    }

    /// The ids of its actors, in spawn order.
    pub fn actors(&self) -> impl Iterator<Item = &Name> {
        self.population.actors().map(|actor| &actor.name)
    }

    /// Whether that actor has spawned, and not despawned.
    pub fn contains(&self, actor: &str) -> bool {
        self.serials.contains_key(actor)
    }

    /// Each actor's `at`, in spawn order.
    pub fn positions(&self) -> impl Iterator<Item = (&Name, Vec3)> {
        let actors = self.population.actors();
        actors.map(|actor| (&actor.name, actor.body.at))
    }

    /// The actors that the other world has too, but in another state.
    pub fn differing_from<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Name> {
        self.population.actors().filter_map(|actor| {
            let theirs = &other.population.members()[other.find(&actor.name)?];
            (theirs != actor).then_some(&actor.name)
        })
    }

    /// The generator of its picks.
    pub fn generator_mut(&mut self) -> &mut Generator {
        &mut self.population.environment.generator
    }

    /// Everything but the pack as bytes, for a snapshot that has to leave the process.
    pub fn snapshot(&self) -> Vec<u8> {
        self.typed_contents().seal(SNAPSHOT_HEADER)
    }

    /// The world that [`Self::snapshot`] was taken of.
    pub fn from_snapshot(pack: Arc<Pack>, bytes: &[u8]) -> Result<Self, SnapshotError> {
        let (population, spawns) = Population::from_snapshot(pack, SNAPSHOT_HEADER, bytes)?;
        let named = |actor: &Actor| (actor.name.clone(), actor.serial);
        Ok(Self {
            serials: population.actors().map(named).collect(),
            population,
            spawns,
        })
    }

    /// What a snapshot holds, with its fields' names. The shape may change with any version.
    pub fn contents(&self) -> impl Serialize {
        self.typed_contents()
    }

    fn typed_contents(&self) -> Contents<'_, Actor, &Spawns> {
        self.population.contents(&self.spawns)
    }

    fn find(&self, actor: &str) -> Option<usize> {
        self.population.index_of(*self.serials.get(actor)?)
    }

    fn index_of(&self, actor: &str) -> Result<usize, Fault> {
        let unknown = || Fault::UnknownActor(UnknownName::among("actor", actor, self.actors()));
        self.find(actor).ok_or_else(unknown)
    }
}

/// Two worlds are equal if their snapshots hold the same. Their packs are not compared.
impl PartialEq for World {
    fn eq(&self, other: &Self) -> bool {
        self.typed_contents() == other.typed_contents()
    }
}
