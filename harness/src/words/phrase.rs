//! A sentence whose language is chosen later.

use std::fmt::Display;

use super::Language;

/// A key of the catalogue, with the values of its placeholders.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Phrase {
    pub key: &'static str,
    pub arguments: Vec<(&'static str, Argument)>,
}

/// The value of a placeholder: anything that has `Display`, or another phrase.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Argument {
    /// The same in every language, such as a number, an id or a path.
    Text(String),
    Phrase(Phrase),
}

impl<T: Display> From<T> for Argument {
    fn from(value: T) -> Self {
        Self::Text(value.to_string())
    }
}

impl From<Phrase> for Argument {
    fn from(phrase: Phrase) -> Self {
        Self::Phrase(phrase)
    }
}

/// `phrase!("topic.name", tick = first.tick, actor)` makes a [`Phrase`].
macro_rules! phrase {
    ($key:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::words::Phrase {
            key: $key,
            arguments: vec![$((
                stringify!($name),
                $crate::words::phrase!(@value $name $($value)?).into(),
            )),*],
        }
    };
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
}

/// `say!(language, "topic.name", tick = first.tick, actor)` is that phrase in that language.
macro_rules! say {
    ($language:expr, $($phrase:tt)+) => {
        $crate::words::phrase!($($phrase)+).words($language)
    };
}

pub(crate) use {phrase, say};

impl Phrase {
    /// Its text, with the placeholders filled.
    pub fn words(&self, language: Language) -> String {
        self.fill(language.text(self.key), language)
    }

    /// Goes through the text once, so that braces in an argument stay as they are.
    pub(super) fn fill(&self, text: &str, language: Language) -> String {
        let mut filled = String::new();
        let mut rest = text;
        while let Some((before, placeholder, after)) = next_placeholder(rest) {
            filled += before;
            filled += &self.value_of(placeholder, language);
            rest = after;
        }
        filled + rest
    }

    fn value_of(&self, placeholder: &str, language: Language) -> String {
        let (name, forms) = placeholder.split_once(':').unwrap_or((placeholder, ""));
        let value = match self.arguments.iter().find(|(given, _)| *given == name) {
            Some((_, Argument::Text(text))) => text.clone(),
            Some((_, Argument::Phrase(phrase))) => phrase.words(language),
            None => return format!("{{{placeholder}}}"),
        };
        match forms.split_once('|') {
            Some((singular, _)) if value == "1" => singular.into(),
            Some((_, plural)) => plural.into(),
            None => value,
        }
    }
}

/// What stands before, within and after the first pair of braces.
pub(super) fn next_placeholder(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once('{')?;
    let (placeholder, after) = rest.split_once('}')?;
    Some((before, placeholder, after))
}
