use m2parity_engine::{About, Mistake, Stage};
use serde::Serialize;

use super::{Format, print};
use crate::Result;
use crate::format::config::Config;
use crate::format::json;
use crate::report::Exit;
use crate::report::style::{FAINT, STRONG, paint};
use crate::words::{Language, MistakeWords, say};

/// List the known mistakes that `check` can name and a config can accept
#[derive(clap::Args)]
#[command(after_help = "Example:\n  m2parity mistakes --format json")]
pub struct Arguments {
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// [default: the config's, else en]
    #[arg(long, value_enum)]
    lang: Option<Language>,
}

#[derive(Serialize)]
struct Entry {
    #[serde(flatten)]
    about: About,
    did: &'static str,
    fix: &'static str,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let language = match self.lang {
            Some(language) => language,
            None => Config::find(None)?.lang,
        };
        let all = Mistake::ALL.iter().copied();
        print(if self.format == Format::Json {
            json::to_pretty(&Vec::from_iter(all.map(|it| entry(it, language))))
        } else {
            all.map(|it| lines(it, language)).collect()
        })?;
        Ok(Exit::Agree)
    }
}

fn entry(mistake: Mistake, language: Language) -> Entry {
    Entry {
        about: mistake.about(),
        did: mistake.did(language),
        fix: mistake.instead(language),
    }
}

fn lines(mistake: Mistake, language: Language) -> String {
    let About { name, rule, stage } = mistake.about();
    let place = match stage {
        Stage::Load => say!(language, "mistakes.at-load-time", rule),
        Stage::Run => say!(language, "mistakes.at-run-time", rule),
    };
    let advice = mistake.advice(language);
    format!(
        "{}  {}\n    {advice}\n",
        paint(STRONG, name),
        paint(FAINT, place)
    )
}
