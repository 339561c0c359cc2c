//! The one way to write a file.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::{Error, Result};

/// Replaces the file in one step, so that an interrupted write leaves the old one whole.
/// Makes its folder.
pub fn write(file: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let contents = contents.as_ref();
    let folder = file
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    let replace = || -> io::Result<()> {
        match file.metadata() {
            // Renaming over a device or a pipe, such as /dev/stdout, would destroy it.
            Ok(metadata) if !metadata.is_file() => return fs::write(file, contents),
            // Replacing a file makes some file systems wait for the disk, which adds up over a
            // pack.
            Ok(metadata)
                if metadata.len() == contents.len() as u64 && fs::read(file)? == contents =>
            {
                return Ok(());
            }
            _ => {}
        }
        fs::create_dir_all(folder)?;
        // Made by `create_new`, so that it gets the usual permissions rather than a temporary
        // file's.
        let mut temporary =
            tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        temporary.write_all(contents)?;
        temporary.persist(file).map(drop).map_err(Into::into)
    };
    replace().map_err(Error::io(file))
}
