use clap::CommandFactory;

use super::{Cli, print};
use crate::Result;
use crate::report::Exit;

/// Print a completion script for your shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(m2parity completions bash)
  m2parity completions powershell | Out-String | Invoke-Expression")]
pub struct Arguments {
    shell: clap_complete::Shell,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "m2parity", &mut script);
        print(String::from_utf8_lossy(&script)).map(|()| Exit::Agree)
    }
}
