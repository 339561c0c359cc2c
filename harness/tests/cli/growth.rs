//! A port that declared all there was in the first release loses nothing as the vocabulary grows.

use m2parity::compare::Strictness;
use m2parity::internals::{Check, Hello, Suite, Verdict};
use m2parity::subject::Engine;

use crate::support::Sandbox;

const GREETING: &str = include_str!("../first_release/greeting.json");

#[test]
fn no_pass_becomes_partial() {
    let suite = Suite::built_in(Default::default()).unwrap();
    let check = Check::new(&suite, Strictness::Exact);
    let mut port = Engine::limited_to(Hello::parse(GREETING).unwrap().greeting.capabilities);
    let mut passes = 0;
    for id in suite.ids() {
        match check.judge(&mut port, id).verdict {
            Verdict::Pass => passes += 1,
            Verdict::Unsupported(_) => {}
            other => panic!("{id}: {other:?}"),
        }
    }
    assert!(passes >= 318, "only {passes} cases pass");
}

#[test]
fn the_goldens_that_it_records_give_full_passes() {
    let sandbox = Sandbox::with_cases(&["hit/front"]);
    sandbox.write("port/hello.json", GREETING);
    std::fs::rename(sandbox.path("golden/hit"), sandbox.path("port/hit")).unwrap();
    sandbox
        .run(&[
            "capture", "--traces", "port", "--kind", "port", "--source", "a port",
        ])
        .exits(0);
    sandbox.run(&["check"]).exits(0).says("1 case: 1 passed");
}
