//! Keeping what is to be written out of memory, until all of it is known to be wanted.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, PoisonError};

use crate::{Error, Result};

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
