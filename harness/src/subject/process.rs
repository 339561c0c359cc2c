//! A live process as a subject.
//! One that misbehaves is stopped, and started again for the next case.

use super::calls::Remote;
use super::replication::ReplicationHooks;
use super::simulation::SimulationHooks;
use super::{Connection, Job, Log, Reach, Subject};
use crate::format::greeting::Greeting;
use crate::format::protocol::Request;
use crate::format::protocol::replication::Roster;
use crate::format::protocol::simulation::Control;
use crate::format::trace::Trace;
use crate::{Error, Kind, Result};

/// After this many failed restarts in a row, the remaining cases get the last error at once.
const RESTARTS: u32 = 3;

pub struct Process {
    reach: Reach,
    log: Option<Log>,
    greeting: Greeting,
    connection: Option<Connection>,
    failed_restarts: Vec<Error>,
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
}

impl Subject for Process {
    fn greeting(&self) -> &Greeting {
        &self.greeting
    }

    fn run(&mut self, job: Job) -> Result<Option<Trace>> {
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
        self.converse(|connection| connection.ask_for_trace(&request, size, job.sends()))
            .map(Some)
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
