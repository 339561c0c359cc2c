//! Rows of motion lists that register nothing, or not what they say.

use std::collections::BTreeMap;

use m2parity_engine::resource::{Pack, motlist};

use super::race::Races;
use super::{Finding, Sheet};
use crate::Result;
use crate::format::lint_code::Code;

pub fn check(pack: &Pack, races: &Races) -> Result<Vec<Finding>> {
    let usual = pack.paths_ending("/motlist.txt")?;
    let mut lists = BTreeMap::new();
    for path in usual.iter().chain(races.motion_lists()) {
        lists.insert(pack.find(path)?, path);
    }
    Ok(lists
        .into_values()
        .flat_map(|path| Sheet::check(pack, path, check_rows))
        .collect())
}

fn check_rows(sheet: &mut Sheet) {
    for row in motlist::rows(&sheet.source.bytes) {
        let taken = format!("`{} {} {}`", row.motion_type, row.file, row.weight);
        let (code, message) = match (row.fields, row.motion) {
            (0, None) | (4, Some(_)) => continue,
            (0, Some(_)) => (
                Code::BlankRow,
                format!("a blank line registers {taken} again"),
            ),
            (_, Some(_)) => (
                Code::ShortRow,
                format!("an incomplete row is read as {taken}"),
            ),
            (_, None) => (
                Code::SkippedRow,
                format!("`{}` is not a motion type", row.motion_type),
            ),
        };
        sheet.add(code, row.offset, message);
    }
}
