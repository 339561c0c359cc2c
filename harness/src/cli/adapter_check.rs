use super::options::{Chosen, JudgeOptions};
use super::print;
use crate::judge::adapter_check::{Examination, examine};
use crate::report::Exit;
use crate::report::style::{BAD, GOOD, block, paint, plain};
use crate::words::counted;
use crate::{Kind, Result};

/// Tell an adapter's protocol mistakes from its port's motion mistakes
#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 if the protocol is sound, whatever the motion; else 2.

Example:\n  m2parity adapter-check --subject \"python adapter.py\""
)]
pub struct Arguments {
    #[command(flatten)]
    judge: JudgeOptions,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let (config, suite) = self.judge.suite.open()?;
        let Chosen::Process(reach, log) = self.judge.subject.choose(&config)? else {
            return Err(Kind::Usage.error(
                "there is no adapter to check; give --subject, or set it in m2parity.toml",
            ));
        };
        let Examination {
            topics,
            judged,
            differing,
        } = examine(self.judge.check(&config, &suite)?, reach, log)?;
        let mut text = String::new();
        for (topic, mistakes) in &topics {
            let mark = if mistakes.is_empty() {
                paint(GOOD, "ok  ")
            } else {
                paint(BAD, "FAIL")
            };
            text += &format!("{mark} {topic}\n");
            for (mistake, cases) in mistakes {
                let place = match &cases[..] {
                    [] => String::new(),
                    [only] => format!("{}: ", plain(only)),
                    [first, rest @ ..] => format!("{} and {} more: ", plain(first), rest.len()),
                };
                text += &format!("       {place}{}\n", block(mistake));
            }
        }
        let count: usize = topics.values().map(|mistakes| mistakes.len()).sum();
        let summary = match (count, differing) {
            (0, 0) => format!(
                "the protocol is sound, and the motion agrees in {}",
                counted(judged, "case")
            ),
            (0, _) => format!(
                "the protocol is sound; the motion differs in {differing} of {}, which `m2parity \
                 check` shows",
                counted(judged, "case")
            ),
            _ => format!(
                "{}; mend the adapter before you judge the motion",
                counted(count, "protocol mistake")
            ),
        };
        print(format!("{text}\n{summary}\n"))?;
        Ok(if count == 0 {
            Exit::Agree
        } else {
            Exit::BadInput
        })
    }
}
