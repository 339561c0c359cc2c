//! Slips in the text format that .msa, .mss and .msm files share.

use bstr::ByteSlice;
use m2parity_engine::resource::text::{Document, Quirk};

use super::Sheet;
use crate::format::lint_code::Code;

/// Whether the file is in UTF-16, which makes anything else that could be said of its text noise.
pub fn check_mark(sheet: &mut Sheet) -> bool {
    let bytes = &sheet.source.bytes;
    let is_wide = bytes.starts_with(b"\xFF\xFE") || bytes.starts_with(b"\xFE\xFF");
    // The usual first key is one that the client never asks for.
    let spoils_a_key = bytes
        .strip_prefix(b"\xEF\xBB\xBF")
        .is_some_and(|text| !text.starts_with(b"ScriptType"));
    if is_wide {
        sheet.add(Code::Bom, 0, "the file is in UTF-16");
    } else if spoils_a_key {
        sheet.add(
            Code::Bom,
            0,
            "a byte-order mark (BOM) becomes a part of the first key",
        );
    }
    is_wide
}

pub fn check(sheet: &mut Sheet, document: &Document) {
    let unread = document.source[document.read_until..].trim_ascii_start();
    let loses_text = unread.iter().any(u8::is_ascii_alphanumeric);
    let mut previous = None;
    for &(quirk, offset) in &document.quirks {
        let finding = match quirk {
            Quirk::UnclosedQuote => Some((Code::UnclosedQuote, "a quote is never closed")),
            Quirk::JoinedLine => Some((
                Code::OddHighByte,
                "an odd high byte joins this line and the next",
            )),
            Quirk::BadHeader
                if document.source[offset..]
                    .lines()
                    .next()
                    .is_some_and(|line| line.contains(&b'{')) =>
            {
                Some((Code::GroupHeader, "the brace is on the Group or List line"))
            }
            Quirk::BadHeader => Some((
                Code::GroupHeader,
                "a Group or List line does not have exactly one name",
            )),
            Quirk::BareKey => loses_text.then_some((Code::BareKey, "a key has no value")),
            Quirk::Unbalanced if loses_text && previous == Some((Quirk::BareKey, offset)) => None,
            Quirk::Unbalanced if offset == document.source.len() => Some((
                Code::Unbalanced,
                "the file ends inside a group, which lacks its closing brace",
            )),
            Quirk::Unbalanced => Some((
                Code::Unbalanced,
                "a group ends here with its braces unbalanced",
            )),
        };
        if let Some((code, message)) = finding {
            sheet.add(code, offset, message);
        }
        previous = Some((quirk, offset));
    }
    if loses_text {
        let lines = crate::words::counted(unread.trim_ascii_end().lines().count(), "line");
        sheet.add(
            Code::UnreadText,
            document.offset_of(unread),
            format!("reading has stopped, with {lines} left"),
        );
    }
}
