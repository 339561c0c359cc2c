//! `--log`: a file that records conversations with subjects.

use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use bstr::ByteSlice;

use crate::Result;
use crate::suite::output::{Content, Output};

/// Each line has its connection's number, and then `>` if it was sent or `<` if it was received.
#[derive(Clone)]
pub struct Log {
    file: Arc<Mutex<Box<dyn Write + Send>>>,
    connections: Arc<AtomicU32>,
}

impl Log {
    pub fn create(path: &Path) -> Result<Self> {
        let file = Output::claim(path, Content::Log)?.open()?;
        Ok(Self {
            file: Arc::new(Mutex::new(file)),
            connections: Arc::default(),
        })
    }
}

/// One connection's share of a log.
pub(super) struct ConnectionLog {
    log: Log,
    number: u32,
    /// The received part of a line whose end has not come yet.
    unfinished_line: Vec<u8>,
}

impl ConnectionLog {
    pub fn new(log: Log) -> Self {
        let number = log.connections.fetch_add(1, Ordering::Relaxed) + 1;
        Self {
            log,
            number,
            unfinished_line: Vec::new(),
        }
    }

    pub fn sent(&self, lines: &[u8]) {
        self.write('>', lines);
    }

    pub fn received(&mut self, chunk: &[u8]) {
        let Some(last_line_end) = chunk.rfind_byte(b'\n') else {
            self.unfinished_line.extend(chunk);
            return;
        };
        let (whole_lines, rest) = chunk.split_at(last_line_end + 1);
        self.write('<', &[&self.unfinished_line, whole_lines].concat());
        self.unfinished_line = rest.to_vec();
    }

    fn write(&self, direction: char, lines: &[u8]) {
        let prefix = format!("{}{direction} ", self.number);
        let mut text = Vec::new();
        for line in lines.lines() {
            text.extend(prefix.as_bytes());
            text.extend(line);
            text.push(b'\n');
        }
        let mut file = self.log.file.lock().unwrap_or_else(PoisonError::into_inner);
        // A log that cannot be written must not change a verdict.
        _ = file.write_all(&text);
    }
}

impl Drop for ConnectionLog {
    fn drop(&mut self) {
        self.write('<', &self.unfinished_line);
    }
}
