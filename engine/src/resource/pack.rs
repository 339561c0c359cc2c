//! A pack: an unpacked client, and the resources loaded from it so far.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::cache::Cache;
use super::index::{Index, usual_path_of};
use super::npclist::{self, NpcList};
use super::registry::{RaceLookup, Registry};
use super::script::Defines;
use super::{
    ClipList, EventEffect, Failure, Files, KnownClip, MotionData, ProjectileData, Race, Reading,
    ResourceError, Script, normalise, sound_script_of, text,
};
use crate::vocabulary::rule::rule;
use crate::{Branches, Mistakes};

/// No text resource may be larger.
const MAX_TEXT_BYTES: u64 = 16 << 20;

/// Loads each resource on first use and keeps it. Share one between worlds and threads.
pub struct Pack {
    pub(super) index: Index,
    pub(super) defines: Defines,
    listed_clips: ClipList,
    notes: Mutex<PackNotes>,
    script: OnceLock<Script>,
    npc_list: OnceLock<Result<NpcList, ResourceError>>,
    motions: Cache<(String, Mistakes), Arc<MotionLookup>>,
    projectiles: Cache<(String, Mistakes), Loaded<ProjectileData>>,
    races: Cache<(u32, Mistakes), Arc<RaceLookup>>,
    pub(super) clip_files: Cache<String, KnownClip>,
}

/// Where a pack has departed from what 40250 would read so far, for its user to be told.
#[derive(Clone, Debug, Default)]
pub struct PackNotes {
    /// The motion files whose `MotionDuration` stood in for a length.
    pub length_stand_ins: BTreeSet<Arc<str>>,
    /// The motion files whose `Accumulation` stood in for a travel.
    pub travel_stand_ins: BTreeSet<Arc<str>>,
    /// The clips whose file disagrees with the list, and was taken instead.
    pub outdated_clips: BTreeSet<String>,
    /// The races that were found in a folder in which only newer clients look.
    pub newer_races: BTreeSet<u32>,
}

/// A file of the pack.
pub struct Source {
    /// As a message shows it.
    pub path: PathBuf,
    /// All of it.
    pub bytes: Vec<u8>,
}

impl Source {
    /// What the client makes of this file. One on which it is undefined is an error.
    pub(super) fn judge<T>(&self, read: Result<T, Failure>) -> Result<Loaded<T>, ResourceError> {
        let failure = match read {
            Ok(value) => return Ok(Loaded::Ok(value)),
            Err(failure) => failure,
        };
        let line = text::LineIndex::new(&self.bytes).line_at(failure.offset);
        let error = ResourceError::new(&self.path, Some(line), &failure);
        if failure.undefined {
            return Err(error);
        }
        Ok(Loaded::Rejected(error))
    }
}

/// A motion file, or the lack of one.
#[derive(Debug)]
pub struct MotionLookup {
    /// What came of loading it.
    pub outcome: Loaded,
    pub(crate) loaded_by: Branches,
}

/// What came of loading a text resource.
#[derive(Clone, Debug)]
pub enum Loaded<T = Arc<MotionData>> {
    /// What it holds.
    Ok(T),
    /// The pack has no such file.
    Absent,
    /// The client fails to load it, and goes on without it.
    Rejected(ResourceError),
}

/// Finding and reading files.
impl Pack {
    /// Reads nothing yet. `clips` stands for `.gr2` files that are absent or cannot be read, and
    /// `defines` sets the flags and constants of the script.
    pub fn new(files: impl Files + 'static, clips: ClipList, defines: Defines) -> Self {
        Self {
            index: Index::new(Box::new(files)),
            defines,
            listed_clips: clips,
            notes: Mutex::default(),
            script: OnceLock::new(),
            npc_list: OnceLock::new(),
            motions: Cache::default(),
            projectiles: Cache::default(),
            races: Cache::default(),
            clip_files: Cache::default(),
        }
    }

    /// The list of clips that the pack was given.
    pub fn listed_clips(&self) -> &ClipList {
        &self.listed_clips
    }

    /// What the pack has assumed so far.
    pub fn notes(&self) -> PackNotes {
        self.note().clone()
    }

    pub(super) fn note(&self) -> MutexGuard<'_, PackNotes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Where its bytes come from.
    pub fn files(&self) -> &dyn Files {
        &*self.index.files
    }

    /// Every file, as a path for [`Self::files`].
    pub fn all_files(&self) -> Result<Vec<&Path>, ResourceError> {
        self.index.all()
    }

    /// A resource path for each file whose name has this ending in lower case, unless a copy in
    /// an earlier archive hides it.
    pub fn paths_ending(&self, ending: &str) -> Result<Vec<String>, ResourceError> {
        let mut paths = Vec::new();
        for file in self.all_files()? {
            let own = normalise(&file.to_string_lossy());
            if !own.ends_with(ending) {
                continue;
            }
            let usual = usual_path_of(&own).unwrap_or_default();
            let copies = self.index.copies(&usual)?;
            match copies.iter().position(|&(_, copy)| copy == file) {
                Some(0) => paths.push(usual),
                Some(_) => {}
                None => paths.push(own),
            }
        }
        Ok(paths)
    }

    /// The file that a resource path names, as a path for [`Self::files`].
    pub fn find(&self, path: &str) -> Result<Option<&Path>, ResourceError> {
        self.index.find(&normalise(path))
    }

    /// The files that lose to that of [`Self::find`] only by the names of their archives, because
    /// no `Index` says which one the client takes.
    pub fn rival_copies(&self, path: &str) -> Result<Vec<&Path>, ResourceError> {
        match self.index.copies(&normalise(path))?.split_first() {
            Some(((root, _), others)) if !root.is_ranked => {
                Ok(others.iter().map(|&(_, file)| file).collect())
            }
            _ => Ok(Vec::new()),
        }
    }

    /// Whether the folder of a resource path holds a file with this ending.
    pub fn has_beside(&self, path: &str, ending: &'static str) -> Result<bool, ResourceError> {
        self.index.has_beside(&normalise(path), ending)
    }

    /// Whether files with this ending were unpacked for the part of the client that a resource
    /// path lies in: its [usual folder](super::usual_folder_of), or without one the whole pack.
    pub fn ships(&self, path: &str, ending: &'static str) -> Result<bool, ResourceError> {
        self.index.has_around(&normalise(path), ending)
    }

    /// The text resource that a resource path names, if it is there.
    pub fn read(&self, path: &str) -> Result<Option<Source>, ResourceError> {
        let file = self.find(path)?;
        file.map(|file| self.read_text_file(file)).transpose()
    }

    pub(super) fn read_text_file(&self, file: &Path) -> Result<Source, ResourceError> {
        self.read_file(file, MAX_TEXT_BYTES)
    }

    pub(super) fn read_file(&self, file: &Path, limit: u64) -> Result<Source, ResourceError> {
        let path = self.files().locate(file);
        match self.files().read(file, limit) {
            Ok(bytes) => Ok(Source { path, bytes }),
            Err(error) => Err(ResourceError::new(path, None, error)),
        }
    }
}

/// Loading resources.
impl Pack {
    /// The registration script, evaluated.
    pub fn script(&self) -> &Script {
        self.script.get_or_init(|| self.evaluate_script())
    }

    /// The script, if anything has needed it yet.
    pub fn script_if_read(&self) -> Option<&Script> {
        self.script.get()
    }

    pub(super) fn npc_list(&self) -> Result<&NpcList, ResourceError> {
        let read = || match self.read(npclist::FILE)? {
            Some(source) => Ok(NpcList::parse(&source.bytes)),
            None => Ok(NpcList::default()),
        };
        self.npc_list
            .get_or_init(read)
            .as_ref()
            .map_err(Clone::clone)
    }

    /// The races that the script creates or `npclist.txt` names. Not all of them need load.
    pub fn race_numbers(&self) -> Result<BTreeSet<u32>, ResourceError> {
        let (created, named) = (self.script().races.keys(), self.npc_list()?.rows.keys());
        Ok(created.chain(named).copied().collect())
    }

    /// The line of `npclist.txt` that names a race.
    pub fn npc_line(&self, race: u32) -> Option<u32> {
        Some(self.npc_list().ok()?.rows.get(&race)?.line)
    }

    /// A race as the script creates it, or else as `npclist.txt` names it (race.lookup).
    pub fn race(&self, number: u32, mistakes: Mistakes) -> Result<Arc<RaceLookup>, ResourceError> {
        let mistakes = mistakes.while_loading();
        let load = || Registry::new(self, mistakes).load(number).map(Arc::new);
        self.races.get_or_load_in_parallel((number, mistakes), load)
    }

    /// The race that the motion list at a resource path would give, with no number and no model.
    pub fn race_of_list(&self, list: &str) -> Result<Race, ResourceError> {
        Registry::new(self, Mistakes::NONE).load_list(&normalise(list))
    }

    /// An .msa with its sound script and its projectiles.
    pub fn motion(
        &self,
        path: &str,
        mistakes: Mistakes,
    ) -> Result<Arc<MotionLookup>, ResourceError> {
        let (path, mistakes) = (normalise(path), mistakes.while_loading());
        let load = || {
            let mut reading = Reading::new(mistakes);
            let outcome = self.load_motion(&path, &mut reading)?;
            Ok(Arc::new(MotionLookup {
                outcome,
                loaded_by: reading.branches,
            }))
        };
        self.motions.get_or_load((path.clone(), mistakes), load)
    }

    /// An .msf.
    pub fn projectile(
        &self,
        path: &str,
        mistakes: Mistakes,
    ) -> Result<Loaded<ProjectileData>, ResourceError> {
        let (path, mistakes) = (normalise(path), mistakes.while_loading());
        let load = || match self.read(&path)? {
            Some(source) => source.judge(Reading::new(mistakes).msf(&source.bytes)),
            None => Ok(Loaded::Absent),
        };
        self.projectiles.get_or_load((path.clone(), mistakes), load)
    }

    fn load_motion(&self, path: &str, reading: &mut Reading) -> Result<Loaded, ResourceError> {
        let Some(source) = self.read(path)? else {
            return Ok(Loaded::Absent);
        };
        let mut data = match source.judge(reading.msa(&source.bytes))? {
            Loaded::Ok(data) => data,
            Loaded::Rejected(error) => return Ok(Loaded::Rejected(error)),
            Loaded::Absent => return Ok(Loaded::Absent),
        };
        if let Some(source) = self.read(&sound_script_of(path))? {
            if let Loaded::Ok(sounds) = source.judge(reading.mss(&source.bytes))? {
                rule!(reading, "mss.file:read");
                data.sounds = sounds;
            } else {
                rule!(reading, "mss.file:incomplete");
            }
        }
        for event in &mut data.events {
            if let EventEffect::Fly {
                file, projectile, ..
            } = &mut event.effect
                && let Loaded::Ok(loaded) = self.projectile(file, reading.mistakes)?
            {
                *projectile = Some(loaded);
            }
        }
        data.file = path.into();
        data.loaded_by = reading.branches;
        Ok(Loaded::Ok(Arc::new(data)))
    }
}
