//! The options that several commands share, each merged with the config.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use m2parity_engine::Mistakes;

use crate::format::case::CaseFile;
use crate::format::config::{Config, Transport};
use crate::format::limits;
use crate::format::profile::{Profile, Strictness};
use crate::format::protocol::{ADDRESS_VARIABLE, TOKEN_VARIABLE};
use crate::judge::{Check, Run};
use crate::report::html::Timelines;
use crate::subject::{self, Engine, Log, Process, Reach, Recorded, Subject};
use crate::suite::{Options, Selection, Shard, Suite};
use crate::{Error, Kind, Result};

const TIMEOUT_SECONDS: f64 = 20.0;

fn name_and_value<T: std::str::FromStr<Err: std::fmt::Display>>(
    text: &str,
) -> Result<(String, T), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((
        name.trim().into(),
        value.trim().parse().map_err(|error| format!("{error}"))?,
    ))
}

#[derive(Args)]
pub struct ConfigOptions {
    /// The config to read [default: m2parity.toml, if it is here]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Set a flag or constant for the registration script, such as app.ENABLE_WOLFMAN_CHARACTER=1
    #[arg(long, value_name = "NAME=N", value_parser = name_and_value::<i64>)]
    define: Vec<(String, i64)>,
}

impl ConfigOptions {
    pub fn read(&self) -> Result<Config> {
        let mut config = Config::find(self.config.as_deref())?;
        config.defines.extend(self.define.iter().cloned());
        Ok(config)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Suite")]
pub struct SuiteOptions {
    /// The suite's folder [default: this folder if it is a suite, else the built-in core suite]
    #[arg(long, value_name = "DIR")]
    suite: Option<PathBuf>,
    /// The pack for every case: an unpacked client
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,
    #[command(flatten)]
    config: ConfigOptions,
}

impl SuiteOptions {
    fn read(&self) -> Result<(Config, Options)> {
        let mut config = self.config.read()?;
        config.suite = self.suite.clone().or(config.suite);
        let options = Options {
            assets: self.assets.clone().or(config.assets.clone()),
            defines: config.defines.clone(),
        };
        match &options.assets {
            Some(folder) if !folder.is_dir() => Err(Kind::Usage
                .error("there is no such folder of assets")
                .in_file(folder)),
            _ => Ok((config, options)),
        }
    }

    pub fn open(&self) -> Result<(Config, Suite)> {
        let (config, options) = self.read()?;
        Suite::find(config.suite.as_deref(), options).map(|suite| (config, suite))
    }

    /// A case given by its file or its id.
    pub fn open_case(&self, case: &Path) -> Result<(Config, Suite, CaseFile)> {
        let (config, options) = self.read()?;
        Suite::find_case(case, config.suite.as_deref(), options)
            .map(|(suite, case)| (config, suite, case))
    }
}

#[derive(Args)]
pub struct SelectionOptions {
    /// A case's id, a folder of cases, or any part of ids [default: every case]
    #[arg(value_name = "FILTER")]
    pub filters: Vec<String>,
    /// Take only part I of N of the cases
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl SelectionOptions {
    pub fn selection(&self) -> Selection {
        Selection {
            filters: self.filters.clone(),
            shard: self.shard,
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Subject")]
pub struct SubjectOptions {
    /// The command line that starts your port's adapter [default: the config's, else our engine]
    #[arg(long, value_name = "CMD", group = "who")]
    subject: Option<String>,
    /// Judge recorded traces, DIR/ID.jsonl or .jsonl.gz
    #[arg(long, value_name = "DIR", group = "who")]
    traces: Option<PathBuf>,
    /// Wait, without time-outs, for a subject that you start from an editor or a debugger
    #[arg(long, group = "who")]
    attach: bool,
    /// Use our engine, whatever the config says
    #[arg(long, group = "who")]
    engine: bool,
    /// How to talk to the subject [default: stdio]
    #[arg(long)]
    transport: Option<Transport>,
    /// How long the subject may take to greet, and for each case [default: 20]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<f64>,
    /// How many copies of the subject run at once [default: one per core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Record the conversation with the subject
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
}

/// The subject that the options and the config come to.
pub enum Chosen {
    Engine,
    Traces(PathBuf),
    Process(Reach, Option<Log>),
}

impl Chosen {
    pub fn launch(&self) -> Result<Box<dyn Subject>> {
        Ok(match self {
            Self::Engine => Box::new(Engine::new(Mistakes::NONE)),
            Self::Traces(folder) => Box::new(Recorded::open(folder)?),
            Self::Process(reach, log) => Box::new(Process::start(reach.clone(), log.clone())?),
        })
    }
}

impl SubjectOptions {
    /// Whether the command line itself names a subject.
    pub fn is_given(&self) -> bool {
        self.subject.is_some() || self.traces.is_some() || self.attach || self.engine
    }

    /// Whether the subject is our own engine, in this process.
    pub fn is_engine(&self, config: &Config) -> bool {
        let is_configured = config.subject.is_some() || config.traces.is_some();
        self.engine || !(self.is_given() || is_configured)
    }

    /// The folder of traces, if that is the subject.
    pub fn traces<'a>(&'a self, config: &'a Config) -> Option<&'a Path> {
        if self.is_given() {
            self.traces.as_deref()
        } else {
            config.traces.as_deref()
        }
    }

    pub fn choose(&self, config: &Config) -> Result<Chosen> {
        let timeout = self.timeout(config)?;
        let start = |command: &str, folder: Option<&Path>| Reach::Start {
            command: command.into(),
            folder: folder.map(Into::into),
            transport: self.transport.or(config.transport).unwrap_or_default(),
            timeout,
        };
        let reach = if self.engine {
            return Ok(Chosen::Engine);
        } else if let Some(folder) = self.traces(config) {
            return Ok(Chosen::Traces(folder.into()));
        } else if self.attach {
            attachment()
        } else if let Some(command) = &self.subject {
            start(command, None)
        } else if let Some(command) = &config.subject {
            let folder = Some(config.folder()).filter(|folder| !folder.as_os_str().is_empty());
            if let Some(build) = &config.build {
                subject::build(build, folder)?;
            }
            start(command, folder)
        } else {
            config.refuse_if_overlooked()?;
            return Ok(Chosen::Engine);
        };
        let log = self.log.as_deref().map(Log::create).transpose()?;
        Ok(Chosen::Process(reach, log))
    }

    fn timeout(&self, config: &Config) -> Result<Duration> {
        let seconds = self.timeout.or(config.timeout).unwrap_or(TIMEOUT_SECONDS);
        match Duration::try_from_secs_f64(seconds) {
            Ok(timeout) if !timeout.is_zero() => Ok(timeout),
            _ => Err(Error {
                file: config.file.clone().filter(|_| self.timeout.is_none()),
                ..Kind::Usage.error("`timeout` must be above 0 seconds")
            }),
        }
    }

    pub fn jobs(&self, config: &Config) -> NonZero<usize> {
        let one = NonZero::<usize>::MIN;
        if self.attach {
            return one;
        }
        let cores = std::thread::available_parallelism().unwrap_or(one);
        self.jobs.or(config.jobs).unwrap_or(cores)
    }
}

/// Takes the port and the token from our own environment if they are there, so that an editor is
/// set up only once.
fn attachment() -> Reach {
    let address = std::env::var(ADDRESS_VARIABLE)
        .ok()
        .and_then(|address| address.parse::<std::net::SocketAddr>().ok());
    Reach::Attach {
        port: address.map_or(0, |address| address.port()),
        token: std::env::var(TOKEN_VARIABLE)
            .ok()
            .filter(|token| !token.is_empty()),
        announce: |address, token| {
            super::note(format!(
                "waiting for a subject started with {ADDRESS_VARIABLE}={address} \
                 {TOKEN_VARIABLE}={token}"
            ))
        },
    }
}

#[derive(Args)]
#[command(next_help_heading = "Comparison")]
pub struct ProfileOptions {
    /// How closely the traces must agree [default: exact]
    #[arg(long)]
    profile: Option<Strictness>,
    /// How far one field may be off, such as at=1.5
    #[arg(long, value_name = "FIELD=N", value_parser = name_and_value::<f64>)]
    tolerance: Vec<(String, f64)>,
    /// How many ticks early or late anything may come [default: 0, or 1 with gameplay]
    #[arg(long, value_name = "TICKS")]
    slack: Option<u32>,
}

impl ProfileOptions {
    pub fn profile(&self, config: &Config) -> Result<Profile> {
        let mut profile = Profile {
            name: self.profile.or(config.profile).unwrap_or_default(),
            tolerances: config.tolerances.clone(),
            slack: self.slack.or(config.slack),
        };
        if profile.slack() > limits::SLACK {
            let cause = format!("the slack is above the limit of {} ticks", limits::SLACK);
            return Err(Kind::Usage.error(cause));
        }
        let set = self
            .tolerance
            .iter()
            .try_for_each(|(field, tolerance)| profile.tolerances.set(field, *tolerance));
        set.map(|()| profile)
            .map_err(|cause| Kind::Usage.error(cause))
    }
}

/// All that it takes to judge a subject on a suite.
#[derive(Args)]
pub struct JudgeOptions {
    /// Also go back N ticks in every tick, restore and replay, and demand the same trace
    #[arg(long, value_name = "N")]
    rollback: Option<u32>,
    #[command(flatten)]
    pub subject: SubjectOptions,
    #[command(flatten)]
    pub profile: ProfileOptions,
    #[command(flatten)]
    pub suite: SuiteOptions,
}

impl JudgeOptions {
    pub fn check<'s>(&self, config: &Config, suite: &'s Suite) -> Result<Check<'s>> {
        let rollback = self.rollback.or(config.rollback);
        if rollback.is_some_and(|ticks| !(1..=limits::ROLLBACK).contains(&ticks)) {
            return Err(Kind::Usage.error(format!(
                "the rollback must be from 1 to the limit of {} ticks",
                limits::ROLLBACK
            )));
        }
        Ok(Check {
            accepted: config.accept.clone(),
            rollback,
            ..Check::new(suite, self.profile.profile(config)?)
        })
    }

    /// Only failures keep their traces. A page sees them all as they come.
    pub fn run(
        &self,
        config: &Config,
        suite: &Suite,
        selection: &Selection,
        page: Option<&Timelines>,
    ) -> Result<Run> {
        let chosen = self.subject.choose(config)?;
        let check = self.check(config, suite)?;
        let (launch, jobs) = (|| chosen.launch(), self.subject.jobs(config));
        match page {
            Some(page) => check.run_witnessed(selection, &launch, jobs, |it| page.witness(it)),
            None => check.run(selection, &launch, jobs),
        }
    }
}
