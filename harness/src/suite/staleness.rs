//! Whether a golden still belongs to its case and its assets.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock, Weak};

use bstr::ByteSlice;
use m2parity_engine::resource::Pack;
use xxhash_rust::xxh3::Xxh3Default;

use crate::format::manifest::{Entry, Manifest, Reads};
use crate::{Kind, Result};

/// A manifest that checks goldens. The files that many goldens share are checked only once.
pub(super) struct Verifier {
    pub manifest: Manifest,
    /// By key of [`Manifest::reads`].
    changes: BTreeMap<String, OnceLock<Checked>>,
}

/// How a pack differs from what some goldens were recorded with, if it does.
struct Checked {
    /// While this is held, no other pack can have its address.
    pack: Weak<Pack>,
    change: Result<Option<String>>,
}

impl Verifier {
    pub fn new(manifest: Manifest) -> Self {
        let unchecked = manifest
            .reads
            .keys()
            .map(|key| (key.clone(), OnceLock::new()));
        Self {
            changes: unchecked.collect(),
            manifest,
        }
    }

    /// Refuses a golden that no longer belongs to its case or its assets.
    pub fn verify(
        &self,
        id: &str,
        case_text: &str,
        trace_hash: impl FnOnce() -> String,
        pack: &Arc<Pack>,
    ) -> Result<Option<&Entry>> {
        let Some(entry) = self.manifest.goldens.get(id) else {
            return Ok(None);
        };
        let stale = |change: String| {
            Kind::Stale.error(format!(
                "the golden of {id} is stale: {change}. Undo that, or record it again with \
                 `m2parity capture --force`"
            ))
        };
        if entry.case != hash_text(case_text.as_bytes()) {
            return Err(stale("its case has changed since it was recorded".into()));
        }
        if entry.trace != trace_hash() {
            return Err(stale("it has been edited since it was recorded".into()));
        }
        for key in &entry.reads {
            let reads = self
                .manifest
                .reads
                .get(key)
                .ok_or_else(|| stale(format!("the manifest lacks `reads` entry {key}")))?;
            self.change_in(key, reads, pack)?
                .map_or(Ok(()), |change| Err(stale(change)))?;
        }
        Ok(Some(entry))
    }

    fn change_in(&self, key: &str, reads: &Reads, pack: &Arc<Pack>) -> Result<Option<String>> {
        let checked = self.changes[key].get_or_init(|| Checked {
            pack: Arc::downgrade(pack),
            change: reads.change_in(pack),
        });
        if checked.pack.as_ptr() == Arc::as_ptr(pack) {
            checked.change.clone()
        } else {
            reads.change_in(pack)
        }
    }
}

/// The same for any line ends and blank lines, and with or without a byte-order mark.
pub fn hash_text(text: &[u8]) -> String {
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
