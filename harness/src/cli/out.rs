//! `--out`, for results that users keep. PowerShell 5's `>` would turn them into UTF-16.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::suite::output::{Content, Output};

#[derive(clap::Args)]
pub struct OutOption {
    /// Write the result to this file, in place of printing it
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

/// The file that `--out` names, or else standard output.
pub struct Out(Option<Output>);

impl OutOption {
    pub fn file(&self) -> Option<&Path> {
        self.out.as_deref()
    }

    pub fn claim(&self, content: Content) -> Result<Out> {
        Output::claim_if_given(self.file(), content).map(Out)
    }
}

impl Out {
    pub fn print(&self, text: String) -> Result<()> {
        match &self.0 {
            Some(output) => output.write(anstream::adapter::strip_str(&text).to_string()),
            None => super::print(text),
        }
    }

    /// For a result that is written as it comes.
    pub fn open(&self) -> Result<Box<dyn Write>> {
        match &self.0 {
            Some(output) => Ok(output.open()?),
            None => Ok(Box::new(std::io::stdout().lock())),
        }
    }
}
