//! Tools for a user's own client: its faults, its races, its clips, and a suite made from it.

pub mod clips;
pub mod draft;
pub mod lint;
pub mod show;
pub mod tour;

use std::path::{MAIN_SEPARATOR, Path};

use m2parity_engine::resource::{NPC_LIST, Pack, SCRIPT};

use crate::{Kind, Result};

/// What came of loading a pack's races.
#[derive(Clone, Copy, Default)]
pub struct RaceCounts {
    pub loaded: usize,
    /// Of those that loaded, the ones that the script creates.
    pub players: usize,
    pub failed: usize,
    /// Those whose archive was not unpacked.
    pub not_shipped: usize,
}

impl RaceCounts {
    fn add(&mut self, pack: &Pack, loaded_race: u32) {
        self.loaded += 1;
        self.players += usize::from(pack.script().calls(loaded_race).is_some());
    }
}

/// A path spelt alike on every system.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// Refuses a folder in which nothing of a client can be read.
pub fn require_unpacked(pack: &Pack, folder: &Path) -> Result<()> {
    let has_any = |ending| pack.ships("", ending);
    if pack.find(SCRIPT)?.is_some() || pack.find(NPC_LIST)?.is_some() || has_any(".msa")? {
        return Ok(());
    }
    let cause = if has_any(".eix")? || has_any(".epk")? {
        "this client's .eix and .epk archives must be unpacked first, each into a folder of its \
         own name; begin with root, pc, pc2, monster and npc"
            .into()
    } else {
        format!("this is not an unpacked client: it has no {SCRIPT}, {NPC_LIST} or .msa file")
    };
    Err(Kind::Usage.error(cause).in_file(folder))
}
