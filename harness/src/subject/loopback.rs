//! The `tcp` transport: a port on this machine, to which a subject connects.

use std::io::{self, ErrorKind, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::thread;
use std::time::{Duration, Instant};

use super::channel::Channel;
use super::child::{Child, was_interrupted};
use super::log::Log;
use crate::format::protocol::ADDRESS_VARIABLE;
use crate::{Error, Kind, Result};

/// A loopback port that lets one subject in.
pub(super) struct Port {
    listener: TcpListener,
    pub address: String,
    pub token: String,
}

impl Port {
    /// Number 0 is any free port. Without a token, it makes one.
    pub fn open(number: u16, token: Option<String>) -> Result<Self> {
        let open = || {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, number))?;
            listener.set_nonblocking(true)?;
            Ok(Self {
                address: listener.local_addr()?.to_string(),
                token: token.map_or_else(random_token, Ok)?,
                listener,
            })
        };
        open().map_err(failed("listen on a loopback port"))
    }

    /// For a subject that we started, the wait ends with its time limit or its exit.
    pub fn accept(
        &self,
        mut started: Option<(&mut Child, Duration)>,
        log: Option<Log>,
    ) -> Result<Channel> {
        let began = Instant::now();
        loop {
            match self.listener.accept() {
                Ok((stream, _)) => {
                    return channel(stream, log).map_err(failed("use the subject's connection"));
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                Err(error) => return Err(failed("accept the subject's connection")(error)),
            }
            thread::sleep(Duration::from_millis(1));
            if was_interrupted() {
                return Err(Kind::Interrupted.error("interrupted"));
            }
            if let Some((child, time_limit)) = &mut started
                && (began.elapsed() > *time_limit || child.exit_status().is_some())
            {
                let cause =
                    format!("the subject did not connect to the address in {ADDRESS_VARIABLE}");
                return Err(Kind::Subject.error(cause));
            }
        }
    }
}

fn failed(doing: &str) -> impl FnOnce(io::Error) -> Error {
    move |error| Kind::Subject.error(format!("cannot {doing}: {error}"))
}

fn random_token() -> io::Result<String> {
    let random = || getrandom::u64().map_err(|error| io::Error::other(error.to_string()));
    Ok(format!("{:016x}{:016x}", random()?, random()?))
}

fn channel(stream: TcpStream, log: Option<Log>) -> io::Result<Channel> {
    // Some systems hand the listener's mode down to its connections.
    stream.set_nonblocking(false)?;
    stream.set_nodelay(true)?;
    Ok(Channel::new(stream.try_clone()?, Outgoing(stream), log))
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
