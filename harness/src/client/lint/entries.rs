//! Keys and groups that the client misreads or passes over.

use std::collections::HashMap;

use bstr::ByteSlice;
use m2parity_engine::resource::text::{Document, decode, float_prefix, integer_prefix};
use m2parity_engine::resource::{Entry, Group};

use super::Sheet;
use crate::format::lint_code::Code;

#[rustfmt::skip]
const FLOATS: &[&str] = &[
    "HitPosition", "MotionDuration", "Accumulation", "PreInputTime", "DirectInputTime",
    "InputLimitTime", "LoopStartTime", "LoopEndTime", "StiffenTime", "InvisibleTime",
    "ExternalForce", "AttackingStartTime", "AttackingEndTime", "StartingTime", "DuringTime",
    "EffectPosition", "FlyPosition", "Radius", "Position",
];

#[rustfmt::skip]
const INTEGERS: &[&str] = &[
    "MotionLoopCount", "LoopCancelEnable", "AttackType", "HittingType", "HitLimitCount",
    "MotionType", "AttackingType", "HitDataCount", "MotionEventDataCount", "MotionEventType",
    "AttachingEnable", "IndependentFlag", "FollowingEnable", "FishingEffectFlag", "Power",
    "AffectingRange", "EnableHitProcess", "CollisionType", "SphereDataCount", "SoundDataCount",
    "AttachingDataCount", "AttachingDataType",
];

/// A count, and the name of what it counts.
const COUNTED: [(&str, &str); 5] = [
    ("MotionEventDataCount", "Event"),
    ("SphereDataCount", "SphereData"),
    ("AttachingDataCount", "AttachingData"),
    ("SoundDataCount", "SoundData"),
    ("HitDataCount", ""),
];

const REPLACED: [&str; 4] = [
    "ComboInputData",
    "LoopData",
    "AttackingData",
    "MotionEventData",
];

fn is_among(names: &[&str], name: &[u8]) -> bool {
    names
        .iter()
        .any(|known| name.eq_ignore_ascii_case(known.as_bytes()))
}

fn after<'a>(name: &'a [u8], prefix: &str) -> Option<&'a [u8]> {
    let (head, rest) = name.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix.as_bytes()).then_some(rest)
}

/// The number in a name such as `Event07`.
fn number_after(name: &[u8], prefix: &str) -> Option<i32> {
    let digits = after(name, prefix).filter(|rest| rest.first().is_some_and(u8::is_ascii_digit))?;
    Some(integer_prefix(digits).0)
}

pub fn check(sheet: &mut Sheet, document: &Document) {
    check_group(sheet, document, document.root());
    for name in REPLACED {
        let mut read = Vec::new();
        for group in document
            .root()
            .children()
            .filter(|group| group.is_named(name))
        {
            if name != "MotionEventData" || group.entry("MotionEventDataCount").is_some() {
                read.push(group);
            } else if group.children().len() > 0 {
                sheet.add(
                    Code::UnreadEntry,
                    group.offset(),
                    "`MotionEventData` has no `MotionEventDataCount`",
                );
            }
        }
        for group in read.iter().rev().skip(1) {
            sheet.add(
                Code::UnreadEntry,
                group.offset(),
                format!("a later `{name}` replaces this one"),
            );
        }
    }
}

fn check_group(sheet: &mut Sheet, document: &Document, group: Group) {
    let mut firsts = HashMap::new();
    for entry in group.entries() {
        let is_read = is_among(FLOATS, entry.key)
            || is_among(INTEGERS, entry.key)
            || entry.key.ends_with(b"FileName");
        if is_read
            && *firsts
                .entry(entry.key.to_ascii_lowercase())
                .or_insert(entry.values)
                != entry.values
        {
            sheet.add(
                Code::UnreadEntry,
                entry.offset,
                format!("an earlier `{}` wins over this one", entry.key),
            );
        }
        check_values(sheet, document, entry);
    }
    for (count_key, prefix) in COUNTED {
        let Some(count) = group
            .entry(count_key)
            .and_then(|entry| entry.values.first())
        else {
            continue;
        };
        let count = integer_prefix(count).0;
        // Hit windows count by their place, whatever their names.
        let number = |name, place| {
            if prefix.is_empty() {
                place
            } else {
                number_after(name, prefix)
            }
        };
        let groups = group
            .children()
            .zip(0..)
            .map(|(it, place)| (it.name(), it.offset(), Some(place)));
        for (name, offset, place) in
            groups.chain(group.entries().map(|it| (it.key, it.offset, None)))
        {
            if number(name, place).is_some_and(|number| number >= count) {
                sheet.add(
                    Code::UnreadEntry,
                    offset,
                    format!("`{name}` lies beyond `{count_key}`, which is {count}"),
                );
            }
        }
    }
    group
        .children()
        .for_each(|child| check_group(sheet, document, child));
}

fn check_values(sheet: &mut Sheet, document: &Document, entry: Entry) {
    let is_integer = is_among(INTEGERS, entry.key);
    let numbers = match entry.values {
        all if is_integer || is_among(FLOATS, entry.key) => all,
        [time, ..] if number_after(entry.key, "SoundData").is_some() => std::slice::from_ref(time),
        _ => &[],
    };
    // What follows a key's own values is never looked at, and is often a remark.
    let is_vector = after(entry.key, "Accumulation").is_some()
        || entry.key.to_ascii_lowercase().ends_with(b"position");
    for &token in numbers.iter().take(if is_vector { usize::MAX } else { 1 }) {
        let (meant, length) = float_prefix(token);
        let read = if is_integer {
            integer_prefix(token).0 as f32
        } else {
            meant
        };
        if length < token.len() || is_integer && read != meant {
            let message = format!("`{}` in `{}` is read as {read}", decode(token), entry.key);
            sheet.add(Code::BadNumber, document.offset_of(token), message);
        }
    }
    let is_name = entry.key.ends_with_str("Name") || after(entry.key, "SoundData").is_some();
    if is_name && let Some(token) = entry.values.iter().find(|token| token.ends_with(b"\"")) {
        let message = format!(
            "a quote is closed but never opened, so `{}` is `{}`",
            entry.key,
            decode(entry.values[0])
        );
        sheet.add(Code::UnopenedQuote, document.offset_of(token), message);
    }
}
