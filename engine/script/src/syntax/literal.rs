//! The values of number and string literals.

use bstr::ByteSlice;

/// Reads digits in `radix`, or as a literal if that is 0: `0x1F`, `0b11`, `0o17`, and Python 2's
/// `017` and `5L`.
pub fn integer(text: &str, radix: u32) -> Option<i64> {
    let text = text.to_ascii_lowercase().replace('_', "");
    let (sign, digits) = text.split_at(usize::from(text.starts_with(['-', '+'])));
    let digits = if radix == 0 {
        digits.trim_end_matches('l')
    } else {
        digits
    };
    let (radix, digits) = match (radix, digits.split_at_checked(2)) {
        (0 | 16, Some(("0x", digits))) => (16, digits),
        (0 | 8, Some(("0o", digits))) => (8, digits),
        (0 | 2, Some(("0b", digits))) => (2, digits),
        (0, _) => (if digits.starts_with('0') { 8 } else { 10 }, digits),
        (2..=36, _) => (radix, digits),
        _ => return None,
    };
    i64::from_str_radix(&format!("{sign}{digits}"), radix).ok()
}

/// The bytes that `content` stands for in a literal that opens with `opening`, such as `r"`.
pub fn string(opening: &[u8], mut content: &[u8]) -> Vec<u8> {
    if opening.find_byteset(b"rR").is_some() {
        return content.into();
    }
    let is_unicode = opening.find_byteset(b"uUfF").is_some();
    let mut bytes = Vec::with_capacity(content.len());
    while let Some((plain, escape)) = content.split_once_str("\\") {
        bytes.extend_from_slice(plain);
        let hex =
            |digits: usize| u32::from_str_radix(escape.get(1..=digits)?.to_str().ok()?, 16).ok();
        let length = match escape.first() {
            Some(b'\n') => 1,
            Some(letter) if let Some(at) = b"\\'\"abfnrtv".find_byte(*letter) => {
                bytes.push(b"\\'\"\x07\x08\x0C\n\r\t\x0B"[at]);
                1
            }
            Some(b'0'..=b'7') => {
                let digits = escape
                    .iter()
                    .take(3)
                    .take_while(|digit| matches!(digit, b'0'..=b'7'));
                bytes.push(
                    digits
                        .clone()
                        .fold(0, |code, digit| (code << 3) | (digit - b'0')),
                );
                digits.count()
            }
            Some(b'x') if let Some(code) = hex(2) => {
                bytes.push(code as u8);
                3
            }
            Some(b'u') if is_unicode && let Some(letter) = hex(4).and_then(char::from_u32) => {
                bytes.extend_from_slice(&encoding_rs::EUC_KR.encode(&letter.to_string()).0);
                5
            }
            _ => {
                bytes.push(b'\\');
                0
            }
        };
        content = &escape[length..];
    }
    bytes.extend_from_slice(content);
    bytes
}
