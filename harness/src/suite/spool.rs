//! Keeping bytes and traces out of memory until they are wanted.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, PoisonError};

use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};
use m2parity_engine::Name;

use crate::format::limits;
use crate::format::trace::{Lines, Reader, Trace};
use crate::{Error, Kind, Result};

/// A file without a name, which is gone when the last of its parts is.
#[derive(Clone)]
pub struct Spool(Arc<Mutex<File>>);

/// Bytes that wait to be written.
pub enum Kept {
    InMemory(Vec<u8>),
    Spooled {
        spool: Spool,
        start: u64,
        length: usize,
    },
}

impl Spool {
    pub fn new() -> Result<Self> {
        let file = tempfile::tempfile().map_err(Error::io(std::env::temp_dir()))?;
        Ok(Self(Arc::new(Mutex::new(file))))
    }

    pub fn keep(&self, bytes: &[u8]) -> Result<Kept> {
        let start = self.with_file(|file| {
            let start = file.seek(SeekFrom::End(0))?;
            file.write_all(bytes)?;
            Ok(start)
        })?;
        Ok(Kept::Spooled {
            spool: self.clone(),
            start,
            length: bytes.len(),
        })
    }

    fn with_file<T>(&self, work: impl FnOnce(&mut File) -> io::Result<T>) -> Result<T> {
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        work(&mut file).map_err(Error::io(std::env::temp_dir()))
    }
}

impl Kept {
    pub fn length(&self) -> usize {
        match self {
            Self::InMemory(bytes) => bytes.len(),
            Self::Spooled { length, .. } => *length,
        }
    }

    pub fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        match self {
            Self::InMemory(bytes) => Ok(bytes.into()),
            Self::Spooled {
                spool,
                start,
                length,
            } => spool.with_file(|file| {
                let mut bytes = vec![0; *length];
                file.seek(SeekFrom::Start(*start))?;
                file.read_exact(&mut bytes)?;
                Ok(bytes.into())
            }),
        }
    }
}

pub struct SpooledTrace {
    compressed: Kept,
    /// Its text need not show their order.
    actors: Vec<Name>,
}

impl SpooledTrace {
    /// Refuses a trace whose text would be past a limit of the reader.
    pub fn of(trace: &Trace, spool: &Spool) -> Result<Self> {
        let (text, mut compressed) = (trace.to_jsonl(), Vec::new());
        let mut encoder = DeflateEncoder::new(&text[..], Compression::fast());
        encoder
            .read_to_end(&mut compressed)
            .map_err(Error::output)?;
        let spooled = Self {
            compressed: spool.keep(&compressed)?,
            actors: trace.actors.clone(),
        };
        if text.len() > limits::LINE_BYTES {
            spooled.read()?;
        }
        Ok(spooled)
    }

    pub fn read(&self) -> Result<Trace> {
        let compressed = self.compressed.bytes()?;
        let text = BufReader::with_capacity(64 << 10, DeflateDecoder::new(&*compressed));
        let mut lines = Lines::new(text, Kind::Trace, None);
        Reader::new(&mut lines).knowing(&self.actors).into_trace()
    }
}
