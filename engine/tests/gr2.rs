//! The length and travel of clips, from files built here. Real clips are game data: see
//! `real_clips_are_as_listed`.

#[path = "support/clip.rs"]
mod clip;
#[path = "support/oodle1.rs"]
mod oodle1;

use std::path::PathBuf;

use clip::{Section, TrackGroup, bytes, clip, file, record, sections, travelling};
use m2parity_engine::Vec3;
use m2parity_engine::resource::gr2::{self, Gr2Error, MAX_FILE_BYTES, duration};
use oodle1::{Token, compress, encode};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

const SECONDS: f32 = 6.0000005;
const WINDOW: usize = 262_143;
/// Where a format 6 file has the first two lines of its section table.
const OBJECTS_ENTRY: usize = 88;
const TYPES_ENTRY: usize = 132;

#[track_caller]
fn reads(file: &[u8]) {
    assert_eq!(duration(file), Ok(Some(SECONDS)));
}

#[track_caller]
fn refuses(file: &[u8], cause: &str) {
    let message = duration(file).expect_err(cause).to_string();
    assert!(message.contains(cause), "expected {cause:?} in {message:?}");
}

fn put(bytes: &mut [u8], at: usize, word: u32) {
    bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
}

fn patched(at: usize, word: u32) -> Vec<u8> {
    let mut file = clip(SECONDS);
    put(&mut file, at, word);
    file
}

fn edited(edit: impl FnOnce(&mut Section, &mut Section)) -> Vec<u8> {
    let [mut objects, mut types] = sections(SECONDS);
    edit(&mut objects, &mut types);
    file(6, &[objects, types])
}

/// Moves a section's contents up, along with every pointer from and to them.
fn prepend(sections: &mut [Section], index: usize, prefix: &[u8]) {
    let shift = prefix.len() as u32;
    sections[index].stored.splice(..0, prefix.iter().copied());
    sections[index].size += shift;
    sections[index]
        .pointers
        .iter_mut()
        .for_each(|pointer| pointer[0] += shift);
    let pointers = sections
        .iter_mut()
        .flat_map(|section| &mut section.pointers);
    pointers
        .filter(|pointer| pointer[1] == index as u32)
        .for_each(|pointer| pointer[2] += shift);
}

/// A clip whose root starts with `members` (kind and repeat count), which take `size` bytes.
/// They are all called `name`, and their own type is at the start of section 2.
fn after_members(members: &[(u32, u32)], size: usize, name: &[u8], own_type: Section) -> Vec<u8> {
    let mut all = sections(SECONDS).to_vec();
    all.extend([own_type, Section::plain(name.to_vec(), vec![])]);
    prepend(&mut all, 0, &vec![0; size]);
    prepend(
        &mut all,
        1,
        &members
            .iter()
            .flat_map(|&(kind, repeat)| record(kind, repeat))
            .collect::<Vec<_>>(),
    );
    all[1]
        .pointers
        .extend((0..members.len() as u32).flat_map(|i| [[32 * i + 4, 3, 0], [32 * i + 8, 2, 0]]));
    file(6, &all)
}

fn after_plain_members(members: &[(u32, u32)], size: usize) -> Vec<u8> {
    after_members(members, size, b"Other\0", Section::default())
}

/// A clip whose root starts with objects nested `depth` deep, `width` to a level, around one `f32`.
fn after_nested(depth: u32, width: u32) -> Vec<u8> {
    let level = [record(1, 0).repeat(width as usize), record(0, 0)].concat();
    let stride = level.len() as u32;
    let records = [
        level.repeat(depth as usize - 1),
        record(10, 0),
        record(0, 0),
    ]
    .concat();
    let pointers = (1..depth)
        .flat_map(|d| (0..width).map(move |i| [(d - 1) * stride + 32 * i + 8, 2, d * stride]));
    after_members(
        &[(1, 3)],
        12,
        b"Other\0",
        Section::plain(records, pointers.collect()),
    )
}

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
fn compressed(format: u32, padding: usize, stops: [u32; 2], window: usize) -> Vec<u8> {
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

fn with_compressed_types(edit: impl FnOnce(&mut Section)) -> Vec<u8> {
    edited(|_, types| {
        *types = compress(types, [128, 128], WINDOW);
        edit(types);
    })
}

#[test]
fn both_formats_give_the_stored_bits() {
    for (format, seconds) in [(6, SECONDS), (7, 0.033333335), (6, 0.0), (7, f32::MAX)] {
        assert_eq!(
            duration(&file(format, &sections(seconds)))
                .unwrap()
                .map(f32::to_bits),
            Some(seconds.to_bits())
        );
    }
}

fn travel_of(groups: &[TrackGroup], pointer_bytes: u32) -> Result<Option<Vec3>, Gr2Error> {
    let clip = gr2::clip(&travelling(SECONDS, groups, pointer_bytes))?.unwrap();
    assert_eq!(clip.length, SECONDS);
    Ok(clip.travel)
}

#[test]
fn travel_comes_from_bip01_or_else_the_first_group_if_its_flag_is_set() {
    let (ahead, aside) = ([0.0, -300.5, 0.0], [7.0, 0.0, 1.0]);
    let cases: [(&[TrackGroup], Option<[f32; 3]>); 6] = [
        (&[], None),
        (&[("Bip01", 3, ahead)], Some(ahead)),
        (&[("Bip01", 1, [0.0; 3])], Some([0.0; 3])),
        (&[("Box", 1, aside), ("Bip01", 1, ahead)], Some(ahead)),
        (&[("Box", 1, aside), ("Bip01", 2, ahead)], None),
        (&[("Box", 1, aside), ("bip01", 1, ahead)], Some(aside)),
    ];
    for (groups, expected) in cases {
        for pointer_bytes in [4, 8] {
            assert_eq!(
                travel_of(groups, pointer_bytes),
                Ok(expected.map(Vec3::from))
            );
        }
    }
    let endless = [("Bip01", 1, [0.0, f32::INFINITY, 0.0])];
    refuses(&travelling(SECONDS, &endless, 4), "travel is not finite");
}

#[test]
fn a_model_has_no_duration() {
    assert_eq!(
        duration(&edited(|objects, _| put(&mut objects.stored, 0, 0))),
        Ok(None)
    );
    assert_eq!(
        duration(&edited(|objects, _| objects.stored[16] = b'a')),
        Ok(None)
    );
}

#[test]
fn members_of_every_kind_are_skipped_by_their_size() {
    let sizes: [(&[u32], usize); 6] = [
        (&[11, 12, 13, 14], 1),
        (&[15, 16, 17, 18, 21], 2),
        (&[2, 8, 10, 19, 20, 22], 4),
        (&[3, 4, 5], 8),
        (&[7], 12),
        (&[9], 68),
    ];
    for (kinds, size) in sizes {
        kinds
            .iter()
            .for_each(|&kind| reads(&after_plain_members(&[(kind, 0), (kind, 3)], 4 * size)));
    }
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
fn untouched_sections_are_not_decompressed() {
    let junk = |compression| Section {
        compression,
        stored: vec![0xFF; 8],
        size: 1000,
        ..Section::default()
    };
    reads(&file(
        7,
        &[&sections(SECONDS)[..], &[junk(2), junk(4)]].concat(),
    ));
}

#[test]
fn other_kinds_of_file_are_named() {
    refuses(b"", "not a Granny2 file");
    refuses(&patched(12, 0), "not a Granny2 file");
    refuses(&patched(0, 0xB595_110E), "big-endian Granny2");
    refuses(&patched(0, 0xE3D4_9531), "64-bit big-endian");
    refuses(&patched(20, 1), "header encoding 1");
    refuses(&patched(32, 8), "format 8");
    refuses(&patched(TYPES_ENTRY, 1), "Oodle0 compression (id 1)");
    refuses(&patched(TYPES_ENTRY, 3), "BitKnit1 compression (id 3)");
    refuses(&patched(TYPES_ENTRY, 9), "compression id 9");
    // BitKnit packs its relocations too, so their count may be more than the file could hold.
    let mut repacked = patched(TYPES_ENTRY, 4);
    put(&mut repacked, TYPES_ENTRY + 32, 100_000);
    refuses(
        &repacked,
        "section 1 uses BitKnit2 compression (id 4), which is not supported",
    );
}

#[test]
fn each_limit_is_exact() {
    let mut padded = vec![0; MAX_FILE_BYTES + 1];
    padded
        .iter_mut()
        .zip(clip(SECONDS))
        .for_each(|(to, from)| *to = from);
    reads(&padded[..MAX_FILE_BYTES]);
    refuses(&padded, "the file is over 64 MiB");

    let with_extra = |extra: Section, count| {
        file(
            6,
            &[sections(SECONDS).to_vec(), vec![extra; count]].concat(),
        )
    };
    reads(&with_extra(Section::default(), 62));
    refuses(&with_extra(Section::default(), 63), "over 64 sections");

    let spare = (64 << 20)
        - sections(SECONDS)
            .iter()
            .map(|section| section.size)
            .sum::<u32>();
    let sized = |size| Section {
        compression: 2,
        size,
        ..Section::default()
    };
    reads(&with_extra(sized(spare), 1));
    refuses(
        &with_extra(sized(spare + 1), 1),
        "decompresses to over 64 MiB",
    );
    refuses(
        &with_extra(sized(1 << 31), 2),
        "decompresses to over 64 MiB",
    );

    let named = |length| {
        after_members(
            &[(10, 0)],
            4,
            &[vec![b'x'; length], vec![0]].concat(),
            Section::default(),
        )
    };
    reads(&named(256));
    refuses(&named(257), "name is over 256 bytes");

    reads(&after_nested(16, 1));
    refuses(&after_nested(17, 1), "nested over 16 deep");

    reads(&after_plain_members(&[(11, 0)].repeat(9997), 9997));
    refuses(
        &after_plain_members(&[(11, 0)].repeat(9998), 9998),
        "over 10000 members",
    );
    refuses(&after_nested(16, 8), "over 10000 members");
}

#[test]
fn a_damaged_container_is_refused() {
    let whole = clip(SECONDS);
    (16..whole.len()).for_each(|length| refuses(&whole[..length], "shorter than its header says"));
    refuses(&patched(44, u32::MAX), "shorter than its header says");
    refuses(&patched(52, 2), "section 2 does not exist");
    refuses(&patched(64, u32::MAX), "past the end of its section");
    refuses(
        &patched(OBJECTS_ENTRY + 4, u32::MAX),
        "section 0 lies outside the file",
    );
    refuses(
        &patched(OBJECTS_ENTRY + 8, u32::MAX),
        "section 0 lies outside the file",
    );
    refuses(&patched(OBJECTS_ENTRY + 12, 35), "two different lengths");
    refuses(
        &patched(OBJECTS_ENTRY + 28, u32::MAX),
        "relocations outside the file",
    );
    refuses(
        &patched(OBJECTS_ENTRY + 32, u32::MAX),
        "relocations outside the file",
    );
    refuses(
        &edited(|_, types| (types.compression, types.size) = (4, 0)),
        "offset 0 of section 1 runs past",
    );

    let mut overlapping = patched(OBJECTS_ENTRY + 28, 0);
    put(
        &mut overlapping,
        OBJECTS_ENTRY + 32,
        whole.len() as u32 / 12,
    );
    refuses(&overlapping, "shares its relocations");
}

#[test]
fn damaged_types_and_objects_are_refused() {
    for (section, pointer) in [(0, 0), (0, 1), (1, 0), (1, 1), (1, 2)] {
        let mut all = sections(SECONDS);
        let [offset, ..] = all[section].pointers.remove(pointer);
        refuses(
            &file(6, &all),
            &format!("the pointer at offset {offset} of section {section} is null"),
        );
    }
    refuses(
        &edited(|_, types| put(&mut types.stored, 0, 3)),
        "`Animations` is of kind 3, not 4",
    );
    refuses(
        &edited(|_, types| put(&mut types.stored, 64, 19)),
        "`Duration` is of kind 19, not 10",
    );
    refuses(
        &edited(|objects, _| objects.stored[27] = b'd'),
        "no `Duration`",
    );
    refuses(
        &edited(|objects, _| objects.stored[35] = b's'),
        "offset 27 of section 0 runs past",
    );
    refuses(&after_plain_members(&[(6, 0)], 0), "unknown kind 6");
    refuses(
        &after_plain_members(&[(9, u32::MAX)], 0),
        "larger than 4 GiB",
    );
    refuses(
        &after_plain_members(&[(11, u32::MAX), (11, 1)], 0),
        "larger than 4 GiB",
    );
    for seconds in [-1.0, f32::NAN, f32::INFINITY] {
        refuses(&clip(seconds), &format!("its duration is {seconds}"));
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

#[test]
#[ignore = "needs game data: set M2PARITY_CLIPS to a folder with a travel.tsv (docs/gr2.md)"]
fn real_clips_are_as_listed() {
    let folder = PathBuf::from(std::env::var_os("M2PARITY_CLIPS").expect("set M2PARITY_CLIPS"));
    let list = std::fs::read_to_string(folder.join("travel.tsv")).unwrap();
    let mut compared = 0;
    for line in list.lines() {
        let (path, expected) = line
            .split_once('\t')
            .expect("a path, a length and a travel");
        let expected: Vec<u32> = expected
            .split_whitespace()
            .filter(|&field| field != "none")
            .map(|number| number.parse::<f32>().unwrap().to_bits())
            .collect();
        match gr2::clip(&std::fs::read(folder.join(path)).unwrap()) {
            Err(error @ Gr2Error::Compression { id: 3 | 4, .. }) => println!("{path}: {error}"),
            read => {
                let clip = read.expect(path).expect(path);
                let mut numbers = vec![clip.length];
                numbers.extend(clip.travel.into_iter().flat_map(<[f32; 3]>::from));
                let bits: Vec<u32> = numbers.into_iter().map(f32::to_bits).collect();
                assert_eq!(bits, expected, "{path}");
                compared += 1;
            }
        }
    }
    println!("{compared} clips match");
    assert!(compared > 0);
}
