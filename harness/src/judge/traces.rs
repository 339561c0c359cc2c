//! The traces that an outcome keeps, to be explained and shown.

use std::borrow::Cow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::compare::Comparison;
use crate::format::trace::Trace;
use crate::subject::engine::Model;
use crate::suite::{Spool, SpooledTrace};

/// What a run's outcomes may take together, before their traces go to a temporary file.
const RUN_BYTES: usize = 128 << 20;
/// About what an outcome and its diagnosis take, apart from the traces.
const OUTCOME_BYTES: usize = 18 << 10;

pub struct Traces {
    expected: KeptTrace,
    actual: KeptTrace,
    pub comparison: Comparison,
    /// What the engine has to be, to give the expected trace.
    pub model: Model,
}

enum KeptTrace {
    InMemory(Trace),
    Spooled(SpooledTrace),
}

impl KeptTrace {
    fn get(&self) -> Cow<'_, Trace> {
        match self {
            Self::InMemory(trace) => Cow::Borrowed(trace),
            Self::Spooled(spooled) => Cow::Owned(spooled.read().expect("what we write, we read")),
        }
    }
}

impl Traces {
    pub fn new([expected, actual]: [Trace; 2], comparison: Comparison, model: Model) -> Self {
        Self {
            expected: KeptTrace::InMemory(expected),
            actual: KeptTrace::InMemory(actual),
            comparison,
            model,
        }
    }

    pub fn expected(&self) -> Cow<'_, Trace> {
        self.expected.get()
    }

    pub fn actual(&self) -> Cow<'_, Trace> {
        self.actual.get()
    }
}

/// Where a run keeps its traces.
pub(super) struct Shelf {
    free_bytes: AtomicUsize,
    spool: OnceLock<Option<Spool>>,
}

impl Shelf {
    pub fn for_cases(count: usize) -> Self {
        Self {
            free_bytes: RUN_BYTES.saturating_sub(count * OUTCOME_BYTES).into(),
            spool: OnceLock::new(),
        }
    }

    /// A trace that cannot be spooled stays in memory.
    pub fn put(&self, traces: &mut Traces) {
        for kept in [&mut traces.expected, &mut traces.actual] {
            let KeptTrace::InMemory(trace) = kept else {
                continue;
            };
            if self.reserve(trace.bytes()) {
                trace.records.shrink_to_fit();
                trace.changes.shrink_to_fit();
            } else if let Some(spool) = self.spool.get_or_init(|| Spool::new().ok())
                && let Ok(spooled) = SpooledTrace::of(trace, spool)
            {
                *kept = KeptTrace::Spooled(spooled);
            }
        }
    }

    fn reserve(&self, bytes: usize) -> bool {
        let take = |free: usize| free.checked_sub(bytes);
        let taken = (self.free_bytes).fetch_update(Ordering::Relaxed, Ordering::Relaxed, take);
        taken.is_ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::profile::Profile;
    use crate::subject::Job;
    use crate::suite::Suite;

    #[test]
    fn a_trace_without_room_is_spooled_and_comes_back_the_same() {
        let suite = Suite::built_in(Default::default()).unwrap();
        let shelf = Shelf::for_cases(1_000_000);
        for id in suite.ids().into_iter().step_by(9) {
            let case = &suite.case(id).unwrap();
            let assets = &suite.assets(case).unwrap();
            let engine = Job { case, assets }.on_engine(Model::default());
            let trace = engine.into_trace().unwrap();
            let comparison = Comparison::whole(Profile::default());
            let both = [Trace::default(), trace.clone()];
            let mut traces = Traces::new(both, comparison, Model::default());
            shelf.put(&mut traces);
            assert!(matches!(traces.actual, KeptTrace::Spooled(_)), "{id}");
            assert!(*traces.actual() == trace, "{id}");
        }
    }
}
