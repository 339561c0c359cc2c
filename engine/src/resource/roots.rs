//! The folders of a pack under which resource paths are looked up, whichever unpacker made them.

use std::sync::Arc;

use bstr::ByteSlice;

use super::tree::{Listing, Node};
use super::{Files, ResourceError};

/// The folder that nearly every resource path begins with.
pub(super) const WORK: &str = "ymir work";
/// Where a client keeps its archives.
const ARCHIVES: &str = "pack";
/// The file that gives the order of the archives.
const INDEX: &str = "index";
const MAX_INDEX_BYTES: u64 = 1 << 20;
/// What unpackers make of `d:`.
const DRIVES: [&str; 3] = ["d", "d:", "d_"];

pub(super) struct Root {
    pub folder: Arc<Node>,
    /// The folders that begin a resource path, and that the unpacker left out here.
    pub left_out: Vec<String>,
    /// Whether its place in the search is the client's or the user's, and not just its name's.
    pub is_ranked: bool,
}

/// The roots in the order of the search: the pack's own folder, the archives that `Index` lists,
/// the other archives, and last the guesses for those of them that have no `ymir work`.
pub(super) fn find(top: &Arc<Node>, files: &dyn Files) -> Result<Vec<Root>, ResourceError> {
    let mut containers = vec![top.listing(files)?];
    for folder in containers[0].folders_named(ARCHIVES) {
        containers.push(folder.listing(files)?);
    }
    let order = listed_archives(&containers, files)?;
    let rank = |name: &String| order.iter().position(|listed| listed == name);
    let mut archives: Vec<_> = containers.iter().flat_map(|it| &it.folders).collect();
    archives.sort_by_cached_key(|(name, _)| rank(name).unwrap_or(usize::MAX));

    let mut roots = vec![Root {
        folder: top.clone(),
        left_out: Vec::new(),
        is_ranked: true,
    }];
    for (name, archive) in archives {
        roots.extend(roots_of(name, archive, rank(name).is_some(), files)?);
    }
    roots.sort_by_key(|root| !root.is_ranked && !root.left_out.is_empty());
    Ok(roots)
}

fn roots_of(
    name: &str,
    archive: &Arc<Node>,
    is_ranked: bool,
    files: &dyn Files,
) -> Result<Vec<Root>, ResourceError> {
    let root = |folder: &Arc<Node>, left_out: &[&str]| Root {
        folder: folder.clone(),
        left_out: left_out.iter().map(|&part| part.into()).collect(),
        is_ranked,
    };
    let listing = archive.listing(files)?;
    let mut roots = vec![root(archive, &[])];
    for drive in DRIVES {
        roots.extend(listing.folders_named(drive).map(|it| root(it, &[])));
    }
    let has_whole_paths = roots.len() > 1 || listing.folders_named(WORK).next().is_some();
    // `sound/monster` is no part of `ymir work/monster`.
    if !has_whole_paths && ![WORK, ARCHIVES, "sound"].contains(&name) {
        roots.push(root(archive, &[WORK]));
        roots.push(root(archive, &[WORK, name]));
    }
    Ok(roots)
}

/// The archives' names in `Index`: after a line `PACK`, every second line.
fn listed_archives(
    containers: &[&Listing],
    files: &dyn Files,
) -> Result<Vec<String>, ResourceError> {
    let Some(file) = containers.iter().find_map(|it| it.files.get(INDEX)) else {
        return Ok(Vec::new());
    };
    let failed = |error| ResourceError::new(files.locate(file), None, error);
    let bytes = files.read(file, MAX_INDEX_BYTES).map_err(failed)?;
    let text = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&bytes);
    let lines = text.lines().map(<[u8]>::trim_ascii);
    let mut lines = lines.filter(|line| !line.is_empty());
    if !lines
        .next()
        .is_some_and(|it| it.eq_ignore_ascii_case(b"PACK"))
    {
        return Ok(Vec::new());
    }
    let names = lines.skip(1).step_by(2);
    Ok(names
        .map(|name| name.to_str_lossy().to_ascii_lowercase())
        .collect())
}
