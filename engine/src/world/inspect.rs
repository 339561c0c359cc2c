//! Looking into a world, and comparing two.

use serde::Serialize;

use super::{Stage, World};
use crate::actor::Actor;
use crate::{Generator, Name, Vec3};

/// Two worlds are equal if their snapshots hold the same. Their packs are not compared.
impl PartialEq for World {
    fn eq(&self, other: &Self) -> bool {
        self.stage == other.stage && self.actors == other.actors
    }
}

impl World {
    /// What a snapshot holds, with its fields' names. The shape may change with any version.
    pub fn contents(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Contents<'a> {
            stage: &'a Stage,
            actors: &'a [Actor],
        }
        Contents {
            stage: &self.stage,
            actors: &self.actors,
        }
    }

    /// Each actor's `at`, in spawn order.
    pub fn positions(&self) -> impl Iterator<Item = (&Name, Vec3)> {
        self.actors.iter().map(|actor| (&actor.name, actor.body.at))
    }

    /// The actors that the other world has too, but in another state.
    pub fn differing_from<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Name> {
        let differs = |actor: &&Actor| {
            other.contains(&actor.name)
                && other
                    .locate(&actor.name)
                    .is_ok_and(|index| other.actors[index] != **actor)
        };
        self.actors.iter().filter(differs).map(|actor| &actor.name)
    }

    pub fn generator_mut(&mut self) -> &mut Generator {
        &mut self.stage.generator
    }
}
