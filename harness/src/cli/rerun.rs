//! The command that runs one case again.

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command, CommandFactory};

use super::Cli;
use crate::report::style::quoted;

/// The options that concern the whole run.
const DROPPED: [&str; 7] = ["shard", "junit", "format", "out", "log", "jobs", "filters"];

/// The options that we were given, for another command and its one argument.
pub fn rerun(next: &str, id: &str) -> String {
    let command = Cli::command();
    let matches = command.clone().get_matches();
    let mut words = vec![format!("m2parity {next}")];
    if let Some((name, given)) = matches.subcommand()
        && let Some(subcommand) = command.find_subcommand(name)
    {
        let taken = command
            .find_subcommand(next)
            .into_iter()
            .flat_map(Command::get_arguments);
        let taken: Vec<_> = taken.map(Arg::get_id).collect();
        for option in subcommand
            .get_arguments()
            .filter(|it| taken.contains(&it.get_id()))
        {
            words.extend(as_typed(option, given));
        }
    }
    if id.starts_with('-') {
        words.push(format!("-- {}", quoted(id)));
    } else {
        words.insert(1, quoted(id));
    }
    words.join(" ")
}

/// Each use of an option on the command line.
fn as_typed(option: &Arg, given: &ArgMatches) -> Vec<String> {
    let id = option.get_id().as_str();
    if given.value_source(id) != Some(ValueSource::CommandLine) || DROPPED.contains(&id) {
        return Vec::new();
    }
    let flag = format!("--{}", option.get_long().unwrap_or(id));
    if !option.get_action().takes_values() {
        return vec![flag];
    }
    let values = given.get_raw(id).into_iter().flatten();
    values
        .map(|value| format!("{flag} {}", quoted(&value.to_string_lossy())))
        .collect()
}
