//! What the commands that work on a user's own client share.

use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use m2parity_engine::resource::{NPC_LIST, SCRIPT};

use super::options::ConfigOptions;
use crate::format::config::Config;
use crate::suite::Assets;
use crate::{Kind, Result};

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
        let pack = &assets.pack;
        if pack.find(SCRIPT)?.or(pack.find(NPC_LIST)?).is_none()
            && pack.paths_ending(".msa")?.is_empty()
        {
            let cause = format!(
                "this is not an unpacked client: it has no {SCRIPT}, {NPC_LIST} or .msa file"
            );
            return Err(Kind::Usage.error(cause).in_file(&self.folder));
        }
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
