//! The only module that knows which YAML library is in use.

use std::fmt;
use std::path::Path;

use serde::de::{self, DeserializeOwned, DeserializeSeed, IgnoredAny};

use crate::error::without_position;
use crate::{Kind, Result};

/// The parser's time grows with the square of the nesting of brackets.
const MAX_NESTING: usize = 64;
/// The parser copies what an alias names, so their number bounds the work.
const MAX_ALIASED_BYTES: usize = 256 << 20;

pub fn parse<T: DeserializeOwned>(text: &str, file: &Path) -> Result<T> {
    let error = |cause: String, line| Kind::Case.error(cause).in_file(file).at_line(line);
    check_limits(text).map_err(|(cause, line)| error(cause, Some(line)))?;
    serde_yaml::from_str(text)
        .map_err(|cause| error(without_position(&cause), Some(cause.location().map_or(1, |location| location.line()))))
}

fn check_limits(text: &str) -> Result<(), (String, usize)> {
    let (mut depth, mut aliases, mut line, mut previous) = (0_usize, 0, 1, b' ');
    for &byte in text.as_bytes() {
        match byte {
            b'\n' => line += 1,
            b'[' | b'{' if depth == MAX_NESTING => {
                return Err((format!("brackets are nested deeper than the limit of {MAX_NESTING}"), line));
            }
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            b'*' if b" \t[,".contains(&previous) => {
                aliases += 1;
                if aliases * text.len() > MAX_ALIASED_BYTES {
                    return Err((
                        format!("more aliases than the limit of {} for a file of this size", aliases - 1),
                        line,
                    ));
                }
            }
            _ => {}
        }
        previous = byte;
    }
    Ok(())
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
    Seek(path).deserialize(serde_yaml::Deserializer::from_str(text)).err()?.location().map(|location| location.line())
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
            let entries = map.iter().map(|(key, value)| format!("{}: {}", inline(&key.as_str().into()), inline(value)));
            format!("{{ {} }}", join(entries.collect()))
        }
        String(text) if is_plain(text) => text.clone(),
        // JSON's other spellings are YAML too.
        other => other.to_string(),
    }
}

fn is_plain(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.chars().all(|character| character.is_ascii_alphanumeric() || " _-./".contains(character))
        && serde_yaml::from_str::<serde_yaml::Value>(text).is_ok_and(|value| value.as_str() == Some(text))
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
