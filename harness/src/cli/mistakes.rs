use m2parity_engine::{About, Mistake};

use super::{Format, print};
use crate::Result;
use crate::format::json;
use crate::report::Exit;
use crate::report::style::{FAINT, STRONG, paint};

/// List the known mistakes that `check` can name and a config can accept
#[derive(clap::Args)]
#[command(after_help = "Example:\n  m2parity mistakes --format json")]
pub struct Arguments {
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let all: Vec<_> = Mistake::ALL.iter().map(|mistake| mistake.about()).collect();
        let line = |About {
                        name,
                        rule,
                        stage,
                        did,
                        fix,
                    }: &About| {
            format!(
                "{}  {}\n    {did}. Instead, {fix}.\n",
                paint(STRONG, name),
                paint(FAINT, format!("{rule}, at {stage} time"))
            )
        };
        print(if self.format == Format::Json {
            json::to_pretty(&all)
        } else {
            all.iter().map(line).collect()
        })
        .map(|()| Exit::Agree)
    }
}
