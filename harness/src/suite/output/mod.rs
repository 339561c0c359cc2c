//! The one way to write a file.
//!
//! - A file that the user names is an [`Output`], which replaces only an earlier one of its kind.
//! - A file that others edit too goes through [`update`].
//! - [`write`] and [`remove`] are for a file that its caller has made sure is its own.
//!
//! All of them write through links and devices, and leave the old file whole if they are stopped.

mod content;
mod lock;
mod place;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

pub use self::content::Content;
use self::lock::Lock;
use self::place::Place;
use super::is_read_by_a_suite;
use crate::format::files;
use crate::{Error, Kind, Result};

/// A file that the user has named for a result.
#[derive(Clone)]
pub struct Output {
    file: PathBuf,
    content: Content,
}

impl Output {
    /// Refuses a file that is in the way, before the work is done.
    pub fn claim(file: &Path, content: Content) -> Result<Self> {
        let output = Self {
            file: file.into(),
            content,
        };
        output.refuse_if_taken().map(|()| output)
    }

    /// For an option that may be left out.
    pub fn claim_if_given(file: Option<&Path>, content: Content) -> Result<Option<Self>> {
        file.map(|file| Self::claim(file, content)).transpose()
    }

    pub fn file(&self) -> &Path {
        &self.file
    }

    pub fn write(&self, contents: impl AsRef<[u8]>) -> Result<()> {
        self.refuse_if_taken()?;
        write(&self.file, contents)
    }

    /// Empties the file, for a result that is written as it comes.
    pub fn open(&self) -> Result<Box<dyn Write + Send>> {
        self.refuse_if_taken()?;
        let opened = Place::of(&self.file).and_then(Place::open);
        opened.map_err(Error::io(&self.file))
    }

    fn refuse_if_taken(&self) -> Result<()> {
        let refuse = |cause: String| Err(Kind::Usage.error(cause).in_file(&self.file));
        let Place::File(target) = Place::of(&self.file).map_err(Error::io(&self.file))? else {
            return Ok(());
        };
        if is_read_by_a_suite(&self.file) || is_read_by_a_suite(&resolved(&target)) {
            return refuse("a suite's own files lie here; write to another place".into());
        }
        let head = head_of(&target).map_err(Error::io(&self.file))?;
        if head.trim_ascii().is_empty() || self.content.begins(&head) {
            return Ok(());
        }
        refuse(format!(
            "this is not {} from m2parity, so it stays; name another file, or delete this one",
            self.content
        ))
    }
}

/// Whether the path is the folder or leads into it, by whatever links. It need not exist.
pub fn lies_in(path: &Path, folder: &Path) -> bool {
    resolved(path).starts_with(resolved(folder))
}

/// Absolute, and without links as far as it exists.
pub fn resolved(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let resolve = |existing: &Path| {
        let rest = absolute.strip_prefix(existing).ok()?;
        let existing = dunce::canonicalize(existing).ok()?;
        Some(existing.components().chain(rest.components()).collect())
    };
    absolute
        .ancestors()
        .find_map(resolve)
        .unwrap_or_else(|| absolute.clone())
}

/// Empty if there is no such file.
fn head_of(file: &Path) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    match File::open(file) {
        Ok(open) => _ = open.take(Content::HEAD_BYTES).read_to_end(&mut head)?,
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => return Err(error),
    }
    Ok(head)
}

/// Replaces the file, or makes it and its folder.
pub fn write(file: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let written = Place::of(file).and_then(|place| place.replace(contents.as_ref()));
    written.map_err(Error::io(file))
}

/// Replaces a text file with what `change` makes of it, while other runs wait their turn.
/// `change` is given nothing if there is no such file, and should be quick.
pub fn update(file: &Path, change: impl FnOnce(Option<&str>) -> Result<String>) -> Result<()> {
    let Place::File(target) = Place::of(file).map_err(Error::io(file))? else {
        return write(file, change(None)?);
    };
    let _lock = Lock::take(&target)?;
    let old = file.exists().then(|| files::read_text(file)).transpose()?;
    write(file, change(old.as_deref())?)
}

/// Removes the file, if it is there.
pub fn remove(file: &Path) -> Result<()> {
    match fs::remove_file(file) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(Error::io(file)(error)),
        _ => Ok(()),
    }
}

/// Writes a new file in the system's temporary folder, which stays after we have gone.
pub fn write_temporary(ending: &str, contents: impl AsRef<[u8]>) -> Result<PathBuf> {
    let write = || -> io::Result<_> {
        let (mut file, path) = NamedTempFile::with_suffix(format!("-m2parity{ending}"))?.keep()?;
        file.write_all(contents.as_ref()).map(|()| path)
    };
    write().map_err(Error::io(std::env::temp_dir()))
}
