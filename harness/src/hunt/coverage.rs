//! What a generated case reaches, and whether the goldens cover all of it.

use std::sync::Arc;

use m2parity_engine::resource::Pack;
use m2parity_engine::{Branch, Branches, Mistakes, Observer, Record, SentPacket};

use crate::format::case::CaseFile;
use crate::subject::engine::Performance;

/// The engine's answer here rests on no golden (docs/game.md), so a port may differ.
const UNCOVERED_BRANCH: &str = "errand.actor:friend";

#[derive(Default)]
struct Coverage {
    branches: Branches,
    /// The client reads freed memory there (send.aim).
    aims_at_despawned: bool,
}

impl Observer for Coverage {
    fn wants_state(&self) -> bool {
        false
    }

    fn record(&mut self, _: Option<&str>, record: &Record) {
        if let Record::Send(SentPacket::FlyTarget { target: None, .. }) = record {
            self.aims_at_despawned = true;
        }
    }

    fn rule(&mut self, _: Option<&str>, branch: Branch) {
        self.branches.insert(branch);
    }

    fn loaded_by(&mut self, _: Option<&str>, branches: &Branches) {
        self.branches.insert_all(branches);
    }
}

/// Nothing if the engine refuses the case, or if the case does something that no golden covers.
pub fn branches_if_covered(
    file: &CaseFile,
    pack: Arc<Pack>,
    mistakes: Mistakes,
) -> Option<Branches> {
    let mut performance = Performance::new(file, pack, mistakes);
    let mut coverage = Coverage::default();
    while performance.tick(&mut coverage).ok()? {}

    let mut names = coverage.branches.iter().map(Branch::name);
    let is_uncovered = coverage.aims_at_despawned || names.any(|name| name == UNCOVERED_BRANCH);
    (!is_uncovered).then_some(coverage.branches)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::suite::Suite;

    /// An archer at y 5000, who selects another character and takes these steps.
    fn is_covered(other: &str, steps: &str) -> bool {
        let text = format!(
            "title: t\nassets: field\nlevel: game\nticks: 400\nactors:\n\
             - {{ id: hero, race: 0, main: true, x: 5000, y: 5000, weapon: bow }}\n\
             - {{ id: other, x: 5000, {other} }}\nsteps:\n\
             - {{ tick: 2, do: select, target: other }}\n{steps}"
        );
        let file = CaseFile::parse("t", "t.yaml", text).unwrap();
        let suite = Suite::built_in(Default::default()).unwrap();
        let pack = suite.assets(&file).unwrap().pack.clone();
        file.check_covered(&pack).unwrap();
        branches_if_covered(&file, pack, Mistakes::NONE).is_some()
    }

    #[test]
    fn an_errand_to_a_friend_is_not_covered() {
        let attack = "- { tick: 3, do: hold_attack }";
        assert!(is_covered("race: 101, y: 7700", attack));
        assert!(!is_covered("race: 1, y: 7700", attack));
    }

    #[test]
    fn aiming_at_a_mark_that_has_despawned_is_not_covered() {
        let attack = "- { tick: 20, do: hold_attack }";
        let replaced = format!("- {{ tick: 10, actor: other, do: gc_add }}\n{attack}");
        assert!(is_covered("race: 101, y: 5500", attack));
        assert!(!is_covered("race: 101, y: 5500", &replaced));
    }
}
