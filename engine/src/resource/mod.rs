//! The client's resources, read as the client reads them (docs/resources.md).

mod cache;
mod clip;
mod files;
pub mod gr2;
mod group;
mod index;
mod motion;
pub mod motlist;
mod msa;
mod msf;
mod msm;
mod mss;
mod npclist;
mod pack;
mod race;
mod registry;
pub mod script;
pub mod text;

use std::fmt;
use std::path::PathBuf;

pub use clip::{Clip, ClipList, ClipNotes, KnownClip, Length};
pub use files::{Files, Folder, Listed, MAX_FILE_BYTES};
pub use group::{Entry, Group};
pub use index::normalise;
pub use motion::*;
pub use msf::ProjectileData;
pub use msm::{Model, Spheres};
pub use mss::{parse_sounds, sound_script_of};
pub use npclist::FILE as NPC_LIST;
pub use pack::{Loaded, MotionLookup, Pack, SCRIPT, Script, Source};
pub(crate) use race::Outline;
pub use race::{
    Dropped, Origin, Race, RaceSummary, SlotLookup, Variant, VariantSummary, WhyDropped,
    pick_chances, variant_for_roll,
};
pub use registry::RaceLookup;

use crate::{Branch, Branches, Mistake, Mistakes};

/// Something wrong with a file of the pack.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{}: {cause}", file.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
pub struct ResourceError {
    pub file: PathBuf,
    pub line: Option<u32>,
    pub cause: String,
}

impl ResourceError {
    fn new(file: impl Into<PathBuf>, line: Option<u32>, cause: impl fmt::Display) -> Self {
        Self {
            file: file.into(),
            line,
            cause: cause.to_string(),
        }
    }
}

/// Why a text resource does not load.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}{}", if *undefined { "; what the client does with this is undefined, so mend the file" } else { "" })]
pub struct Failure {
    /// In bytes.
    pub offset: usize,
    pub cause: String,
    /// The client would read uninitialised memory or crash, rather than reject the file.
    pub undefined: bool,
}

impl Failure {
    fn rejected(offset: usize, cause: impl Into<String>) -> Self {
        Self {
            offset,
            cause: cause.into(),
            undefined: false,
        }
    }

    fn undefined(offset: usize, cause: impl Into<String>) -> Self {
        Self::rejected(offset, cause).into_undefined()
    }

    fn into_undefined(self) -> Self {
        Self {
            undefined: true,
            ..self
        }
    }
}

impl MotionData {
    /// Reads an .msa as the client does, without its sound script.
    pub fn parse(source: &[u8]) -> Result<Self, Failure> {
        Reading::default().msa(source)
    }
}

/// The loading of one resource: the mistakes in force, and the branches taken so far.
#[derive(Default)]
struct Reading {
    mistakes: Mistakes,
    branches: Branches,
}

impl Reading {
    fn new(mistakes: Mistakes) -> Self {
        Self {
            mistakes,
            ..Self::default()
        }
    }

    fn makes(&self, mistake: Mistake) -> bool {
        self.mistakes.has(mistake)
    }

    fn reach(&mut self, branch: Branch) {
        self.branches.insert(branch);
    }
}
