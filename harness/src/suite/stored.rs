//! A trace as a golden's file holds it.

use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;

use flate2::Compression;
use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;

use super::reads::hash;
use super::staleness::hash_text;
use crate::format::trace::{self, Lines, Reader, Ticks, Trace};
use crate::{Error, Kind, Result};

/// A longer trace is stored compressed.
const PLAIN_BYTES: usize = 64 << 10;

#[derive(Clone)]
pub struct StoredTrace {
    /// Nothing for one that is yet to be stored.
    pub(super) file: Option<PathBuf>,
    pub(super) bytes: Vec<u8>,
    pub(super) is_compressed: bool,
}

impl StoredTrace {
    pub fn of(mut ticks: impl Ticks) -> Result<Self> {
        let mut writer = Writer::Plain(Vec::new());
        trace::write(&mut ticks, &mut writer)?;
        let (bytes, is_compressed) = match writer {
            Writer::Plain(bytes) => (bytes, false),
            Writer::Compressed(encoder) => (encoder.finish().map_err(Error::output)?, true),
        };
        Ok(Self {
            file: None,
            bytes,
            is_compressed,
        })
    }

    /// Parses it as `read` asks for its ticks.
    pub fn read<T>(&self, read: impl FnOnce(&mut dyn Ticks) -> Result<T>) -> Result<T> {
        read(&mut Reader::new(&mut self.lines()))
    }

    /// As [`Self::read`], for whoever does not look at state.
    pub fn read_records<T>(&self, read: impl FnOnce(&mut dyn Ticks) -> Result<T>) -> Result<T> {
        read(&mut Reader::new(&mut self.lines()).without_state())
    }

    fn lines(&self) -> Lines<Box<dyn BufRead + '_>> {
        let input: Box<dyn BufRead> = if self.is_compressed {
            let decoder = MultiGzDecoder::new(&self.bytes[..]);
            Box::new(BufReader::with_capacity(64 << 10, decoder))
        } else {
            Box::new(&self.bytes[..])
        };
        Lines::new(input, Kind::Trace, self.file.as_deref())
    }

    pub(super) fn hash(&self) -> String {
        if self.is_compressed {
            hash(&self.bytes)
        } else {
            hash_text(&self.bytes)
        }
    }
}

impl From<&Trace> for StoredTrace {
    fn from(trace: &Trace) -> Self {
        Self::of(trace.walk()).expect("nothing can fail between memory and memory")
    }
}

enum Writer {
    Plain(Vec<u8>),
    Compressed(Box<GzEncoder<Vec<u8>>>),
}

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Self::Plain(so_far) = self
            && so_far.len() + bytes.len() > PLAIN_BYTES
        {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::new(3));
            encoder.write_all(so_far)?;
            *self = Self::Compressed(encoder.into());
        }
        match self {
            Self::Plain(so_far) => so_far.write(bytes),
            Self::Compressed(encoder) => encoder.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
