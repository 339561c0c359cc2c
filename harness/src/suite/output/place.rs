//! What a path leads to, and how that is written without harm to the way there.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

pub(super) enum Place {
    /// A plain file, or none yet, at the end of any links.
    File(PathBuf),
    /// A device or a pipe.
    Device(PathBuf),
    /// The file that our own output was sent to. Opening it again would write over that output.
    Stdout,
    Stderr,
}

impl Place {
    pub fn of(path: &Path) -> io::Result<Self> {
        match fs::metadata(path) {
            Ok(metadata) if metadata.is_dir() => {
                return Err(io::Error::other("this is a folder; name a file"));
            }
            Ok(metadata) if metadata.is_file() => {
                let file = Handle::from_path(path)?;
                if Handle::stdout().is_ok_and(|stream| stream == file) {
                    return Ok(Self::Stdout);
                }
                if Handle::stderr().is_ok_and(|stream| stream == file) {
                    return Ok(Self::Stderr);
                }
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            // Windows has no metadata for its devices. Any other error comes again on opening.
            Ok(_) | Err(_) => return Ok(Self::Device(path.into())),
        }
        // `canonicalize` would refuse a link whose file is yet to be made.
        let mut target = path.to_owned();
        while let Ok(next) = fs::read_link(&target) {
            target = folder_of(&target).join(next);
        }
        Ok(Self::File(target))
    }

    pub fn open(self) -> io::Result<Box<dyn Write + Send>> {
        Ok(match self {
            Self::File(file) => {
                make_folder_of(&file)?;
                Box::new(File::create(file)?)
            }
            Self::Device(device) => Box::new(File::options().write(true).open(device)?),
            Self::Stdout => Box::new(io::stdout()),
            Self::Stderr => Box::new(io::stderr()),
        })
    }

    pub fn replace(self, contents: &[u8]) -> io::Result<()> {
        if let Self::File(file) = &self {
            match fs::metadata(file).ok() {
                // Replacing makes some file systems wait for the disk, which adds up over a pack.
                Some(old) if old.len() == contents.len() as u64 && holds(file, contents)? => {
                    return Ok(());
                }
                Some(old) if old.permissions().readonly() => {
                    return Err(io::Error::other("this file is read-only"));
                }
                Some(old) if has_hard_links(&old) => {}
                old => return replace_in_one_step(file, old, contents),
            }
        }
        let mut stream = self.open()?;
        stream.write_all(contents)?;
        stream.flush()
    }
}

/// Whether a file of that length has these contents.
fn holds(file: &Path, contents: &[u8]) -> io::Result<bool> {
    let (mut file, mut read) = (File::open(file)?, Vec::new());
    for chunk in contents.chunks(1 << 20) {
        read.resize(chunk.len(), 0);
        file.read_exact(&mut read)?;
        if read != chunk {
            return Ok(false);
        }
    }
    Ok(true)
}

fn replace_in_one_step(file: &Path, old: Option<Metadata>, contents: &[u8]) -> io::Result<()> {
    make_folder_of(file)?;
    // Made by `create_new`, so that it gets the usual permissions rather than a temporary file's.
    let mut new =
        tempfile::Builder::new().make_in(folder_of(file), |path| File::create_new(path))?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    new.write_all(contents)?;
    new.persist(file)?;
    Ok(())
}

#[cfg(unix)]
fn has_hard_links(metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(metadata) > 1
}

/// The standard library does not count them on Windows.
#[cfg(not(unix))]
fn has_hard_links(_: &Metadata) -> bool {
    false
}

fn folder_of(file: &Path) -> &Path {
    let folder = file.parent().filter(|folder| *folder != Path::new(""));
    folder.unwrap_or(Path::new("."))
}

pub(super) fn make_folder_of(file: &Path) -> io::Result<()> {
    fs::create_dir_all(folder_of(file))
}
