//! A suite: a folder of cases, their goldens and their packs.

mod assets;
mod builtin;
pub mod output;
mod reads;
mod select;
mod spool;
mod staleness;
mod store;
mod stored;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use m2parity_engine::resource::script::Defines;
use m2parity_engine::resource::{Files, Folder, MAX_FILE_BYTES};

pub use self::assets::Assets;
use self::builtin::BuiltIn;
pub use self::reads::hash;
pub use self::select::{Selection, Shard};
pub use self::spool::{Kept, Spool, SpooledTrace};
use self::staleness::Verifier;
pub use self::staleness::hash_text;
pub use self::store::{NewGolden, discard, edited_file, store};
pub use self::stored::StoredTrace;
use crate::format::case::CaseFile;
use crate::format::files;
use crate::format::manifest::{self, Coverage, Manifest, Provenance};
use crate::format::yaml::Segment;
use crate::words::{Language, say};
use crate::{Error, Kind, Result};

pub const GOLDEN_ENDINGS: [&str; 2] = [".jsonl", ".jsonl.gz"];
const CASE_ENDINGS: [&str; 2] = [".yaml", ".yml"];
const MAX_DEPTH: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The pack for every case, whatever its `assets` says.
    pub assets: Option<PathBuf>,
    pub defines: Defines,
}

pub struct Suite {
    /// Nothing for the embedded suite.
    root: Option<PathBuf>,
    files: Box<dyn Files>,
    entries: BTreeMap<String, Entry>,
    verifier: Verifier,
    options: Options,
    packs: Mutex<BTreeMap<String, Result<Arc<Assets>>>>,
}

/// The files that have one id, relative to the suite. There should be one of each.
#[derive(Default)]
struct Entry {
    cases: Vec<PathBuf>,
    goldens: Vec<PathBuf>,
}

pub struct Golden {
    pub trace: StoredTrace,
    pub provenance: Provenance,
    pub only: Option<Coverage>,
}

impl Suite {
    /// The core suite, as it was when this crate was built.
    pub fn built_in(options: Options) -> Result<Self> {
        Self::scan(None, Box::new(BuiltIn(PathBuf::new())), options)
    }

    pub fn open(root: &Path, options: Options) -> Result<Self> {
        if !root.join("cases").is_dir() {
            return Err(Kind::Usage
                .error("this is not a suite: it has no `cases` folder")
                .in_file(root));
        }
        let shown = if root == Path::new(".") {
            Path::new("")
        } else {
            root
        };
        Self::scan(Some(root.into()), Box::new(Folder(shown.into())), options)
    }

    /// The suite in the folder if one is given, else the current folder if that is a suite, else
    /// the built-in one.
    pub fn find(root: Option<&Path>, options: Options) -> Result<Self> {
        let has_cases = || {
            walk(&Folder(PathBuf::new()), "cases")
                .is_ok_and(|files| files.iter().any(|file| id_in(file, CASE_ENDINGS).is_some()))
        };
        let is_here = root.is_none()
            && Path::new("cases").is_dir()
            && (Path::new("golden").is_dir() || has_cases());
        match root.or(is_here.then_some(Path::new("."))) {
            Some(root) => Self::open(root, options),
            None => Self::built_in(options),
        }
    }

    /// A case given by its file or by its id, with the suite whose packs it uses.
    pub fn find_case(
        given: &Path,
        root: Option<&Path>,
        options: Options,
    ) -> Result<(Self, CaseFile)> {
        let is_path = id_in(given, CASE_ENDINGS).is_some();
        if !is_path && (given.is_dir() || !given.exists()) {
            let suite = Self::find(root, options)?;
            let filter = given.to_string_lossy();
            let case = match suite.select(&Selection {
                filters: vec![filter.to_string()],
                shard: None,
            })?[..]
            {
                [id] => suite.case(id)?,
                ref ids => {
                    return Err(Kind::Usage.error(format!(
                        "`{filter}` matches {} cases; name one, such as {}",
                        ids.len(),
                        ids[0]
                    )));
                }
            };
            return Ok((suite, case));
        }
        let absolute = std::path::absolute(given).map_err(Error::io(given))?;
        let cases = absolute
            .ancestors()
            .skip(1)
            .find(|folder| folder.ends_with("cases"));
        let id = id_of(
            cases
                .and_then(|cases| absolute.strip_prefix(cases).ok())
                .or(given.file_name().map(Path::new))
                .unwrap_or(given),
        );
        let case = CaseFile::read(id.rsplit_once('.').map_or(&*id, |(stem, _)| stem), given)?;
        Ok((
            Self::find(root.or(cases.and_then(Path::parent)), options)?,
            case,
        ))
    }

    fn scan(root: Option<PathBuf>, files: Box<dyn Files>, mut options: Options) -> Result<Self> {
        let mut entries = BTreeMap::<String, Entry>::new();
        for (top, endings) in [("cases", CASE_ENDINGS), ("golden", GOLDEN_ENDINGS)] {
            for path in walk(&*files, top)? {
                if let Some(id) = id_in(path.strip_prefix(top).unwrap_or(&path), endings) {
                    let entry = entries.entry(id).or_default();
                    if top == "cases" {
                        &mut entry.cases
                    } else {
                        &mut entry.goldens
                    }
                    .push(path);
                }
            }
        }
        let path = files.locate(Path::new(manifest::FILE));
        let manifest = match files.read(Path::new(manifest::FILE), files::MAX_TEXT_BYTES) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Manifest::default(),
            read => Manifest::parse(
                &files::decode(read.map_err(Error::io(&path))?, &path)?,
                &path,
            )?,
        };
        options.defines = manifest
            .defines
            .clone()
            .into_iter()
            .chain(options.defines)
            .collect();
        Ok(Self {
            root,
            files,
            entries,
            verifier: Verifier::new(manifest),
            options,
            packs: Mutex::default(),
        })
    }

    /// Nothing for the built-in suite.
    pub fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    /// As a report names it.
    pub fn name(&self, language: Language) -> String {
        match self.root() {
            None => say!(language, "check.suite.built_in"),
            Some(root) if root == Path::new(".") => say!(language, "check.suite.here"),
            Some(root) => root.display().to_string(),
        }
    }

    /// Of every case and every golden, sorted.
    pub fn ids(&self) -> Vec<&str> {
        self.entries.keys().map(String::as_str).collect()
    }

    pub fn select(&self, selection: &Selection) -> Result<Vec<&str>> {
        selection.apply(&self.ids())
    }

    fn only<'a>(&self, paths: &'a [PathBuf]) -> Result<Option<&'a PathBuf>> {
        match paths {
            [first, second, ..] => {
                let cause = format!("{} has the same id; keep one of the two", second.display());
                Err(Kind::Usage.error(cause).in_file(self.files.locate(first)))
            }
            _ => Ok(paths.first()),
        }
    }

    pub fn case(&self, id: &str) -> Result<CaseFile> {
        let entry = self
            .entries
            .get(id)
            .ok_or_else(|| Kind::Usage.error(format!("the suite has no case `{id}`")))?;
        let Some(path) = self.only(&entry.cases)? else {
            let cause = format!("this golden has no case; add cases/{id}.yaml or remove it");
            return Err(Kind::Usage
                .error(cause)
                .in_file(self.files.locate(&entry.goldens[0])));
        };
        let shown = self.files.locate(path);
        let text = files::decode(
            self.files
                .read(path, files::MAX_TEXT_BYTES)
                .map_err(Error::io(&shown))?,
            &shown,
        )?;
        CaseFile::parse(id, shown, text)
    }

    pub fn has_golden(&self, id: &str) -> bool {
        self.entries
            .get(id)
            .is_some_and(|entry| !entry.goldens.is_empty())
    }

    pub fn provenance(&self, id: &str) -> Provenance {
        self.verifier
            .manifest
            .goldens
            .get(id)
            .map(|entry| entry.provenance.clone())
            .unwrap_or_default()
    }

    /// The case's golden, if it has one. One that is stale or gone is an error.
    pub fn golden(&self, case: &CaseFile, assets: &Assets) -> Result<Option<Golden>> {
        let Some(stored) = self.stored_trace(&case.id)? else {
            if self.verifier.manifest.goldens.contains_key(&case.id) {
                let cause = format!(
                    "the golden of {} is listed here, but is gone. Restore it, record it again \
                     with `m2parity capture {0}`, or delete its entry",
                    case.id
                );
                let manifest = self.files.locate(Path::new(manifest::FILE));
                return Err(Kind::Stale.error(cause).in_file(manifest));
            }
            return Ok(None);
        };
        let verified = self
            .verifier
            .verify(&case.id, &case.text, || stored.hash(), &assets.pack);
        let entry = verified.map_err(|error| match error.kind {
            Kind::Stale => Error {
                file: stored.file.clone(),
                ..error
            },
            _ => error,
        })?;
        Ok(Some(Golden {
            trace: stored,
            provenance: self.provenance(&case.id),
            only: entry.and_then(|entry| entry.only.clone()),
        }))
    }

    /// The trace stored under an id, stale or not.
    pub fn stored_trace(&self, id: &str) -> Result<Option<StoredTrace>> {
        let Some(file) = self.only(self.entries.get(id).map_or(&[], |entry| &entry.goldens))?
        else {
            return Ok(None);
        };
        let path = self.files.locate(file);
        let bytes = self.files.read(file, MAX_FILE_BYTES);
        Ok(Some(StoredTrace {
            bytes: bytes.map_err(Error::io(&path))?,
            is_compressed: file.extension().is_some_and(|extension| extension == "gz"),
            file: Some(path),
        }))
    }

    /// The pack that a case uses: `--assets`, else the suite's own of that name, else the built-in
    /// one.
    pub fn assets(&self, case: &CaseFile) -> Result<Arc<Assets>> {
        self.assets_named(&case.case.assets)
            .map_err(|error| match error.file {
                Some(_) => error,
                None => case.error(&[Segment::Key("assets")], error.cause),
            })
    }

    pub fn assets_named(&self, name: &str) -> Result<Arc<Assets>> {
        let Options { assets, defines } = &self.options;
        let open = || {
            let own = self
                .root()
                .map(|root| root.join("cases/assets").join(name))
                .filter(|folder| folder.is_dir());
            let opened = assets
                .as_ref()
                .or(own.as_ref())
                .map(|folder| Assets::open(folder, defines));
            let missing = || {
                Err(Kind::Case.error(format!(
                    "there is no pack cases/assets/{name}; add it, or give its folder with --assets"
                )))
            };
            opened
                .or_else(|| Assets::built_in(name, defines))
                .unwrap_or_else(missing)
                .map(Arc::new)
        };
        let key = if assets.is_some() { "" } else { name };
        self.packs
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(key.into())
            .or_insert_with(open)
            .clone()
    }

    /// The traces in a folder that are of no case of the suite, and so may be misnamed.
    pub fn stray_traces(&self, folder: &Path) -> Result<Vec<String>> {
        let ids = walk(&Folder(folder.into()), "")?
            .into_iter()
            .filter_map(|file| id_in(&file, GOLDEN_ENDINGS));
        Ok(ids.filter(|id| !self.entries.contains_key(id)).collect())
    }

    /// What was assumed about the user's own packs so far.
    pub fn notes(&self) -> Vec<String> {
        let packs = self.packs.lock().unwrap_or_else(PoisonError::into_inner);
        let mut notes = Vec::new();
        for (name, assets) in packs.iter() {
            if let Ok(assets) = assets {
                let about_pack = assets.notes();
                if !about_pack.is_empty() && !assets.is_copy_of_built_in(name) {
                    notes.extend(about_pack);
                }
            }
        }
        notes
    }
}

/// Whether a suite would take a file there for a case, an asset, a golden or its manifest.
fn is_read_by_a_suite(file: &Path) -> bool {
    let is_read_by = |root: &Path| {
        let Ok(path) = file.strip_prefix(root) else {
            return false;
        };
        path.starts_with("cases/assets")
            || path.starts_with("cases") && id_in(path, CASE_ENDINGS).is_some()
            || path.starts_with("golden") && id_in(path, GOLDEN_ENDINGS).is_some()
            || path == Path::new(manifest::FILE)
    };
    let mut roots = file.ancestors().filter(|root| root.join("cases").is_dir());
    roots.any(is_read_by)
}

fn id_of(path: &Path) -> String {
    path.iter()
        .map(|part| part.to_string_lossy())
        .collect::<Vec<_>>()
        .join("/")
}

/// The id of a file that has one of the endings, in any letter case.
fn id_in(path: &Path, endings: [&str; 2]) -> Option<String> {
    let name = id_of(path);
    let stem = endings
        .iter()
        .find_map(|ending| name.to_ascii_lowercase().strip_suffix(ending).map(str::len))?;
    Some(name[..stem].into())
}

/// The files under a top folder, apart from packs and hidden files.
fn walk(files: &dyn Files, top: &str) -> Result<Vec<PathBuf>> {
    let (mut found, mut folders) = (Vec::new(), vec![PathBuf::from(top)]);
    while let Some(folder) = folders.pop() {
        let entries = match files.list(&folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            _ if folder.iter().count() > MAX_DEPTH => Err(io::Error::other(format!(
                "nested deeper than the limit of {MAX_DEPTH} folders"
            ))),
            listed => listed,
        };
        for entry in entries.map_err(Error::io(files.locate(&folder)))? {
            let path = folder.join(&entry.name);
            if path != Path::new("cases/assets") && !entry.name.to_string_lossy().starts_with('.') {
                if entry.is_folder {
                    &mut folders
                } else {
                    &mut found
                }
                .push(path);
            }
        }
    }
    found.sort();
    Ok(found)
}
