//! Adding goldens to a suite. Nothing else writes one, so each has its entry in the manifest.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use flate2::write::GzEncoder;

use super::reads::Unit;
use super::staleness::{hash_golden, hash_text};
use super::{Assets, GOLDEN_ENDINGS, output};
use crate::format::case::CaseFile;
use crate::format::manifest::{self, Coverage, Entry, Manifest, Provenance, Reads};
use crate::format::trace::Trace;
use crate::format::{files, json};
use crate::{Error, Kind, Result};

/// A longer trace is stored compressed.
const PLAIN_BYTES: usize = 64 << 10;

/// A trace, ready to be stored as the golden of a case.
pub struct NewGolden<'a> {
    pub case: &'a CaseFile,
    pub assets: &'a Assets,
    pub provenance: Provenance,
    pub only: Option<Coverage>,
    stored: Vec<u8>,
    compressed: bool,
}

impl<'a> NewGolden<'a> {
    /// The case's `text` must be what its file holds.
    pub fn new(
        case: &'a CaseFile,
        assets: &'a Assets,
        trace: &Trace,
        provenance: Provenance,
    ) -> Self {
        let mut stored = trace.to_jsonl();
        let compressed = stored.len() > PLAIN_BYTES;
        if compressed {
            let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::new(3));
            stored = encoder
                .write_all(&stored)
                .and_then(|()| encoder.finish())
                .expect("a vector takes any number of bytes");
        }
        Self {
            case,
            assets,
            provenance,
            only: None,
            stored,
            compressed,
        }
    }
}

fn read_manifest(path: &Path) -> Result<Manifest> {
    if path.exists() {
        Manifest::parse(&files::read_text(path)?, path)
    } else {
        Ok(Manifest::default())
    }
}

/// Removes cases from the suite at `root`, with their goldens.
pub fn discard(root: &Path, ids: &[&str]) -> Result<()> {
    let path = root.join(manifest::FILE);
    let mut manifest = read_manifest(&path)?;
    for id in ids {
        let goldens = GOLDEN_ENDINGS.map(|ending| root.join(format!("golden/{id}{ending}")));
        for file in goldens
            .into_iter()
            .chain([root.join(format!("cases/{id}.yaml"))])
            .filter(|file| file.exists())
        {
            std::fs::remove_file(&file).map_err(Error::io(file))?;
        }
        manifest.goldens.remove(*id);
    }
    manifest.drop_unused_reads();
    output::write(&path, json::to_pretty(&manifest))
}

/// Writes goldens into the suite at `root`, replacing any of the same ids.
pub fn store(root: &Path, goldens: &[NewGolden]) -> Result<()> {
    let path = root.join(manifest::FILE);
    let mut manifest = read_manifest(&path)?;
    goldens
        .iter()
        .for_each(|golden| _ = manifest.goldens.remove(&golden.case.id));

    for sharing in goldens.chunk_by(|a, b| std::ptr::eq(a.assets, b.assets)) {
        let assets = sharing[0].assets;
        if manifest.defines != assets.defines && !manifest.goldens.is_empty() {
            return Err(Kind::Usage
                .error(
                    "the suite's other goldens were recorded with other defines; use a suite \
                        of its own",
                )
                .in_file(path));
        }
        manifest.defines.clone_from(&assets.defines);
        let mut keys = BTreeMap::new();
        for (unit, reads) in
            Reads::of(&assets.pack, sharing.iter().map(|golden| &golden.case.case))?
        {
            manifest.reads.insert(
                keys.entry(unit).or_insert(reads.digest()).clone(),
                reads.into(),
            );
        }
        for golden in sharing {
            let entry = Entry {
                provenance: golden.provenance.clone(),
                case: hash_text(golden.case.text.as_bytes()),
                trace: hash_golden(&golden.stored, golden.compressed),
                reads: Unit::all_of(&golden.case.case)
                    .iter()
                    .map(|unit| keys[unit].clone())
                    .collect(),
                only: golden.only.clone(),
            };
            manifest.goldens.insert(golden.case.id.clone(), entry);
        }
    }
    manifest.drop_unused_reads();
    // The manifest goes first: if we are stopped, a golden may be stale, but never of unknown
    // source.
    output::write(&path, json::to_pretty(&manifest))?;

    for golden in goldens {
        let [plain, compressed] =
            GOLDEN_ENDINGS.map(|ending| root.join("golden").join(golden.case.id.clone() + ending));
        let (wanted, other) = if golden.compressed {
            (compressed, plain)
        } else {
            (plain, compressed)
        };
        output::write(&wanted, &golden.stored)?;
        if other.exists() {
            std::fs::remove_file(&other).map_err(Error::io(other))?;
        }
    }
    Ok(())
}
