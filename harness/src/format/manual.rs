//! What the manual says of a rule, read from the manual itself so that it is written once.

use serde::Serialize;

/// The pages in which a rule is a list item that begins with its id in bold.
const PAGES: [(&str, &str); 4] = [
    (
        "docs/behaviour.md",
        include_str!("../../../docs/behaviour.md"),
    ),
    ("docs/game.md", include_str!("../../../docs/game.md")),
    (
        "docs/resources.md",
        include_str!("../../../docs/resources.md"),
    ),
    (
        "docs/multiplayer.md",
        include_str!("../../../docs/multiplayer.md"),
    ),
];

/// Rows of a rule, a function and its file, after a heading.
const CLIENT_FUNCTIONS: &str = include_str!("../../../docs/client-functions.tsv");

/// A rule in full, in English.
#[derive(Clone, Copy, Debug)]
pub struct Passage {
    pub page: &'static str,
    /// In Markdown. For a rule that stands within a paragraph, all of that.
    pub text: &'static str,
}

impl Passage {
    pub fn of(rule: &str) -> Option<Self> {
        let mark = format!("**{rule}**");
        PAGES.into_iter().find_map(|(page, text)| {
            let line = text.lines().find(|line| line.contains(&mark))?;
            let (before, after) = line.split_once(&mark)?;
            let is_item = !before.contains(char::is_alphabetic);
            let text = if is_item {
                after.trim_matches([' ', '|'])
            } else {
                line
            };
            Some(Self { page, text })
        })
    }

    /// Without emphasis, and with each link as its words.
    pub fn plain_text(self) -> String {
        let mut text = self.text.replace("**", "");
        while let Some(middle) = text.find("](")
            && let (Some(start), Some(length)) =
                (text[..middle].rfind('['), text[middle..].find(')'))
        {
            text.replace_range(middle..=middle + length, "");
            text.remove(start);
        }
        text
    }
}

/// Where the client does it. These are model-labelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct ClientFunction {
    pub function: &'static str,
    pub file: &'static str,
}

impl ClientFunction {
    pub fn all_of(rule: &str) -> Vec<Self> {
        let rows = CLIENT_FUNCTIONS.lines().filter_map(|row| {
            let rest = row.strip_prefix(rule)?.strip_prefix('\t')?;
            let (function, file) = rest.split_once('\t')?;
            Some(Self { function, file })
        });
        rows.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::catalogue::{CATALOGUE, Evidence};

    #[test]
    fn every_rule_has_a_passage_and_the_clients_have_a_function() {
        for rule in &CATALOGUE.rules {
            let passage = Passage::of(&rule.id).unwrap_or_else(|| panic!("{}", rule.id));
            let text = passage.plain_text();
            assert!(
                text.len() > 10 && !text.contains("]("),
                "{}: {text}",
                rule.id
            );
            let is_clients = rule.evidence == Evidence::Captured;
            assert_eq!(
                ClientFunction::all_of(&rule.id).is_empty(),
                !is_clients,
                "{}",
                rule.id
            );
        }
    }
}
