//! A suite as `cargo test` tests, one per case.

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use libtest_mimic::{Arguments, Failed, Trial};
use rayon::prelude::*;

use crate::Result;
use crate::format::greeting::Capabilities;
use crate::format::profile::Profile;
use crate::judge::{Check, Outcome, Verdict};
use crate::report::failure;
use crate::subject::Subject;
use crate::suite::{Options, Suite};
use crate::words::Language;

/// The `main` of a test target with `harness = false`: runs the core suite on a Rust port.
///
/// A case that the port does not support shows as ignored, and a partial pass as `[partial]`.
pub fn test_port<S: Subject>(
    profile: impl Into<Profile>,
    port: impl Fn() -> S + Send + Sync + 'static,
) -> ExitCode {
    match Suite::built_in(Options::default()) {
        Ok(suite) => libtest_mimic::run(
            &Arguments::from_args(),
            trials(suite, "", profile.into(), port),
        )
        .exit_code(),
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// One trial per case of any suite, named by its id after `prefix`.
pub fn trials<S: Subject>(
    suite: Suite,
    prefix: &str,
    profile: Profile,
    port: impl Fn() -> S + Send + Sync + 'static,
) -> Vec<Trial> {
    let capabilities = port().greeting().capabilities.clone();
    let shared = Arc::new((suite, profile, port));
    let is_whole = Capabilities::all().lost_in(&capabilities).is_empty();
    let trial = |id: &str| {
        // Decided now, since nextest shows a trial that is skipped as it runs as passed.
        let forecast = if is_whole {
            Verdict::Pass
        } else {
            Check::new(&shared.0, shared.1.clone()).forecast(&capabilities, id)
        };
        let (shared, id) = (shared.clone(), id.to_owned());
        Trial::test(format!("{prefix}{id}"), move || {
            assert_agrees(&Check::new(&shared.0, shared.1.clone()).judge(&mut shared.2(), &id))
        })
        .with_ignored_flag(matches!(forecast, Verdict::Unsupported(_)))
        .with_kind(if matches!(forecast, Verdict::Partial(_)) {
            "partial"
        } else {
            ""
        })
    };
    let mut trials: Vec<_> = shared.0.ids().into_par_iter().map(trial).collect();
    if trials.iter().all(Trial::has_ignored_flag) {
        trials.push(Trial::test(format!("{prefix}judges-something"), || {
            Err("the subject supports no case of the suite".into())
        }));
    }
    trials
}

/// The trials of the suite in a folder, named after it.
pub fn trials_in<S: Subject>(
    root: &Path,
    profile: Profile,
    port: impl Fn() -> S + Send + Sync + 'static,
) -> Result<Vec<Trial>> {
    let prefix = format!("{}/", root.file_name().unwrap_or_default().display());
    Ok(trials(
        Suite::open(root, Options::default())?,
        &prefix,
        profile,
        port,
    ))
}

/// Fails with the report that `check` would print.
pub fn assert_agrees(outcome: &Outcome) -> Result<(), Failed> {
    match &outcome.verdict {
        Verdict::Pass | Verdict::Partial(_) => Ok(()),
        Verdict::Unsupported(lack) => Err(format!("the subject lacks {lack}").into()),
        Verdict::Error(error) => Err(error.into()),
        Verdict::Fail(failure) => {
            let report = failure::in_full(outcome, &failure.first, Language::En);
            Err(anstream::adapter::strip_str(&report).into())
        }
    }
}

impl Check<'_> {
    /// The verdict that a flawless subject with these capabilities would get.
    fn forecast(&self, capabilities: &Capabilities, id: &str) -> Verdict {
        self.judge(
            &mut crate::subject::Engine::limited_to(capabilities.clone()),
            id,
        )
        .verdict
    }
}
