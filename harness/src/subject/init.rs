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
    /// One C# 9 file, for .NET, Unity and Godot .NET
    Csharp,
}

/// Where an adapter takes hold of a port.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum AdapterLevel {
    /// Packets and the player's input go in
    Game,
    /// Calls on one actor's motion functions go in
    Actor,
}

/// Describes the user's whole game, so one that is there is always kept.
const GODOT_PROJECT: &str = "project.godot";

/// Where each file goes in the user's project, and its text.
type Files = &'static [(&'static str, &'static str)];

macro_rules! embedded {
    ($from:literal => $to:literal: $($file:literal),*) => {
        &[$((concat!($to, $file), include_str!(concat!("../../adapters/", $from, $file)))),*]
    };
}

impl Template {
    fn common_files(self) -> Files {
        match self {
            Self::Godot => embedded!("godot/" => "":
                "m2parity.toml", "project.godot", "parity/protocol.gd", "parity/example_actor.gd"),
            Self::Cpp => embedded!("cpp/" => "":
                "m2parity.toml",
                "parity/m2parity.hpp", "parity/example_actor.hpp", "parity/example_aids.hpp"),
            Self::Csharp => embedded!("csharp/" => "":
                "m2parity.toml", "parity/Adapter.csproj", "parity/nuget.config",
                "parity/M2Parity.cs", "parity/ExampleActor.cs", "parity/ExampleStage.cs"),
        }
    }

    /// The adapter comes first.
    fn files_of(self, level: AdapterLevel) -> Files {
        use AdapterLevel::{Actor, Game};
        match (self, level) {
            (Self::Godot, Actor) => embedded!("godot/actor/" => "parity/": "adapter.gd"),
            (Self::Godot, Game) => embedded!("godot/game/" => "parity/":
                "adapter.gd", "example_packets.gd", "example_client.gd", "example_character.gd",
                "example_facing.gd", "example_travel.gd", "example_point.gd"),
            (Self::Cpp, Actor) => embedded!("cpp/actor/" => "parity/": "adapter.cpp"),
            (Self::Cpp, Game) => embedded!("cpp/game/" => "parity/":
                "adapter.cpp", "example_packets.hpp", "example_client.hpp",
                "example_character.hpp", "example_facing.hpp", "example_travel.hpp"),
            (Self::Csharp, Actor) => embedded!("csharp/actor/" => "parity/": "Adapter.cs"),
            (Self::Csharp, Game) => embedded!("csharp/game/" => "parity/":
                "Adapter.cs", "ExampleClient.cs", "ExampleCharacter.cs", "ExampleFacing.cs",
                "ExampleTravel.cs"),
        }
    }

    /// The file that the user is to edit.
    pub fn adapter(self, level: AdapterLevel) -> &'static str {
        self.files_of(level)[0].0
    }

    /// Gives the files written. If one is in the way and `force` is not set, none is.
    pub fn write(self, level: AdapterLevel, folder: &Path, force: bool) -> Result<Vec<PathBuf>> {
        let mut due = Vec::new();
        for &(name, text) in self.common_files().iter().chain(self.files_of(level)) {
            let file = folder.join(name);
            if file.exists() && name == GODOT_PROJECT {
                continue;
            }
            if file.exists() && !force {
                let cause = "this exists, so nothing was written; --force replaces it";
                return Err(Kind::Usage.error(cause).in_file(file));
            }
            due.push((file, text));
        }
        for (file, text) in &due {
            output::write(file, text)?;
        }
        Ok(due.into_iter().map(|(file, _)| file).collect())
    }
}
