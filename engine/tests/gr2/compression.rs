//! Sections that are compressed with Oodle1.

use crate::clip::{Section, file, sections};
use crate::oodle1::{Token, compress, encode};
use crate::{SECONDS, edited, prepend, put, reads, refuses};

const WINDOW: usize = 262_143;

/// Skewed noise with repeats of every length, near and far.
fn filler(length: usize) -> Vec<u8> {
    let mut state = 1u32;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 8) as usize % bound
    };
    let mut data = vec![0];
    while data.len() < length {
        if below(40) == 0 {
            let (from, longest) = (below(data.len()), if below(50) == 0 { 900 } else { 12 });
            (from..from + below(longest)).for_each(|at| data.push(data[at]));
        } else {
            let spread = 1 + below(256);
            data.push(below(spread) as u8);
        }
    }
    data.truncate(length);
    data
}

/// An Oodle1 clip whose objects follow `padding` bytes, so that one slip while decoding those
/// garbles them.
pub fn compressed(format: u32, padding: usize, stops: [u32; 2], window: usize) -> Vec<u8> {
    let mut all = sections(SECONDS);
    prepend(&mut all, 0, &filler(padding));
    let mut file = file(
        format,
        &[
            compress(&all[0], stops, window),
            compress(&all[1], [128, 128], window),
        ],
    );
    put(&mut file, 64, padding as u32);
    file
}

pub fn with_compressed_types(edit: impl FnOnce(&mut Section)) -> Vec<u8> {
    edited(|_, types| {
        *types = compress(types, [128, 128], WINDOW);
        edit(types);
    })
}

#[test]
fn oodle1_parts_may_each_be_empty() {
    for stops in [
        [0, 0],
        [0, 300],
        [300, 300],
        [200, 500],
        [0, 636],
        [636, 636],
    ] {
        reads(&compressed(6, 600, stops, WINDOW));
        reads(&compressed(7, 600, stops, WINDOW));
    }
}

#[test]
fn oodle1_keeps_step_through_fading_and_past_the_window() {
    // A literal model fades after some 8,000 reads, and there are four.
    // With these stops, one model's `total` reaches `fade_at` a rescale before its `due` does.
    reads(&compressed(6, 60_000, [6500, 6500], WINDOW));
    for window in [2, 100, 3000] {
        reads(&compressed(7, 12_000, [1000, 1000], window));
    }
}

#[test]
fn damaged_oodle1_is_refused() {
    refuses(
        &with_compressed_types(|types| types.stored.truncate(35)),
        "too short",
    );
    for stops in [[5, 4], [0, 129]] {
        refuses(
            &with_compressed_types(|types| types.stops = stops),
            "stops out of order",
        );
    }
    for p0 in [0, 257, 262_145 << 9 | 256] {
        refuses(
            &with_compressed_types(|types| put(&mut types.stored, 0, p0)),
            "impossible Oodle1 parameters",
        );
        reads(&with_compressed_types(|types| {
            put(&mut types.stored, 12, p0)
        }));
    }
    refuses(
        &with_compressed_types(|types| put(&mut types.stored, 4, 0)),
        "more distinct Oodle1 values",
    );

    let copying = |length, distance| {
        let second = vec![Token::Literal(0), Token::Copy { length, distance }];
        let stored = encode([vec![Token::Literal(4); 4], second, vec![]], WINDOW);
        with_compressed_types(|types| (types.stored, types.stops) = (stored, [4, 10]))
    };
    refuses(&copying(2, 2), "copies from before the start");
    refuses(&copying(6, 1), "copies past the end");
}
