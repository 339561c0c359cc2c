//! Putting a tour into a suite without harming anything that a tour did not write.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use m2parity_engine::resource::{Folder, Pack};
use tempfile::TempDir;

use super::NAME;
use crate::format::manifest::Reads;
use crate::format::{files, json};
use crate::suite::{self, Assets, NewGolden, Options, Suite, output};
use crate::{Error, Kind, Result};

/// Lists the files that a tour put into the pack, and lies beside them.
const INVENTORY: &str = "tour.json";

pub struct Destination<'a> {
    root: &'a Path,
    pack: PathBuf,
    /// Nothing if there is no suite yet.
    suite: Option<Suite>,
    earlier_files: BTreeSet<String>,
}

/// Spelt alike on every system.
fn name_of(file: &Path) -> String {
    file.to_string_lossy().replace('\\', "/")
}

fn in_the_way(what: String, root: &Path) -> Error {
    Kind::Usage
        .error(format!(
            "{what}, so nothing was written; move it away or choose another --out"
        ))
        .in_file(root)
}

impl<'a> Destination<'a> {
    /// Refuses what can be refused before the work is done.
    pub fn claim(root: &'a Path, assets: &Assets, force: bool) -> Result<Self> {
        let absolute = std::path::absolute(root).map_err(Error::io(root))?;
        let existing = absolute
            .ancestors()
            .find_map(|folder| dunce::canonicalize(folder).ok());
        if existing.is_some_and(|folder| {
            assets
                .folder()
                .is_ok_and(|client| folder.starts_with(client))
        }) {
            let cause = "the suite would become a part of the client; choose an --out outside it";
            return Err(Kind::Usage.error(cause).in_file(root));
        }
        let suite = root
            .join("cases")
            .is_dir()
            .then(|| Suite::open(root, Options::default()))
            .transpose()?;
        if suite.is_none() && root.join("golden").join(NAME).exists() {
            return Err(in_the_way(format!("golden/{NAME} has no cases"), root));
        }
        let pack = root.join("cases/assets").join(NAME);
        let inventory = pack.join(INVENTORY);
        let earlier_files = match inventory.exists() {
            true => files::parse_json(&files::read_text(&inventory)?, &inventory)?,
            false => BTreeSet::new(),
        };
        let destination = Self {
            root,
            pack,
            suite,
            earlier_files,
        };
        if !force && (inventory.exists() || destination.earlier_cases().next().is_some()) {
            return Err(Kind::Usage
                .error("there is a tour here already; replacing it takes --force")
                .in_file(root));
        }
        Ok(destination)
    }

    fn earlier_cases(&self) -> impl Iterator<Item = &str> {
        self.suite.iter().flat_map(|suite| {
            suite
                .ids()
                .into_iter()
                .filter(|id| suite.provenance(id).is_from(NAME))
        })
    }

    pub fn fill(&self, assets: &Assets, goldens: &[NewGolden]) -> Result<()> {
        let staging = TempDir::with_prefix("m2parity-").map_err(Error::io(std::env::temp_dir()))?;
        let reads = Reads::of(&assets.pack, goldens.iter().map(|golden| &golden.case.case))?;
        assets.extract(reads.values(), staging.path())?;
        let staged = Assets::open(staging.path(), &assets.defines)?;
        let new_files = staged.pack.all_files()?;
        let ids: BTreeSet<_> = goldens.iter().map(|golden| &*golden.case.id).collect();
        self.refuse_collisions(&ids, &new_files)?;

        let outdated: Vec<_> = self
            .earlier_cases()
            .filter(|id| !ids.contains(id))
            .collect();
        if !outdated.is_empty() {
            suite::discard(self.root, &outdated)?;
        }
        suite::store(self.root, goldens)?;
        goldens
            .iter()
            .try_for_each(|golden| output::write(&golden.case.path, &golden.case.text))?;
        self.remove_earlier_files()?;
        let inventory: Vec<_> = new_files.iter().map(|file| name_of(file)).collect();
        output::write(&self.pack.join(INVENTORY), json::to_pretty(&inventory))?;
        staged.copy(new_files, &self.pack)
    }

    fn refuse_collisions(&self, ids: &BTreeSet<&str>, files: &[&Path]) -> Result<()> {
        if let Some(suite) = &self.suite
            && let Some(id) = suite
                .ids()
                .into_iter()
                .find(|id| ids.contains(id) && !suite.provenance(id).is_from(NAME))
        {
            let what = match suite.has_golden(id) {
                true => format!(
                    "{id} has a golden of kind {} that no tour wrote",
                    suite.provenance(id).kind
                ),
                false => format!("{id} is a case that no tour wrote"),
            };
            return Err(in_the_way(what, self.root));
        }
        let foreign = files.iter().find(|file| {
            !self.earlier_files.contains(&name_of(file)) && self.pack.join(file).exists()
        });
        foreign.map_or(Ok(()), |file| {
            Err(in_the_way(
                format!("no tour wrote cases/assets/{NAME}/{}", name_of(file)),
                self.root,
            ))
        })
    }

    /// Goes by what is in the folder, so that an edited inventory cannot name a file elsewhere.
    fn remove_earlier_files(&self) -> Result<()> {
        if self.earlier_files.is_empty() {
            return Ok(());
        }
        let folder = Folder(self.pack.clone());
        let present = Pack::new(folder, Default::default(), Default::default());
        let mut earlier = present
            .all_files()?
            .into_iter()
            .filter(|file| self.earlier_files.contains(&name_of(file)));
        earlier.try_for_each(|file| {
            fs::remove_file(self.pack.join(file)).map_err(Error::io(self.pack.join(file)))
        })
    }
}
