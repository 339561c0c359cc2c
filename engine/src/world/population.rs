//! The actors of a world or a game with all that they share, and the rules that span them.

use std::ops::Range;
use std::sync::Arc;

use super::grid::{Candidates, Circle, FEW, Grid};
use crate::actor::{
    Actor, ActorRules, AttacksDue, Blade, Context, Environment, Listener, Races, Serial, Victim,
};
use crate::resource::{Pack, Race};
use crate::{ActorId, Fault, Mistakes, Observer, State};

/// An actor, or something that has one.
pub(crate) trait Member: AsRef<Actor> + AsMut<Actor> {}

impl<M: AsRef<Actor> + AsMut<Actor>> Member for M {}

#[derive(Clone)]
pub(crate) struct Population<M> {
    pub pack: Arc<Pack>,
    pub environment: Environment,
    /// In the order of their serials.
    members: Vec<M>,
    /// Of each of `members`.
    races: Vec<Races>,
    /// How many seconds the clocks are shifted by for the coming tick.
    skew: Option<f32>,
    buffers: Buffers,
}

/// Kept between ticks only so that a tick allocates nothing.
#[derive(Default)]
struct Buffers {
    blades: Vec<Blade>,
    grid: Grid,
    fault: Option<Fault>,
}

impl Clone for Buffers {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// A race of the pack, or a fault that names the nearest one that there is.
pub fn load_race(pack: &Pack, number: u32, mistakes: Mistakes) -> Result<Arc<Race>, Fault> {
    if let Some(race) = &pack.race(number, mistakes)?.race {
        return Ok(race.clone());
    }
    let others = pack.race_numbers()?.into_iter().filter(|&it| it != number);
    Err(Fault::UnknownRace {
        race: number,
        nearest: others.min_by_key(|other| other.abs_diff(number)),
    })
}

fn index_of(members: &[impl Member], serial: Serial) -> Option<usize> {
    let found = members.binary_search_by_key(&serial, |member| member.as_ref().serial);
    found.ok()
}

fn find(members: &[impl Member], serial: Serial) -> Option<&Actor> {
    index_of(members, serial).map(|index| members[index].as_ref())
}

impl<M: Member> Population<M> {
    pub fn new(pack: Arc<Pack>, environment: Environment) -> Self {
        Self {
            pack,
            environment,
            members: Vec::new(),
            races: Vec::new(),
            skew: None,
            buffers: Buffers::default(),
        }
    }

    pub fn members(&self) -> &[M] {
        &self.members
    }

    pub fn actors(&self) -> impl Iterator<Item = &Actor> {
        self.members.iter().map(M::as_ref)
    }

    pub fn index_of(&self, serial: Serial) -> Option<usize> {
        index_of(&self.members, serial)
    }

    /// Loads its races, puts it in its place, and gives its index.
    pub fn insert(&mut self, member: M) -> Result<usize, Fault> {
        let (races, serial) = (self.load_races(member.as_ref())?, member.as_ref().serial);
        let index = self
            .members
            .partition_point(|it| it.as_ref().serial < serial);
        self.members.insert(index, member);
        self.races.insert(index, races);
        self.buffers.grid.expire();
        Ok(index)
    }

    fn load_races(&self, actor: &Actor) -> Result<Races, Fault> {
        let own = load_race(&self.pack, actor.race, self.environment.mistakes)?;
        let horse = match &actor.horse {
            Some(horse) => Some(Arc::new(self.load_races(horse)?)),
            None => None,
        };
        let reach = own.model.defending.reach().max(own.model.body.reach());
        Ok(Races { own, horse, reach })
    }

    /// Takes these members out, and turns the others' references to them into points.
    pub fn remove(
        &mut self,
        gone: &[Serial],
        listener: &mut impl Listener,
        observer: &mut impl Observer,
    ) -> Result<(), Fault> {
        let mut stays = vec![true; self.members.len()];
        for index in gone.iter().filter_map(|&serial| self.index_of(serial)) {
            stays[index] = false;
        }
        let (mut members_stay, mut races_stay) = (stays.iter(), stays.iter());
        self.members.retain(|_| members_stay.next() == Some(&true));
        self.races.retain(|_| races_stay.next() == Some(&true));
        self.buffers.grid.expire();

        self.apply_rules(listener, observer, |all| {
            for index in 0..all.members.len() {
                let mut actor = all.actor(index);
                gone.iter().for_each(|&serial| actor.lose_target(serial));
            }
        })
    }

    pub fn skew_clocks(&mut self, seconds: f32) {
        *self.skew.get_or_insert(0.0) += seconds;
        for member in &mut self.members {
            member.as_mut().skew_clock(seconds);
        }
    }

    pub fn skew_clock(&mut self, index: usize, seconds: f32) {
        self.skew.get_or_insert(0.0);
        self.members[index].as_mut().skew_clock(seconds);
    }

    #[inline(always)]
    pub fn begin_tick(&mut self, milliseconds: u32) {
        self.environment.begin_tick(milliseconds);
        if let Some(seconds) = self.skew {
            self.environment.now += seconds;
        }
    }

    #[inline(always)]
    pub fn end_tick(&mut self) {
        if self.skew.is_some() {
            self.unskew_clocks();
        }
    }

    #[cold]
    fn unskew_clocks(&mut self) {
        self.skew = None;
        for member in &mut self.members {
            member.as_mut().unskew_clock(self.environment.mistakes);
        }
    }

    /// Lends everything out to the rules, and afterwards gives the first fault that they met.
    #[inline(always)]
    pub fn apply_rules<O: Observer, L: Listener>(
        &mut self,
        listener: &mut L,
        observer: &mut O,
        rules: impl FnOnce(&mut PopulationRules<M, O, L>),
    ) -> Result<(), Fault> {
        rules(&mut PopulationRules {
            members: &mut self.members,
            races: &self.races,
            grid: &mut self.buffers.grid,
            context: &mut Context {
                environment: &mut self.environment,
                pack: &self.pack,
                observer,
                listener,
                blades: &mut self.buffers.blades,
                fault: &mut self.buffers.fault,
            },
        });
        if self.buffers.fault.is_none() {
            return Ok(());
        }
        self.buffers.fault.take().map_or(Ok(()), Err)
    }

    /// The state of the member at that index, or of its horse.
    pub fn state(&self, index: usize, id: ActorId) -> Option<State<'_>> {
        let mut actor = self.members[index].as_ref();
        if id.is_horse {
            actor = actor.horse.as_deref()?;
        }
        Some(actor.state(|serial| find(&self.members, serial)))
    }

    /// Reports each actor's state, and then its horse's.
    pub fn report(&self, observer: &mut impl Observer) {
        for (actor, races) in self.actors().zip(&self.races) {
            let horse = actor.horse.as_deref().zip(races.horse.as_deref());
            for (actor, races) in [(actor, races)].into_iter().chain(horse) {
                actor.report(&races.own, |serial| find(&self.members, serial), observer);
            }
        }
    }
}

/// All members with their context. Rules that span actors are its methods, and name them by index.
pub(crate) struct PopulationRules<'a, 'w, M, O, L> {
    pub members: &'a mut [M],
    pub races: &'w [Races],
    pub context: &'a mut Context<'w, O, L>,
    grid: &'a mut Grid,
}

impl<'w, M: Member, O: Observer, L: Listener> PopulationRules<'_, 'w, M, O, L> {
    /// For calling a rule that most ticks skip, as [`ActorRules::reborrow`] is.
    #[inline(always)]
    pub fn reborrow(&mut self) -> PopulationRules<'_, 'w, M, O, L> {
        PopulationRules {
            members: self.members,
            races: self.races,
            context: self.context,
            grid: self.grid,
        }
    }

    #[inline(always)]
    pub fn actor(&mut self, index: usize) -> ActorRules<'_, 'w, O, L> {
        ActorRules {
            me: self.members[index].as_mut(),
            races: &self.races[index],
            context: self.context,
        }
    }

    pub fn index_of(&self, serial: Serial) -> Option<usize> {
        index_of(self.members, serial)
    }

    /// Nothing if the two are one.
    #[inline(always)]
    pub fn attacker_and_victim(
        &mut self,
        attacker: usize,
        victim: usize,
    ) -> Option<(ActorRules<'_, 'w, O, L>, Victim<'_, 'w>)> {
        let [me, other] = self.members.get_disjoint_mut([attacker, victim]).ok()?;
        let attacker = ActorRules {
            me: me.as_mut(),
            races: &self.races[attacker],
            context: self.context,
        };
        let victim = Victim {
            actor: other.as_mut(),
            races: &self.races[victim],
        };
        Some((attacker, victim))
    }

    /// The last phases of an actor's update: frames, end of motion, queue, its horse's frames.
    #[inline(always)]
    pub fn play_motion(&mut self, index: usize) {
        if let Some(frames) = self.actor(index).advance_frames() {
            self.reborrow().fire_cues(index, frames);
        }
        let mut actor = self.actor(index);
        actor.end_of_motion();
        actor.start_queued();
        actor.fire_horse_frames();
    }

    /// Some events look at the actor's target.
    #[inline(never)]
    fn fire_cues(&mut self, index: usize, frames: Range<i32>) {
        let (before, rest) = self.members.split_at_mut(index);
        let Some((me, after)) = rest.split_first_mut() else {
            return;
        };
        let mut actor = ActorRules {
            me: me.as_mut(),
            races: &self.races[index],
            context: self.context,
        };
        let find_other = |serial| find(before, serial).or_else(|| find(after, serial));
        actor.fire_cues(frames, actor.me.targeted_actor().and_then(find_other));
    }

    /// To be called after commits, which move the poses that the index of neighbours goes by.
    #[inline(always)]
    pub fn poses_changed(&mut self) {
        self.grid.expire();
    }

    /// At least the members that an attacker's sweep or splash could touch.
    #[inline(always)]
    pub fn possible_victims(&mut self, attacker: usize, due: AttacksDue) -> Candidates {
        let count = self.members.len();
        let tests_all = count <= 2 || (count <= FEW && self.context.observer.wants_rules());
        if tests_all {
            return Candidates::all_of_few(count);
        }
        match self.actor(attacker).attack_area(due) {
            Some(area) => self.members_reaching(Circle::around_rectangle(area)),
            None => Candidates::Few(0),
        }
    }

    /// At least the members whose spheres, through their last two poses, reach into an area.
    #[inline(always)]
    pub fn members_reaching(&mut self, area: Circle) -> Candidates {
        let everyone = self.members.iter().zip(self.races);
        let circles = everyone.map(|(member, races)| Circle::around_actor(member.as_ref(), races));
        self.grid.find(area, circles)
    }

    /// Keeps the list for the next search.
    #[inline(always)]
    pub fn give_back(&mut self, candidates: Candidates) {
        self.grid.give_back(candidates);
    }
}
