//! A conversation with one running subject, from its start and its greeting to its end.

use std::path::{Path, PathBuf};
use std::time::Duration;

use bstr::ByteSlice;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::calls::Reply;
use super::channel::Channel;
use super::child::{Child, shell};
use super::log::Log;
use super::loopback::Port;
use crate::error::without_position;
use crate::format::config::Transport;
use crate::format::greeting::Greeting;
use crate::format::protocol::{ADDRESS_VARIABLE, Complaint, Hello, Request, TOKEN_VARIABLE};
use crate::format::trace::{Lines, Reader, Recorder, Sends, TickReader};
use crate::format::{json, limits};
use crate::{Error, Kind, Result};

/// An answer may always be this large, and each actor-tick of a case adds to that and to its time.
const BASE_BYTES: u64 = 2 * limits::LINE_BYTES as u64;
const BYTES_PER_ACTOR_TICK: u64 = 4 << 10;
const TIME_PER_ACTOR_TICK: Duration = Duration::from_micros(100);
/// How long a subject gets to exit once its output has ended, or it has been told `bye`.
const EXIT_TIME: Duration = Duration::from_secs(1);

/// How to reach a subject.
#[derive(Clone)]
pub enum Reach {
    /// Start it: a command line for the shell, and the folder to run it in.
    Start {
        command: String,
        folder: Option<PathBuf>,
        transport: Transport,
        timeout: Duration,
    },
    /// Wait without time-outs for one that the user starts, having told them the address and the
    /// token.
    Attach {
        port: u16,
        token: Option<String>,
        announce: fn(&str, &str),
    },
}

pub struct Connection {
    pub greeting: Greeting,
    lines: Lines<Channel>,
    timeout: Option<Duration>,
}

/// Stops the subject, and adds to the error how it ended and what it last printed.
fn stop_after(mut error: Error, child: Option<Child>, has_ended: bool) -> Error {
    let Some(mut child) = child.filter(|_| error.kind != Kind::Interrupted) else {
        return error;
    };
    let time_to_exit = if has_ended { EXIT_TIME } else { Duration::ZERO };
    if let Some(status) = child.await_exit(time_to_exit) {
        error.cause += &format!("; the subject exited ({status})");
        if has_ended {
            error.kind = Kind::Subject;
        }
    }
    let printed = child.stop();
    if !printed.is_empty() {
        error.cause += &format!("\nthe end of its standard error:\n{printed}");
    }
    error
}

impl Channel {
    fn abandon(&mut self, error: Error) -> Error {
        stop_after(error, self.child.take(), self.has_ended)
    }
}

/// With a port, the subject is told how to connect to it.
fn start(command: &str, folder: Option<&Path>, port: Option<&Port>) -> Result<Child> {
    let mut shell = shell(command, folder);
    shell.env_remove(ADDRESS_VARIABLE);
    shell.env_remove(TOKEN_VARIABLE);
    if let Some(port) = port {
        shell.env(ADDRESS_VARIABLE, &port.address);
        shell.env(TOKEN_VARIABLE, &port.token);
    }
    Child::spawn(shell)
        .map_err(|error| Kind::Subject.error(format!("cannot start the subject: {error}")))
}

fn read_greeting(lines: &mut Lines<Channel>, token: Option<&str>) -> Result<Greeting> {
    while lines.advance()? {
        // A banner can hide nothing before the greeting, so only here is other text passed over.
        if !lines.current().starts_with(b"{") {
            continue;
        }
        let hello = Hello::parse(lines.text()?)?;
        if token.is_some() && hello.token.as_deref() != token {
            let cause = format!("the greeting's `token` is not the value of {TOKEN_VARIABLE}");
            return Err(Kind::Protocol.error(cause));
        }
        return Ok(hello.greeting);
    }
    Err(Kind::Subject.error("the subject's output ended before its greeting"))
}

impl Connection {
    pub fn open(reach: &Reach, log: Option<Log>) -> Result<Self> {
        match reach {
            Reach::Start {
                command,
                folder,
                transport,
                timeout,
            } => match transport {
                Transport::Stdio => Self::over_stdio(command, folder.as_deref(), *timeout, log),
                Transport::Tcp => Self::over_tcp(command, folder.as_deref(), *timeout, log),
            },
            Reach::Attach {
                port,
                token,
                announce,
            } => {
                let port = Port::open(*port, token.clone())?;
                announce(&port.address, &port.token);
                Self::greet(port.accept(None, log)?, None, Some(&port.token))
            }
        }
    }

    fn over_stdio(
        command: &str,
        folder: Option<&Path>,
        timeout: Duration,
        log: Option<Log>,
    ) -> Result<Self> {
        let mut child = start(command, folder, None)?;
        let streams = (child.take_stdout(), child.take_stdin());
        let (Some(input), Some(output)) = streams else {
            return Err(Kind::Subject.error("the subject has no standard streams"));
        };
        let mut channel = Channel::new(input, output, log);
        channel.child = Some(child);
        Self::greet(channel, Some(timeout), None)
    }

    fn over_tcp(
        command: &str,
        folder: Option<&Path>,
        timeout: Duration,
        log: Option<Log>,
    ) -> Result<Self> {
        let port = Port::open(0, None)?;
        let mut child = start(command, folder, Some(&port))?;
        if let Some(stdout) = child.take_stdout() {
            child.drain(stdout);
        }
        let mut channel = match port.accept(Some((&mut child, timeout)), log) {
            Ok(channel) => channel,
            Err(error) => return Err(stop_after(error, Some(child), false)),
        };
        channel.child = Some(child);
        Self::greet(channel, Some(timeout), Some(&port.token))
    }

    fn greet(mut channel: Channel, timeout: Option<Duration>, token: Option<&str>) -> Result<Self> {
        channel.expect(timeout, BASE_BYTES);
        let mut lines = Lines::new(channel, Kind::Protocol, None);
        match read_greeting(&mut lines, token) {
            Ok(greeting) => Ok(Self {
                greeting,
                lines,
                timeout,
            }),
            Err(error) => Err(lines.input().abandon(Error {
                cause: format!("no greeting: {}", error.cause),
                line: None,
                ..error
            })),
        }
    }

    /// Sends a message whose answer may take as long, and be as large, as that many actor-ticks
    /// need.
    fn send(&mut self, message: &impl Serialize, actor_ticks: u64) {
        self.send_all(&[message], actor_ticks);
    }

    /// Sends several without waiting for their answers.
    pub(super) fn send_all(&mut self, messages: &[impl Serialize], actor_ticks: u64) {
        let time_limit = self.timeout.map(|timeout| {
            timeout.saturating_add(TIME_PER_ACTOR_TICK.saturating_mul(actor_ticks as u32))
        });
        let mut line = Vec::new();
        for message in messages {
            json::append(&mut line, message);
            line.push(b'\n');
        }
        self.lines.restart();
        self.lines
            .input()
            .expect(time_limit, BASE_BYTES + BYTES_PER_ACTOR_TICK * actor_ticks);
        self.lines.input().send(line);
    }

    /// After an error the conversation is over, and the subject has been stopped.
    pub fn ask_for_trace(
        &mut self,
        message: &impl Serialize,
        actor_ticks: u64,
        sends: Sends,
        read: &mut TickReader,
    ) -> Result<()> {
        self.exchange(message, actor_ticks, |lines| {
            read(&mut Reader::in_stream(lines).with(sends))
        })
    }

    /// What was wrong with the last answer so early that it may be left over from the one before.
    pub(super) fn fault_at_start(&self, error: Option<&Error>) -> Option<Error> {
        // A stray record shows only when the true first one follows it.
        let is_early = self.lines.number() <= 2;
        let is_only_an_end =
            self.lines.number() == 1 && self.lines.current().contains_str("\"end\"");
        match error {
            Some(error) => (is_early && error.kind.is_subjects()).then(|| error.clone()),
            None => is_only_an_end.then(|| Kind::Protocol.error("it sent a second `end`")),
        }
    }

    /// Between answers, a subject neither sends anything nor crashes.
    pub(super) fn expect_rest(&mut self, time: Duration) -> Result<()> {
        let child = self.lines.input().child.as_mut();
        let status = child.and_then(|child| child.await_exit(time));
        let mut rest = self.expect_silence();
        if status.is_some_and(|status| !status.success()) {
            rest = rest.and(Err(Kind::Subject.error("it did not wait for `bye`")));
        }
        rest.map_err(|error| self.fail(error))
    }

    /// The answer to the next call: trace lines, and then `ok` or `error`.
    pub(super) fn answer<T: DeserializeOwned>(
        &mut self,
        recorder: &mut Recorder,
    ) -> Result<Reply<T>> {
        let mut read = |lines: &mut Lines<Channel>| {
            let reply = match recorder.read_answer(lines)? {
                true => serde_json::from_str(lines.text()?).map(Ok),
                false => {
                    serde_json::from_str(lines.text()?).map(|Complaint { message }| Err(message))
                }
            };
            reply.map_err(|error| lines.error(without_position(error)))
        };
        read(&mut self.lines).map_err(|error| self.fail(error))
    }

    /// For a message that is answered by one line. After an error the conversation is over.
    pub fn ask<T: DeserializeOwned>(&mut self, message: &impl Serialize) -> Result<T> {
        self.exchange(message, 0, |lines| match lines.advance()? {
            true => serde_json::from_str(lines.text()?)
                .map_err(|error| lines.error(without_position(error))),
            false => Err(lines.error("the answer is cut short")),
        })
    }

    fn exchange<T>(
        &mut self,
        message: &impl Serialize,
        actor_ticks: u64,
        read: impl FnOnce(&mut Lines<Channel>) -> Result<T>,
    ) -> Result<T> {
        let exchange = || {
            self.lines.restart();
            self.expect_silence()?;
            self.send(message, actor_ticks);
            let answer = read(&mut self.lines)?;
            self.expect_silence().map(|()| answer)
        };
        exchange().map_err(|error| self.fail(error))
    }

    /// One line too many would otherwise put every later answer out of step.
    fn expect_silence(&mut self) -> Result<()> {
        if !self.lines.input().has_unread() {
            return Ok(());
        }
        self.lines.advance()?;
        let line = String::from_utf8_lossy(self.lines.current());
        Err(Kind::Protocol.error(format!(
            "the subject went on after the end of an answer: `{line:.80}`"
        )))
    }

    fn fail(&mut self, error: Error) -> Error {
        // What reads the answer has errors of its own, such as a broken golden.
        if !error.kind.is_subjects() {
            self.lines.input().child = None;
            return error;
        }
        let cause = error.line.map_or(error.cause.clone(), |line| {
            format!("line {line} of the subject's answer: {}", error.cause)
        });
        self.lines.input().abandon(Error {
            cause,
            line: None,
            ..error
        })
    }

    /// Says goodbye, and says whether the subject then exited by itself.
    pub fn close(&mut self) -> bool {
        self.say_bye(self.timeout.unwrap_or_default())
    }

    fn say_bye(&mut self, time_limit: Duration) -> bool {
        self.send(&Request::Bye, 0);
        self.lines.input().hang_up();
        self.lines
            .input()
            .child
            .take()
            .is_none_or(|mut child| child.await_exit(time_limit).is_some())
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.say_bye(EXIT_TIME);
    }
}
