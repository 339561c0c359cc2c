//! The commands. Each only reads its arguments and prints; what it does is in the library.

mod adapter_check;
mod baseline;
mod capture;
mod check;
mod client;
mod clips;
mod compare;
mod completions;
mod diff;
mod draft;
mod explain;
mod export;
mod hunt;
mod init;
mod lint;
mod list;
mod matrix;
mod mistakes;
mod options;
mod out;
mod rerun;
mod run;
mod schema;
mod serve;
mod show;
mod shrink;
mod tour;
mod view;

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand, ValueEnum};

use crate::report::Exit;
use crate::report::style::{BAD, WARN, block, paint, plain};
use crate::{Error, Kind, Result};

/// Checks a port of the Metin2 40250 client's character motion against traces captured from the
/// client's code
#[derive(Parser)]
#[command(
    name = "m2parity",
    version,
    after_help = "Exit status: 0 all agree, 1 a difference, 2 bad input or usage.\n\nExample:\n  \
                  m2parity check"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// Each command is a module with `Arguments` that can `run`.
/// They are listed in the order of `--help`.
macro_rules! commands {
    ($($command:ident => $module:ident,)*) => {
        #[derive(Subcommand)]
        enum Command {
            $($command($module::Arguments),)*
        }

        impl Command {
            fn run(self) -> Result<Exit> {
                match self {
                    $(Self::$command(arguments) => arguments.run(),)*
                }
            }
        }
    };
}

commands! {
    Check => check,
    Explain => explain,
    Run => run,
    Diff => diff,
    View => view,
    List => list,

    Init => init,
    AdapterCheck => adapter_check,
    Baseline => baseline,
    Capture => capture,
    Export => export,
    Serve => serve,

    Matrix => matrix,
    Compare => compare,

    Mistakes => mistakes,
    Hunt => hunt,
    Shrink => shrink,

    Lint => lint,
    Show => show,
    Tour => tour,
    Clips => clips,
    Draft => draft,

    Schema => schema,
    Completions => completions,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let exit = Cli::parse().command.run().unwrap_or_else(report_error);
    ExitCode::from(exit as u8)
}

fn report_error(error: Error) -> Exit {
    let exit = match error.kind {
        Kind::ClosedPipe => return Exit::Agree,
        Kind::Interrupted => Exit::Interrupted,
        _ => Exit::BadInput,
    };
    let label = paint(BAD, "error:");
    _ = writeln!(anstream::stderr(), "{label} {}", block(error));
    exit
}

/// Writes to standard output, in colour if that is a terminal and `NO_COLOR` is not set.
/// A reader that has gone, such as `head`, changes no verdict.
fn print(text: impl Display) -> Result<()> {
    match anstream::stdout()
        .write_all(text.to_string().as_bytes())
        .map_err(Error::output)
    {
        Err(error) if error.kind == Kind::ClosedPipe => Ok(()),
        written => written,
    }
}

/// Tells the user something on standard error, apart from the result.
fn note(text: impl Display) {
    _ = writeln!(
        anstream::stderr(),
        "{} {}",
        paint(WARN, "note:"),
        plain(text)
    );
}
