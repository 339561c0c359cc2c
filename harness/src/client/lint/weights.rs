//! What the weights of a slot really do.

use std::collections::HashSet;

use m2parity_engine::resource::{Variant, pick_chances};

use super::race::RaceCheck;
use crate::format::lint_code::Code;
use crate::words::phrase;

pub fn check(check: &mut RaceCheck, slot: &[Variant]) {
    // Among copies of one file, such as a blank row makes, weights decide nothing.
    if slot.iter().all(|it| it.data.file == slot[0].data.file) {
        return;
    }
    let (key, chances) = (slot[0].key, pick_chances(slot));

    // The files that some roll picks, or that have been reported.
    let mut accounted_for = HashSet::new();
    for (variant, _) in slot.iter().zip(&chances).filter(|&(_, &chance)| chance > 0) {
        accounted_for.insert(&variant.data.file);
    }
    for (index, variant) in slot.iter().enumerate() {
        if accounted_for.insert(&variant.data.file) {
            let message = match variant.weight {
                0 => phrase!("lint.weight-zero", index, key),
                _ => phrase!("lint.weight-too-late", index, key),
            };
            check.add(Code::HiddenVariant, &variant.origin, message);
        }
    }

    let sum: u32 = slot.iter().map(|variant| u32::from(variant.weight)).sum();
    let code = match sum {
        ..100 => Code::WeightsShort,
        100 => return,
        101.. => Code::WeightsOver,
    };
    let chances = Vec::from_iter(chances.iter().map(|chance| format!("{chance}%"))).join(", ");
    check.add(
        code,
        &slot[0].origin,
        phrase!("lint.weights", key, sum, chances),
    );
}
