//! The gate's verdict for a terminal.

use crate::gate::{Change, Gate, Shift};
use crate::report::style::{BAD, GOOD, paint, plain};
use crate::words::{Language, say};

/// How many changes are listed of each kind.
const SHOWN: usize = 6;

pub fn render(gate: &Gate, language: Language) -> String {
    let mut text = String::new();
    let kinds = gate.changes.chunk_by(|a, b| a.shift == b.shift);
    for changes in kinds.filter(|changes| changes[0].shift.fails_the_gate()) {
        for change in changes.iter().take(SHOWN) {
            text += &line(change, language);
        }
        if changes.len() > SHOWN {
            let more = say!(language, "gate.more", n = changes.len() - SHOWN);
            text += &format!("{:8}{more}\n", "");
        }
    }
    let advice = match gate.changes.first().map(|worst| worst.shift) {
        Some(Shift::Broken) => say!(language, "gate.mend"),
        Some(Shift::Changed) => say!(language, "gate.review"),
        Some(Shift::Stale | Shift::Fixed) => say!(language, "gate.rewrite"),
        Some(Shift::New) => say!(language, "gate.new_cases", n = gate.changes.len()),
        None => say!(language, "gate.same"),
    };
    let verdict = match gate.passed() {
        true => paint(GOOD, say!(language, "gate.passed")),
        false => paint(BAD, say!(language, "gate.failed")),
    };
    text + &format!("{verdict} {advice}\n")
}

fn line(change: &Change, language: Language) -> String {
    let (style, shift) = match change.shift {
        Shift::Broken => (BAD, say!(language, "gate.shift.broken")),
        Shift::Changed => (BAD, say!(language, "gate.shift.changed")),
        Shift::Stale => (BAD, say!(language, "gate.shift.stale")),
        Shift::Fixed => (GOOD, say!(language, "gate.shift.fixed")),
        Shift::New => (GOOD, say!(language, "gate.shift.new")),
    };
    let id = change.id.as_ref().map(|id| format!("{id}: "));
    let what = id.unwrap_or_default() + &change.why.words(language);
    format!("{} {}\n", paint(style, format!("{shift:<7}")), plain(what))
}
