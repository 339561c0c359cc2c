//! Findings for a terminal.

use super::wrapped;
use crate::format::manual::ClientFunction;
use crate::report::finding::WordedFinding;
use crate::report::style::{BAD, FAINT, STRONG, WARN, paint};
use crate::words::{Language, say};

pub const MARGIN: &str = "   ";

/// How much of a finding is shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Length {
    Short,
    Whole,
}

/// The first items, and how many more there are.
pub fn some_of(items: &[impl ToString], most: usize, language: Language) -> String {
    let shown = language.list(items.iter().take(most).map(ToString::to_string));
    match items.len().saturating_sub(most) {
        0 => shown,
        n => say!(language, "finding.and_more", shown, n),
    }
}

pub fn client_functions(functions: &[ClientFunction], language: Language) -> String {
    let of_file = |functions: &[ClientFunction]| {
        let names = language.list(functions.iter().map(|it| it.function));
        format!("{names} ({})", functions[0].file)
    };
    let files = functions.chunk_by(|a, b| a.file == b.file).map(of_file);
    say!(language, "finding.client", functions = language.list(files))
}

/// `number` is its rank, from 1.
pub fn render(
    number: usize,
    finding: &WordedFinding,
    length: Length,
    language: Language,
) -> String {
    let style = if finding.confident { BAD } else { WARN };
    let cases = say!(language, "finding.cases", n = finding.cases.len());
    let mut text = format!(
        "{} {}  {}\n",
        paint(STRONG, format!("{number}.")),
        paint(style, &finding.heading),
        paint(FAINT, cases)
    );
    text += &wrapped(STRONG, MARGIN, &finding.did);
    if let Some(remark) = &finding.remark {
        text += &wrapped(Default::default(), MARGIN, remark);
    }
    if let Some(rule) = finding.rules.first() {
        text += &wrapped(
            Default::default(),
            MARGIN,
            format!("{rule}: {}", finding.rule),
        );
    }
    if !finding.client.is_empty() {
        text += &wrapped(FAINT, MARGIN, client_functions(&finding.client, language));
    }
    let mut others = finding.cases.clone();
    others.retain(|&case| case != finding.simplest.case);
    if !others.is_empty() {
        let most = if length == Length::Short {
            3
        } else {
            usize::MAX
        };
        let cases = some_of(&others, most, language);
        text += &wrapped(FAINT, MARGIN, say!(language, "finding.also_in", cases));
    }
    text
}
