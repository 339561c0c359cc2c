use std::path::PathBuf;

use super::client::ClientOptions;
use super::options::ConfigOptions;
use super::{Format, print};
use crate::Result;
use crate::client::lint;
use crate::format::lint_code::{Code, Severity};
use crate::report::{Exit, lint as render};
use crate::words::Language;

/// Report what the client silently gets wrong in your motion files, motion lists and script
#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 no errors, 1 an error that the config does not allow, 2 bad usage.

Examples:
  m2parity lint unpacked-client
  m2parity lint unpacked-client --code weights-over --code hidden-variant
  m2parity lint --list"
)]
pub struct Arguments {
    /// The pack: an unpacked client
    #[arg(value_name = "DIR", required_unless_present = "list")]
    folder: Option<PathBuf>,
    #[command(flatten)]
    config: ConfigOptions,
    /// Report only this code, and each finding in full
    #[arg(long, value_enum, hide_possible_values = true)]
    code: Vec<Code>,
    /// Show each finding in full, however many there are
    #[arg(long)]
    all: bool,
    /// Check that this mount has every motion of its riders [default: the config's]
    #[arg(long, value_name = "RACE")]
    horse: Vec<u32>,
    /// List the codes, each with its consequence and fix
    #[arg(long)]
    list: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The language of the findings [default: the config's, else en]
    #[arg(long, value_enum)]
    lang: Option<Language>,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let language = self.lang.unwrap_or(self.config.read()?.lang);
        let Some(folder) = self.folder.filter(|_| !self.list) else {
            let codes = if self.format == Format::Json {
                render::codes_as_json(language)
            } else {
                render::codes(language)
            };
            return print(codes).map(|()| Exit::Agree);
        };
        let (mut config, assets) = ClientOptions {
            folder,
            config: self.config,
        }
        .open()?;
        if !self.horse.is_empty() {
            config.lint.horses = self.horse;
        }
        let report = lint::run(&assets.pack, &config.lint, &self.code)?;
        let in_full = self.all || !self.code.is_empty();
        print(match self.format {
            Format::Json => render::json(&report, language),
            Format::Text => render::text(&report, &assets.pack, in_full, language),
        })?;
        Ok(if report.count(Severity::Error) > 0 {
            Exit::Differ
        } else {
            Exit::Agree
        })
    }
}
