//! The only module that knows which YAML library is in use.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::de::{self, DeserializeOwned, DeserializeSeed, IgnoredAny};

/// For `#[serde(with)]`: reads an enum as `{ variant: value }`, where the library would want a
/// `!tag`.
pub use serde_yaml::with::singleton_map_recursive as tagless;

use crate::error::without_position;
use crate::{Kind, Result};

/// The parser's time grows with the square of the nesting of brackets.
const MAX_NESTING: usize = 64;
/// The parser copies what an alias names, so a small file could otherwise fill the memory.
const MAX_EXPANDED_BYTES: usize = 64 << 20;

pub fn parse<T: DeserializeOwned>(text: &str, file: &Path) -> Result<T> {
    let error = |cause: String, line| Kind::Case.error(cause).in_file(file).at_line(line);
    let located = |cause: serde_yaml::Error| {
        let line = cause.location().map_or(1, |location| location.line());
        // YAML 1.2 takes `yes`, `no`, `on` and `off` for text.
        let cause = without_position(&cause).replace("a boolean", "true or false");
        error(cause, line)
    };
    if let Some(line) = too_deep_at(text) {
        return Err(error(
            format!("brackets are nested deeper than the limit of {MAX_NESTING}"),
            line,
        ));
    }
    if text.contains('&') && text.contains('*') || text.contains("<<") {
        ExpandedSize(&Cell::new(0))
            .deserialize(serde_yaml::Deserializer::from_str(text))
            .map_err(located)?;
    }
    serde_yaml::from_str(text)
        .map_err(located)
        .map_err(|error| {
            // The library points at the start of the mapping, which for a top-level key is no help.
            let key = error
                .cause
                .strip_prefix("duplicate field `")
                .map(|key| format!("\n{}:", key.trim_end_matches('`')));
            let line = key
                .and_then(|key| text.rfind(&key))
                .map(|offset| crate::format::files::line_at(text.as_bytes(), offset + 1));
            crate::Error {
                line: line.or(error.line),
                ..error
            }
        })
}

fn too_deep_at(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    let offset = text.bytes().position(|byte| {
        match byte {
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > MAX_NESTING
    });
    offset.map(|offset| crate::format::files::line_at(text.as_bytes(), offset))
}

/// Adds up a document's size with its aliases expanded, without keeping any of it.
/// It also refuses merge keys, which the library would read as keys like any other.
#[derive(Clone, Copy)]
struct ExpandedSize<'a>(&'a Cell<usize>);

impl ExpandedSize<'_> {
    fn add<E: de::Error>(self, bytes: usize) -> Result<(), E> {
        self.0.set(self.0.get() + bytes);
        match self.0.get() > MAX_EXPANDED_BYTES {
            true => Err(E::custom(format!(
                "the aliases expand past the limit of {} MiB",
                MAX_EXPANDED_BYTES >> 20
            ))),
            false => Ok(()),
        }
    }
}

impl<'de> DeserializeSeed<'de> for ExpandedSize<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.add(8)
            .and_then(|()| deserializer.deserialize_any(self))
    }
}

macro_rules! ignored_scalars {
    ($($method:ident($($type:ty)?)),*) => {$(
        fn $method<E>(self $(, _: $type)?) -> Result<(), E> {
            Ok(())
        }
    )*};
}

impl<'de> de::Visitor<'de> for ExpandedSize<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("plain YAML, without tags")
    }

    ignored_scalars!(
        visit_unit(),
        visit_none(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64)
    );

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        if text == "<<" {
            let cause = "merge keys (`<<`) are not read; write the keys out, or give a whole \
                         value an anchor and repeat it with its alias";
            return Err(E::custom(cause));
        }
        self.add(text.len())
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        std::iter::from_fn(|| items.next_element_seed(self).transpose()).collect()
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        std::iter::from_fn(|| map.next_entry_seed(self, self).transpose())
            .try_for_each(|entry| entry.map(drop))
    }
}

/// One step of the way to a value in a document.
#[derive(Clone, Copy, Debug)]
pub enum Segment<'a> {
    Key(&'a str),
    Index(usize),
}

/// The line of a value, or of the nearest one around it that exists.
///
/// The library gives positions only with errors, so this walks to the value and fails there.
pub fn line_of(text: &str, path: &[Segment]) -> Option<usize> {
    Seek(path)
        .deserialize(serde_yaml::Deserializer::from_str(text))
        .err()?
        .location()
        .map(|location| location.line())
}

struct Seek<'a>(&'a [Segment<'a>]);

impl<'de> DeserializeSeed<'de> for Seek<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> de::Visitor<'de> for Seek<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("nothing")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        if let [Segment::Key(wanted), rest @ ..] = self.0 {
            while let Some(key) = map.next_key::<String>()? {
                if key == *wanted {
                    return map.next_value_seed(Seek(rest));
                }
                map.next_value::<IgnoredAny>()?;
            }
        }
        Err(de::Error::custom("here"))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        if let [Segment::Index(wanted), rest @ ..] = self.0 {
            (0..*wanted).try_for_each(|_| items.next_element::<IgnoredAny>().map(drop))?;
            items.next_element_seed(Seek(rest))?;
        }
        Err(de::Error::custom("here"))
    }
}

/// A value on one line, as cases write their actors and steps: `{ tick: 0, do: move }`.
pub fn inline(value: &serde_json::Value) -> String {
    use serde_json::Value::*;
    let join = |items: Vec<std::string::String>| items.join(", ");
    match value {
        Array(items) => format!("[{}]", join(items.iter().map(inline).collect())),
        Object(map) => {
            let entries = map
                .iter()
                .map(|(key, value)| format!("{}: {}", inline(&key.as_str().into()), inline(value)));
            format!("{{ {} }}", join(entries.collect()))
        }
        String(text) if is_plain(text) => text.clone(),
        // JSON's other spellings are YAML too.
        other => other.to_string(),
    }
}

fn is_plain(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text
            .chars()
            .all(|character| character.is_ascii_alphanumeric() || " _-./".contains(character))
        && serde_yaml::from_str::<serde_yaml::Value>(text)
            .is_ok_and(|value| value.as_str() == Some(text))
}

/// A mapping's entries in order, with any repeated key kept, where a map would silently drop one.
pub struct Pairs<K, V>(pub Vec<(K, V)>);

impl<'de, K: de::Deserialize<'de>, V: de::Deserialize<'de>> de::Deserialize<'de> for Pairs<K, V> {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de, K: de::Deserialize<'de>, V: de::Deserialize<'de>> de::Visitor<'de> for Pairs<K, V> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a mapping")
    }

    fn visit_map<A: de::MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

/// A map that refuses a repeated key.
pub fn without_repeats<
    'de,
    D: de::Deserializer<'de>,
    K: de::Deserialize<'de> + Ord + fmt::Display,
    V: de::Deserialize<'de>,
>(
    deserializer: D,
) -> Result<BTreeMap<K, V>, D::Error> {
    let mut map = BTreeMap::new();
    for (key, value) in <Pairs<K, V> as de::Deserialize>::deserialize(deserializer)?.0 {
        if map.contains_key(&key) {
            return Err(de::Error::custom(format!("`{key}` is given twice")));
        }
        map.insert(key, value);
    }
    Ok(map)
}
