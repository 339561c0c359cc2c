//! Markdown in which other people's text stays text.

use std::fmt::Display;

use tabled::builder::Builder;
use tabled::settings::Style;

use super::style::plain;

pub fn escape(text: impl Display) -> String {
    let characters: Vec<_> = plain(text).chars().collect();
    let is_word = |index: Option<usize>| {
        index
            .and_then(|index| characters.get(index))
            .is_some_and(|character| character.is_alphanumeric())
    };
    let escaped = characters
        .iter()
        .enumerate()
        .map(|(index, &character)| match character {
            '<' => "&lt;".into(),
            '>' => "&gt;".into(),
            '&' => "&amp;".into(),
            // Inside a word it is no emphasis, and names such as DAMAGE_BACK stay legible in the
            // source.
            '_' if is_word(index.checked_sub(1)) && is_word(Some(index + 1)) => "_".into(),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' | '@' => {
                format!("\\{character}")
            }
            _ => character.to_string(),
        });
    escaped.collect()
}

/// Whether a source may become a link: on the web or beside the report, but no script.
pub fn is_linkable(source: &str) -> bool {
    let is_web = source.starts_with("https://") || source.starts_with("http://");
    (is_web || !source.contains(':') && !source.starts_with(['/', '\\']))
        && !source.contains(|character: char| character.is_control() || "<>|\\".contains(character))
}

pub fn link(source: &str) -> String {
    if is_linkable(source) {
        format!("[{}](<{}>)", escape(source), source.replace('&', "&amp;"))
    } else {
        escape(source)
    }
}

/// Of cells that are Markdown already.
/// They are not padded, so that a change to one row is a diff of one line.
pub fn table<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let mut builder = Builder::from_iter(rows);
    builder.insert_record(0, header);
    let padded = builder.build().with(Style::markdown()).to_string();
    let unpadded = padded.lines().enumerate().map(|(index, line)| match index {
        1 => "| --- ".repeat(N) + "|\n",
        _ => {
            line.split(' ')
                .filter(|word| !word.is_empty())
                .collect::<Vec<_>>()
                .join(" ")
                + "\n"
        }
    });
    unpadded.collect()
}
