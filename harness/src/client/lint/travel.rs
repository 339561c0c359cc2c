//! What a server reads of a motion's movement, against what the client plays.

use m2parity_engine::Vec3;
use m2parity_engine::resource::{Group, KnownClip, MotionData, Pack};

use super::Sheet;
use super::races::Use;
use crate::format::lint_code::Code;
use crate::words::phrase;

/// A gap is reported if it is over this many centimetres, and over this share of the travel.
const LEAST_GAP: f32 = 1.0;
const LEAST_SHARE: f32 = 0.02;

pub fn check(pack: &Pack, sheet: &mut Sheet, root: Group, data: &MotionData, used: Use) {
    let offset = root.entry("Accumulation").map_or(0, |entry| entry.offset);
    // What never moves, such as a stone, runs with its wait.
    if let Some(gait) = used.gait.filter(|_| !used.is_wait)
        && data.accumulation.is_none_or(|stated| stated == Vec3::ZERO)
    {
        return sheet.add(
            Code::NoAccumulation,
            offset,
            phrase!("lint.no-accumulation", gait),
        );
    }
    let Some(stated) = data.accumulation else {
        return;
    };
    let Ok(Some(KnownClip::Whole(clip))) = pack.known_clip(&data.clip) else {
        return;
    };
    let played = clip.travel.unwrap_or(Vec3::ZERO);
    if (stated - played).flat().length() > LEAST_GAP.max(LEAST_SHARE * played.length()) {
        let (stated, played) = (over_ground(stated), over_ground(played));
        let message = phrase!("lint.wrong-accumulation", stated, played);
        sheet.add(Code::WrongAccumulation, offset, message);
    }
}

fn over_ground(travel: Vec3) -> String {
    // Adding 0 turns -0 into 0.
    let Vec3 { x, y, .. } = travel.map(|coordinate| coordinate.round() + 0.0);
    format!("({x}, {y})")
}
