use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::options::JudgeOptions;
use super::out::OutOption;
use super::{note, print};
use crate::Result;
use crate::format::json;
use crate::format::status::Status;
use crate::report::Exit;
use crate::report::html::{self, Timelines};
use crate::report::matrix::sources::check_remarks;
use crate::report::matrix::stored::Stored;
use crate::report::matrix::{Audit, Matrix, markdown, terminal};
use crate::report::style::{BAD, paint, plain};
use crate::suite::Selection;
use crate::suite::output::{Content, Output};
use crate::words::Language;

/// Our own engine's stored audit also covers the rules of rollback.
const ENGINE_ROLLBACK: u32 = 2;

/// Write the audit of a run of the whole suite: the findings, and both matrices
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
    /// The language [default: the config's, or en]
    #[arg(long, value_enum)]
    lang: Option<Language>,
    /// Also write a page with the report and every case's timeline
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

/// Where a report's links start from.
fn folder_of(file: Option<&Path>) -> &Path {
    file.and_then(Path::parent).unwrap_or(Path::new(""))
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let out = self.out.claim(match self.format {
            Format::Text => Content::TextMatrix,
            Format::Markdown => Content::MarkdownMatrix,
            Format::Json => Content::JsonReport,
        })?;
        let page = Output::claim_if_given(self.html.as_deref(), Content::Page)?;
        let (mut config, suite) = self.judge.suite.open()?;
        if (self.write || self.check) && self.judge.subject.is_engine(&config) {
            config.rollback.get_or_insert(ENGINE_ROLLBACK);
        }
        let language = self.lang.unwrap_or(config.lang);
        check_remarks(&config, language)?.iter().for_each(note);
        let timelines = Timelines::new(&suite, language);
        let witness = page.as_ref().map(|_| &timelines);
        let run = self
            .judge
            .run(&config, &suite, &Selection::default(), witness)?;
        run.ensure_sound()?;
        let audit = Audit::of(&run, &suite, &config);
        suite.notes().iter().for_each(note);
        if let Some(page) = page {
            let matrix = Matrix::of(&audit, language, folder_of(Some(page.file())));
            page.write(html::report(&matrix, &audit.findings, &timelines)?)?;
            note(format!("wrote {}", page.file().display()));
        }

        if self.write || self.check {
            let languages = Language::value_variants().iter();
            let matrices = languages.map(|&it| Matrix::of(&audit, it, &self.reports));
            return self.refresh(matrices.map(|it| Stored::of(&it, &self.reports)).collect());
        }
        let matrix = Matrix::of(&audit, language, folder_of(self.out.file()));
        out.print(match self.format {
            Format::Text => terminal::render(&matrix),
            Format::Markdown => markdown::render(&matrix),
            Format::Json => json::to_pretty(&matrix),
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
