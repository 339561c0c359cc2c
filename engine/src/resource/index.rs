//! Finding a resource path among a pack's roots, without regard to letter case.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use foldhash::HashMap;

use super::{Files, ResourceError};

/// Deeper than any client's folders, and the end of a folder linked into itself.
const MAX_DEPTH: usize = 32;

/// A resource path as traces write it: in lower case, with `/`.
pub fn normalise(path: &str) -> String {
    path.to_ascii_lowercase().replace('\\', "/")
}

/// Lists each folder once, when a lookup first passes through it.
pub(super) struct Index {
    pub files: Box<dyn Files>,
    top: Node,
}

#[derive(Default)]
struct Node {
    path: PathBuf,
    listing: OnceLock<Result<Listing, ResourceError>>,
}

#[derive(Default)]
struct Listing {
    /// Sorted by name. Where the file system minds case, several may share a name.
    folders: Vec<(String, Node)>,
    files: HashMap<String, PathBuf>,
    has_clips: bool,
}

impl Index {
    pub fn new(files: Box<dyn Files>) -> Self {
        Self {
            files,
            top: Node::default(),
        }
    }

    fn listing<'a>(&self, node: &'a Node) -> Result<&'a Listing, ResourceError> {
        let list = || {
            let failed = |error| ResourceError::new(self.files.locate(&node.path), None, error);
            let mut entries = self.files.list(&node.path).map_err(failed)?;
            entries.sort_by(|a, b| a.name.cmp(&b.name));
            let mut listing = Listing::default();
            for entry in entries {
                let (name, path) = (
                    entry.name.to_string_lossy().to_ascii_lowercase(),
                    node.path.join(&entry.name),
                );
                if entry.is_folder {
                    listing.folders.push((
                        name,
                        Node {
                            path,
                            ..Node::default()
                        },
                    ));
                } else {
                    listing.has_clips |= name.ends_with(".gr2");
                    listing.files.entry(name).or_insert(path);
                }
            }
            listing.folders.sort_by(|a, b| a.0.cmp(&b.0));
            Ok(listing)
        };
        node.listing
            .get_or_init(list)
            .as_ref()
            .map_err(Clone::clone)
    }

    /// The listings of a normalised path's folder under each root, in the order of the search, and its file name.
    fn folders_of<'a>(&self, path: &'a str) -> Result<(Vec<&Listing>, &'a str), ResourceError> {
        let path = path.strip_prefix("d:/").unwrap_or(path);
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        // `..` is resolved in the text, and is never a listed name, so no path climbs out of the pack.
        let mut parts = Vec::new();
        for part in folder.split('/') {
            match part {
                "" | "." => {}
                ".." if parts.last().is_some_and(|&last| last != "..") => _ = parts.pop(),
                _ => parts.push(part),
            }
        }
        let top = self.listing(&self.top)?;
        let roots = top.folders.iter().map(|(_, node)| self.listing(node));
        let mut listings: Vec<_> = [Ok(top)]
            .into_iter()
            .chain(roots)
            .collect::<Result<_, _>>()?;
        for part in parts {
            let matches = listings.into_iter().flat_map(|listing| {
                let first = listing
                    .folders
                    .partition_point(|(name, _)| name.as_str() < part);
                listing.folders[first..]
                    .iter()
                    .take_while(move |(name, _)| name == part)
            });
            listings = matches
                .map(|(_, node)| self.listing(node))
                .collect::<Result<_, _>>()?;
        }
        Ok((listings, name))
    }

    pub fn find(&self, path: &str) -> Result<Option<&Path>, ResourceError> {
        let (listings, name) = self.folders_of(path)?;
        Ok(listings
            .into_iter()
            .find_map(|listing| listing.files.get(name))
            .map(PathBuf::as_path))
    }

    pub fn has_clips_beside(&self, path: &str) -> Result<bool, ResourceError> {
        Ok(self
            .folders_of(path)?
            .0
            .iter()
            .any(|listing| listing.has_clips))
    }

    /// Every file of the pack, sorted.
    pub fn all(&self) -> Result<Vec<&Path>, ResourceError> {
        let (mut files, mut pending) = (Vec::new(), vec![&self.top]);
        while let Some(node) = pending.pop() {
            if node.path.components().count() > MAX_DEPTH {
                let cause = format!("folders are nested deeper than the limit of {MAX_DEPTH}");
                return Err(ResourceError::new(
                    self.files.locate(&node.path),
                    None,
                    cause,
                ));
            }
            let listing = self.listing(node)?;
            files.extend(listing.files.values().map(PathBuf::as_path));
            pending.extend(listing.folders.iter().map(|(_, node)| node));
        }
        files.sort();
        Ok(files)
    }
}
