//! Where each golden came from, and what it was recorded with.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::OnceLock;

use bstr::ByteSlice;
use m2parity_engine::resource::Pack;
use m2parity_engine::resource::script::Defines;
use m2parity_engine::{Field, RecordType};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use super::reads::{Reads, hash};
use crate::{Kind, Result, files};

pub const FILE: &str = "golden/manifest.json";
const VERSION: u32 = 1;

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum SourceKind {
    /// The client's own code. Only this is evidence about the client.
    Client,
    Port,
    /// Our own engine.
    Engine,
    /// The suite has no manifest, or the manifest has no entry for the golden.
    #[default]
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Provenance {
    pub kind: SourceKind,
    pub source: String,
}

impl Provenance {
    /// Whether any release's engine made the golden for this command.
    pub fn is_from(&self, command: &str) -> bool {
        self.kind == SourceKind::Engine && self.source.starts_with(&format!("m2parity {command}, "))
    }

    /// Of a golden that our engine made for a command.
    pub fn engine(command: &str) -> Self {
        Self {
            kind: SourceKind::Engine,
            source: format!("m2parity {command}, engine {}", env!("CARGO_PKG_VERSION")),
        }
    }
}

/// All that the subject of a capture reported, where that was not everything.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Coverage {
    pub records: BTreeSet<RecordType>,
    pub state: BTreeSet<Field>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    #[serde(flatten)]
    pub provenance: Provenance,
    pub case: String,
    pub trace: String,
    /// Keys of [`Manifest::reads`].
    pub reads: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub only: Option<Coverage>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Manifest {
    version: u32,
    /// The script's flags when the goldens were recorded.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub defines: Defines,
    pub goldens: BTreeMap<String, Entry>,
    pub reads: BTreeMap<String, Checked>,
}

/// Files that many goldens may share, and that are checked only once.
#[derive(Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Checked {
    pub reads: Reads,
    /// With the address of the pack that it was checked against.
    #[serde(skip)]
    change: OnceLock<(usize, Result<Option<String>>)>,
}

impl From<Reads> for Checked {
    fn from(reads: Reads) -> Self {
        Self {
            reads,
            change: OnceLock::new(),
        }
    }
}

impl Checked {
    fn change_in(&self, pack: &Pack) -> Result<Option<String>> {
        let address = std::ptr::from_ref(pack).addr();
        match self
            .change
            .get_or_init(|| (address, self.reads.change_in(pack)))
        {
            (checked, change) if *checked == address => change.clone(),
            _ => self.reads.change_in(pack),
        }
    }
}

impl Default for Manifest {
    fn default() -> Self {
        Self {
            version: VERSION,
            defines: Defines::new(),
            goldens: BTreeMap::new(),
            reads: BTreeMap::new(),
        }
    }
}

/// The same for any line ends and blank lines, and with or without a byte-order mark.
pub(super) fn hash_text(text: &[u8]) -> String {
    let mut hasher = Xxh3Default::new();
    for line in text
        .strip_prefix("\u{FEFF}".as_bytes())
        .unwrap_or(text)
        .lines()
        .map(<[u8]>::trim_ascii_end)
    {
        if !line.is_empty() {
            hasher.update(line);
            hasher.update(b"\n");
        }
    }
    format!("{:016x}", hasher.digest())
}

pub(super) fn hash_golden(stored: &[u8], compressed: bool) -> String {
    if compressed {
        hash(stored)
    } else {
        hash_text(stored)
    }
}

impl Manifest {
    pub fn parse(text: &str, file: &Path) -> Result<Self> {
        let parsed = files::parse_json::<Self>(text, file);
        let version = parsed.as_ref().map(|manifest| manifest.version).ok();
        files::check_version(
            version.or_else(|| {
                files::parse_json::<files::Versioned>(text, file)
                    .ok()
                    .map(|head| head.version)
            }),
            VERSION,
            file,
        )?;
        parsed
    }

    /// Refuses a golden that no longer belongs to its case or its assets.
    pub fn verify(
        &self,
        id: &str,
        case_text: &str,
        trace_hash: impl FnOnce() -> String,
        pack: &Pack,
    ) -> Result<Option<&Entry>> {
        let Some(entry) = self.goldens.get(id) else {
            return Ok(None);
        };
        let stale = |change: String| {
            Kind::Stale.error(format!(
                "the golden of {id} is stale: {change}. Undo that, or record it again with `m2parity capture --force`"
            ))
        };
        if entry.case != hash_text(case_text.as_bytes()) {
            return Err(stale("its case has changed since it was recorded".into()));
        }
        if entry.trace != trace_hash() {
            return Err(stale("it has been edited since it was recorded".into()));
        }
        for key in &entry.reads {
            let checked = self
                .reads
                .get(key)
                .ok_or_else(|| stale(format!("the manifest lacks `reads` entry {key}")))?;
            checked
                .change_in(pack)?
                .map_or(Ok(()), |change| Err(stale(change)))?;
        }
        Ok(Some(entry))
    }

    pub fn drop_unused_reads(&mut self) {
        let used: BTreeSet<_> = self
            .goldens
            .values()
            .flat_map(|entry| &entry.reads)
            .collect();
        self.reads.retain(|key, _| used.contains(key));
    }
}
