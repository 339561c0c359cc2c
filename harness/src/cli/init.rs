use std::path::PathBuf;

use super::print;
use crate::Result;
use crate::report::Exit;
use crate::report::style::{plain, quoted};
use crate::subject::init::{AdapterLevel, Template};

/// Write an adapter, a small example port and an m2parity.toml
#[derive(clap::Args)]
#[command(after_help = "Example:\n  m2parity init godot --level game\n  m2parity check")]
pub struct Arguments {
    template: Template,
    /// Your project's folder [default: this one]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// What the adapter is given
    #[arg(long, default_value = "actor")]
    level: AdapterLevel,
    /// Replace files that exist. A project.godot is always kept
    #[arg(long)]
    force: bool,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let folder = self.folder.clone().unwrap_or_default();
        for file in self.template.write(self.level, &folder, self.force)? {
            print(format!("wrote {}\n", plain(file.display())))?;
        }
        let need = match self.template {
            Template::Godot => "`godot` on PATH, or its program's path in the variable GODOT",
            Template::Cpp => "g++, or your own compiler as `build` in m2parity.toml",
            Template::Csharp => "the .NET SDK's `dotnet` on PATH",
        };
        let adapter = self.template.adapter(self.level);
        let enter = self
            .folder
            .map(|folder| format!("  cd {}\n", plain(quoted(&folder.to_string_lossy()))));
        print(format!(
            "\nWith {need}, run:\n{}  m2parity check\n  m2parity baseline\n\n\
             The first judges the example, which fails a few cases; the second accepts those as \
             known.\n\
             Then point {adapter} at your port, and try it with `m2parity adapter-check`.\n",
            enter.unwrap_or_default()
        ))?;
        if self.level == AdapterLevel::Actor {
            print(
                "This adapter calls your actors. For one that gives packets to your network \
                 code, use --level game.\n",
            )?;
        }
        Ok(Exit::Agree)
    }
}
