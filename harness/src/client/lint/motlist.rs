//! Rows of motion lists that register nothing, or not what they say.

use m2parity_engine::resource::motlist;

use super::Sheet;
use crate::format::lint_code::Code;
use crate::words::phrase;

pub fn check(sheet: &mut Sheet) {
    for read in motlist::rows(&sheet.source.bytes) {
        let row = format!("{} {} {}", read.motion_type, read.file, read.weight);
        let (code, message) = match (read.fields, read.motion) {
            (0, None) | (4, Some(_)) => continue,
            (0, Some(_)) => (Code::BlankRow, phrase!("lint.blank-row", row)),
            (_, Some(_)) => (Code::ShortRow, phrase!("lint.short-row", row)),
            (_, None) => (
                Code::SkippedRow,
                phrase!("lint.skipped-row", name = read.motion_type),
            ),
        };
        sheet.add(code, read.offset, message);
    }
}
