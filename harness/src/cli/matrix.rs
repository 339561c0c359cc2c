use std::path::PathBuf;

use clap::ValueEnum;

use super::options::JudgeOptions;
use super::out::OutOption;
use super::{note, print};
use crate::explain::holes::Holes;
use crate::explain::{Findings, coverage};
use crate::format::json;
use crate::format::status::Status;
use crate::report::matrix::stored::Stored;
use crate::report::matrix::{Matrix, check_remarks, text};
use crate::report::style::{BAD, paint, plain};
use crate::report::{Exit, html};
use crate::suite::Selection;
use crate::suite::output::{Content, Output};
use crate::words::Language;
use crate::{Error, Kind, Result};

/// Compute the branch and equivalence matrices from a run of the whole suite
#[derive(clap::Args)]
#[command(after_help = "Examples:
  m2parity matrix --lang zh-CN
  m2parity matrix --format json --out after.json
  m2parity matrix --html report.html
  m2parity matrix --write")]
pub struct Arguments {
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    out: OutOption,
    #[arg(long, value_enum, default_value_t)]
    lang: Language,
    /// Also write a page with both matrices and every case's timeline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Refresh the Markdown files in the reports folder, in both languages
    #[arg(long, group = "stored", conflicts_with = "out")]
    write: bool,
    /// Fail if those files are stale, and only then
    #[arg(long, group = "stored", conflicts_with = "out")]
    check: bool,
    /// The folder for --write and --check
    #[arg(
        long,
        value_name = "DIR",
        default_value = "reports",
        requires = "stored"
    )]
    reports: PathBuf,
    #[command(flatten)]
    judge: JudgeOptions,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Text,
    #[value(alias = "md")]
    Markdown,
    Json,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let out = self.out.claim(match self.format {
            Format::Text => Content::TextMatrix,
            Format::Markdown => Content::MarkdownMatrix,
            Format::Json => Content::JsonReport,
        })?;
        let page = Output::claim_if_given(self.html.as_deref(), Content::Page)?;
        let (config, suite) = self.judge.suite.open()?;
        check_remarks(&config.rows).map_err(|cause| Error {
            file: config.file.clone(),
            ..Kind::Usage.error(cause)
        })?;
        let run = self
            .judge
            .run(&config, &suite, &Selection::default(), self.html.is_some())?;
        run.ensure_sound()?;
        let findings = Findings::of(&run, &suite);
        let reached = coverage::measure(&run, &findings, &suite);
        let holes = Holes::of(&run, &reached, &suite);
        let matrix =
            |language| Matrix::of(&run, &findings, &reached, &holes, &config.rows, language);
        suite.notes().iter().for_each(note);
        if let Some(page) = page {
            page.write(html::report(&matrix(self.lang), &run, &suite))?;
            note(format!("wrote {}", page.file().display()));
        }

        if self.write || self.check {
            let files = Language::value_variants()
                .iter()
                .map(|&language| Stored::of(&matrix(language), &self.reports));
            return self.refresh(files.collect());
        }
        out.print(match self.format {
            Format::Text => text::terminal(&matrix(self.lang)),
            Format::Markdown => text::markdown(&matrix(self.lang)),
            Format::Json => json::to_pretty(&matrix(self.lang)),
        })?;
        Ok(if run.has(Status::Fail) || run.has(Status::Error) {
            Exit::Differ
        } else {
            Exit::Agree
        })
    }

    fn refresh(&self, files: Vec<Stored>) -> Result<Exit> {
        let mut exit = Exit::Agree;
        for stored in files {
            let file = plain(stored.file.display());
            if self.write {
                stored
                    .write()
                    .and_then(|()| print(format!("wrote {file}\n")))?;
            } else if stored.is_current() {
                print(format!("{file} is current\n"))?;
            } else {
                print(format!(
                    "{} {file}; run this command with --write in place of --check\n",
                    paint(BAD, "stale:")
                ))?;
                exit = Exit::Differ;
            }
        }
        Ok(exit)
    }
}
