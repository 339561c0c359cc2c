//! Slips in the text format that .msa, .mss, .msm and .msf files share.

use bstr::ByteSlice;
use m2parity_engine::resource::text::{Document, Quirk};

use super::Sheet;
use crate::format::lint_code::Code;
use crate::words::phrase;

/// Whether the file is in UTF-16, which makes anything else that could be said of its text noise.
pub fn check_mark(sheet: &mut Sheet) -> bool {
    let bytes = &sheet.source.bytes;
    if bytes.starts_with(b"\xFF\xFE") || bytes.starts_with(b"\xFE\xFF") {
        sheet.add(Code::Bom, 0, phrase!("lint.utf-16"));
        return true;
    }
    // The usual first key is one that the client never asks for.
    if let Some(text) = bytes.strip_prefix(b"\xEF\xBB\xBF")
        && !text.starts_with(b"ScriptType")
    {
        sheet.add(Code::Bom, 0, phrase!("lint.bom"));
    }
    false
}

pub fn check(sheet: &mut Sheet, document: &Document) {
    let unread = document.source[document.read_until..].trim_ascii_start();
    let loses_text = unread.iter().any(u8::is_ascii_alphanumeric);
    for (index, &(quirk, offset)) in document.quirks.iter().enumerate() {
        let rest = &document.source[offset..];
        let has_brace = || rest.lines().next().is_some_and(|line| line.contains(&b'{'));
        let follows_bare_key = document.quirks[..index].ends_with(&[(Quirk::BareKey, offset)]);
        let (code, message) = match quirk {
            Quirk::UnclosedQuote => (Code::UnclosedQuote, phrase!("lint.unclosed-quote")),
            Quirk::JoinedLine => (Code::OddHighByte, phrase!("lint.odd-high-byte")),
            Quirk::BadHeader if has_brace() => (Code::GroupHeader, phrase!("lint.header-brace")),
            Quirk::BadHeader => (Code::GroupHeader, phrase!("lint.header-names")),
            Quirk::BareKey if loses_text => (Code::BareKey, phrase!("lint.bare-key")),
            Quirk::BareKey => continue,
            Quirk::Unbalanced if loses_text && follows_bare_key => continue,
            Quirk::Unbalanced if rest.is_empty() => (Code::Unbalanced, phrase!("lint.open-group")),
            Quirk::Unbalanced => (Code::Unbalanced, phrase!("lint.cause.unbalanced")),
        };
        sheet.add(code, offset, message);
    }
    if loses_text {
        let count = unread.trim_ascii_end().lines().count();
        let message = phrase!("lint.unread-text", count);
        sheet.add(Code::UnreadText, document.offset_of(unread), message);
    }
}
