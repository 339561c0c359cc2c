//! Packets as the bytes that the client and its server exchange (docs/game-format.md).

mod fields;
mod received;
mod sent;
#[cfg(test)]
mod tests;

use std::fmt;

use m2parity_engine::{Motion, MoveFunc};

pub use self::received::{decode_received, encode_received};
pub use self::sent::{decode_sent, encode_sent};
use super::limits;

/// The server's clock before tick 0, in ms.
pub const SERVER_TIME_AT_START: u32 = 1_000_000;

/// Why some bytes are no packet.
#[derive(Clone, Debug, PartialEq)]
pub struct BadBytes {
    /// Of the field at fault, in bytes.
    pub offset: usize,
    /// Its name in the format.
    pub field: &'static str,
    /// What is wrong with it.
    pub cause: String,
}

impl fmt::Display for BadBytes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (offset, field, cause) = (self.offset, self.field, &self.cause);
        write!(f, "at offset {offset}, in {field}: {cause}")
    }
}

/// Reads bytes as the protocol spells them: two hex digits each, in either case.
pub fn from_hex(text: &str) -> Result<Vec<u8>, BadBytes> {
    let bad = |offset, cause| BadBytes {
        offset,
        field: "the hex",
        cause,
    };
    let limit = limits::WIRE_BYTES;
    if text.len() > 2 * limit {
        return Err(bad(limit, format!("past the limit of {limit} bytes")));
    }
    hex::decode(text).map_err(|error| {
        let digit = match error {
            hex::FromHexError::InvalidHexCharacter { index, .. } => index,
            _ => text.len(),
        };
        bad(digit / 2, "each byte is two hex digits, no more".into())
    })
}

const FUNCS: [(MoveFunc, u8); 5] = [
    (MoveFunc::Wait, 0),
    (MoveFunc::Move, 1),
    (MoveFunc::Attack, 2),
    (MoveFunc::Combo, 3),
    (MoveFunc::MobSkill, 4),
];
/// The func of `SKILL_0`.
const FIRST_SKILL_FUNC: u8 = 128;
/// In a skill's arg, above its loops.
const MOVING_FLAG: u8 = 16;

/// What the bytes `func` and `arg` say, in a move of either direction.
#[derive(Clone, Copy)]
struct Function {
    func: MoveFunc,
    motion: Option<Motion>,
    loops: u8,
    moving: bool,
}

impl Function {
    fn new(func: MoveFunc, motion: Option<Motion>) -> Self {
        Self {
            func,
            motion,
            loops: 0,
            moving: false,
        }
    }

    fn write(self, out: &mut fields::Writer) {
        let index_from = |first: Motion| self.motion.map_or(0, |it| (it.0 - first.0) as u8);
        match self.func {
            MoveFunc::Skill => out
                .u8(FIRST_SKILL_FUNC + index_from(Motion::skill(0)))
                .u8(self.loops + if self.moving { MOVING_FLAG } else { 0 }),
            MoveFunc::MobSkill => out
                .code(&FUNCS, self.func)
                .u8(index_from(Motion::special(1))),
            _ => out.code(&FUNCS, self.func).u8(index_from(Motion::NONE)),
        };
    }

    fn read(input: &mut fields::Reader) -> Result<Self, BadBytes> {
        let code = input.u8("func")?;
        if let Some(skill) = code.checked_sub(FIRST_SKILL_FUNC) {
            let arg = input.u8("arg")?;
            if arg >= 2 * MOVING_FLAG {
                return Err(input.bad(format!("{arg} is more than 15 loops + 16 for moving")));
            }
            return Ok(Self {
                func: MoveFunc::Skill,
                motion: Some(Motion::skill(skill.into())),
                loops: arg % MOVING_FLAG,
                moving: arg >= MOVING_FLAG,
            });
        }
        let func = input.meaning(&FUNCS, code)?;
        let arg = u16::from(input.u8("arg")?);
        let motion = match func {
            MoveFunc::Combo => Some(Motion(arg)),
            MoveFunc::MobSkill => Some(Motion::special(arg + 1)),
            _ => None,
        };
        Ok(Self::new(func, motion))
    }
}
