//! What the commands that work on a user's own client share.

use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::options::ConfigOptions;
use crate::Result;
use crate::client::require_unpacked;
use crate::format::config::Config;
use crate::suite::Assets;

#[derive(clap::Args)]
pub struct ClientOptions {
    /// The pack: an unpacked client
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
    #[command(flatten)]
    pub config: ConfigOptions,
}

impl ClientOptions {
    pub fn open(&self) -> Result<(Config, Assets)> {
        let config = self.config.read()?;
        let assets = Assets::open(&self.folder, &config.defines)?;
        require_unpacked(&assets.pack, &self.folder)?;
        Ok((config, assets))
    }
}

/// Shown only on a terminal, and only until it is dropped.
pub fn progress(doing: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}")
        .expect("the template is valid");
    ProgressBar::no_length()
        .with_style(style)
        .with_message(doing)
        .with_finish(ProgressFinish::AndClear)
}
