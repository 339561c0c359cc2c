//! Which branches of which rules a case really reaches, as the engine reports them.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use m2parity_engine::resource::Pack;
use m2parity_engine::{Branch, Branches, Mistakes, Observer};
use rayon::prelude::*;

use crate::Result;
use crate::format::case::CaseFile;
use crate::judge::{Outcome, Run};
use crate::subject::engine::Performance;
use crate::suite::Suite;

#[derive(Clone, Debug, Default)]
pub struct Reached {
    pub whole: Branches,
    /// Before the subject diverged. For a case that did not fail, the same as `whole`.
    pub before: Branches,
    /// Consulted where it diverged, for that actor or for one that it fought in that tick.
    pub suspects: Branches,
}

/// Collects every branch, and while `watching`, each actor's apart.
#[derive(Default)]
struct Collector {
    all: Branches,
    watching: bool,
    by_actor: HashMap<Option<String>, Branches>,
    fights: Vec<[String; 2]>,
}

/// A horse's rules are its rider's.
fn owner(actor: Option<&str>) -> Option<String> {
    actor.map(|actor| actor.strip_suffix(".horse").unwrap_or(actor).into())
}

impl Observer for Collector {
    #[inline]
    fn rule(&mut self, actor: Option<&str>, branch: Branch) {
        self.all.insert(branch);
        if self.watching {
            self.of(actor).insert(branch);
        }
    }

    fn loaded_by(&mut self, actor: Option<&str>, branches: &Branches) {
        self.all.insert_all(branches);
        if self.watching {
            self.of(actor).insert_all(branches);
        }
    }

    fn engaged(&mut self, attacker: &str, victim: &str) {
        if self.watching {
            self.fights.push([attacker.into(), victim.into()]);
        }
    }
}

impl Collector {
    #[inline(never)]
    fn of(&mut self, actor: Option<&str>) -> &mut Branches {
        self.by_actor.entry(owner(actor)).or_default()
    }

    fn consulted_for(&self, actor: Option<&str>) -> Branches {
        let actor = owner(actor);
        let fought = self
            .fights
            .iter()
            .filter(|pair| actor.as_ref().is_some_and(|actor| pair.contains(actor)))
            .flatten();
        let mut suspects = Branches::default();
        let involved = fought.cloned().map(Some).chain([actor.clone()]);
        involved
            .filter_map(|actor| self.by_actor.get(&actor))
            .for_each(|branches| suspects.insert_all(branches));
        suspects
    }
}

/// Every branch that a case reaches.
pub fn reached_by(case: &CaseFile, pack: Arc<Pack>, mistakes: Mistakes) -> Result<Branches> {
    follow(case, pack, mistakes, None).map(|reached| reached.whole)
}

fn follow(
    case: &CaseFile,
    pack: Arc<Pack>,
    mistakes: Mistakes,
    scene: Option<(RangeInclusive<u32>, Option<&str>)>,
) -> Result<Reached> {
    let (mut performance, mut collector, mut before) = (
        Performance::new(case, pack, mistakes),
        Collector::default(),
        None,
    );
    for tick in 0..case.case.ticks {
        collector.watching = scene
            .as_ref()
            .is_some_and(|(ticks, _)| ticks.contains(&tick));
        if collector.watching {
            before.get_or_insert(collector.all);
        }
        performance.tick(&mut collector)?;
    }
    let suspects = scene
        .map(|(_, actor)| collector.consulted_for(actor))
        .unwrap_or_default();
    Ok(Reached {
        whole: collector.all,
        before: before.unwrap_or(collector.all),
        suspects,
    })
}

/// For each outcome. A case that cannot be run reaches nothing.
pub fn measure(run: &Run, suite: &Suite) -> Vec<Reached> {
    let slack = run.profile.slack();
    let of = |outcome: &Outcome| {
        // A session is not compared with anything that would show a branch to agree.
        let case = outcome
            .case
            .as_ref()
            .filter(|file| file.case.sync.is_none())?;
        let first = outcome.failure().map(|difference| &difference.first);
        let scene = first.map(|first| {
            (
                first.tick.saturating_sub(slack)..=first.tick + slack,
                first.actor.as_deref(),
            )
        });
        follow(
            case,
            suite.assets(case).ok()?.pack.clone(),
            run.accepted_mistakes(),
            scene,
        )
        .ok()
    };
    run.outcomes
        .par_iter()
        .map(|outcome| of(outcome).unwrap_or_default())
        .collect()
}
