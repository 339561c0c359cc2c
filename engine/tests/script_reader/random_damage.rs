//! A script that is damaged at random gives calls or an error with its line.

use bstr::ByteSlice;
use m2parity_engine::resource::script::ScriptError;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::run_folder;

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_script_gives_calls_or_a_located_error(
        at in 0.0..1.0f64,
        cut in 0..12usize,
        junk in "[-()\\[\\]:,.'\"*=`\\\\\t\n a0]{0,3}",
    ) {
        let outcome = run_folder("tests/scripts/modded", |mut bytes| {
            let start = (at * bytes.len() as f64) as usize;
            if bytes.contains_str("loadGameDataDict") {
                bytes.splice(start..(start + cut).min(bytes.len()), junk.bytes());
            }
            bytes
        });
        if let Err(ScriptError::Failed { file, line, .. }) = outcome {
            prop_assert!(file.ends_with(".py") && (1..200).contains(&line), "{file}:{line}");
        }
    }
}
