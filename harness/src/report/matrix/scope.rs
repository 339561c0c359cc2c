//! Which rows a subject's report has.

use m2parity_engine::{Level, Verb};

use crate::explain::verdict::Grade;
use crate::format::catalogue::{CATALOGUE, Evidence};
use crate::format::greeting::Feature;
use crate::judge::Run;
use crate::words::{Language, say};

/// The rows that only game cases reach.
const GAME_ROWS: [&str; 6] = [
    "packets",
    "others",
    "input",
    "sending",
    "bodies",
    "projectiles",
];
const ROLLBACK_ROW: &str = "rollback";

fn supports(level: Level, run: &Run) -> bool {
    let steps = &run.subject.capabilities.steps;
    match level {
        Level::Game => steps.contains(&Verb::GcAdd),
        Level::Actor => steps.iter().any(|verb| verb.level() == Level::Actor),
    }
}

/// A row of our own contracts counts only for a subject that declares them.
pub fn counts_row(id: &str, run: &Run) -> bool {
    let declares = |feature| run.subject.capabilities.features.contains(&feature);
    let mut rules = CATALOGUE.rules.iter().filter(|rule| rule.area == id);
    if id == ROLLBACK_ROW {
        declares(Feature::Simulation)
    } else {
        declares(Feature::Replication) || rules.any(|rule| rule.evidence == Evidence::Captured)
    }
}

/// A row that has something to say is never left out.
pub fn shows_row(id: &str, grade: Grade, run: &Run) -> bool {
    let is_of_other_level = GAME_ROWS.contains(&id) && !supports(Level::Game, run);
    grade != Grade::NotTested || counts_row(id, run) && !is_of_other_level
}

pub fn unsupported_levels(run: &Run, language: Language) -> Vec<String> {
    let mut lines = Vec::new();
    for level in [Level::Actor, Level::Game] {
        let cases = run.outcomes.iter().filter(|outcome| !outcome.is_judged());
        let cases = cases.flat_map(|outcome| &outcome.case);
        let n = cases.filter(|file| file.case.level == level).count();
        match level {
            _ if supports(level, run) => {}
            Level::Actor => lines.push(say!(language, "matrix.level.actor", n)),
            Level::Game => lines.push(say!(language, "matrix.level.game", n)),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rows_that_are_named_here_exist() {
        for id in GAME_ROWS.into_iter().chain([ROLLBACK_ROW]) {
            assert!(CATALOGUE.areas.iter().any(|area| area == id), "{id}");
        }
    }
}
