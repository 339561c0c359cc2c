//! `m2parity.toml`: a port's settings, so that CI runs a bare `m2parity check`.

pub mod lint;

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use m2parity_engine::Mistake;
use m2parity_engine::resource::script::Defines;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::files;
use super::profile::{Strictness, Tolerances};
use crate::words::Language;
use crate::{Kind, Result};

pub const FILE: &str = "m2parity.toml";

/// Paths are relative to the file. An option on the command line wins over its key here.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Config {
    /// The command line that starts the port's adapter, run in this file's folder.
    pub subject: Option<String>,
    /// A command line that is run once before `subject` is started, in this file's folder.
    pub build: Option<String>,
    pub transport: Option<Transport>,
    /// A folder of recorded traces, in place of `subject`.
    pub traces: Option<PathBuf>,
    /// The seconds that a subject has for its greeting and for each case.
    pub timeout: Option<f64>,
    /// How many copies of the subject run at once.
    pub jobs: Option<NonZero<usize>>,
    pub suite: Option<PathBuf>,
    /// The pack for every case.
    pub assets: Option<PathBuf>,
    pub profile: Option<Strictness>,
    #[serde(default)]
    pub tolerances: Tolerances,
    /// How many ticks early or late anything may come, in place of the profile's.
    pub slack: Option<u32>,
    /// How many ticks each case is also rolled back by, in every tick.
    pub rollback: Option<u32>,
    pub baseline: Option<PathBuf>,
    /// The language of reports.
    #[serde(default)]
    pub lang: Language,
    /// Deviations that the port makes on purpose, each as `"NAME: the reason"`.
    #[serde(default)]
    pub accept: Vec<Accepted>,
    /// Flags and constants for the registration script, such as `"app.ENABLE_WOLFMAN_CHARACTER" =
    /// 1`.
    #[serde(default)]
    pub defines: Defines,
    /// Remarks on the rows of the branch matrix, by row id. They never change a verdict.
    #[serde(default)]
    pub rows: BTreeMap<String, RowRemark>,
    #[serde(default)]
    pub lint: lint::Settings,
    /// Where it was read from. Nothing if there is no config.
    #[serde(skip)]
    pub file: Option<PathBuf>,
}

#[derive(Clone, Debug, Default, Deserialize, serde::Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RowRemark {
    pub note: Option<String>,
    /// Paths or URLs of the port's code for this row.
    #[serde(default)]
    pub sources: Vec<String>,
}

impl Config {
    /// The file if one is given, else the one in the current folder, else the defaults.
    pub fn find(file: Option<&Path>) -> Result<Self> {
        file.or(Some(Path::new(FILE)).filter(|file| file.exists()))
            .map_or(Ok(Self::default()), Self::read)
    }

    pub fn read(file: &Path) -> Result<Self> {
        let mut config: Self = files::parse_toml(&files::read_text(file)?, file)?;
        if config.subject.is_some() && config.traces.is_some() {
            return Err(Kind::Usage
                .error("give `subject` or `traces`, not both")
                .in_file(file));
        }
        config.file = Some(file.into());
        let folder = config.folder().to_owned();
        for path in [
            &mut config.traces,
            &mut config.suite,
            &mut config.assets,
            &mut config.baseline,
        ]
        .into_iter()
        .flatten()
        {
            *path = folder.join(&path);
        }
        Ok(config)
    }

    /// In a folder below a port's config, judging our own engine instead of the port would look
    /// like a pass.
    pub fn refuse_if_overlooked(&self) -> Result<()> {
        let here = std::env::current_dir().ok().filter(|_| self.file.is_none());
        match here
            .iter()
            .flat_map(|here| here.ancestors())
            .map(|folder| folder.join(FILE))
            .find(|file| file.exists())
        {
            Some(file) => Err(Kind::Usage
                .error("this config is in a folder above; run there, or give --config or --engine")
                .in_file(file)),
            None => Ok(()),
        }
    }

    /// Empty for the current folder.
    pub fn folder(&self) -> &Path {
        self.file
            .as_deref()
            .and_then(Path::parent)
            .unwrap_or(Path::new(""))
    }
}

/// A deviation from the client that the port makes on purpose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(try_from = "String")]
pub struct Accepted {
    pub mistake: Mistake,
    pub reason: String,
}

impl TryFrom<String> for Accepted {
    type Error = String;

    /// `NAME: reason`.
    fn try_from(text: String) -> Result<Self, String> {
        let (name, reason) = text.split_once(':').unwrap_or((&text, ""));
        let mistake = name
            .trim()
            .parse()
            .map_err(|error| format!("{error} `m2parity mistakes` lists them"))?;
        match reason.trim() {
            "" => Err(format!(
                "say why the port keeps this deviation: \"{mistake}: the reason\""
            )),
            reason => Ok(Self {
                mistake,
                reason: reason.into(),
            }),
        }
    }
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    JsonSchema,
    clap::ValueEnum,
    strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Transport {
    /// The subject's standard input and output
    #[default]
    Stdio,
    /// A loopback port, named in the subject's environment
    Tcp,
}
