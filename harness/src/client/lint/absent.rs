//! Telling a file that the client lacks from one whose archive was not unpacked.

use std::collections::{BTreeMap, BTreeSet};

use m2parity_engine::resource::{Pack, usual_folder_of};

use super::Finding;
use crate::Result;
use crate::format::lint_code::Code;
use crate::words::{Phrase, phrase};

/// From this many absent files on, a few that are there may be strays from a patch.
pub const MANY: usize = 10;
/// How many times more files must be absent than present for that.
const ABSENT_PER_STRAY: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileKind {
    Model,
    Motion,
    Clip,
    Effect,
    Audio,
}

impl FileKind {
    /// The endings of the files that show an archive with this kind to have been unpacked.
    fn endings(self) -> &'static [&'static str] {
        match self {
            Self::Model => &[".msm", ".msa"],
            Self::Motion => &[".msa"],
            Self::Clip => &[".gr2"],
            // A server's copy of a folder has neither effects nor clips.
            Self::Effect => &[".mse", ".msf", ".gr2"],
            Self::Audio => &[".wav", ".mp3"],
        }
    }

    /// What is counted as one absence. A misspelt folder loses all its motions at once.
    fn unit_of(self, path: &str) -> &str {
        match self {
            Self::Motion => path.rsplit_once('/').map_or(path, |(folder, _)| folder),
            _ => path,
        }
    }

    fn name(self) -> Phrase {
        match self {
            Self::Model => phrase!("lint.kind.models"),
            Self::Motion => phrase!("lint.kind.motions"),
            Self::Clip => phrase!("lint.kind.clips"),
            Self::Effect => phrase!("lint.kind.effects"),
            Self::Audio => phrase!("lint.kind.audio"),
        }
    }
}

/// A file that another names.
pub struct Reference {
    pub kind: FileKind,
    /// Its normalised resource path.
    pub path: String,
    pub presence: Presence,
}

pub enum Presence {
    Found,
    /// With what to report if its archive was unpacked.
    Absent(Finding),
    NotShipped,
}

/// Adds a finding for each absent file, or one note for each kind that was not unpacked.
/// Gives the paths that the notes cover.
pub fn judge(
    pack: &Pack,
    references: Vec<Reference>,
    findings: &mut Vec<Finding>,
) -> Result<BTreeSet<String>> {
    let mostly_absent = mostly_absent(&references);
    let mut not_shipped = BTreeMap::<FileKind, Vec<String>>::new();
    for Reference {
        kind,
        path,
        presence,
    } in references
    {
        match presence {
            Presence::Found => {}
            Presence::Absent(finding) if was_unpacked(pack, kind, &path, &mostly_absent)? => {
                findings.push(finding);
            }
            _ => not_shipped.entry(kind).or_default().push(path),
        }
    }
    for (&kind, paths) in &not_shipped {
        findings.push(Finding::of_pack(Code::NotShipped, pack, note(kind, paths)));
    }
    Ok(not_shipped.into_values().flatten().collect())
}

type Area = (FileKind, String);

fn area_of(kind: FileKind, path: &str) -> Area {
    (kind, usual_folder_of(path).unwrap_or_default().into())
}

fn mostly_absent(references: &[Reference]) -> BTreeSet<Area> {
    let mut areas = BTreeMap::<Area, (BTreeSet<&str>, BTreeSet<&str>)>::new();
    for Reference {
        kind,
        path,
        presence,
    } in references
    {
        let (found, absent) = areas.entry(area_of(*kind, path)).or_default();
        match presence {
            Presence::Found => found.insert(kind.unit_of(path)),
            _ => absent.insert(kind.unit_of(path)),
        };
    }
    areas.retain(|_, (found, absent)| absent.len() >= MANY.max(ABSENT_PER_STRAY * found.len()));
    areas.into_keys().collect()
}

fn was_unpacked(
    pack: &Pack,
    kind: FileKind,
    path: &str,
    mostly_absent: &BTreeSet<Area>,
) -> Result<bool> {
    // A player's model lies beside the script.
    if kind == FileKind::Model && !path.contains('/') {
        return Ok(true);
    }
    let has_only_strays = mostly_absent.contains(&area_of(kind, path));
    for ending in kind.endings() {
        if pack.has_beside(path, ending)? || !has_only_strays && pack.ships(path, ending)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn note(kind: FileKind, paths: &[String]) -> Phrase {
    let folders = BTreeSet::from_iter(paths.iter().filter_map(|path| usual_folder_of(path)));
    let (kind, count) = (kind.name(), paths.len());
    if folders.is_empty() {
        return phrase!("lint.not-shipped", kind, count);
    }
    let folders = Vec::from_iter(folders).join(", ");
    phrase!("lint.not-shipped-in", kind, count, folders)
}
