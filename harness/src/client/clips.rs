//! Listing the length and travel of a pack's clips, so that it can be used without them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use m2parity_engine::resource::{KnownClip, MotionData, Pack};
use rayon::prelude::*;

use crate::format::clips;
use crate::suite::output;
use crate::{Error, Result};

#[derive(Default)]
pub struct Listing {
    pub file: PathBuf,
    /// All that the file lists now.
    pub clips: BTreeMap<String, KnownClip>,
    pub added: usize,
    /// Lines that had only a length, and that length was right.
    pub given_travel: usize,
    /// The lines that disagreed with their clip, as they were.
    pub outdated: BTreeMap<String, KnownClip>,
    /// The clips that the pack was shipped without. They are left out.
    pub not_shipped: Vec<String>,
    pub unreadable: Vec<Error>,
}

/// Brings the pack's list up to date for every clip that it lists or that a motion file names.
pub fn list(pack: &Pack, progress: &ProgressBar) -> Result<Listing> {
    let mut listing = Listing {
        file: pack.files().locate(Path::new(clips::FILE)),
        clips: pack.listed_clips().clone().into_iter().collect(),
        ..Listing::default()
    };
    let mut paths: BTreeSet<String> = listing.clips.keys().cloned().collect();
    let motions = pack.paths_ending(".msa")?;
    let named: Vec<_> = motions.par_iter().map(|file| clip_of(pack, file)).collect();
    for clip in named {
        match clip {
            Ok(clip) => paths.extend(clip),
            Err(error) => listing.unreadable.push(error),
        }
    }

    progress.set_length(paths.len() as u64);
    let read = paths.par_iter().map(|path| pack.known_clip(path));
    let read: Vec<_> = read.inspect(|_| progress.inc(1)).collect();
    let mut changes = BTreeMap::new();
    for (path, clip) in paths.into_iter().zip(read) {
        match clip {
            Ok(Some(clip)) if listing.clips.get(&path) == Some(&clip) => {}
            Ok(Some(clip)) => {
                listing.change(&path, clip);
                changes.insert(path, clip);
            }
            Ok(None) => listing.not_shipped.push(path),
            Err(error) => listing.unreadable.push(error.into()),
        }
    }

    let file = &listing.file;
    if !file.exists() || !changes.is_empty() {
        output::update(file, |text| match text {
            Some(text) => clips::with_changes(text, &changes, file),
            None => Ok(clips::to_yaml(&changes)),
        })?;
    }
    Ok(listing)
}

impl Listing {
    fn change(&mut self, path: &str, clip: KnownClip) {
        match self.clips.insert(path.into(), clip) {
            None => self.added += 1,
            Some(listed) if listed.agrees_with(clip) => self.given_travel += 1,
            Some(listed) => _ = self.outdated.insert(path.into(), listed),
        }
    }
}

/// Nothing for a motion file that does not load.
fn clip_of(pack: &Pack, motion_file: &str) -> Result<Option<String>> {
    let source = pack.read(motion_file)?;
    let data = source.and_then(|source| MotionData::parse(&source.bytes).ok());
    Ok(data.map(|data| data.clip))
}
