//! A subject's two streams, behind threads, so that neither a read nor a write can block for ever.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::child::{Child, was_interrupted};
use super::log::{ConnectionLog, Log};
use crate::{Kind, Result};

/// How often a wait checks whether the user or the subject has stopped.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

pub(super) struct Channel {
    pub child: Option<Child>,
    /// Whether the subject's output has ended.
    pub has_ended: bool,
    outgoing: Sender<Vec<u8>>,
    incoming: Receiver<Vec<u8>>,
    chunk: io::Cursor<Vec<u8>>,
    /// For the answer under way.
    allowance: Allowance,
    log: Option<ConnectionLog>,
}

/// How long an answer may take and how large it may be, and how much of that is used.
struct Allowance {
    time: Option<Duration>,
    bytes: u64,
    began: Instant,
    received: u64,
}

impl Allowance {
    fn new(time: Option<Duration>, bytes: u64) -> Self {
        Self {
            time,
            bytes,
            began: Instant::now(),
            received: 0,
        }
    }

    fn check_time(&self) -> Result<()> {
        match self.time {
            Some(time) if self.began.elapsed() > time => Err(Kind::Subject.error(format!(
                "the subject did not finish its answer in {:.1} s; it must flush each answer, \
                 and if it is only slow, raise --timeout",
                time.as_secs_f32()
            ))),
            _ => Ok(()),
        }
    }

    fn add_bytes(&mut self, count: usize) -> Result<()> {
        if self.received + count as u64 > self.bytes {
            return Err(Kind::Protocol.error(format!(
                "the subject is flooding: its answer is past {} MiB, far more than this request \
                 needs",
                self.bytes >> 20
            )));
        }
        self.received += count as u64;
        Ok(())
    }
}

fn write_on_thread(mut output: impl Write + Send + 'static) -> Sender<Vec<u8>> {
    let (sender, messages) = mpsc::channel::<Vec<u8>>();
    thread::spawn(move || {
        messages
            .iter()
            .try_for_each(|message| output.write_all(&message))
    });
    sender
}

fn read_on_thread(mut input: impl Read + Send + 'static) -> Receiver<Vec<u8>> {
    let (sender, chunks) = mpsc::sync_channel(16);
    thread::spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        while let Ok(length @ 1..) = input.read(&mut buffer) {
            if sender.send(buffer[..length].to_vec()).is_err() {
                break;
            }
        }
    });
    chunks
}

impl Channel {
    pub fn new(
        input: impl Read + Send + 'static,
        output: impl Write + Send + 'static,
        log: Option<Log>,
    ) -> Self {
        Self {
            child: None,
            has_ended: false,
            outgoing: write_on_thread(output),
            incoming: read_on_thread(input),
            chunk: io::Cursor::default(),
            allowance: Allowance::new(None, 0),
            log: log.map(ConnectionLog::new),
        }
    }

    /// Sets how long the next answer may take and how large it may be.
    pub fn expect(&mut self, time: Option<Duration>, bytes: u64) {
        self.allowance = Allowance::new(time, bytes);
    }

    pub fn send(&mut self, message: Vec<u8>) {
        if let Some(log) = &self.log {
            log.sent(&message);
        }
        // If the subject has closed its input, the wait for its answer finds out why.
        _ = self.outgoing.send(message);
    }

    /// Lets the writing thread finish, which closes the subject's input.
    pub fn hang_up(&mut self) {
        self.outgoing = mpsc::channel().0;
    }

    /// Whether more than white space has arrived that nobody has read. Does not wait.
    pub fn has_unread(&mut self) -> bool {
        while self
            .chunk
            .fill_buf()
            .is_ok_and(|rest| rest.trim_ascii().is_empty())
        {
            // Running out of allowance ends an endless run of blank lines.
            match self.incoming.try_recv().map(|chunk| self.accept(chunk)) {
                Ok(Ok(())) => {}
                _ => return false,
            }
        }
        true
    }

    fn accept(&mut self, chunk: Vec<u8>) -> Result<()> {
        self.has_ended = chunk.is_empty();
        if let Some(log) = &mut self.log {
            log.received(&chunk);
        }
        self.allowance.add_bytes(chunk.len())?;
        self.chunk = io::Cursor::new(chunk);
        Ok(())
    }

    /// An empty chunk is the end.
    fn receive(&mut self) -> Result<Vec<u8>> {
        let mut has_exited = false;
        loop {
            if was_interrupted() {
                return Err(Kind::Interrupted.error("interrupted"));
            }
            self.allowance.check_time()?;
            match self.incoming.recv_timeout(POLL_INTERVAL) {
                Ok(chunk) => return Ok(chunk),
                // A child of the subject may hold the stream open after the subject has gone.
                Err(RecvTimeoutError::Timeout) if !has_exited => {
                    has_exited = self
                        .child
                        .as_mut()
                        .is_some_and(|child| child.exit_status().is_some())
                }
                Err(_) => return Ok(Vec::new()),
            }
        }
    }
}

impl BufRead for Channel {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.chunk.fill_buf()?.is_empty() {
            self.receive()
                .and_then(|chunk| self.accept(chunk))
                .map_err(io::Error::other)?;
        }
        self.chunk.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.chunk.consume(amount);
    }
}

impl Read for Channel {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.chunk.read(buffer)
    }
}
