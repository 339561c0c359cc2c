use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use m2parity_engine::Level;

use super::options::{Chosen, JudgeOptions};
use super::{note, print};
use crate::hunt::{self, Catch, Hunt};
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
    /// The name of the suite's pack to hunt with [default: that of its first case]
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
        let assets = self
            .pack
            .or_else(|| usual_pack(&suite))
            .unwrap_or("lab".into());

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
            assets,
            seed: self.seed,
            time: self.time,
            cases: self.cases,
            progress: &progress,
        };
        let bag = hunt.run(&|| chosen.launch(), self.judge.subject.jobs(&config));
        bar.finish_and_clear();
        let mut bag = bag?;

        suite.notes().iter().for_each(note);
        let tried = counted(bag.tried as usize, "case");
        if bag.catches.is_empty() {
            print(format!("{} in {tried}\n", paint(GOOD, "no difference")))?;
            return Ok(if subject::was_interrupted() {
                Exit::Interrupted
            } else {
                Exit::Agree
            });
        }
        save_and_show(&mut bag.catches, &suite, &self.out, "hunt")?;
        print(format!(
            "{} in {tried}\n",
            paint(BAD, counted(bag.catches.len(), "distinct difference"))
        ))
        .map(|()| Exit::Differ)
    }
}

pub(super) fn save_and_show(
    catches: &mut [Catch],
    suite: &Suite,
    out: &Path,
    command: &str,
) -> Result<()> {
    hunt::save(catches, suite, out, command)?;
    for Catch { outcome, cause } in catches {
        let suspects = if cause.is_empty() {
            String::new()
        } else {
            format!("  suspect: {}\n", cause.join(", "))
        };
        let what = outcome.error().map_or_else(
            || {
                outcome
                    .failure()
                    .map(|it| failure::in_full(outcome, &it.first, Language::En))
                    .unwrap_or_default()
            },
            |error| {
                format!(
                    "{} {}\n  {}\n",
                    paint(BAD, "ERROR"),
                    outcome.id,
                    block(error)
                )
            },
        );
        let saved = outcome.case.iter().map(|file| {
            format!(
                "  saved {}: {}\n",
                paint(STRONG, file.path.display()),
                counted(file.case.steps.len(), "step")
            )
        });
        print(format!("{what}{suspects}{}\n", saved.collect::<String>()))?;
    }
    let out = plain(quoted(&out.to_string_lossy()));
    print(format!(
        "Their goldens are the engine's. Run them with `m2parity check --suite {out}` and the \
         same subject and assets.\n"
    ))
}

/// The pack that most of the suite's actor cases use.
fn usual_pack(suite: &Suite) -> Option<String> {
    let mut counts = BTreeMap::<String, usize>::new();
    for file in suite.ids().into_iter().filter_map(|id| suite.case(id).ok()) {
        if file.case.level == Level::Actor {
            *counts.entry(file.case.assets).or_default() += 1;
        }
    }
    let most = counts.into_iter().max_by_key(|&(_, count)| count);
    most.map(|(pack, _)| pack)
}
