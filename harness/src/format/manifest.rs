//! Where each golden came from, and what it was recorded with.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use m2parity_engine::resource::script::Defines;
use m2parity_engine::{Field, RecordType};
use serde::{Deserialize, Serialize};

use super::files;
use crate::Result;
use crate::format::trace::RecordField;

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
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub omits: BTreeSet<RecordField>,
    pub state: BTreeSet<Field>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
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
pub struct Manifest {
    version: u32,
    /// The script's flags when the goldens were recorded.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub defines: Defines,
    pub goldens: BTreeMap<String, Entry>,
    pub reads: BTreeMap<String, Reads>,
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

    pub fn drop_unused_reads(&mut self) {
        let used: BTreeSet<_> = self
            .goldens
            .values()
            .flat_map(|entry| &entry.reads)
            .collect();
        self.reads.retain(|key, _| used.contains(key));
    }
}

/// The files behind the script, one race or a case's described motions.
/// Cases that share a race share this.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reads {
    /// Resource path to hash, or null for a file that was looked for and is absent.
    pub files: BTreeMap<String, Option<String>>,
    /// The length of clips, whether the list or the file gives it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub clips: BTreeMap<String, String>,
    /// The travel of clips, for cases in which they carry actors.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub travel: BTreeMap<String, String>,
}
