//! Where a pack's bytes come from.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// No file that a pack or a suite holds may be larger.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

/// A tree of files. Paths are relative to its top.
pub trait Files: Send + Sync {
    /// What a folder holds, in any order.
    fn list(&self, folder: &Path) -> io::Result<Vec<Listed>>;

    /// Refuses a file of more than `limit` bytes.
    fn read(&self, file: &Path, limit: u64) -> io::Result<Vec<u8>>;

    /// The path as a message should show it.
    fn locate(&self, path: &Path) -> PathBuf;
}

/// One thing in a folder.
#[derive(Clone, Debug)]
pub struct Listed {
    /// Without its folder.
    pub name: PathBuf,
    /// Or a link to one.
    pub is_folder: bool,
}

/// A folder on disk. A link may lead anywhere inside it, but not out of it.
#[derive(Clone, Debug)]
pub struct Folder(pub PathBuf);

impl Folder {
    fn refuse_escape(&self, path: &Path) -> io::Result<()> {
        let top = self.0.join(".").canonicalize()?;
        if path.canonicalize()?.starts_with(top) {
            return Ok(());
        }
        Err(io::Error::other(format!(
            "{} is a link that leads out of {}; put a copy there instead",
            path.display(),
            self.0.display()
        )))
    }
}

impl Files for Folder {
    fn list(&self, folder: &Path) -> io::Result<Vec<Listed>> {
        let folder = self.0.join(folder);
        if folder != self.0 && folder.is_symlink() {
            self.refuse_escape(&folder)?;
        }
        let listed = |entry: io::Result<fs::DirEntry>| {
            let entry = entry?;
            let kind = entry.file_type()?;
            let is_folder = kind.is_dir() || kind.is_symlink() && entry.path().is_dir();
            Ok(Listed {
                name: entry.file_name().into(),
                is_folder,
            })
        };
        fs::read_dir(folder)?.map(listed).collect()
    }

    fn read(&self, file: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let path = self.0.join(file);
        let mut metadata = path.symlink_metadata()?;
        if metadata.is_symlink() {
            self.refuse_escape(&path)?;
            metadata = path.metadata()?;
        }
        // Opening a pipe or a device could wait for ever.
        if !metadata.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        if metadata.len() > limit {
            return Err(io::Error::other(format!(
                "larger than the limit of {} MiB",
                limit >> 20
            )));
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        fs::File::open(path)?
            .take(metadata.len())
            .read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn locate(&self, path: &Path) -> PathBuf {
        self.0.join(path)
    }
}
