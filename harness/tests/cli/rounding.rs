//! `gameplay` and ports that keep time in 64 bits.

use std::num::NonZero;

use m2parity::compare::Strictness;
use m2parity::engine::{Mistake, Mistakes};
use m2parity::internals::{Check, Model, Run, Selection, Skew, Suite};
use m2parity::subject::{Engine, Greeting, Job, Subject};
use m2parity::trace::Trace;
use rand::{RngExt, SeedableRng};

/// A port with doubles throughout: its ties fall as they may, and its actors' ages play no part.
struct Doubles(Engine, Mistakes);

impl Subject for Doubles {
    fn greeting(&self) -> &Greeting {
        self.0.greeting()
    }

    fn run(&mut self, job: Job) -> m2parity::Result<Option<Trace>> {
        let mut random = rand_pcg::Pcg64::seed_from_u64(40250);
        let skews = (0..job.case.case.ticks).map(|tick| Skew {
            actor: None,
            tick,
            seconds: if random.random() { 4e-6 } else { -4e-6 },
        });
        let model = Model {
            mistakes: self.1.with(Mistake::WideClock),
            skews: skews.collect(),
        };
        job.on_engine(model).into_trace().map(Some)
    }
}

fn check(filters: &[&str], strictness: Strictness, mistakes: Mistakes) -> Run {
    let suite = Suite::built_in(Default::default()).unwrap();
    let selection = Selection {
        filters: filters.iter().map(ToString::to_string).collect(),
        shard: None,
    };
    let launch = || Ok(Box::new(Doubles(Engine::new(mistakes), mistakes)) as Box<dyn Subject>);
    let run = Check::new(&suite, strictness).run(&selection, &launch, NonZero::new(2).unwrap());
    run.unwrap()
}

fn failures(run: &Run) -> Vec<String> {
    let failed = run
        .outcomes
        .iter()
        .filter_map(|it| Some((&it.id, &it.failure()?.first)));
    failed.map(|(id, first)| format!("{id}: {first}")).collect()
}

#[test]
fn a_port_that_resolves_ties_otherwise_fails_no_curated_case() {
    let filters = ["combo", "duration", "hit", "loop", "queue", "remote"];
    let run = check(&filters, Strictness::Gameplay, Mistakes::NONE);
    assert_eq!(failures(&run), [""; 0]);
    assert!(run.outcomes.iter().any(|outcome| outcome.deviates));
}

/// Not in all: see the limit in docs/ports.md.
#[test]
fn its_ties_are_followed_through_most_random_cases() {
    let run = check(
        &["soak/00", "play/00"],
        Strictness::Gameplay,
        Mistakes::NONE,
    );
    assert_eq!(run.outcomes.len(), 19);
    assert!(failures(&run).len() <= 1, "{:?}", failures(&run));
}

#[test]
fn a_mistake_after_a_tie_still_fails() {
    let fails = |mistakes| failures(&check(&["soak/00"], Strictness::Gameplay, mistakes)).len();
    assert!(fails(Mistakes::NONE.with(Mistake::QueueIgnoresBlend)) >= 8);
    assert!(fails(Mistakes::NONE.with(Mistake::SixtiethTick)) == 10);
}
