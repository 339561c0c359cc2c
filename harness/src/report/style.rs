//! Colours, and keeping other people's text from acting on a terminal or a shell.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const WARN: Style = AnsiColor::Yellow.on_default().bold();
pub const REMOVED: Style = AnsiColor::Red.on_default();
pub const ADDED: Style = AnsiColor::Green.on_default();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

/// One line, with control characters spelt out.
/// So is the `##[` that a CI runner would take as a command.
pub fn plain(text: impl Display) -> String {
    let escape = |character: char| {
        if character.is_control() {
            character.escape_default().to_string()
        } else {
            character.into()
        }
    };
    text.to_string()
        .chars()
        .map(escape)
        .collect::<String>()
        .replace("##[", "## [")
}

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", plain(text))
}

/// Text of several lines, those after the first behind a margin.
pub fn block(text: impl Display) -> String {
    text.to_string()
        .lines()
        .map(|line| plain(line.replace('\t', "    ")))
        .collect::<Vec<_>>()
        .join("\n    | ")
}

/// One argument of a command that the user may paste.
pub fn quoted(argument: &str) -> String {
    let is_safe = |character: char| {
        character.is_alphanumeric()
            || "_-./=:,+@".contains(character)
            || cfg!(windows) && character == '\\'
    };
    match argument.chars().all(is_safe) && !argument.is_empty() {
        true => argument.into(),
        false if cfg!(windows) => format!("\"{}\"", argument.replace('"', "\"\"")),
        false => format!("'{}'", argument.replace('\'', r"'\''")),
    }
}
