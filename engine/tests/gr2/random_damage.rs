//! Seeded damage to files and to Oodle1 streams.

use m2parity_engine::resource::gr2::{Gr2Error, duration};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::clip::{bytes, travelling};
use crate::compression::{compressed, with_compressed_types};
use crate::{SECONDS, after_nested, put};

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn damage_gives_an_error_or_a_usable_answer(
        kind in 0..3,
        edits in prop::collection::vec(
            (any::<Index>(), prop_oneof![0..300u32, any::<u32>(), Just(u32::MAX)]),
            1..4,
        ),
    ) {
        let mut file = match kind {
            0 => compressed(7, 100, [20, 60], 3000),
            1 => after_nested(3, 1),
            _ => travelling(SECONDS, &[("Box", 1, [1.0; 3]), ("Bip01", 1, [2.0; 3])], 8),
        };
        for (at, word) in edits {
            let at = at.index(file.len() / 4) * 4;
            put(&mut file, at, word);
        }
        if let Ok(Some(seconds)) = duration(&file) {
            prop_assert!(seconds.is_finite() && seconds >= 0.0);
        }
    }

    #[test]
    fn any_oodle1_stream_decodes_or_is_called_damaged(
        (window, alphabet, p1, p2) in (0..5000u32, 1..=256u32, any::<u32>(), any::<u32>()),
        stream in prop::collection::vec(any::<u8>(), 0..100),
    ) {
        let stored = [bytes(&[window << 9 | alphabet, p1, p2]).repeat(3), stream].concat();
        let file = with_compressed_types(|types| (types.stored, types.size) = (stored, 600));
        if let Err(error) = duration(&file) {
            prop_assert!(matches!(error, Gr2Error::Damaged(_)), "{error}");
        }
    }
}
