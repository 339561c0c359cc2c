//! Who a trace's actors are in the case, and which .msa each is playing.

use std::sync::Arc;

use foldhash::HashMap;
use m2parity_engine::ActorId;
use m2parity_engine::resource::{MotionData, Pack};
use m2parity_engine::{Field, Mistakes};

use crate::format::case::Case;
use crate::format::trace::ActorState;

pub struct Identities<'a> {
    /// Of each actor, and of each rider's first horse.
    races: HashMap<&'a str, u32>,
    horses: HashMap<&'a str, u32>,
    pack: &'a Pack,
    has_peers: bool,
}

#[derive(Clone, Copy)]
pub struct Identity<'a> {
    /// In a multiplayer case, whose view of the actor this is.
    pub peer: Option<&'a str>,
    /// Empty for the records of a peer itself.
    pub actor: &'a str,
    /// Nothing for an actor that the case does not have.
    pub race: Option<u32>,
}

impl<'a> Identities<'a> {
    pub fn new(case: &'a Case, pack: &'a Pack) -> Self {
        let actors = case.actors.iter().map(|entrance| &entrance.actor);
        let mut horses = HashMap::default();
        for (rider, race) in case.mounts() {
            horses.entry(&**rider).or_insert(race);
        }
        Self {
            races: actors.map(|actor| (&*actor.id, actor.race)).collect(),
            horses,
            pack,
            has_peers: case.sync.is_some(),
        }
    }

    fn race_of(&self, actor: &str) -> Option<u32> {
        let horse = || self.horses.get(ActorId::parse(actor).rider()?);
        self.races.get(actor).or_else(horse).copied()
    }

    /// Of `ACTOR` or, with peers, of `PEER:ACTOR` or of `PEER` itself.
    pub fn of<'n>(&self, name: &'n str) -> Identity<'n> {
        match (self.race_of(name), name.split_once(':')) {
            (None, Some((peer, actor))) => Identity {
                peer: Some(peer),
                actor,
                race: self.race_of(actor),
            },
            _ if self.has_peers => Identity {
                peer: Some(name),
                actor: "",
                race: None,
            },
            (race, _) => Identity {
                peer: None,
                actor: name,
                race,
            },
        }
    }

    /// The x, y and radius of each of a race's body spheres.
    pub fn body(&self, race: u32) -> Vec<[f32; 3]> {
        let lookup = self.pack.race(race, Mistakes::NONE).ok();
        let race = lookup.iter().flat_map(|lookup| &lookup.race);
        let spheres = race.flat_map(|race| race.model.body.iter());
        spheres.map(|it| [it.at.x, it.at.y, it.radius]).collect()
    }

    /// The data of the variant that the state names, if the race has it.
    pub fn data(&self, identity: Identity, state: &ActorState) -> Option<Arc<MotionData>> {
        let lookup = self.pack.race(identity.race?, Mistakes::NONE).ok()?;
        let slot = lookup.race.as_ref()?.slot(state.key()?);
        let variant = state
            .number(Field::Variant)
            .or((slot.len() == 1).then_some(0.0))?;
        slot.get(variant as usize)
            .map(|variant| variant.data.clone())
    }
}
