//! The core suite, embedded so that an installed binary works anywhere.

use std::io;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use m2parity_engine::resource::{Files, Listed};

static CASES: Dir = include_dir!("$CARGO_MANIFEST_DIR/cases");
static GOLDEN: Dir = include_dir!("$CARGO_MANIFEST_DIR/golden");

/// A folder of the embedded suite, such as `cases/assets/lab`.
#[derive(Clone, Debug)]
pub struct BuiltIn(pub PathBuf);

impl BuiltIn {
    /// The embedded tree that holds a path, and the path within it.
    fn resolve(&self, path: &Path) -> io::Result<(&'static Dir<'static>, PathBuf)> {
        let path = self.0.join(path);
        let within = |(top, tree)| Some((tree, path.strip_prefix(top).ok()?.into()));
        [("cases", &CASES), ("golden", &GOLDEN)]
            .into_iter()
            .find_map(within)
            .ok_or(io::ErrorKind::NotFound.into())
    }
}

/// `Dir::get_entry` searches the whole tree; this follows the path.
fn descend(tree: &'static Dir<'static>, folder: &Path) -> io::Result<&'static Dir<'static>> {
    let child = |dir: &'static Dir, name| {
        dir.dirs()
            .find(|child| child.path().file_name() == Some(name))
    };
    folder
        .iter()
        .try_fold(tree, child)
        .ok_or(io::ErrorKind::NotFound.into())
}

impl Files for BuiltIn {
    fn list(&self, folder: &Path) -> io::Result<Vec<Listed>> {
        let (tree, folder) = self.resolve(folder)?;
        let listed = descend(tree, &folder)?
            .entries()
            .iter()
            .filter_map(|entry| {
                Some(Listed {
                    name: entry.path().file_name()?.into(),
                    is_folder: entry.as_dir().is_some(),
                })
            });
        Ok(listed.collect())
    }

    fn read(&self, file: &Path, _limit: u64) -> io::Result<Vec<u8>> {
        let (tree, file) = self.resolve(file)?;
        let mut beside = descend(tree, file.parent().unwrap_or(Path::new("")))?.files();
        let found = beside.find(|entry| entry.path().file_name() == file.file_name());
        found
            .map(|entry| entry.contents().into())
            .ok_or(io::ErrorKind::NotFound.into())
    }

    fn locate(&self, path: &Path) -> PathBuf {
        Path::new("(built in)").join(&self.0).join(path)
    }
}
