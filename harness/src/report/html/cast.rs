//! Who a trace's actors are in the case, and which .msa each is playing.

use std::sync::Arc;

use foldhash::HashMap;
use m2parity_engine::ActorId;
use m2parity_engine::resource::{MotionData, Pack};
use m2parity_engine::{Field, Mistakes, Spawn};

use crate::format::case::Case;
use crate::format::trace::ActorState;

pub struct Cast<'a> {
    spawns: HashMap<&'a str, &'a Spawn>,
    pack: &'a Pack,
    has_peers: bool,
}

#[derive(Clone, Copy)]
pub struct Role<'a> {
    /// In a multiplayer case, whose view of the actor this is.
    pub peer: Option<&'a str>,
    /// Empty for the records of a peer itself.
    pub actor: &'a str,
    /// Nothing for an actor that the case does not have.
    pub race: Option<u32>,
}

impl<'a> Cast<'a> {
    pub fn new(case: &'a Case, pack: &'a Pack) -> Self {
        Self {
            spawns: case
                .actors
                .iter()
                .map(|entrance| (&*entrance.actor.id, &entrance.actor))
                .collect(),
            pack,
            has_peers: case.sync.is_some(),
        }
    }

    fn race_of(&self, actor: &str) -> Option<u32> {
        let horse = || self.spawns.get(ActorId::parse(actor).rider()?)?.horse;
        self.spawns
            .get(actor)
            .map(|spawn| spawn.race)
            .or_else(horse)
    }

    /// Of `ACTOR` or, with peers, of `PEER:ACTOR` or of `PEER` itself.
    pub fn role<'n>(&self, name: &'n str) -> Role<'n> {
        match (self.race_of(name), name.split_once(':')) {
            (None, Some((peer, actor))) => Role {
                peer: Some(peer),
                actor,
                race: self.race_of(actor),
            },
            _ if self.has_peers => Role {
                peer: Some(name),
                actor: "",
                race: None,
            },
            (race, _) => Role {
                peer: None,
                actor: name,
                race,
            },
        }
    }

    /// The data of the variant that the state names, if the race has it.
    pub fn data(&self, role: Role, state: &ActorState) -> Option<Arc<MotionData>> {
        let lookup = self.pack.race(role.race?, Mistakes::NONE).ok()?;
        let slot = lookup.race.as_ref()?.slot(state.key()?);
        let variant = state
            .number(Field::Variant)
            .or((slot.len() == 1).then_some(0.0))?;
        slot.get(variant as usize)
            .map(|variant| variant.data.clone())
    }
}
