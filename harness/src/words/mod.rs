//! Every text that has a translation, in English and Simplified Chinese.
//!
//! `catalogue/TOPIC.toml` holds entries `name = ["English", "中文"]`, whose key is `TOPIC.name`.
//! A text may have placeholders: `{case}`, and `{count:case|cases}` for a word that follows a
//! number.
//!
//! Code that knows the language calls [`say!`]. Code that does not makes a [`Phrase`] with
//! [`phrase!`], and a report words it later. Tests hold every use of either against the catalogue.

mod catalogue;
mod mistake;
mod phrase;
#[cfg(test)]
mod tests;
mod titles;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::mistake::MistakeWords;
pub use self::phrase::Phrase;
pub(crate) use self::phrase::{phrase, say};

/// A language that reports are written in.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
    clap::ValueEnum,
    strum::Display,
)]
pub enum Language {
    #[default]
    #[serde(rename = "en")]
    #[strum(serialize = "en")]
    En,
    #[serde(rename = "zh-CN")]
    #[strum(serialize = "zh-CN")]
    #[value(name = "zh-CN")]
    ZhCn,
}

impl Language {
    /// The text of a key that is made from an id, such as `rule.pick.roll`, if it has one.
    pub fn find(self, key: &str) -> Option<&'static str> {
        catalogue::ENTRIES.get(key).map(|entry| entry.text(self))
    }

    /// As [`Self::find`], for a key that a test has shown to be there.
    pub fn text(self, key: &str) -> &'static str {
        self.find(key)
            .unwrap_or_else(|| panic!("the catalogue of words lacks `{key}`"))
    }

    /// Every text of a topic, by its name within the topic, with its placeholders unfilled.
    pub fn topic(self, topic: &str) -> BTreeMap<&'static str, &'static str> {
        let prefix = format!("{topic}.");
        catalogue::ENTRIES
            .iter()
            .filter_map(|(key, entry)| Some((key.strip_prefix(&prefix)?, entry.text(self))))
            .collect()
    }

    /// The items, with this language's comma between them.
    pub fn list(self, items: impl IntoIterator<Item = impl ToString>) -> String {
        let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
        items.join(&say!(self, "common.separator"))
    }

    /// The sentences as one paragraph.
    pub fn sentences(self, sentences: impl IntoIterator<Item = String>) -> String {
        let space = if self == Self::ZhCn { "" } else { " " };
        Vec::from_iter(sentences).join(space)
    }
}

/// Such as `1 case` or `2 cases`, for text that is only ever English.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
