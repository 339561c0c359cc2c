//! What `export` keeps in its folder about all the exports into it.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::files;
use super::greeting::Aid;
use crate::Result;

/// The ids of the last export's cases.
pub const INDEX: &str = "index.json";
pub const RECORD: &str = "export.json";

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Record {
    /// Every aid that a case here has had. A trace does not say which it was made with.
    pub aids: BTreeSet<Aid>,
    /// Of every asset that was written, which tells it from one that the user has edited.
    pub asset_hashes: BTreeSet<String>,
}

pub struct Export {
    pub ids: BTreeSet<String>,
    pub record: Record,
}

impl Export {
    /// Nothing if the folder is no export, whatever files of these names it has.
    pub fn find(folder: &Path) -> Result<Option<Self>> {
        let (index, record) = (folder.join(INDEX), folder.join(RECORD));
        let ids = read::<BTreeSet<String>>(&index);
        if let Ok(record) = read(&record) {
            let ids = if index.exists() { ids? } else { [].into() };
            return Ok(Some(Self { ids, record }));
        }
        // The record is not needed to tell an index, whose cases lie beside it.
        let is_exported = |id: &String| folder.join(case_file(id)).exists();
        match ids {
            Ok(ids) if ids.iter().any(is_exported) => {
                let record = record.exists().then(|| read(&record)).transpose()?;
                let record = record.unwrap_or_default();
                Ok(Some(Self { ids, record }))
            }
            _ => Ok(None),
        }
    }
}

/// Relative to the export.
pub fn case_file(id: &str) -> String {
    format!("cases/{id}.json")
}

fn read<T: serde::de::DeserializeOwned>(file: &Path) -> Result<T> {
    files::parse_json(&files::read_text(file)?, file)
}
