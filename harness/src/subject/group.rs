//! A process with everything that it starts. They end together, even if we are killed.

use std::io;
use std::process::{Command, ExitStatus};

use process_wrap::std::{ChildWrapper, CommandWrap};

pub(super) struct Group {
    pub leader: Box<dyn ChildWrapper>,
    /// Kills the group when its input closes, which the system does however we end.
    #[cfg(unix)]
    watchdog: std::process::Child,
}

#[cfg(unix)]
impl Group {
    pub fn spawn(command: Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let mut leader = CommandWrap::from(command)
            .wrap(process_wrap::std::ProcessGroup::leader())
            .spawn()?;
        let watchdog = Command::new("sh")
            .args(["-c", &format!("read _; kill -s KILL -- -{}", leader.id())])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .inspect_err(|_| _ = leader.kill())?;
        Ok(Self { leader, watchdog })
    }

    pub fn leaders_status(&mut self) -> Option<ExitStatus> {
        self.leader.try_wait().ok().flatten()
    }
}

#[cfg(unix)]
impl Drop for Group {
    fn drop(&mut self) {
        _ = self.watchdog.kill();
        _ = self.watchdog.wait();
    }
}

#[cfg(windows)]
impl Group {
    pub fn spawn(command: Command) -> io::Result<Self> {
        use process_wrap::std::{CreationFlags, JobObject, KillOnDrop};

        // Ctrl-C does not reach a new group, so it is not taken for a crash of the subject.
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        // `KillOnDrop` makes the system end the job when our handle closes, however we end.
        // It comes before the job, so that it waits only for the leader, and never for the whole job.
        let leader = CommandWrap::from(command)
            .wrap(CreationFlags(CREATE_NEW_PROCESS_GROUP))
            .wrap(KillOnDrop)
            .wrap(JobObject)
            .spawn()?;
        Ok(Self { leader })
    }

    /// The job itself gives no status while any process in it lives.
    pub fn leaders_status(&mut self) -> Option<ExitStatus> {
        self.leader.inner_mut().try_wait().ok().flatten()
    }
}

impl Group {
    /// Does not wait.
    pub fn kill(&mut self) {
        _ = self.leader.start_kill();
    }

    pub fn has_ended(&mut self) -> bool {
        !matches!(self.leader.try_wait(), Ok(None))
    }
}
