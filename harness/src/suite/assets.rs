//! A pack as the harness opens it: with its `clips.yaml`, and with a folder to give to a subject.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use m2parity_engine::resource::script::Defines;
use m2parity_engine::resource::{ClipList, Files, Folder, MAX_FILE_BYTES, Pack, Script};
use tempfile::TempDir;

use super::builtin::BuiltIn;
use super::output;
use crate::format::{clips, files};
use crate::{Error, Kind, Result};

pub struct Assets {
    pub pack: Arc<Pack>,
    pub defines: Defines,
    /// Nothing for the embedded pack.
    on_disk: Option<PathBuf>,
    unpacked: OnceLock<Result<TempDir>>,
}

impl Assets {
    pub fn open(folder: &Path, defines: &Defines) -> Result<Self> {
        let absolute = dunce::canonicalize(folder)
            .ok()
            .filter(|folder| folder.is_dir());
        let absolute = absolute.ok_or_else(|| {
            Kind::Usage
                .error("there is no such folder of assets")
                .in_file(folder)
        })?;
        Self::new(Folder(folder.into()), Some(absolute), defines)
    }

    pub(super) fn built_in(name: &str, defines: &Defines) -> Option<Result<Self>> {
        let files = BuiltIn(Path::new("cases/assets").join(name));
        files
            .list(Path::new(""))
            .is_ok()
            .then(|| Self::new(files, None, defines))
    }

    fn new(
        files: impl Files + 'static,
        on_disk: Option<PathBuf>,
        defines: &Defines,
    ) -> Result<Self> {
        let clips = read_clips(&files)?;
        let pack = Arc::new(Pack::new(files, clips, defines.clone()));
        Ok(Self {
            pack,
            defines: defines.clone(),
            on_disk,
            unpacked: OnceLock::new(),
        })
    }

    /// An absolute path.
    /// The embedded pack is unpacked to a temporary folder, which lasts as long as this value.
    pub fn folder(&self) -> Result<&Path> {
        if let Some(folder) = &self.on_disk {
            return Ok(folder);
        }
        let unpack = || {
            let folder =
                TempDir::with_prefix("m2parity-").map_err(Error::io(std::env::temp_dir()))?;
            self.copy(self.pack.all_files()?, folder.path())
                .map(|()| folder)
        };
        self.unpacked
            .get_or_init(unpack)
            .as_ref()
            .map(TempDir::path)
            .map_err(Clone::clone)
    }

    /// Whether a file there would be a part of this pack.
    pub fn holds(&self, path: &Path) -> bool {
        let folder = self.on_disk.as_deref();
        folder.is_some_and(|folder| output::lies_in(path, folder))
    }

    /// Copies files of the pack to the same places under another folder.
    pub fn copy<'a>(&self, files: impl IntoIterator<Item = &'a Path>, to: &Path) -> Result<()> {
        files.into_iter().try_for_each(|file| {
            let source = self.pack.files();
            output::write(
                &to.join(file),
                source
                    .read(file, MAX_FILE_BYTES)
                    .map_err(Error::io(source.locate(file)))?,
            )
        })
    }

    /// Whether this is the built-in pack of that name, file for file.
    pub(super) fn is_copy_of_built_in(&self, name: &str) -> bool {
        let Some(Ok(built_in)) = Self::built_in(name, &self.defines) else {
            return false;
        };
        let (Ok(files), Ok(expected)) = (self.pack.all_files(), built_in.pack.all_files()) else {
            return false;
        };
        let read = |pack: &Pack, file| pack.files().read(file, MAX_FILE_BYTES).ok();
        let is_same = |file| read(&self.pack, file) == read(&built_in.pack, file);
        files == expected && files.into_iter().all(is_same)
    }

    /// What a run on this pack assumed, for the user to be told once.
    pub fn notes(&self) -> Vec<String> {
        let Some(folder) = &self.on_disk else {
            return Vec::new();
        };
        let pack = folder.file_name().unwrap_or_default().display();
        let (met, list) = (self.pack.notes(), clips::FILE);
        let mut notes = Vec::new();
        if let Some(first) = met.length_stand_ins.first() {
            notes.push(format!(
                "{pack}: MotionDuration stood in for the length of {} motion(s) whose clips are \
                 neither present nor in {list}, such as {first}",
                met.length_stand_ins.len()
            ));
        }
        if let Some(first) = met.travel_stand_ins.first() {
            notes.push(format!(
                "{pack}: Accumulation stood in for the travel of {} motion(s), such as {first}; \
                 `m2parity clips` lists the true travel where the .gr2 files are",
                met.travel_stand_ins.len()
            ));
        }
        if let Some(first) = met.outdated_clips.first() {
            notes.push(format!(
                "{pack}: {list} disagrees with {} .gr2 file(s), such as {first}; the files were \
                 used, and `m2parity clips` refreshes the list",
                met.outdated_clips.len()
            ));
        }
        if let Some(first) = met.newer_races.first() {
            notes.push(format!(
                "{pack}: {} race(s), such as {first}, were loaded from npc_mount or npc_pet, where \
                 40250 does not look",
                met.newer_races.len()
            ));
        }
        notes.extend(
            self.pack
                .script_if_read()
                .into_iter()
                .flat_map(script_notes),
        );
        notes
    }
}

fn script_notes(script: &Script) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(failure) = &script.failure {
        let error = failure.to_error().to_string();
        let cause = error.lines().next().unwrap_or_default();
        notes.push(format!("the player races are unknown: {cause}"));
    }
    if !script.assumed_false.is_empty() {
        let flags = Vec::from_iter(script.assumed_false.iter().map(|flag| &*flag.name));
        notes.push(format!(
            "the script's flags were assumed false (set one with --define NAME=1): {}",
            flags.join(", ")
        ));
    }
    notes
}

fn read_clips(files: &impl Files) -> Result<ClipList> {
    let path = files.locate(Path::new(clips::FILE));
    match files.read(Path::new(clips::FILE), files::MAX_TEXT_BYTES) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(ClipList::new()),
        Err(error) => Err(Error::io(&path)(error)),
        Ok(bytes) => clips::parse(&files::decode(bytes, &path)?, &path),
    }
}
