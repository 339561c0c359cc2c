//! Finding a resource path among a pack's roots, without regard to letter case.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::cache::Cache;
use super::roots::{self, Root, WORK};
use super::tree::{Listing, Node};
use super::{Files, ResourceError};

/// The folders of `ymir work` and `sound` that usually come in archives of their own.
const USUAL_FOLDERS: [&str; 13] = [
    "common",
    "effect",
    "guild",
    "item",
    "monster",
    "monster2",
    "npc",
    "npc2",
    "npc_mount",
    "npc_pet",
    "pc",
    "pc2",
    "pc3",
];

/// A resource path as traces write it: in lower case, with `/`.
pub fn normalise(path: &str) -> String {
    path.to_ascii_lowercase().replace('\\', "/")
}

/// The usual folder that a normalised path lies in, such as `d:/ymir work/monster/`, if any.
pub fn usual_folder_of(path: &str) -> Option<&str> {
    let without_drive = path.strip_prefix("d:/").unwrap_or(path);
    let (first, rest) = without_drive.split_once('/')?;
    let (second, rest) = rest.split_once('/')?;
    let is_usual = [WORK, "sound"].contains(&first) && USUAL_FOLDERS.contains(&second);
    is_usual.then_some(&path[..path.len() - rest.len()])
}

/// The resource path that a file would usually have, given its normalised path in the pack.
pub(super) fn usual_path_of(file: &str) -> Option<String> {
    let parts: Vec<&str> = file.split('/').collect();
    let first = match parts.iter().position(|&part| part == WORK) {
        Some(work) => work + 1,
        // At most `pack` and an archive's name come before it.
        None => parts
            .iter()
            .take(3)
            .rposition(|it| USUAL_FOLDERS.contains(it))?,
    };
    Some(format!("d:/{WORK}/{}", parts[first..].join("/")))
}

/// All paths given to it are normalised resource paths.
pub(super) struct Index {
    pub files: Box<dyn Files>,
    top: Arc<Node>,
    roots: OnceLock<Result<Vec<Root>, ResourceError>>,
    /// By folder and ending.
    has_below: Cache<(String, &'static str), bool>,
    has_directly: Cache<(String, &'static str), bool>,
}

impl Index {
    pub fn new(files: Box<dyn Files>) -> Self {
        Self {
            files,
            top: Arc::default(),
            roots: OnceLock::new(),
            has_below: Cache::default(),
            has_directly: Cache::default(),
        }
    }

    fn listing<'a>(&self, node: &'a Node) -> Result<&'a Listing, ResourceError> {
        node.listing(&*self.files)
    }

    /// Each place where a folder lies, with its root, in the order of the search.
    fn places_of(&self, folder: &str) -> Result<Vec<(&Root, &Node)>, ResourceError> {
        let roots = self
            .roots
            .get_or_init(|| roots::find(&self.top, &*self.files));
        let (parts, mut places) = (parts_of(folder), Vec::new());
        for root in roots.as_ref().map_err(Clone::clone)? {
            if let Some((first, rest)) = parts.split_at_checked(root.left_out.len())
                && root.left_out == first
            {
                self.descend(&root.folder, rest, &mut |node| places.push((root, node)))?;
            }
        }
        Ok(places)
    }

    fn descend<'a>(
        &self,
        node: &'a Node,
        parts: &[&str],
        arrive: &mut impl FnMut(&'a Node),
    ) -> Result<(), ResourceError> {
        let Some((next, rest)) = parts.split_first() else {
            arrive(node);
            return Ok(());
        };
        for child in self.listing(node)?.folders_named(next) {
            self.descend(child, rest, arrive)?;
        }
        Ok(())
    }

    /// Each file that a path names, with its root, in the order of the search.
    pub fn copies(&self, path: &str) -> Result<Vec<(&Root, &Path)>, ResourceError> {
        let (folder, name) = split(path);
        let mut copies = Vec::new();
        for (root, node) in self.places_of(folder)? {
            let file = self.listing(node)?.files.get(name);
            copies.extend(file.map(|file| (root, file.as_path())));
        }
        Ok(copies)
    }

    pub fn find(&self, path: &str) -> Result<Option<&Path>, ResourceError> {
        Ok(self.copies(path)?.first().map(|&(_, file)| file))
    }

    /// Whether the copy that is found lies in the pack's own folder or an archive of its `Index`.
    pub fn is_chosen_by_rule(&self, path: &str) -> Result<bool, ResourceError> {
        Ok(self
            .copies(path)?
            .first()
            .is_some_and(|(root, _)| root.is_ranked))
    }

    /// Whether a path's own folder holds a file with this ending.
    pub fn has_beside(&self, path: &str, ending: &'static str) -> Result<bool, ResourceError> {
        let (folder, _) = split(path);
        self.has_directly.get_or_load((folder.into(), ending), || {
            for (_, node) in self.places_of(folder)? {
                if self.listing(node)?.has_file_ending(ending) {
                    return Ok(true);
                }
            }
            Ok(false)
        })
    }

    /// Whether a path's usual folder, or without one the pack, holds a file with this ending.
    pub fn has_around(&self, path: &str, ending: &'static str) -> Result<bool, ResourceError> {
        let folder = usual_folder_of(path);
        let key = (folder.unwrap_or_default().into(), ending);
        self.has_below.get_or_load(key, || {
            let nodes = match folder {
                Some(folder) => self.places_of(folder)?.into_iter().map(|it| it.1).collect(),
                None => vec![&*self.top],
            };
            // A folder that cannot be listed matters only to whoever needs a file in it.
            let listings = nodes.into_iter().flat_map(|node| node.walk(&*self.files));
            Ok(listings.flatten().any(|it| it.has_file_ending(ending)))
        })
    }

    /// Every file of the pack, sorted.
    pub fn all(&self) -> Result<Vec<&Path>, ResourceError> {
        self.top.all_files(&*self.files)
    }
}

/// A path's folder and its file name.
fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// `..` is resolved in the text, and is never a listed name, so no path climbs out of the pack.
fn parts_of(folder: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for (index, part) in folder.split('/').enumerate() {
        match part {
            "" | "." => {}
            "d:" if index == 0 => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts
}
