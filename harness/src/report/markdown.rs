//! Markdown in which other people's text stays text.

use std::fmt::Display;

use super::style::plain;

pub fn escape(text: impl Display) -> String {
    let text = plain(text);
    let mut escaped = String::new();
    for (index, character) in text.char_indices() {
        let (before, after) = (&text[..index], &text[index + character.len_utf8()..]);
        let is_in_word =
            before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
        let is_markup = match character {
            // Inside a word it is no emphasis, and DAMAGE_BACK stays legible in the source.
            '_' => !is_in_word,
            // These would make a link of an address.
            ':' => after.starts_with("//"),
            '.' => before.ends_with("www"),
            _ => "\\`*[]|~#$@".contains(character),
        };
        match character {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            _ if is_markup => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// One of our own sentences, in which backticks mark code.
pub fn prose(text: &str) -> String {
    let parts = code_spans(text)
        .into_iter()
        .map(|(part, is_code)| match is_code {
            true => format!("`{}`", plain(part).replace('|', "\\|")),
            false => escape(part),
        });
    parts.collect()
}

/// The parts of a sentence, and whether each stands between backticks.
pub fn code_spans(text: &str) -> Vec<(&str, bool)> {
    let parts = Vec::from_iter(text.split('`').zip([false, true].into_iter().cycle()));
    let is_paired = parts.len() % 2 == 1 && !text.contains("``");
    if is_paired {
        parts
    } else {
        vec![(text, false)]
    }
}

/// The URL is percent-encoded already.
pub fn link(text: &str, url: &str) -> String {
    format!("[{}](<{}>)", escape(text), url.replace('&', "&amp;"))
}

/// Of cells that are Markdown already.
/// They are not padded, so that a change to one row is a diff of one line.
pub fn table<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let line = |cells: String| format!("| {cells} |\n");
    let mut table = line(header.join(" | ")) + &line(["---"; N].join(" | "));
    table.extend(rows.into_iter().map(|cells| line(cells.join(" | "))));
    table
}
