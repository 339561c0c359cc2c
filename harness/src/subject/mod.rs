//! The thing under test: our engine, a process, a folder of traces, or a Rust port.

mod aids;
mod assignment;
pub mod calls;
mod channel;
mod child;
mod connection;
pub(crate) mod engine;
pub(crate) mod export;
mod group;
pub(crate) mod init;
mod log;
mod loopback;
mod obstacles;
mod pool;
mod process;
pub(crate) mod recorded;
pub mod replication;
pub mod simulation;

pub(crate) use self::child::{build, was_interrupted};
pub(crate) use self::connection::{Connection, Reach};
pub use self::engine::Engine;
pub(crate) use self::log::Log;
pub(crate) use self::pool::{Done, Launch, each};
pub(crate) use self::process::Process;
pub(crate) use self::recorded::Recorded;
use crate::format::case::CaseFile;
pub use crate::format::greeting::{Aid, Capabilities, Feature, Greeting};
use crate::format::protocol::replication::Roster;
use crate::format::protocol::simulation::Control;
use crate::format::trace::{TickReader, Trace};
use crate::subject::replication::ReplicationHooks;
use crate::subject::simulation::SimulationHooks;
use crate::suite::Assets;
use crate::{Error, Result};

/// A case tick by tick, as [`Job::assignment`] gives it (docs/protocol.md).
pub mod protocol {
    pub use crate::format::case::Order;
    pub use crate::format::protocol::{Assignment, Character, TickPlan};
}

/// One case for a subject to run. [`Job::assignment`] gives it tick by tick.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    /// The case.
    pub case: &'a CaseFile,
    /// Its pack, whose folder [`Aid::Pack`] gives.
    pub assets: &'a Assets,
}

/// The thing under test.
pub trait Subject {
    /// What it is, and what of it there is to judge.
    fn greeting(&self) -> &Greeting;

    /// Runs a case from a fresh world, or gives nothing if it has no trace of that case.
    fn run(&mut self, job: Job) -> Result<Option<Trace>>;

    /// As [`Self::run`], but hands the trace to `read` a tick at a time, if it has one.
    /// If it has to start again, it calls `read` again.
    #[doc(hidden)]
    fn stream(&mut self, job: Job, read: &mut TickReader) -> Result<()> {
        self.run(job)?
            .map_or(Ok(()), |trace| read(&mut trace.walk()))
    }

    /// What went wrong after a case's answer was over, by the case's id. It is asked for last.
    #[doc(hidden)]
    fn late_faults(&mut self) -> Vec<(String, Error)> {
        Vec::new()
    }

    /// With the feature `simulation`: the six hooks, on a fresh world with the case's settings.
    fn simulation(&mut self, _job: Job, _control: &Control) -> Result<Option<SimulationHooks<'_>>> {
        Ok(None)
    }

    /// With the feature `replication`: a fresh authority and its peers.
    fn replication(&mut self, _job: Job, _roster: &Roster) -> Result<Option<ReplicationHooks<'_>>> {
        Ok(None)
    }
}

/// [`Subject::run`] for a subject that has its own [`Subject::stream`].
fn run_by_streaming(subject: &mut impl Subject, job: Job) -> Result<Option<Trace>> {
    let mut trace = None;
    subject.stream(job, &mut |ticks| {
        trace = Some(Trace::collect(ticks)?);
        Ok(())
    })?;
    Ok(trace)
}
