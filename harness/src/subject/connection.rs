//! A conversation with one running subject, from its start and its greeting to its end.

use std::io::{self, ErrorKind, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::calls::Reply;
use super::channel::{Channel, Log};
use super::child::{Child, shell, was_interrupted};
use crate::error::without_position;
use crate::format::config::Transport;
use crate::format::greeting::Greeting;
use crate::format::protocol::{ADDRESS_VARIABLE, Complaint, Hello, Request, TOKEN_VARIABLE};
use crate::format::trace::{Lines, Reader, Recorder, Trace};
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

fn failed(doing: &str) -> impl FnOnce(io::Error) -> Error {
    move |error| Kind::Subject.error(format!("cannot {doing}: {error}"))
}

/// Adds how the subject ended and what it last printed, and stops it.
fn with_last_words(mut error: Error, child: Option<Child>, has_ended: bool) -> Error {
    let Some(mut child) = child.filter(|_| error.kind != Kind::Interrupted) else {
        return error;
    };
    if let Some(status) = child.await_exit(if has_ended { EXIT_TIME } else { Duration::ZERO }) {
        error.cause = format!("{}; the subject exited ({status})", error.cause);
        error.kind = if has_ended { Kind::Subject } else { error.kind };
    }
    match child.last_words() {
        said if said.is_empty() => error,
        said => Error {
            cause: format!("{}\nthe end of its standard error:\n{said}", error.cause),
            ..error
        },
    }
}

impl Channel {
    fn abandon(&mut self, error: Error) -> Error {
        with_last_words(error, self.child.take(), self.has_ended)
    }
}

impl Connection {
    pub fn open(reach: &Reach, log: Option<Log>) -> Result<Self> {
        let start = |command: &str, folder: &Option<PathBuf>, variables: &[(&str, &str)]| {
            let mut shell = shell(command, folder.as_deref());
            shell
                .env_remove(ADDRESS_VARIABLE)
                .env_remove(TOKEN_VARIABLE)
                .envs(variables.iter().copied());
            Child::spawn(shell).map_err(failed("start the subject"))
        };
        match reach {
            Reach::Start {
                command,
                folder,
                transport: Transport::Stdio,
                timeout,
            } => {
                let mut child = start(command, folder, &[])?;
                let streams = child
                    .process
                    .stdout()
                    .take()
                    .zip(child.process.stdin().take());
                let (input, output) = streams
                    .ok_or_else(|| Kind::Subject.error("the subject has no standard streams"))?;
                Self::greet(
                    Channel::new(input, output, log),
                    Some(child),
                    Some(*timeout),
                    None,
                )
            }
            Reach::Start {
                command,
                folder,
                transport: Transport::Tcp,
                timeout,
            } => {
                let door = Door::open(0, None)?;
                let mut child = start(
                    command,
                    folder,
                    &[
                        (ADDRESS_VARIABLE, &door.address),
                        (TOKEN_VARIABLE, &door.token),
                    ],
                )?;
                let stdout = child.process.stdout().take();
                stdout.into_iter().for_each(|stream| child.listen(stream));
                match door.wait(Some((&mut child, *timeout)), log) {
                    Ok(channel) => {
                        Self::greet(channel, Some(child), Some(*timeout), Some(&door.token))
                    }
                    Err(error) => Err(with_last_words(error, Some(child), false)),
                }
            }
            Reach::Attach {
                port,
                token,
                announce,
            } => {
                let door = Door::open(*port, token.clone())?;
                announce(&door.address, &door.token);
                Self::greet(door.wait(None, log)?, None, None, Some(&door.token))
            }
        }
    }

    fn greet(
        mut channel: Channel,
        child: Option<Child>,
        timeout: Option<Duration>,
        token: Option<&str>,
    ) -> Result<Self> {
        channel.child = child;
        channel.expect(timeout, BASE_BYTES);
        let mut lines = Lines::new(channel, Kind::Protocol, None);
        let mut read = || {
            // A banner can hide nothing before the greeting, so here, and only here, other text is
            // passed over.
            while lines.advance()? {
                if lines.current().starts_with(b"{") {
                    let hello = Hello::parse(lines.text()?)?;
                    if token.is_some() && hello.token.as_deref() != token {
                        return Err(Kind::Protocol.error(format!(
                            "the greeting's `token` is not the value of {TOKEN_VARIABLE}"
                        )));
                    }
                    return Ok(hello.greeting);
                }
            }
            Err(Kind::Subject.error("the subject's output ended before its greeting"))
        };
        match read() {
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
        let patience = self.timeout.map(|timeout| {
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
            .expect(patience, BASE_BYTES + BYTES_PER_ACTOR_TICK * actor_ticks);
        self.lines.input().send(line);
    }

    /// After an error the conversation is over, and the subject has been stopped.
    pub fn ask_for_trace(&mut self, message: &impl Serialize, actor_ticks: u64) -> Result<Trace> {
        self.exchange(message, actor_ticks, |lines| {
            Reader::in_stream(lines).into_trace()
        })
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

    fn say_bye(&mut self, patience: Duration) -> bool {
        self.send(&Request::Bye, 0);
        self.lines.input().hang_up();
        self.lines
            .input()
            .child
            .take()
            .is_none_or(|mut child| child.await_exit(patience).is_some())
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.say_bye(EXIT_TIME);
    }
}

/// A loopback port that lets one subject in.
struct Door {
    listener: TcpListener,
    address: String,
    token: String,
}

impl Door {
    fn open(port: u16, token: Option<String>) -> Result<Self> {
        let open = || {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
            listener.set_nonblocking(true)?;
            let random = || getrandom::u64().map_err(|error| io::Error::other(error.to_string()));
            let token = token.map_or_else(
                || Ok::<_, io::Error>(format!("{:016x}{:016x}", random()?, random()?)),
                Ok,
            )?;
            Ok(Self {
                address: listener.local_addr()?.to_string(),
                listener,
                token,
            })
        };
        open().map_err(failed("listen on a loopback port"))
    }

    fn wait(
        &self,
        mut started: Option<(&mut Child, Duration)>,
        log: Option<Log>,
    ) -> Result<Channel> {
        let began = Instant::now();
        loop {
            match self.listener.accept() {
                Ok((stream, _)) => {
                    return Self::channel(stream, log)
                        .map_err(failed("use the subject's connection"));
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    std::thread::sleep(Duration::from_millis(1))
                }
                Err(error) => return Err(failed("accept the subject's connection")(error)),
            }
            if was_interrupted() {
                return Err(Kind::Interrupted.error("interrupted"));
            }
            if started.as_mut().is_some_and(|(child, timeout)| {
                began.elapsed() > *timeout || child.exit_status().is_some()
            }) {
                let cause =
                    format!("the subject did not connect to the address in {ADDRESS_VARIABLE}");
                return Err(Kind::Subject.error(cause));
            }
        }
    }

    fn channel(stream: TcpStream, log: Option<Log>) -> io::Result<Channel> {
        // Some systems hand the listener's mode down to its connections.
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        Ok(Channel::new(stream.try_clone()?, Outgoing(stream), log))
    }
}

/// The writing half of a socket. Like a pipe, it ends the subject's input when dropped.
struct Outgoing(TcpStream);

impl Write for Outgoing {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Drop for Outgoing {
    fn drop(&mut self) {
        _ = self.0.shutdown(Shutdown::Write);
    }
}
