//! Reading a race's motion list.

use bstr::{BStr, ByteSlice};
use nom::Offset;

use super::{Reading, text};
use crate::vocabulary::rule::rule;
use crate::{Mistake, Motion};

/// One of the client's lines, with the fields that it lacks kept from the lines before.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    /// Of the line, in bytes.
    pub offset: usize,
    /// How many of the four fields the line itself gives.
    pub fields: usize,
    /// The second field.
    pub motion_type: &'a BStr,
    /// Nothing for a row that is skipped.
    pub motion: Option<Motion>,
    /// Relative to the race's folder.
    pub file: &'a BStr,
    /// As written, before it is kept modulo 256.
    pub weight: i32,
}

/// Every line of a motion list, blank ones included.
pub fn rows(source: &[u8]) -> impl Iterator<Item = Row<'_>> {
    let empty = BStr::new("");
    let mut row = Row {
        offset: 0,
        fields: 0,
        motion_type: empty,
        motion: None,
        file: empty,
        weight: 0,
    };
    text::lines(source).map(move |line| {
        let mut fields =
            line.fields_with(|character| character.is_ascii_whitespace() || character == '\x0B');
        let [mode, motion_type, file, weight] = std::array::from_fn(|_| fields.next());
        let weight = weight
            .map(text::integer_prefix)
            .filter(|&(_, length)| length > 0);
        row.offset = source.offset(line);
        row.fields =
            [mode, motion_type, file].iter().flatten().count() + usize::from(weight.is_some());
        row.motion_type = motion_type.map_or(row.motion_type, BStr::new);
        row.motion = motion_of_shortened(row.motion_type);
        row.file = file.map_or(row.file, BStr::new);
        row.weight = weight.map_or(row.weight, |(weight, _)| weight);
        row
    })
}

/// A type is tried whole, then without its last character, then without its last two.
fn motion_of_shortened(motion_type: &[u8]) -> Option<Motion> {
    (0..=2).find_map(|cut| motion_of(&motion_type[..motion_type.len().checked_sub(cut)?]))
}

/// The table of motlist.types.
fn motion_of(motion_type: &[u8]) -> Option<Motion> {
    Some(match motion_type {
        b"SPAWN" => Motion::SPAWN,
        b"STOP" => Motion::STOP,
        b"DEAD" | b"FRONT_DEAD" | b"FRONT_DEAD1" | b"FRONT_DEAD2" => Motion::DEAD,
        b"BACK_DEAD" | b"BACK_DEAD1" | b"BACK_DEAD2" => Motion::DEAD_BACK,
        b"WAIT" | b"WAIT1" | b"WAIT2" => Motion::WAIT,
        b"WALK" | b"WALK1" | b"WALK2" => Motion::WALK,
        b"RUN" | b"RUN1" | b"RUN2" => Motion::RUN,
        b"NORMAL_ATTACK" | b"NORMAL_ATTACK1" | b"NORMAL_ATTACK2" => Motion::NORMAL_ATTACK,
        b"FRONT_DAMAGE" | b"FRONT_DAMAGE1" | b"FRONT_DAMAGE2" | b"FRONT_DAMAGE3" => Motion::DAMAGE,
        b"BACK_DAMAGE" | b"BACK_DAMAGE1" => Motion::DAMAGE_BACK,
        b"FRONT_KNOCKDOWN" | b"FRONT_KNOCKDOWN1" => Motion::DAMAGE_FLYING,
        b"BACK_KNOCKDOWN" | b"BACK_KNOCKDOWN1" => Motion::DAMAGE_FLYING_BACK,
        b"FRONT_STANDUP" | b"FRONT_STANDUP1" => Motion::STAND_UP,
        b"BACK_STANDUP" | b"BACK_STANDUP1" => Motion::STAND_UP_BACK,
        b"COMBO_ATTACK" => Motion::combo_attack(1),
        b"SPECIAL" => Motion::special(1),
        _ => {
            let (digit, stem) = motion_type.split_last()?;
            match (stem, u16::from(digit.checked_sub(b'0')?)) {
                (b"COMBO_ATTACK", number @ 1..=2) => Motion::combo_attack(number + 1),
                (b"SPECIAL", number @ 1..=5) => Motion::special(number + 1),
                (b"SKILL", number @ 1..=5) => Motion::skill(120 + number),
                _ => return None,
            }
        }
    })
}

impl Reading {
    /// The rows that register a variant, in order.
    pub(super) fn motlist<'a>(&mut self, source: &'a [u8]) -> Vec<(Motion, Row<'a>)> {
        rule!(self, "motlist.rows:listed");
        let (mut listed, mut last_weight) = (Vec::new(), 0);
        for row in rows(source) {
            last_weight = row.weight;
            match row.fields {
                0 => rule!(self, "motlist.blank:line"),
                1..=3 => rule!(self, "motlist.blank:field"),
                _ => {}
            }
            let Some(motion) = row.motion else {
                rule!(self, "motlist.types:skipped");
                continue;
            };
            if row.fields == 0 && self.makes(Mistake::BlankLinesSkipped) {
                continue;
            }
            match motion_of(row.motion_type) {
                Some(_) => rule!(self, "motlist.types:known"),
                None => rule!(self, "motlist.types:shortened"),
            }
            listed.push((motion, row));
        }
        if let Some(mut row) = self.spawn_fallback(&listed) {
            row.weight = last_weight;
            listed.push((Motion::SPAWN, row));
        }
        listed
    }

    /// motlist.spawn
    fn spawn_fallback<'a>(&mut self, listed: &[(Motion, Row<'a>)]) -> Option<Row<'a>> {
        let has_spawn = listed.iter().any(|(_, row)| row.motion_type == "SPAWN");
        let last_damage = listed.iter().rfind(|(motion, _)| *motion == Motion::DAMAGE);
        let (false, Some(&(_, row))) = (has_spawn, last_damage) else {
            rule!(self, "motlist.spawn:declined");
            return None;
        };
        rule!(self, "motlist.spawn");
        if self.makes(Mistake::NoSpawnFallback) {
            return None;
        }
        Some(row)
    }
}
