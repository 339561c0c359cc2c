//! The titles of the built-in cases in Chinese. Captured cases are never edited, so they are here.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use super::Language;

/// By the English title, so that a user's case is not mistaken for ours of the same id.
static CHINESE: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
    toml::from_str(include_str!("titles.zh-CN.toml")).expect("a test reads the titles")
});

impl Language {
    /// A case's title in this language, or as it is if we have no translation.
    pub fn title(self, title: &str) -> Cow<'_, str> {
        if self == Self::En {
            return title.into();
        }
        if let Some(chinese) = CHINESE.get(title) {
            return chinese.as_str().into();
        }
        if let Some((series, number)) = title.rsplit_once(' ')
            && number.parse::<u32>().is_ok()
            && let Some(chinese) = CHINESE.get(series)
        {
            return format!("{chinese} {number}").into();
        }
        title.into()
    }
}
