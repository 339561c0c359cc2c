//! Saving shrunk cases with `engine` goldens.

use std::path::Path;

use m2parity_engine::Mistakes;
use xxhash_rust::xxh3::xxh3_64;

use super::ShrunkCase;
use crate::Result;
use crate::format::case::CaseFile;
use crate::format::manifest::Provenance;
use crate::subject::Job;
use crate::suite::{self, GOLDEN_ENDINGS, NewGolden, StoredTrace, Suite, output};

/// Writes each case under `cases/COMMAND/` of the suite at `root`, and points its outcome at the
/// file. One that the suite has already is left as it is, edits and golden included.
pub fn save(found: &mut [ShrunkCase], suite: &Suite, root: &Path, command: &str) -> Result<()> {
    let mut new_cases = Vec::new();
    for shrunk in found {
        let Some(file) = as_file(shrunk, root, command)? else {
            continue;
        };
        shrunk.outcome.id = file.id.clone();
        shrunk.outcome.case = Some(file.clone());
        if !exists(&file, root) {
            new_cases.push((suite.assets(&file)?, file));
        }
    }
    if new_cases.is_empty() {
        return Ok(());
    }
    let mut goldens = Vec::new();
    for (assets, case) in &new_cases {
        let trace = StoredTrace::of(Job { case, assets }.on_engine(Mistakes::NONE))?;
        goldens.push(NewGolden::new(
            case,
            assets,
            trace,
            Provenance::engine(command),
        ));
    }
    suite::store(root, &goldens)?;
    for (_, file) in &new_cases {
        output::write(&file.path, &file.text)?;
    }
    Ok(())
}

/// Gives it a title, and a name that ends in a hash of its text.
fn as_file(shrunk: &ShrunkCase, root: &Path, command: &str) -> Result<Option<CaseFile>> {
    let Some(mut case) = shrunk.outcome.case.as_ref().map(|file| file.case.clone()) else {
        return Ok(None);
    };
    let mut topic = "error".to_owned();
    case.title = "The subject gave no trace".into();
    if let Some(failure) = shrunk.outcome.failure() {
        topic = failure.first.what();
        case.title = format!(
            "The subject differs in {topic} at tick {}",
            failure.first.tick
        );
    }
    let topic = shrunk.suspects.first().copied().unwrap_or(&topic);
    let topic = topic.replace(|it: char| !it.is_ascii_alphanumeric(), "-");

    let text = case.to_yaml();
    let id = format!("{command}/{topic}-{:08x}", xxh3_64(text.as_bytes()) as u32);
    CaseFile::parse(&id, root.join(format!("cases/{id}.yaml")), text).map(Some)
}

fn exists(file: &CaseFile, root: &Path) -> bool {
    let goldens = GOLDEN_ENDINGS.map(|ending| root.join(format!("golden/{}{ending}", file.id)));
    file.path.exists() || goldens.iter().any(|golden| golden.exists())
}
