//! Colours, and keeping other people's text from acting on a terminal or a shell.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use textwrap::core::Word;
use textwrap::{WordSeparator, WordSplitter};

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

/// In lines of so many columns, unless a word is longer. Leading spaces indent every line.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let indent = &text[..text.len() - text.trim_start_matches(' ').len()];
    let options = textwrap::Options::new(width)
        .subsequent_indent(indent)
        .word_separator(WordSeparator::Custom(whole_words))
        .word_splitter(WordSplitter::NoHyphenation)
        .break_words(false);
    let lines = textwrap::wrap(text, options).into_iter();
    lines.map(String::from).collect()
}

/// A line may break after a space and between Chinese characters, but not within an id or a path.
fn whole_words(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let is_chinese = |character: char| character > '\u{2e7f}';
    let mut words = Vec::new();
    let mut start = 0;
    for ((index, next), last) in line.char_indices().skip(1).zip(line.chars()) {
        let is_joined = " ，。、：；）".contains(next) || last == '（';
        if !is_joined && (last == ' ' || is_chinese(last) || is_chinese(next)) {
            words.push(Word::from(&line[start..index]));
            start = index;
        }
    }
    words.push(Word::from(&line[start..]));
    Box::new(words.into_iter())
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
