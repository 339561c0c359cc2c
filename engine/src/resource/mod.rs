//! The client's resources, read as the client reads them (docs/resources.md).
//!
//! A [`Pack`] finds and loads them from a tree of [`Files`].

#![warn(missing_docs)]

// Finding files.
mod cache;
mod files;
mod index;
mod pack;
mod roots;
mod tree;

// Reading each kind of file.
mod failure;
pub mod gr2;
mod group;
mod keys;
pub mod motlist;
mod msa;
mod msf;
mod msm;
mod mss;
mod npclist;
pub mod script;
pub mod text;

// What is made of them.
mod clip;
mod motion;
mod players;
mod race;
mod registry;

pub use clip::{Clip, ClipList, KnownClip, Length};
pub use failure::{Cause, Failure, MAX_COUNT, MAX_EVENTS, MAX_NESTING, ResourceError};
pub use files::{Files, Folder, Listed, MAX_FILE_BYTES};
pub use group::{Entry, Group};
pub use index::{normalise, usual_folder_of};
pub use motion::{
    Attack, ComboWindow, Damage, Event, EventEffect, EventKind, HitWindow, Looping, MotionData,
    Sample, Sound, frames,
};
pub use msf::ProjectileData;
pub use msm::{Model, Spheres};
pub use mss::{parse_sounds, sound_script_of};
pub use npclist::FILE as NPC_LIST;
pub use pack::{Loaded, MotionLookup, Pack, PackNotes, Source};
pub use players::{SCRIPT, Script, ScriptFailure, defines_to_paste};
pub(crate) use race::Outline;
pub use race::{
    Dropped, Origin, Race, RaceSummary, SlotLookup, Variant, VariantSummary, WhyDropped,
    pick_chances, variant_for_roll,
};
pub use registry::RaceLookup;

use crate::{Branch, Branches, Mistake, Mistakes};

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
