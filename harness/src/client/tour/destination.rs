//! Putting a tour into a suite without harming anything that a tour did not write.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::NAME;
use super::earlier::{Earlier, INVENTORY, files_in};
use crate::client::with_slashes;
use crate::format::json;
use crate::format::manifest::Reads;
use crate::suite::{self, Assets, Kept, NewGolden, Options, Suite, hash_text, output};
use crate::{Error, Kind, Result};

pub struct Destination<'a> {
    root: &'a Path,
    pack: PathBuf,
    earlier: Earlier,
    /// The suite's other cases, each with why it must stay.
    foreign: BTreeMap<String, String>,
}

fn in_the_way(what: &str, root: &Path) -> Error {
    let cause = format!("{what}, so nothing was written; move it away or choose another --out");
    Kind::Usage.error(cause).in_file(root)
}

impl<'a> Destination<'a> {
    /// Refuses what can be refused before the work is done.
    pub fn claim(root: &'a Path, assets: &Assets, force: bool) -> Result<Self> {
        if output::lies_in(root, assets.folder()?) {
            let cause = "the suite would become a part of the client; choose an --out outside it";
            return Err(Kind::Usage.error(cause).in_file(root));
        }
        if !root.join("cases").is_dir() && root.join("golden").join(NAME).exists() {
            return Err(in_the_way(&format!("golden/{NAME} has no cases"), root));
        }
        let pack = root.join("cases/assets").join(NAME);
        let earlier = Earlier::find(root, &pack)?;
        if earlier.is_some() && !force {
            let cause = "there is a tour here already; replacing it takes --force";
            return Err(Kind::Usage.error(cause).in_file(root));
        }
        let earlier = earlier.unwrap_or_default();
        if let Some(file) = &earlier.edited {
            return Err(in_the_way("this was edited after the tour wrote it", file));
        }
        Ok(Self {
            root,
            pack,
            earlier,
            foreign: foreign_cases(root)?,
        })
    }

    /// `cases` holds the text of each golden's case.
    pub fn fill(&self, assets: &Assets, goldens: &[NewGolden], cases: &[Kept]) -> Result<()> {
        let ids: BTreeSet<&str> = goldens.iter().map(NewGolden::id).collect();
        if let Some(why) = ids.iter().find_map(|&id| self.foreign.get(id)) {
            return Err(in_the_way(why, self.root));
        }
        let staging = TempDir::with_prefix("m2parity-").map_err(Error::io(std::env::temp_dir()))?;
        let units = goldens.iter().flat_map(NewGolden::units);
        assets.extract(
            Reads::of_units(&assets.pack, units)?.values(),
            staging.path(),
        )?;
        let files = self.files_to_copy(staging.path())?;

        let earlier_ids = self.earlier.ids.iter().map(String::as_str);
        let outdated = Vec::from_iter(earlier_ids.filter(|id| !ids.contains(id)));
        if !outdated.is_empty() {
            suite::discard(self.root, &outdated)?;
        }
        suite::store(self.root, goldens)?;
        for (golden, text) in goldens.iter().zip(cases) {
            let file = self.root.join(format!("cases/{}.yaml", golden.id()));
            output::write(&file, text.bytes()?)?;
        }
        self.replace_pack(staging.path(), &files)
    }

    /// The files of the new pack, unless one of the user's is in the place of any.
    fn files_to_copy(&self, staging: &Path) -> Result<BTreeSet<PathBuf>> {
        let files = files_in(staging)?;
        let mut new = files.difference(&self.earlier.pack_files);
        match new.find(|file| self.pack.join(file).exists()) {
            Some(file) => {
                let why = format!("no tour wrote cases/assets/{NAME}/{}", with_slashes(file));
                Err(in_the_way(&why, self.root))
            }
            None => Ok(files),
        }
    }

    fn replace_pack(&self, staging: &Path, files: &BTreeSet<PathBuf>) -> Result<()> {
        let read = |file| std::fs::read(staging.join(file)).map_err(Error::io(staging.join(file)));
        let mut inventory = BTreeMap::new();
        for file in files {
            inventory.insert(with_slashes(file), hash_text(&read(file)?));
        }
        for file in &self.earlier.pack_files {
            output::remove(&self.pack.join(file))?;
        }
        // The inventory goes first: if we are stopped, every file that we wrote is known as ours.
        output::write(&self.pack.join(INVENTORY), json::to_pretty(&inventory))?;
        for file in files {
            output::write(&self.pack.join(file), read(file)?)?;
        }
        Ok(())
    }
}

fn foreign_cases(root: &Path) -> Result<BTreeMap<String, String>> {
    let mut foreign = BTreeMap::new();
    if !root.join("cases").is_dir() {
        return Ok(foreign);
    }
    let suite = Suite::open(root, Options::default())?;
    for id in suite.ids() {
        let provenance = suite.provenance(id);
        if provenance.is_from(NAME) {
            continue;
        }
        let why = if suite.has_golden(id) {
            format!(
                "{id} has a golden of kind {} that no tour wrote",
                provenance.kind
            )
        } else {
            format!("{id} is a case that no tour wrote")
        };
        foreign.insert(id.into(), why);
    }
    Ok(foreign)
}
