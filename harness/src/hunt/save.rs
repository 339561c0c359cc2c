//! Saving what was caught as cases with `engine` goldens.

use std::path::Path;

use m2parity_engine::Mistakes;
use xxhash_rust::xxh3::xxh3_64;

use super::Catch;
use crate::Result;
use crate::format::case::CaseFile;
use crate::format::manifest::Provenance;
use crate::subject::Job;
use crate::suite::{self, GOLDEN_ENDINGS, NewGolden, StoredTrace, Suite, output};

/// Writes each case under `cases/COMMAND/` of the suite at `root`, and points its outcome at the
/// file.
/// A name ends in a hash of the case.
/// One that the suite has already is left as it is, edits and golden included.
pub fn save(catches: &mut [Catch], suite: &Suite, root: &Path, command: &str) -> Result<()> {
    let mut saved = Vec::new();
    for Catch { outcome, cause } in catches {
        let Some(mut case) = outcome.case.as_ref().map(|file| file.case.clone()) else {
            continue;
        };
        let first = outcome.failure().map(|difference| &difference.first);
        case.title = first.map_or("The subject gave no trace".into(), |first| {
            format!(
                "The subject differs in {} at tick {}",
                first.what(),
                first.tick
            )
        });
        let text = case.to_yaml();
        let topic = cause
            .first()
            .map(ToString::to_string)
            .or(first.map(|first| first.what()))
            .unwrap_or("error".into());
        let id = format!(
            "{command}/{}-{:08x}",
            topic.replace(|character: char| !character.is_ascii_alphanumeric(), "-"),
            xxh3_64(text.as_bytes()) as u32
        );
        let file = CaseFile::parse(&id, root.join(format!("cases/{id}.yaml")), text)?;
        let assets = suite.assets(&file)?;
        let job = Job {
            case: &file,
            assets: &assets,
        };
        let trace = StoredTrace::of(job.on_engine(Mistakes::NONE))?;
        (outcome.id, outcome.case) = (id, Some(file.clone()));
        let goldens = GOLDEN_ENDINGS.map(|ending| root.join(format!("golden/{}{ending}", file.id)));
        if !file.path.exists() && !goldens.iter().any(|golden| golden.exists()) {
            saved.push((file, assets, trace));
        }
    }
    if saved.is_empty() {
        return Ok(());
    }
    let goldens: Vec<_> = saved
        .iter()
        .map(|(file, assets, trace)| {
            NewGolden::new(file, assets, trace.clone(), Provenance::engine(command))
        })
        .collect();
    suite::store(root, &goldens)?;
    saved
        .iter()
        .try_for_each(|(file, ..)| output::write(&file.path, &file.text))
}
