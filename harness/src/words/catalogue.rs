//! Reading the files of `catalogue/`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use toml::{Table, Value};

use super::Language;

static TOPICS: Dir = include_dir!("$CARGO_MANIFEST_DIR/harness/src/words/catalogue");

pub(super) struct Entry {
    english: String,
    chinese: String,
}

impl Entry {
    pub fn text(&self, language: Language) -> &str {
        match language {
            Language::En => &self.english,
            Language::ZhCn => &self.chinese,
        }
    }
}

pub(super) static ENTRIES: LazyLock<BTreeMap<String, Entry>> = LazyLock::new(|| {
    let mut entries = BTreeMap::new();
    for file in TOPICS.files() {
        let topic = file.path().with_extension("").display().to_string();
        toml::from_slice(file.contents())
            .map_err(|error| error.to_string())
            .and_then(|table| add_table(&topic, table, &mut entries))
            .unwrap_or_else(|cause| panic!("{}: {cause}", file.path().display()));
    }
    entries
});

/// A table within a table adds its name to the keys of its entries.
pub(super) fn add_table(
    prefix: &str,
    table: Table,
    entries: &mut BTreeMap<String, Entry>,
) -> Result<(), String> {
    for (name, value) in table {
        let key = format!("{prefix}.{name}");
        if let Value::Table(inner) = value {
            add_table(&key, inner, entries)?;
            continue;
        }
        let [english, chinese]: [String; 2] = value
            .try_into()
            .map_err(|_| format!("`{key}` needs an English and a Chinese text"))?;
        entries.insert(key, Entry { english, chinese });
    }
    Ok(())
}
