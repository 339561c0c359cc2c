//! A live process as a subject.
//! One that misbehaves is stopped, and started again for the next case.

use std::time::Duration;

use super::calls::Remote;
use super::replication::ReplicationHooks;
use super::simulation::SimulationHooks;
use super::{Connection, Job, Log, Reach, Subject};
use crate::format::greeting::Greeting;
use crate::format::protocol::Request;
use crate::format::protocol::replication::Roster;
use crate::format::protocol::simulation::Control;
use crate::format::trace::{TickReader, Trace};
use crate::{Error, Kind, Result};

/// After this many failed restarts in a row, the remaining cases get the last error at once.
const RESTARTS: u32 = 3;
/// How long after the last case a fault is waited for. No next case would bring it to light.
const LAST_WAIT: Duration = Duration::from_millis(20);

pub struct Process {
    reach: Reach,
    log: Option<Log>,
    greeting: Greeting,
    connection: Option<Connection>,
    failed_restarts: Vec<Error>,
    /// The id of the case that the subject was last asked about.
    last_case: Option<String>,
    late_faults: Vec<(String, Error)>,
}

impl Process {
    pub fn start(reach: Reach, log: Option<Log>) -> Result<Self> {
        let connection = Connection::open(&reach, log.clone())?;
        Ok(Self {
            reach,
            log,
            greeting: connection.greeting.clone(),
            connection: Some(connection),
            failed_restarts: Vec::new(),
            last_case: None,
            late_faults: Vec::new(),
        })
    }

    fn restart(&mut self) -> Result<Connection> {
        if let Some(last) = self.failed_restarts.get(RESTARTS as usize - 1) {
            return Err(last.clone());
        }
        let restarted = Connection::open(&self.reach, self.log.clone()).and_then(|connection| {
            match connection.greeting == self.greeting {
                true => Ok(connection),
                false => {
                    Err(Kind::Protocol.error("the subject greeted differently after a restart"))
                }
            }
        });
        match &restarted {
            Ok(_) => self.failed_restarts.clear(),
            Err(error) => self.failed_restarts.push(error.clone()),
        }
        restarted
    }

    /// Has an exchange with the subject, which is started again first if the last one went wrong.
    pub fn converse<T>(
        &mut self,
        exchange: impl FnOnce(&mut Connection) -> Result<T>,
    ) -> Result<T> {
        let mut connection = self.connection.take().map_or_else(|| self.restart(), Ok)?;
        let answer = exchange(&mut connection)?;
        self.connection = Some(connection);
        Ok(answer)
    }

    /// Has a case's first exchange. If that goes wrong at once, the case before may be to blame,
    /// so a fresh process gets a try.
    pub(super) fn begin_case<T>(
        &mut self,
        id: &str,
        mut exchange: impl FnMut(&mut Connection) -> Result<T>,
    ) -> Result<T> {
        let can_restart = matches!(self.reach, Reach::Start { .. });
        let earlier_case = self.last_case.replace(id.into());
        let suspect = earlier_case.filter(|_| self.connection.is_some() && can_restart);
        let mut attempt = |process: &mut Self| {
            let mut fault = None;
            let answer = process.converse(|connection| {
                let answer = exchange(connection);
                fault = connection.fault_at_start(answer.as_ref().err());
                answer
            });
            (answer, fault)
        };
        let (answer, fault) = attempt(self);
        let (Some(suspect), Some(fault)) = (suspect, fault) else {
            return answer;
        };
        self.connection = None;
        let (answer, fault_again) = attempt(self);
        if fault_again.is_none() && self.failed_restarts.is_empty() {
            self.note_late_fault(
                suspect,
                fault,
                ", and the next case ran only in a fresh process",
            );
        }
        answer
    }

    fn note_late_fault(&mut self, id: String, mut fault: Error, evidence: &str) {
        let cause = fault.cause;
        fault.cause = format!("the subject went wrong after this case's end{evidence}: {cause}");
        self.late_faults.push((id, fault));
    }
}

impl Subject for Process {
    fn greeting(&self) -> &Greeting {
        &self.greeting
    }

    fn run(&mut self, job: Job) -> Result<Option<Trace>> {
        super::run_by_streaming(self, job)
    }

    fn stream(&mut self, job: Job, read: &mut TickReader) -> Result<()> {
        let (case, assignment) = (
            &job.case.case,
            job.assignment(&self.greeting.capabilities.aids)?,
        );
        // A step may describe a whole race, which is as much as some fifty ticks of an actor.
        let descriptions = case
            .steps
            .iter()
            .filter(|step| step.action.verb().describes())
            .map(|step| step.ticks().len() as u64);
        let size =
            u64::from(case.ticks) * case.actors.len() as u64 + 50 * descriptions.sum::<u64>();
        let request = Request::Case(&assignment);
        self.begin_case(&job.case.id, |connection| {
            connection.ask_for_trace(&request, size, job.sends(), read)
        })
    }

    fn late_faults(&mut self) -> Vec<(String, Error)> {
        if self.connection.is_some()
            && let Some(id) = self.last_case.take()
            && let Err(fault) = self.converse(|connection| connection.expect_rest(LAST_WAIT))
            && fault.kind.is_subjects()
        {
            self.note_late_fault(id, fault, "");
        }
        std::mem::take(&mut self.late_faults)
    }

    fn simulation(&mut self, job: Job, control: &Control) -> Result<Option<SimulationHooks<'_>>> {
        let opening = Request::BeginSimulation {
            setting: &job.setting(&self.greeting.capabilities.aids)?,
            control,
        };
        Ok(Some(Box::new(Remote::open(self, &opening, job)?)))
    }

    fn replication(&mut self, job: Job, roster: &Roster) -> Result<Option<ReplicationHooks<'_>>> {
        let opening = Request::BeginSession {
            setting: &job.setting(&self.greeting.capabilities.aids)?,
            roster,
        };
        Ok(Some(Box::new(Remote::open(self, &opening, job)?)))
    }
}
