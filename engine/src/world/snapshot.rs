//! A world or a game as bytes. Resources are named, not copied.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::population::{Member, Population};
use crate::Fault;
use crate::actor::Environment;
use crate::resource::Pack;

/// Why bytes are not taken as a snapshot.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each has its message")]
pub enum SnapshotError {
    #[error("not a snapshot of this version of the engine")]
    Version,
    #[error("the snapshot is damaged")]
    Damaged,
    #[error("the snapshot does not fit this pack: {0}")]
    Pack(#[from] Fault),
}

/// All that a snapshot holds. `rest` is what a world or a game keeps besides its population.
#[derive(PartialEq, Serialize)]
pub(crate) struct Contents<'a, M, R> {
    environment: &'a Environment,
    actors: &'a [M],
    rest: R,
}

impl<M: Serialize, R: Serialize> Contents<'_, M, R> {
    /// The header, the contents and a checksum.
    pub fn seal(&self, header: &[u8]) -> Vec<u8> {
        let mut bytes = postcard::to_extend(self, header.to_vec())
            .expect("the contents are plain data, and a vector takes any number of bytes");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}

impl<M: Member + DeserializeOwned> Population<M> {
    pub fn contents<R>(&self, rest: R) -> Contents<'_, M, R> {
        Contents {
            environment: &self.environment,
            actors: self.members(),
            rest,
        }
    }

    pub fn from_snapshot<R: DeserializeOwned>(
        pack: Arc<Pack>,
        header: &[u8],
        bytes: &[u8],
    ) -> Result<(Self, R), SnapshotError> {
        let (signed, checksum) = bytes.split_last_chunk().ok_or(SnapshotError::Damaged)?;
        if crc32fast::hash(signed).to_le_bytes() != *checksum {
            return Err(SnapshotError::Damaged);
        }
        let body = signed.strip_prefix(header).ok_or(SnapshotError::Version)?;
        let (environment, members, rest): (Environment, Vec<M>, R) =
            postcard::from_bytes(body).map_err(|_| SnapshotError::Damaged)?;
        let mut population = Self::new(pack, environment);
        for member in members {
            population.insert(member)?;
        }
        Ok((population, rest))
    }
}
