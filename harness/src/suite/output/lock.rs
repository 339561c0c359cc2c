//! Taking turns at a file, as git does: whoever makes `FILE.lock` has it.
//! The system's own locks would stay with the old file when it is replaced.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use crate::{Error, Kind, Result};

const PATIENCE: Duration = Duration::from_secs(30);

/// Held until it is dropped.
pub(super) struct Lock(PathBuf);

impl Lock {
    pub fn take(file: &Path) -> Result<Self> {
        let lock = file.with_added_extension("lock");
        super::place::make_folder_of(file).map_err(Error::io(file))?;
        let began = Instant::now();
        while let Err(error) = File::create_new(&lock) {
            let is_held = error.kind() == ErrorKind::AlreadyExists;
            // Windows denies access to a file that is being deleted.
            let is_going = cfg!(windows) && error.kind() == ErrorKind::PermissionDenied;
            if (is_held || is_going) && began.elapsed() < PATIENCE {
                thread::sleep(Duration::from_millis(10));
            } else if is_held {
                let cause = "another run is writing here; if none is, delete this file";
                return Err(Kind::Io.error(cause).in_file(lock));
            } else {
                return Err(Error::io(file)(error));
            }
        }
        Ok(Self(lock))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.0);
    }
}
