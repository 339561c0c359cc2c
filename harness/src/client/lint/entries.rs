//! Keys and groups that the client misreads or passes over.

use std::collections::HashMap;

use bstr::ByteSlice;
use m2parity_engine::resource::text::{Document, decode, float_prefix, integer_prefix};
use m2parity_engine::resource::{Entry, Group};

use super::Sheet;
use crate::format::lint_code::Code;
use crate::words::phrase;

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
        check_replaced(sheet, document.root(), name);
    }
}

/// Of several top-level groups of one name, the client keeps the last that it reads.
fn check_replaced(sheet: &mut Sheet, root: Group, name: &str) {
    let mut read = Vec::new();
    for group in root.children().filter(|group| group.is_named(name)) {
        if name != "MotionEventData" || group.entry("MotionEventDataCount").is_some() {
            read.push(group);
        } else if group.children().len() > 0 {
            sheet.add(
                Code::UnreadEntry,
                group.offset(),
                phrase!("lint.uncounted-events"),
            );
        }
    }
    for group in read.iter().rev().skip(1) {
        sheet.add(
            Code::UnreadEntry,
            group.offset(),
            phrase!("lint.replaced-group", name),
        );
    }
}

fn check_group(sheet: &mut Sheet, document: &Document, group: Group) {
    let mut first_values = HashMap::new();
    for entry @ Entry {
        key,
        values,
        offset,
    } in group.entries()
    {
        let is_read =
            is_among(FLOATS, key) || is_among(INTEGERS, key) || key.ends_with(b"FileName");
        if is_read
            && *first_values
                .entry(key.to_ascii_lowercase())
                .or_insert(values)
                != values
        {
            sheet.add(Code::UnreadEntry, offset, phrase!("lint.repeated-key", key));
        }
        check_numbers(sheet, document, entry);
        check_quotes(sheet, document, entry);
    }
    for (count_key, prefix) in COUNTED {
        check_count(sheet, group, count_key, prefix);
    }
    for child in group.children() {
        check_group(sheet, document, child);
    }
}

fn check_count(sheet: &mut Sheet, group: Group, count_key: &str, prefix: &str) {
    let Some(&[count, ..]) = group.entry(count_key).map(|entry| entry.values) else {
        return;
    };
    let count = integer_prefix(count).0;
    let mut numbered = Vec::new();
    for (child, place) in group.children().zip(0..) {
        let number = match prefix {
            // Hit windows count by their place, whatever their names.
            "" => Some(place),
            _ => number_after(child.name(), prefix),
        };
        numbered.push((child.name(), child.offset(), number));
    }
    for entry in group.entries().filter(|_| !prefix.is_empty()) {
        numbered.push((entry.key, entry.offset, number_after(entry.key, prefix)));
    }
    for (name, offset, number) in numbered {
        if number.is_some_and(|number| number >= count) {
            let message = phrase!("lint.beyond-count", name, count_key, count);
            sheet.add(Code::UnreadEntry, offset, message);
        }
    }
}

fn check_numbers(sheet: &mut Sheet, document: &Document, Entry { key, values, .. }: Entry) {
    let is_integer = is_among(INTEGERS, key);
    if !is_integer && !is_among(FLOATS, key) && number_after(key, "SoundData").is_none() {
        return;
    }
    // What follows a key's own values is never looked at, and is often a remark.
    let is_vector =
        after(key, "Accumulation").is_some() || key.to_ascii_lowercase().ends_with(b"position");
    for &token in values.iter().take(if is_vector { usize::MAX } else { 1 }) {
        let (meant, length) = float_prefix(token);
        let read = if is_integer {
            integer_prefix(token).0 as f32
        } else {
            meant
        };
        if length < token.len() || is_integer && read != meant {
            let message = phrase!("lint.bad-number", token = decode(token), key, read);
            sheet.add(Code::BadNumber, document.offset_of(token), message);
        }
    }
}

fn check_quotes(sheet: &mut Sheet, document: &Document, Entry { key, values, .. }: Entry) {
    let is_name = key.ends_with_str("Name") || after(key, "SoundData").is_some();
    if is_name && let Some(token) = values.iter().find(|token| token.ends_with(b"\"")) {
        let message = phrase!("lint.unopened-quote", key, value = decode(values[0]));
        sheet.add(Code::UnopenedQuote, document.offset_of(token), message);
    }
}
