//! A pack's folders, each listed once, when a lookup first passes through it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::{Files, ResourceError};

/// Deeper than any client's folders, and the end of a folder linked into itself.
const MAX_DEPTH: usize = 32;

#[derive(Default)]
pub(super) struct Node {
    path: PathBuf,
    listing: OnceLock<Result<Listing, ResourceError>>,
}

/// What a folder holds, by name in lower case.
#[derive(Default)]
pub(super) struct Listing {
    /// Sorted by name. Where the file system minds case, several may share a name.
    pub folders: Vec<(String, Arc<Node>)>,
    pub files: HashMap<String, PathBuf>,
}

impl Listing {
    pub fn folders_named(&self, wanted: &str) -> impl Iterator<Item = &Arc<Node>> {
        let first = self.folders.partition_point(|(name, _)| **name < *wanted);
        let after = self.folders.partition_point(|(name, _)| **name <= *wanted);
        self.folders[first..after].iter().map(|(_, node)| node)
    }

    pub fn has_file_ending(&self, ending: &str) -> bool {
        self.files.keys().any(|name| name.ends_with(ending))
    }
}

impl Node {
    pub fn listing(&self, files: &dyn Files) -> Result<&Listing, ResourceError> {
        let listing = self.listing.get_or_init(|| self.list(files));
        listing.as_ref().map_err(Clone::clone)
    }

    fn list(&self, files: &dyn Files) -> Result<Listing, ResourceError> {
        let failed = |error| ResourceError::new(files.locate(&self.path), None, error);
        let mut entries = files.list(&self.path).map_err(failed)?;
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        let mut listing = Listing::default();
        for entry in entries {
            let name = entry.name.to_string_lossy().to_ascii_lowercase();
            let path = self.path.join(&entry.name);
            if entry.is_folder {
                let node = Self {
                    path,
                    listing: OnceLock::new(),
                };
                listing.folders.push((name, Arc::new(node)));
            } else {
                listing.files.entry(name).or_insert(path);
            }
        }
        listing.folders.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(listing)
    }

    /// The listings of this folder and all below it, up to the first that fails.
    pub fn walk<'a>(
        &'a self,
        files: &'a dyn Files,
    ) -> impl Iterator<Item = Result<&'a Listing, ResourceError>> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let listing = pending.pop()?.listing_within_depth(files);
            match &listing {
                Ok(listing) => pending.extend(listing.folders.iter().map(|(_, node)| &**node)),
                Err(_) => pending.clear(),
            }
            Some(listing)
        })
    }

    fn listing_within_depth(&self, files: &dyn Files) -> Result<&Listing, ResourceError> {
        if self.path.components().count() > MAX_DEPTH {
            let cause = format!("folders are nested deeper than the limit of {MAX_DEPTH}");
            return Err(ResourceError::new(files.locate(&self.path), None, cause));
        }
        self.listing(files)
    }

    /// Every file in and below this folder, sorted.
    pub fn all_files<'a>(&'a self, files: &'a dyn Files) -> Result<Vec<&'a Path>, ResourceError> {
        let mut all = Vec::new();
        for listing in self.walk(files) {
            all.extend(listing?.files.values().map(PathBuf::as_path));
        }
        all.sort();
        Ok(all)
    }
}
