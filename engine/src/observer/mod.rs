//! The one way in which a world or a game reports.

mod record;

pub use self::record::{
    EffectPlace, ImpactOn, Landing, Notice, Record, RecordType, SentFunc, SentPacket, Stance,
};
use crate::{Branch, Branches, State};

/// Every method does nothing by default, and what an observer leaves out costs nothing.
#[allow(unused_variables)]
pub trait Observer {
    /// `actor` is absent where the record describes a resource.
    fn record(&mut self, actor: Option<&str>, record: &Record) {}

    /// Whether a tick should end with a state report. One that only listens to records says no.
    fn wants_state(&self) -> bool {
        true
    }

    /// The state at the end of a tick, of each actor and then its horse.
    fn state(&mut self, actor: &str, horse: bool, state: &State) {}

    /// Whether it listens to rules. If so, it also hears why an attack missed those far away.
    fn wants_rules(&self) -> bool {
        true
    }

    /// A rule was consulted, and took this branch.
    fn rule(&mut self, actor: Option<&str>, branch: Branch) {}

    /// A resource is in use, and these branches were taken when it was loaded.
    fn loaded_by(&mut self, actor: Option<&str>, branches: &Branches) {}
}

/// Runs a world unobserved.
impl Observer for () {
    fn wants_state(&self) -> bool {
        false
    }

    fn wants_rules(&self) -> bool {
        false
    }
}
