//! The length and travel of clips, from Granny2 files (docs/gr2.md).

mod container;
mod error;
mod oodle1;
mod types;

use container::Container;
pub use error::{Damage, Gr2Error, Limit, Place};
use types::{FLOAT, INTEGER, Member, POINTER_ARRAY, STRING, Types};

use super::Clip;
use crate::Vec3;

/// The largest file that [`clip`] accepts, so that a caller need not read more.
pub const MAX_FILE_BYTES: usize = 64 << 20;

/// The track group that nearly every race's model is named like.
const USUAL_GROUP: &[u8] = b"Bip01";

/// The first animation's length and travel, or `None` for a file with no animation.
pub fn clip(file: &[u8]) -> Result<Option<Clip>, Gr2Error> {
    let file = Container::open(file)?;
    let mut types = Types::new(&file);

    let Some(member) = types.member(file.root_type, "Animations", POINTER_ARRAY)? else {
        return Ok(None);
    };
    let Some(animation) = objects(&file, file.root_object, &member)?.next() else {
        return Ok(None);
    };
    let (animation, animation_type) = (animation?, types.own_type(member.record)?);

    let duration_at = types.offset(animation_type, "Duration", FLOAT)?;
    let length = file.float(animation.plus(duration_at)?)?;
    if !length.is_finite() || length < 0.0 {
        return Err(Damage::Duration(length).into());
    }
    let travel = travel(&file, &mut types, animation, animation_type)?;
    Ok(Some(Clip { length, travel }))
}

/// The length of [`clip`], in seconds.
pub fn duration(file: &[u8]) -> Result<Option<f32>, Gr2Error> {
    Ok(clip(file)?.map(|clip| clip.length))
}

fn travel(
    file: &Container,
    types: &mut Types,
    animation: Place,
    animation_type: Place,
) -> Result<Option<Vec3>, Gr2Error> {
    let Some(member) = types.member(animation_type, "TrackGroups", POINTER_ARRAY)? else {
        return Ok(None);
    };
    let mut groups = objects(file, animation, &member)?.peekable();
    let Some(first) = groups.peek().cloned() else {
        return Ok(None);
    };
    let group_type = types.own_type(member.record)?;

    let name_at = types.offset(group_type, "Name", STRING)?;
    let mut chosen = first?;
    for group in groups {
        let group = group?;
        if file.string(group.plus(name_at)?)? == USUAL_GROUP {
            chosen = group;
            break;
        }
    }

    let flags_at = types.offset(group_type, "AccumulationFlags", INTEGER)?;
    if file.word(chosen.plus(flags_at)?)? & 1 == 0 {
        return Ok(None);
    }
    let translation = chosen.plus(types.offset(group_type, "LoopTranslation", FLOAT)?)?;
    let coordinate = |index: u32| match file.float(translation.plus(4 * index)?)? {
        value if value.is_finite() => Ok(value),
        _ => Err(Gr2Error::from(Damage::Travel)),
    };
    Ok(Some(Vec3::new(
        coordinate(0)?,
        coordinate(1)?,
        coordinate(2)?,
    )))
}

/// The objects that an owner's member of kind [`POINTER_ARRAY`] leads to.
fn objects<'a, 'file>(
    file: &'a Container<'file>,
    owner: Place,
    member: &Member,
) -> Result<impl Iterator<Item = Result<Place, Gr2Error>> + use<'a, 'file>, Gr2Error> {
    let array = owner.plus(member.offset)?;
    let object = move |index: u32| {
        let pointers = file.follow(array.plus(4)?)?;
        file.follow(pointers.plus(index.saturating_mul(file.pointer_bytes))?)
    };
    Ok((0..file.word(array)?).map(object))
}

/// The `N` little-endian words at the start of `bytes`, if there are that many.
fn words<const N: usize>(bytes: &[u8]) -> Option<[u32; N]> {
    bytes
        .as_chunks()
        .0
        .first_chunk()
        .map(|words| words.map(u32::from_le_bytes))
}
