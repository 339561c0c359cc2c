//! Adding goldens to a suite. Nothing else writes one, so each has its entry in the manifest.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::reads::{Unit, hash};
use super::staleness::hash_text;
use super::{Assets, GOLDEN_ENDINGS, Kept, Spool, StoredTrace, output};
use crate::format::case::CaseFile;
use crate::format::json;
use crate::format::manifest::{self, Coverage, Entry, Manifest, Provenance, Reads, SourceKind};
use crate::{Error, Kind, Result};

/// A trace, ready to be stored as the golden of a case.
pub struct NewGolden<'a> {
    id: String,
    assets: &'a Assets,
    pub provenance: Provenance,
    pub only: Option<Coverage>,
    case_hash: String,
    units: BTreeSet<Unit>,
    trace: Kept,
    trace_hash: String,
    is_compressed: bool,
}

impl<'a> NewGolden<'a> {
    /// The case's `text` must be what its file holds.
    pub fn new(
        case: &CaseFile,
        assets: &'a Assets,
        trace: impl Into<StoredTrace>,
        provenance: Provenance,
    ) -> Self {
        let trace = trace.into();
        Self {
            id: case.id.clone(),
            assets,
            provenance,
            only: None,
            case_hash: hash_text(case.text.as_bytes()),
            units: Unit::all_of(&case.case),
            trace_hash: trace.hash(),
            is_compressed: trace.is_compressed,
            trace: Kept::InMemory(trace.bytes),
        }
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    /// What its case reads of the pack.
    pub fn units(&self) -> &BTreeSet<Unit> {
        &self.units
    }

    /// For when there are too many goldens to hold in memory.
    pub fn move_to(&mut self, spool: &Spool) -> Result<()> {
        self.trace = spool.keep(&self.trace.bytes()?)?;
        Ok(())
    }
}

fn update_manifest(root: &Path, change: impl FnOnce(&mut Manifest) -> Result<()>) -> Result<()> {
    let path = root.join(manifest::FILE);
    output::update(&path, |text| {
        let parsed = text.map(|text| Manifest::parse(text, &path));
        let mut manifest = parsed.transpose()?.unwrap_or_default();
        change(&mut manifest)?;
        manifest.drop_unused_reads();
        Ok(json::to_pretty(&manifest))
    })
}

/// The plain one and the compressed one.
fn golden_files(root: &Path, id: &str) -> [PathBuf; 2] {
    GOLDEN_ENDINGS.map(|ending| root.join(format!("golden/{id}{ending}")))
}

/// The file of a case or its golden that has been changed since they were stored, if any.
pub fn edited_file(root: &Path, id: &str, entry: &Entry) -> Result<Option<PathBuf>> {
    let [plain, compressed] = golden_files(root, id);
    let hash_text: fn(&[u8]) -> String = hash_text;
    let files = [
        (
            root.join(format!("cases/{id}.yaml")),
            hash_text,
            &entry.case,
        ),
        (plain, hash_text, &entry.trace),
        (compressed, hash, &entry.trace),
    ];
    for (file, hash_of, recorded) in files {
        if file.exists() && hash_of(&std::fs::read(&file).map_err(Error::io(&file))?) != *recorded {
            return Ok(Some(file));
        }
    }
    Ok(None)
}

/// Removes cases from the suite at `root`, with their goldens.
pub fn discard(root: &Path, ids: &[&str]) -> Result<()> {
    for id in ids {
        output::remove(&root.join(format!("cases/{id}.yaml")))?;
        for file in golden_files(root, id) {
            output::remove(&file)?;
        }
    }
    update_manifest(root, |manifest| {
        manifest.goldens.retain(|id, _| !ids.contains(&id.as_str()));
        Ok(())
    })
}

/// Writes goldens into the suite at `root`, replacing any of the same ids.
/// Our engine's never replace those of another kind, and a port's never the client's.
pub fn store(root: &Path, goldens: &[NewGolden]) -> Result<()> {
    let (entries, reads) = describe(goldens)?;
    // The manifest goes first: if we are stopped, a golden may be stale, but never of unknown
    // source.
    update_manifest(root, |manifest| {
        for golden in goldens {
            let old = manifest.goldens.remove(&golden.id);
            refuse_lesser_evidence(root, golden, old.map(|old| old.provenance))?;
        }
        for (golden, entry) in goldens.iter().zip(entries) {
            if manifest.defines != golden.assets.defines && !manifest.goldens.is_empty() {
                let cause = "the suite's other goldens were recorded with other defines; use a \
                             suite of its own";
                return Err(Kind::Usage.error(cause).in_file(root.join(manifest::FILE)));
            }
            manifest.defines.clone_from(&golden.assets.defines);
            manifest.goldens.insert(golden.id.clone(), entry);
        }
        manifest.reads.extend(reads);
        Ok(())
    })?;

    for golden in goldens {
        let [plain, compressed] = golden_files(root, &golden.id);
        let (wanted, other) = if golden.is_compressed {
            (compressed, plain)
        } else {
            (plain, compressed)
        };
        output::write(&wanted, golden.trace.bytes()?)?;
        output::remove(&other)?;
    }
    Ok(())
}

/// Each golden's entry in the manifest, and the reads that those name.
fn describe(goldens: &[NewGolden]) -> Result<(Vec<Entry>, BTreeMap<String, Reads>)> {
    let (mut entries, mut all_reads) = (Vec::new(), BTreeMap::new());
    for sharing in goldens.chunk_by(|a, b| std::ptr::eq(a.assets, b.assets)) {
        let units = sharing.iter().flat_map(NewGolden::units);
        let mut keys = BTreeMap::new();
        for (unit, reads) in Reads::of_units(&sharing[0].assets.pack, units)? {
            let key = reads.digest();
            keys.insert(unit, key.clone());
            all_reads.insert(key, reads);
        }
        for golden in sharing {
            entries.push(Entry {
                provenance: golden.provenance.clone(),
                case: golden.case_hash.clone(),
                trace: golden.trace_hash.clone(),
                reads: golden.units.iter().map(|unit| keys[unit].clone()).collect(),
                only: golden.only.clone(),
            });
        }
    }
    Ok((entries, all_reads))
}

fn refuse_lesser_evidence(root: &Path, new: &NewGolden, old: Option<Provenance>) -> Result<()> {
    let kind = old.unwrap_or_default().kind;
    let whose = match (new.provenance.kind, kind) {
        (SourceKind::Engine, old) if old != SourceKind::Engine => "our own engine's",
        (SourceKind::Port, SourceKind::Client) => "a port's",
        _ => return Ok(()),
    };
    let files = golden_files(root, &new.id);
    let Some(file) = files.iter().find(|file| file.exists()) else {
        return Ok(());
    };
    let cause = format!(
        "nothing was written: {whose} trace never replaces a golden of kind {kind}. \
         Give the --subject that recorded it, or delete it first"
    );
    Err(Kind::Usage.error(cause).in_file(file))
}
