//! What an earlier tour wrote into a suite, and what its user has changed since.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use m2parity_engine::resource::{Folder, Pack};
use serde::Deserialize;

use super::NAME;
use crate::client::with_slashes;
use crate::format::manifest::{self, Manifest};
use crate::format::{clips, files};
use crate::suite::{self, hash_text};
use crate::{Error, Result};

/// Lists the files that a tour put into the pack, and lies beside them.
pub const INVENTORY: &str = "tour.json";

#[derive(Deserialize)]
#[serde(untagged)]
enum Inventory {
    /// Each file with the hash of its text.
    Hashes(BTreeMap<String, String>),
    /// As release 0.1.0 wrote it.
    Names(BTreeSet<String>),
}

#[derive(Default)]
pub struct Earlier {
    pub ids: BTreeSet<String>,
    /// The files of its pack that are still there, relative to the pack.
    pub pack_files: BTreeSet<PathBuf>,
    /// The first file that is no longer as the tour wrote it.
    pub edited: Option<PathBuf>,
}

impl Earlier {
    /// Nothing if the suite at `root` has no tour.
    pub fn find(root: &Path, pack: &Path) -> Result<Option<Self>> {
        let (manifest_file, inventory_file) = (root.join(manifest::FILE), pack.join(INVENTORY));
        let mut manifest = Manifest::default();
        if manifest_file.exists() {
            manifest = Manifest::parse(&files::read_text(&manifest_file)?, &manifest_file)?;
        }
        let mut earlier = Self::default();
        for (id, entry) in &manifest.goldens {
            if entry.provenance.is_from(NAME) {
                earlier.ids.insert(id.clone());
                earlier.edited = earlier.edited.or(suite::edited_file(root, id, entry)?);
            }
        }
        if !inventory_file.exists() {
            return Ok((!earlier.ids.is_empty()).then_some(earlier));
        }
        let inventory = files::parse_json(&files::read_text(&inventory_file)?, &inventory_file)?;
        earlier.add_pack(pack, &inventory, &manifest)?;
        Ok(Some(earlier))
    }

    /// Goes by what is in the folder, so that an edited inventory cannot name a file elsewhere.
    fn add_pack(&mut self, pack: &Path, inventory: &Inventory, manifest: &Manifest) -> Result<()> {
        let hashes = manifest.reads.values().flat_map(|it| it.files.values());
        let recorded: BTreeSet<&String> = hashes.flatten().collect();
        for file in files_in(pack)? {
            let (name, path) = (with_slashes(&file), pack.join(&file));
            let read = || fs::read(&path).map_err(Error::io(&path));
            let is_as_written = match inventory {
                Inventory::Hashes(hashes) if let Some(hash) = hashes.get(&name) => {
                    hash_text(&read()?) == *hash
                }
                Inventory::Names(names) if names.contains(&name) => match &*name {
                    clips::FILE => lists_recorded_lengths(&path, manifest)?,
                    _ => recorded.contains(&suite::hash(&read()?)),
                },
                _ => continue,
            };
            if !is_as_written {
                self.edited.get_or_insert(path);
            }
            self.pack_files.insert(file);
        }
        Ok(())
    }
}

/// Relative to the folder.
pub fn files_in(folder: &Path) -> Result<BTreeSet<PathBuf>> {
    let pack = Pack::new(
        Folder(folder.into()),
        Default::default(),
        Default::default(),
    );
    Ok(pack.all_files()?.into_iter().map(PathBuf::from).collect())
}

/// Whether a `clips.yaml` holds nothing but its first line and lengths that the manifest has.
fn lists_recorded_lengths(file: &Path, manifest: &Manifest) -> Result<bool> {
    let text = files::read_text(file)?;
    let recorded: BTreeMap<_, _> = manifest.reads.values().flat_map(|it| &it.clips).collect();
    for (path, clip) in clips::parse(&text, file)? {
        let length = recorded.get(&path).map(|it| it.replace("missing", "null"));
        if length != Some(clips::spell(clip)) {
            return Ok(false);
        }
    }
    Ok(!text.lines().skip(1).any(|line| line.contains('#')))
}
