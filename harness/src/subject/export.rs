//! Cases as files, for a port that cannot hold a conversation.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use m2parity_engine::resource::MAX_FILE_BYTES;
use rayon::prelude::*;
use tempfile::TempDir;

use super::Job;
use super::recorded::GREETING_FILE;
use crate::format::case::CaseFile;
use crate::format::export::{self, Export, Record};
use crate::format::greeting::{Aid, Capabilities, Greeting};
use crate::format::manifest::Reads;
use crate::format::protocol::{Hello, Request};
use crate::format::{files, json};
use crate::suite::output::{self, Content, Output};
use crate::suite::{Assets, Selection, Suite, hash};
use crate::{Error, Kind, Result};

pub struct Exported {
    pub cases: usize,
    /// Those of earlier exports into the folder that this one does without. They still count.
    pub earlier_aids: Vec<Aid>,
}

/// Writes `cases/ID.json`, `assets/NAME/`, `index.json`, `export.json` and `traces/hello.json`.
/// If a file of the user's is in the way, nothing is written.
pub fn export(
    suite: &Suite,
    selection: &Selection,
    aids: &BTreeSet<Aid>,
    folder: &Path,
) -> Result<Exported> {
    let capabilities = Capabilities {
        aids: aids.iter().copied().chain([Aid::Pack]).collect(),
        ..Capabilities::traces_only()
    };
    let ids = suite.select(selection)?.into_par_iter();
    let mut cases: Vec<_> = ids.map(|id| suite.case(id)).collect::<Result<_>>()?;
    cases.retain(|file| capabilities.obstacle(&file.case).is_none());

    let mut record = earlier_record(folder)?;
    let greeting_file = folder.join("traces").join(GREETING_FILE);
    let mut hello = read_greeting(&greeting_file, &capabilities)?;
    let assets = assets_of(suite, &cases, folder)?;
    refuse_edited(&assets, &record)?;
    let claim = |case: &CaseFile| {
        let file = folder.join(export::case_file(&case.id));
        Output::claim(&file, Content::ExportedCase)
    };
    let outputs: Vec<_> = cases.iter().map(claim).collect::<Result<_>>()?;

    // The record goes first, so that no aided case is ever here without it.
    record.aids.extend(&capabilities.aids);
    record.aids.extend(&hello.greeting.capabilities.aids);
    let hashes = assets.values().map(|bytes| hash(bytes));
    record.asset_hashes.extend(hashes);
    output::write(&folder.join(export::RECORD), json::to_pretty(&record))?;
    if !greeting_file.exists() || hello.greeting.capabilities.aids != record.aids {
        hello.greeting.capabilities.aids.clone_from(&record.aids);
        output::write(&greeting_file, json::to_pretty(&hello))?;
    }
    for (file, bytes) in &assets {
        output::write(file, bytes)?;
    }
    let cases_and_outputs = cases.par_iter().zip(outputs);
    cases_and_outputs.try_for_each(|(case, output)| output.write(message(suite, case, aids)?))?;
    let ids = Vec::from_iter(cases.iter().map(|file| &file.id));
    output::write(&folder.join(export::INDEX), json::to_pretty(&ids))?;
    Ok(Exported {
        cases: cases.len(),
        earlier_aids: Vec::from_iter(&record.aids - &capabilities.aids),
    })
}

fn earlier_record(folder: &Path) -> Result<Record> {
    if let Some(earlier) = Export::find(folder)? {
        return Ok(earlier.record);
    }
    let names = [export::INDEX, export::RECORD, "assets"];
    match names.iter().find(|name| folder.join(name).exists()) {
        Some(taken) => Err(Kind::Usage
            .error("this is not from an earlier export; export to a folder of its own")
            .in_file(folder.join(taken))),
        None => Ok(Record::default()),
    }
}

/// The user edits the greeting, so one that is there is kept.
fn read_greeting(file: &Path, capabilities: &Capabilities) -> Result<Hello> {
    if file.exists() {
        return Hello::parse(&files::read_text(file)?).map_err(|error| error.in_file(file));
    }
    Ok(Hello::new(Greeting {
        name: "recorded traces".into(),
        capabilities: capabilities.clone(),
    }))
}

fn pack_of(case: &CaseFile) -> PathBuf {
    format!("assets/{}", case.case.assets).into()
}

/// What the cases read of their packs, by the file that it goes to.
fn assets_of(
    suite: &Suite,
    cases: &[CaseFile],
    folder: &Path,
) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
    let mut by_pack = BTreeMap::<_, Vec<_>>::new();
    for case in cases {
        by_pack.entry(pack_of(case)).or_default().push(case);
    }
    let mut contents = BTreeMap::new();
    for (pack, cases) in by_pack {
        let (assets, pack) = (suite.assets(cases[0])?, folder.join(pack));
        if assets.holds(&pack) {
            let cause = "the export would become a part of its own pack; export to another folder";
            return Err(Kind::Usage.error(cause).in_file(pack));
        }
        let reads = Reads::of(&assets.pack, cases.iter().map(|file| &file.case))?;
        let staging = TempDir::with_prefix("m2parity-").map_err(Error::io(std::env::temp_dir()))?;
        assets.extract(reads.values(), staging.path())?;
        let staged = Assets::open(staging.path(), &assets.defines)?;
        for file in staged.pack.all_files()? {
            let bytes = staged.pack.files().read(file, MAX_FILE_BYTES);
            contents.insert(pack.join(file), bytes.map_err(Error::io(file))?);
        }
    }
    Ok(contents)
}

fn refuse_edited(assets: &BTreeMap<PathBuf, Vec<u8>>, record: &Record) -> Result<()> {
    for (file, new) in assets.iter().filter(|(file, _)| file.exists()) {
        let old = fs::read(file).map_err(Error::io(file))?;
        if old != *new && !record.asset_hashes.contains(&hash(&old)) {
            let cause = "this is not as an export left it, so nothing was written; move it away, \
                         or export to another folder";
            return Err(Kind::Usage.error(cause).in_file(file));
        }
    }
    Ok(())
}

/// The `case` message, whose pack is relative to the export.
fn message(suite: &Suite, case: &CaseFile, aids: &BTreeSet<Aid>) -> Result<String> {
    let assets = &*suite.assets(case)?;
    let mut assignment = Job { case, assets }.assignment(&(aids - &[Aid::Pack].into()))?;
    assignment.pack = Some(pack_of(case));
    assignment.defines = assets.defines.clone();
    Ok(json::to_string(&Request::Case(&assignment)) + "\n")
}
