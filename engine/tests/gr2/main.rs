//! The length and travel of clips, from files built here.

#[path = "../support/clip.rs"]
mod clip;
#[path = "../support/oodle1.rs"]
mod oodle1;

mod compression;
mod random_damage;
mod real_clips;

use clip::{Section, TrackGroup, clip, file, record, sections, travelling};
use m2parity_engine::Vec3;
use m2parity_engine::resource::gr2::{self, Gr2Error, MAX_FILE_BYTES, duration};

const SECONDS: f32 = 6.0000005;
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
