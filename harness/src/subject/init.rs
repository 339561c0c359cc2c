//! Starting a port off with an adapter, an example and a config.

use std::path::{Path, PathBuf};

use crate::suite::output;
use crate::{Kind, Result};

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Template {
    /// GDScript, for Godot 4
    Godot,
    /// One C++17 header
    Cpp,
}

/// Describes the user's whole game, so one that is there is always kept.
const GODOT_PROJECT: &str = "project.godot";

macro_rules! embedded {
    ($folder:literal: $($file:literal),*) => {
        &[$(($file, include_str!(concat!("../../adapters/", $folder, "/", $file)))),*]
    };
}

impl Template {
    fn files(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Godot => embedded!("godot":
                "m2parity.toml", "project.godot",
                "parity/protocol.gd", "parity/adapter.gd", "parity/example_actor.gd"),
            Self::Cpp => embedded!("cpp":
                "m2parity.toml",
                "parity/m2parity.hpp", "parity/adapter.cpp", "parity/example_actor.hpp"),
        }
    }

    /// Gives the files written. If one is in the way and `force` is not set, none is.
    pub fn write(self, folder: &Path, force: bool) -> Result<Vec<PathBuf>> {
        let due = self
            .files()
            .iter()
            .map(|&(name, text)| (folder.join(name), text));
        let due: Vec<_> = due
            .filter(|(file, _)| !(file.ends_with(GODOT_PROJECT) && file.exists()))
            .collect();
        if let Some((file, _)) = due.iter().find(|(file, _)| !force && file.exists()) {
            return Err(Kind::Usage
                .error("this exists, so nothing was written; --force replaces it")
                .in_file(file));
        }
        due.into_iter()
            .map(|(file, text)| output::write(&file, text).map(|()| file))
            .collect()
    }
}
