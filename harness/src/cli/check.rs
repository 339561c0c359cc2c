use std::path::PathBuf;

use super::options::{JudgeOptions, SelectionOptions};
use super::out::OutOption;
use super::rerun::rerun;
use super::{Format, print};
use crate::explain::Findings;
use crate::format::baseline::Baseline;
use crate::format::config::Config;
use crate::format::status::Status;
use crate::gate::Gate;
use crate::report::{Exit, Report, github, json, junit, terminal};
use crate::suite::Suite;
use crate::suite::output::{Content, Output};
use crate::words::{Language, say};
use crate::{Kind, Result};

/// Run a suite on our engine or on your port, and compare every trace with its golden
#[derive(clap::Args)]
#[command(after_help = "Examples:
  m2parity check
  m2parity check hit/front
  m2parity check queue pick --subject \"python adapter.py\" --profile gameplay")]
pub struct Arguments {
    #[command(flatten)]
    selection: SelectionOptions,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// [default: the config's, else en]
    #[arg(long, value_enum)]
    lang: Option<Language>,
    #[command(flatten)]
    out: OutOption,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// The baseline to gate by [default: the config's, else m2parity-baseline.toml if it is here]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Show every failure, known or not
    #[arg(long, conflicts_with = "baseline")]
    no_baseline: bool,
    #[command(flatten)]
    judge: JudgeOptions,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        if self.out.file().is_some() && self.format != Format::Json {
            return Err(Kind::Usage.error("--out keeps the JSON report; add --format json"));
        }
        let out = self.out.claim(Content::JsonReport)?;
        let junit = Output::claim_if_given(self.junit.as_deref(), Content::Junit)?;
        let ((config, suite), selection) = (self.judge.suite.open()?, self.selection.selection());
        let language = self.lang.unwrap_or(config.lang);
        let (baseline, mut notes) = self.read_baseline(&config, &suite, language)?;
        let run = self.judge.run(&config, &suite, &selection, None)?;
        notes.extend(suite.notes());
        if let Some(folder) = self.judge.subject.traces(&config)
            && let strays @ [first, ..] = &suite.stray_traces(folder)?[..]
        {
            notes.push(say!(language, "check.strays", n = strays.len(), first));
        }
        let findings = if run.has(Status::Fail) {
            Findings::of(&run, &suite)
        } else {
            Findings::default()
        };
        let gate = baseline.map(|baseline| Gate::judge(&baseline, &run, &selection, &suite.ids()));
        let report = Report {
            run: &run,
            suite: suite.name(language),
            findings,
            gate,
            notes,
            language,
        };

        match self.format {
            Format::Json => out.print(json::render(&report))?,
            Format::Text => {
                if std::env::var_os("GITHUB_ACTIONS").is_some() {
                    print(github::render(&report))?;
                }
                print(terminal::render(&report, &rerun))?;
            }
        }
        if let Some(output) = junit {
            output.write(junit::render(&report))?;
        }
        Ok(report.exit())
    }

    /// The baseline to gate by, or a note on why the one that might be expected is not used.
    fn read_baseline(
        &self,
        config: &Config,
        suite: &Suite,
        language: Language,
    ) -> Result<(Option<Baseline>, Vec<String>)> {
        let file = super::baseline::file(self.baseline.clone(), config);
        let without = |why: String| Ok((None, vec![why]));
        match () {
            _ if self.baseline.is_some() => Ok((Some(Baseline::read(&file)?), Vec::new())),
            _ if self.no_baseline || !file.exists() && config.baseline.is_none() => {
                Ok((None, Vec::new()))
            }
            _ if !file.exists() => {
                without(say!(language, "check.no_baseline", file = file.display()))
            }
            _ => match Baseline::read(&file)? {
                baseline if baseline.is_for(&suite.ids()) => Ok((Some(baseline), Vec::new())),
                _ => without(say!(
                    language,
                    "check.other_baseline",
                    file = file.display()
                )),
            },
        }
    }
}
