//! A subject's process, with everything that it starts.
//! None of them outlives this value, even on Ctrl-C.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::path::Path;
use std::process::{ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Once, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::group::Group;
use crate::{Kind, Result};

const KEPT_BYTES: usize = 2000;
/// How long a killed subject gets to let go of its files and ports.
const KILL_TIME: Duration = Duration::from_secs(2);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static RUNNING: AtomicUsize = AtomicUsize::new(0);

/// Whether the user pressed Ctrl-C while a subject was running.
pub fn was_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Children are in their own groups, which Ctrl-C does not reach; so it asks their owners to stop
/// them.
fn catch_interrupts() {
    static CAUGHT: Once = Once::new();
    CAUGHT.call_once(|| {
        // This fails only if the program that embeds us has its own handler, which then stays.
        _ = ctrlc::set_handler(|| {
            INTERRUPTED.store(true, Ordering::SeqCst);
            if RUNNING.load(Ordering::SeqCst) == 0 {
                std::process::exit(130);
            }
        });
    });
}

/// Godot's program has another name in every release, and no spelling of a variable suits both
/// shells.
fn with_godot(line: &str) -> String {
    match line
        .strip_prefix("godot ")
        .filter(|_| std::env::var_os("GODOT").is_some_and(|path| !path.is_empty()))
    {
        Some(arguments) if cfg!(windows) => format!("\"%GODOT%\" {arguments}"),
        Some(arguments) => format!("\"$GODOT\" {arguments}"),
        None => line.into(),
    }
}

/// A command line, as the platform's shell reads it.
pub(super) fn shell(line: &str, folder: Option<&Path>) -> Command {
    let line = with_godot(line);
    let mut command = Command::new(if cfg!(windows) { "cmd" } else { "sh" });
    if let Some(folder) = folder {
        command.current_dir(folder);
    }
    #[cfg(windows)]
    std::os::windows::process::CommandExt::raw_arg(
        command.args(["/S", "/C"]),
        format!("\"{line}\""),
    );
    #[cfg(not(windows))]
    command.args(["-c", &line]);
    command
}

/// Runs the config's `build`. What it prints goes to standard error, apart from our results.
pub fn build(line: &str, folder: Option<&Path>) -> Result<()> {
    let failed = |how: &dyn std::fmt::Display| {
        Kind::Usage.error(format!("the config's `build` failed ({how}): {line}"))
    };
    let status = shell(line, folder)
        .stdout(io::stderr())
        .status()
        .map_err(|error| failed(&error))?;
    if status.success() {
        Ok(())
    } else {
        Err(failed(&status))
    }
}

pub(super) struct Child {
    group: Group,
    /// The end of what it has printed for people.
    printed: Arc<Mutex<VecDeque<u8>>>,
    drains: Vec<JoinHandle<()>>,
}

impl Child {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        catch_interrupts();
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        RUNNING.fetch_add(1, Ordering::SeqCst);
        let group =
            Group::spawn(command).inspect_err(|_| _ = RUNNING.fetch_sub(1, Ordering::SeqCst))?;
        let mut child = Self {
            group,
            printed: Arc::default(),
            drains: Vec::new(),
        };
        if let Some(stderr) = child.group.leader.stderr().take() {
            child.drain(stderr);
        }
        Ok(child)
    }

    pub fn take_stdin(&mut self) -> Option<ChildStdin> {
        self.group.leader.stdin().take()
    }

    pub fn take_stdout(&mut self) -> Option<ChildStdout> {
        self.group.leader.stdout().take()
    }

    /// Drains a stream, so that the child never blocks on it, and keeps its end.
    pub fn drain(&mut self, mut stream: impl Read + Send + 'static) {
        let printed = self.printed.clone();
        self.drains.push(thread::spawn(move || {
            let mut chunk = [0; 8192];
            while let Ok(length @ 1..) = stream.read(&mut chunk) {
                let mut printed = printed.lock().unwrap_or_else(PoisonError::into_inner);
                printed.extend(&chunk[..length]);
                let excess = printed.len().saturating_sub(KEPT_BYTES);
                printed.drain(..excess);
            }
        }));
    }

    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.group.leaders_status()
    }

    /// Gives it a moment to exit by itself.
    pub fn await_exit(&mut self, time_limit: Duration) -> Option<ExitStatus> {
        wait_until(time_limit, || {
            was_interrupted() || self.exit_status().is_some()
        });
        self.exit_status()
    }

    /// Stops it, and gives the end of what it printed.
    pub fn stop(mut self) -> String {
        self.group.kill();
        wait_until(Duration::from_millis(200), || {
            self.drains.iter().all(JoinHandle::is_finished)
        });
        let mut printed = self.printed.lock().unwrap_or_else(PoisonError::into_inner);
        String::from_utf8_lossy(printed.make_contiguous())
            .trim()
            .into()
    }
}

fn wait_until(time_limit: Duration, mut done: impl FnMut() -> bool) {
    let deadline = Instant::now() + time_limit;
    while !done() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(1));
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.group.kill();
        wait_until(KILL_TIME, || self.group.has_ended());
        RUNNING.fetch_sub(1, Ordering::SeqCst);
    }
}
