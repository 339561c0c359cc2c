//! Listing a pack's clip lengths, so that it can be used without its clips.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use m2parity_engine::resource::{MotionData, Pack};
use rayon::prelude::*;

use crate::suite::{CLIPS_FILE, clips_to_yaml, output};
use crate::{Error, Result};

pub struct Listing {
    pub file: PathBuf,
    pub lengths: BTreeMap<String, Option<f32>>,
    /// The clips whose folder has no clips at all. They are left out, so `MotionDuration` still stands in.
    pub not_shipped: Vec<String>,
    pub unreadable: Vec<Error>,
}

/// Adds to the pack's list every clip that a motion file names.
pub fn list(pack: &Pack, progress: &ProgressBar) -> Result<Listing> {
    let clip_of = |path: &String| -> Result<_> {
        Ok(pack
            .read(path)?
            .and_then(|source| MotionData::parse(&source.bytes).ok())
            .map(|data| data.clip))
    };
    let named: Vec<_> = pack.paths_ending(".msa")?.par_iter().map(clip_of).collect();
    let mut listing = Listing {
        file: pack.files().locate(Path::new(CLIPS_FILE)),
        lengths: pack.listed_clips().clone().into_iter().collect(),
        not_shipped: Vec::new(),
        unreadable: named.iter().filter_map(|clip| clip.clone().err()).collect(),
    };
    let wanted: BTreeSet<_> = named
        .into_iter()
        .flatten()
        .flatten()
        .filter(|clip| !listing.lengths.contains_key(clip))
        .collect();

    progress.set_length(wanted.len() as u64);
    let read: Vec<_> = wanted
        .par_iter()
        .map(|clip| pack.read_clip(clip))
        .inspect(|_| progress.inc(1))
        .collect();
    for (clip, length) in wanted.into_iter().zip(read) {
        match length {
            Ok(Some(length)) => _ = listing.lengths.insert(clip, length),
            Ok(None) => listing.not_shipped.push(clip),
            Err(error) => listing.unreadable.push(error.into()),
        }
    }
    // A list that gains nothing is left alone, comments and all.
    if listing.lengths.len() > pack.listed_clips().len() || !listing.file.exists() {
        output::write(&listing.file, clips_to_yaml(&listing.lengths))?;
    }
    Ok(listing)
}
