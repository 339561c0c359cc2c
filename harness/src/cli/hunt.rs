use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use m2parity_engine::Level;

use super::options::{Chosen, JudgeOptions};
use super::{note, print};
use crate::hunt::{self, Hunt, ShrunkCase};
use crate::report::style::{BAD, GOOD, STRONG, block, paint, plain, quoted};
use crate::report::{Exit, failure};
use crate::suite::Suite;
use crate::words::{Language, counted};
use crate::{Kind, Result, subject};

const LONGEST: Duration = Duration::from_secs(7 * 24 * 3600);

/// Compare your port with the engine on generated cases, and save each difference as a small case
#[derive(clap::Args)]
#[command(after_help = "Examples:
  m2parity hunt --subject \"python adapter.py\" --time 60
  m2parity hunt --assets path/to/client --pack mine --seed 7")]
pub struct Arguments {
    /// The same seed and --jobs generate the same cases
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How long to hunt
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    time: Duration,
    /// Stop after this many cases, even if there is time left
    #[arg(long, value_name = "N")]
    cases: Option<u64>,
    /// Hunt only with `actor` or only with `game` cases [default: those that your port supports]
    #[arg(long, value_parser = level)]
    level: Option<Level>,
    /// The name of the suite's pack to hunt with [default: the one that its cases use most]
    #[arg(long, value_name = "NAME")]
    pack: Option<String>,
    /// The suite to save cases into
    #[arg(long, value_name = "DIR", default_value = "found")]
    out: PathBuf,
    #[command(flatten)]
    judge: JudgeOptions,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text
        .trim_end_matches('s')
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|&time| time <= LONGEST)
        .ok_or("expected a number of seconds, up to a week")
}

fn level(text: &str) -> Result<Level, &'static str> {
    text.parse().map_err(|_| "expected `actor` or `game`")
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let (config, suite) = self.judge.suite.open()?;
        let chosen = self.judge.subject.choose(&config)?;
        if matches!(chosen, Chosen::Traces(_))
            || matches!(chosen, Chosen::Engine) && !self.judge.subject.is_given()
        {
            return Err(Kind::Usage
                .error("a hunt needs a live port to compare with the engine; give --subject"));
        }

        let style = ProgressStyle::with_template("{bar:30} {elapsed} {msg}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let (bar, began) = (
            ProgressBar::new(self.time.as_millis() as u64).with_style(style),
            Instant::now(),
        );
        let progress = |tried| {
            bar.set_position(began.elapsed().as_millis() as u64);
            bar.set_message(counted(tried as usize, "case"));
        };
        let check = self.judge.check(&config, &suite)?;
        let hunt = Hunt {
            check: &check,
            pack: self.pack,
            level: self.level,
            seed: self.seed,
            time: self.time,
            cases: self.cases,
            progress: &progress,
        };
        let result = hunt.run(&|| chosen.launch(), self.judge.subject.jobs(&config));
        bar.finish_and_clear();
        let mut result = result?;

        suite.notes().iter().for_each(note);
        let tried = counted(result.tried as usize, "case");
        if result.found.is_empty() {
            print(format!("{} in {tried}\n", paint(GOOD, "no difference")))?;
            return Ok(if subject::was_interrupted() {
                Exit::Interrupted
            } else {
                Exit::Agree
            });
        }
        save_and_show(&mut result.found, &suite, &self.out, "hunt")?;
        print(format!(
            "{} in {tried}\n",
            paint(BAD, counted(result.found.len(), "distinct difference"))
        ))
        .map(|()| Exit::Differ)
    }
}

pub(super) fn save_and_show(
    found: &mut [ShrunkCase],
    suite: &Suite,
    out: &Path,
    command: &str,
) -> Result<()> {
    hunt::save(found, suite, out, command)?;
    for shrunk in found {
        print(describe(shrunk) + "\n")?;
    }
    let out = plain(quoted(&out.to_string_lossy()));
    print(format!(
        "Their goldens are the engine's. Run them with `m2parity check --suite {out}` and the \
         same subject and assets.\n"
    ))
}

fn describe(ShrunkCase { outcome, suspects }: &ShrunkCase) -> String {
    let mut text = String::new();
    if let Some(failed) = outcome.failure() {
        text += &failure::in_full(outcome, &failed.first, Language::En);
    }
    if let Some(error) = outcome.error() {
        text += &format!(
            "{} {}\n  {}\n",
            paint(BAD, "ERROR"),
            outcome.id,
            block(error)
        );
    }
    if !suspects.is_empty() {
        text += &format!("  suspect: {}\n", suspects.join(", "));
    }
    if let Some(file) = &outcome.case {
        let steps = counted(file.case.steps.len(), "step");
        text += &format!("  saved {}: {steps}\n", paint(STRONG, file.path.display()));
    }
    text
}
