//! A world as bytes, for a snapshot that has to leave the process. Within one, clone the world.

use std::sync::Arc;

use super::{Fault, Settings, Stage, World};
use crate::actor::Actor;
use crate::resource::Pack;

/// The last byte is the version. Raise it with any change to the fields of the stage or of an actor.
const HEADER: &[u8; 4] = b"M2W\x01";

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SnapshotError {
    #[error("not a snapshot of this version of the engine")]
    Version,
    #[error("the snapshot is damaged")]
    Damaged,
    #[error("the snapshot does not fit this pack: {0}")]
    Pack(#[from] Fault),
}

impl World {
    /// Everything but the pack, generator included. Resources are named, not copied.
    pub fn snapshot(&self) -> Vec<u8> {
        let mut bytes = postcard::to_extend(&(&self.stage, &self.actors), HEADER.to_vec())
            .expect("a world is plain data, and a vector takes any number of bytes");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub fn from_snapshot(pack: Arc<Pack>, bytes: &[u8]) -> Result<Self, SnapshotError> {
        let (signed, checksum) = bytes.split_last_chunk().ok_or(SnapshotError::Damaged)?;
        if crc32fast::hash(signed).to_le_bytes() != *checksum {
            return Err(SnapshotError::Damaged);
        }
        let body = signed.strip_prefix(HEADER).ok_or(SnapshotError::Version)?;
        let (stage, actors): (Stage, Vec<Actor>) =
            postcard::from_bytes(body).map_err(|_| SnapshotError::Damaged)?;
        let mut world = Self {
            stage,
            ..Self::new(pack, Settings::default())
        };
        for actor in actors {
            world.admit(actor)?;
        }
        Ok(world)
    }
}
