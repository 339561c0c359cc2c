use m2parity_engine::Mistake;

use crate::Result;
use crate::report::Exit;
use crate::subject::engine::serve::serve;

/// Be a subject: our engine, speaking the protocol
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  m2parity check --subject \"m2parity serve --mistake extra-loop\""
)]
pub struct Arguments {
    /// Make a known mistake; `m2parity mistakes` lists them
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    mistake: Vec<Mistake>,
    /// Know each packet only by its bytes, and report each one sent as bytes
    #[arg(long)]
    wire: bool,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        serve(self.mistake.into_iter().collect(), self.wire).map(|()| Exit::Agree)
    }
}
