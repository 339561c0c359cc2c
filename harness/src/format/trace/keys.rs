//! The keys that each type of record has.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::LazyLock;

use m2parity_engine::{Record, RecordType, UnknownName};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use strum::IntoEnumIterator;

/// These say what a record is, so that it cannot do without them.
const TAGS: [&str; 3] = ["type", "packet", "what"];

static SCHEMAS: LazyLock<BTreeMap<RecordType, Value>> = LazyLock::new(|| {
    let generator = SchemaSettings::default()
        .with(|settings| settings.inline_subschemas = true)
        .into_generator();
    let schema = generator.into_root_schema_for::<Record>().to_value();
    let kind = |record: &Value| record["properties"]["type"]["const"].as_str()?.parse().ok();
    items(&schema["oneOf"])
        .filter_map(|record| Some((kind(record)?, record.clone())))
        .collect()
});

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// The keys of a schema and of its alternatives.
fn keys_in(schema: &Value) -> Vec<&str> {
    let properties = schema["properties"].as_object().into_iter().flatten();
    let mut all: Vec<_> = properties.map(|(key, _)| key.as_str()).collect();
    for alternative in items(&schema["oneOf"]).chain(items(&schema["anyOf"])) {
        all.extend(keys_in(alternative));
    }
    all
}

/// Those that some record of the type has, apart from `tick` and `actor`.
pub fn possible_keys(kind: RecordType) -> Vec<&'static str> {
    keys_in(&SCHEMAS[&kind])
}

/// Those that every record of the type has, apart from `tick` and `actor`.
pub fn required_keys(kind: RecordType) -> Vec<&'static str> {
    let required = items(&SCHEMAS[&kind]["required"]);
    required.filter_map(Value::as_str).collect()
}

/// One field of one type of record, spelt like `play.blend`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct RecordField {
    /// The record's `type`.
    pub record: RecordType,
    /// The field's key.
    pub key: String,
}

impl TryFrom<String> for RecordField {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let Some((record, key)) = text.split_once('.') else {
            return Err(format!(
                "`{text}` must be a record and a field: `play.blend`"
            ));
        };
        let Ok(record) = record.parse() else {
            let known = RecordType::iter().map(<&str>::from);
            return Err(UnknownName::among("record type", record, known).to_string());
        };
        let known = possible_keys(record);
        if TAGS.contains(&key) {
            return Err(format!("`{text}` says what the record is, so it is needed"));
        }
        if !known.contains(&key) {
            let unknown = UnknownName::among("field", key, known);
            return Err(format!("in `{record}`: {unknown}"));
        }
        let key = key.into();
        Ok(Self { record, key })
    }
}

impl fmt::Display for RecordField {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.record, self.key)
    }
}

impl From<RecordField> for String {
    fn from(field: RecordField) -> Self {
        field.to_string()
    }
}
