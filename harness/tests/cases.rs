//! One test per case of the core suite, on the engine.

use std::path::Path;
use std::sync::LazyLock;

use m2parity::compare::Strictness;
use m2parity::engine::Mistakes;
use m2parity::internals::{Check, Options, Suite, Verdict, assert_agrees};
use m2parity::subject::Engine;

static SUITE: LazyLock<Suite> =
    LazyLock::new(|| Suite::open(Path::new("."), Options::default()).unwrap());

fn case(path: &Path) -> datatest_stable::Result<()> {
    let id = path
        .strip_prefix("cases")?
        .with_extension("")
        .to_string_lossy()
        .replace('\\', "/");
    let outcome =
        Check::new(&SUITE, Strictness::Exact).judge(&mut Engine::new(Mistakes::NONE), &id);
    if let Err(failure) = assert_agrees(&outcome) {
        panic!("{}", failure.message().unwrap_or_default());
    }
    assert_eq!(outcome.verdict, Verdict::Pass);
    Ok(())
}

datatest_stable::harness! {
    { test = case, root = "cases", pattern = r"^(?!assets/).*\.yaml$" },
}
