//! A subject's two streams, behind threads, so that neither a read nor a write can block for ever.

use std::fs::File;
use std::io::{self, BufRead, Read, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use bstr::ByteSlice;

use super::child::{Child, was_interrupted};
use crate::{Error, Kind, Result};

/// How often a wait looks up to see whether the user or the subject has stopped.
pub(super) const GLANCE: Duration = Duration::from_millis(50);

/// A file that records conversations: `>` is sent and `<` received, after the connection's number.
#[derive(Clone)]
pub struct Log(Arc<Mutex<(File, u32)>>);

impl Log {
    pub fn create(path: &Path) -> Result<Self> {
        Ok(Self(Arc::new(Mutex::new((
            File::create(path).map_err(Error::io(path))?,
            0,
        )))))
    }

    fn next_number(&self) -> u32 {
        let mut shared = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        shared.1 += 1;
        shared.1
    }

    fn write(&self, number: u32, direction: char, text: &[u8]) {
        let prefix = format!("{number}{direction} ");
        let lines = ByteSlice::lines(text).flat_map(|line| [prefix.as_bytes(), line, b"\n"]);
        // A log that cannot be written must not change a verdict.
        _ = self
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .0
            .write_all(&lines.collect::<Vec<_>>().concat());
    }
}

pub(super) struct Channel {
    pub child: Option<Child>,
    /// Whether the subject's output has ended.
    pub has_ended: bool,
    outgoing: Sender<Vec<u8>>,
    incoming: Receiver<Vec<u8>>,
    chunk: io::Cursor<Vec<u8>>,
    /// When the answer under way is overdue, and how long it was given.
    deadline: Option<(Instant, Duration)>,
    /// How many more bytes it may have, and how many in all.
    budget: (u64, u64),
    log: Option<(Log, u32)>,
    /// The received part of a line that is not in the log yet.
    unlogged: Vec<u8>,
}

impl Channel {
    pub fn new(
        mut input: impl Read + Send + 'static,
        mut output: impl Write + Send + 'static,
        log: Option<Log>,
    ) -> Self {
        let ((outgoing, to_write), (received, incoming)) =
            (mpsc::channel::<Vec<u8>>(), mpsc::sync_channel(16));
        thread::spawn(move || {
            to_write
                .iter()
                .try_for_each(|message| output.write_all(&message))
        });
        thread::spawn(move || {
            let mut chunk = vec![0; 64 << 10];
            while let Ok(length @ 1..) = input.read(&mut chunk)
                && received.send(chunk[..length].to_vec()).is_ok()
            {}
        });
        let log = log.map(|log| (log.clone(), log.next_number()));
        Self {
            child: None,
            has_ended: false,
            outgoing,
            incoming,
            chunk: io::Cursor::default(),
            deadline: None,
            budget: (0, 0),
            log,
            unlogged: Vec::new(),
        }
    }

    /// Sets how long the next answer may take and how large it may be.
    pub fn expect(&mut self, patience: Option<Duration>, bytes: u64) {
        self.deadline =
            patience.and_then(|patience| Some((Instant::now().checked_add(patience)?, patience)));
        self.budget = (bytes, bytes);
    }

    pub fn send(&mut self, message: Vec<u8>) {
        self.log
            .iter()
            .for_each(|(log, number)| log.write(*number, '>', &message));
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
            // Running out of budget ends an endless run of blank lines.
            match self.incoming.try_recv().map(|chunk| self.accept(chunk)) {
                Ok(Ok(())) => {}
                _ => return false,
            }
        }
        true
    }

    fn accept(&mut self, chunk: Vec<u8>) -> Result<()> {
        self.has_ended = chunk.is_empty();
        self.log_received(&chunk);
        self.budget.0 = self
            .budget
            .0
            .checked_sub(chunk.len() as u64)
            .ok_or_else(|| {
                Kind::Protocol.error(format!(
                "the subject is flooding: its answer is past {} MiB, far more than this request \
                 needs",
                self.budget.1 >> 20
            ))
            })?;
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
            if let Some((_, patience)) = self
                .deadline
                .filter(|&(deadline, _)| Instant::now() > deadline)
            {
                let cause = format!(
                    "the subject did not finish its answer in {:.1} s; it must flush each \
                     answer, and if it is only slow, raise --timeout",
                    patience.as_secs_f32()
                );
                return Err(Kind::Subject.error(cause));
            }
            match self.incoming.recv_timeout(GLANCE) {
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

    fn log_received(&mut self, chunk: &[u8]) {
        let Some((log, number)) = &self.log else {
            return;
        };
        let whole = if chunk.is_empty() {
            Some(0)
        } else {
            chunk.rfind_byte(b'\n').map(|end| end + 1)
        };
        let (head, tail) = chunk.split_at(whole.unwrap_or(0));
        if whole.is_some() {
            log.write(
                *number,
                '<',
                &[&std::mem::take(&mut self.unlogged), head].concat(),
            );
        }
        self.unlogged.extend(tail);
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        self.log_received(&[]);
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
