//! Clip lengths from Granny2 files (docs/gr2.md).

mod container;
mod error;
mod oodle1;
mod types;

use container::Container;
pub use error::{Damage, Gr2Error, Limit, Place};
use types::{KIND_F32, KIND_POINTER_ARRAY, Types};

/// The largest file that [`duration`] accepts, so that a caller need not read more.
pub const MAX_FILE_BYTES: usize = 64 << 20;

/// The first animation's duration in seconds, or `None` for a file with no animation.
pub fn duration(file: &[u8]) -> Result<Option<f32>, Gr2Error> {
    let file = Container::open(file)?;
    let mut types = Types::new(&file);

    let Some(animations) = types.member(file.root_type, "Animations", KIND_POINTER_ARRAY)? else {
        return Ok(None);
    };
    let array = file.root_object.plus(animations.offset)?;
    if file.word(array)? == 0 {
        return Ok(None);
    }
    let first = file.follow(file.follow(array.plus(4)?)?)?;

    let animation_type = types.own_type(animations.record)?;
    let member = types
        .member(animation_type, "Duration", KIND_F32)?
        .ok_or(Damage::NoDuration)?;
    let seconds = f32::from_bits(file.word(first.plus(member.offset)?)?);
    if !seconds.is_finite() || seconds < 0.0 {
        return Err(Damage::Duration(seconds).into());
    }
    Ok(Some(seconds))
}

/// The `N` little-endian words at the start of `bytes`, if there are that many.
fn words<const N: usize>(bytes: &[u8]) -> Option<[u32; N]> {
    bytes
        .as_chunks()
        .0
        .first_chunk()
        .map(|words| words.map(u32::from_le_bytes))
}
