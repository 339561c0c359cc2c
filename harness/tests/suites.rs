//! One test per case of each further suite in `M2PARITY_SUITES`, a list of folders like `PATH`.

use std::env;
use std::process::ExitCode;

use libtest_mimic::Arguments;
use m2parity::compare::Strictness;
use m2parity::engine::Mistakes;
use m2parity::internals::trials_in;
use m2parity::subject::Engine;

fn main() -> ExitCode {
    let folders = env::var_os("M2PARITY_SUITES").unwrap_or_default();
    let trials = env::split_paths(&folders)
        .filter(|folder| !folder.as_os_str().is_empty())
        .flat_map(|folder| {
            trials_in(&folder, Strictness::Exact.into(), || {
                Engine::new(Mistakes::NONE)
            })
            .unwrap_or_else(|error| panic!("{error}"))
        });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}
