//! Replaces the lines that do not parse, keeping what can be told about them: the names that they
//! mention and bind.

use bstr::ByteSlice;
use tree_sitter::Parser;

use super::layout::{Layout, first_word, is_word_byte};
use super::{among, parse_cleanly};

/// Stands for a line that does not parse. It is called with the names on that line.
pub const UNREADABLE: &str = "__unreadable__";

#[rustfmt::skip]
const HEADERS: [&[u8]; 11] = [
    b"if", b"elif", b"else", b"for", b"while", b"try", b"except", b"finally", b"with", b"def",
    b"class",
];
#[rustfmt::skip]
const OTHER_KEYWORDS: [&[u8]; 26] = [
    b"and", b"as", b"assert", b"async", b"await", b"break", b"continue", b"del", b"exec", b"from",
    b"global", b"import", b"in", b"is", b"lambda", b"nonlocal", b"not", b"or", b"pass", b"print",
    b"raise", b"return", b"yield", b"None", b"True", b"False",
];

pub fn is_header(line: &[u8]) -> bool {
    HEADERS.contains(&first_word(line))
}

pub fn is_name(word: &[u8]) -> bool {
    word.first().is_some_and(|first| !first.is_ascii_digit())
        && !HEADERS.contains(&word)
        && !OTHER_KEYWORDS.contains(&word)
}

/// The same lines, with a stand-in for each that does not parse.
pub fn repair(broken: &Layout, parser: &mut Parser) -> Layout {
    let mut layout = Layout::default();
    for (index, line) in broken.lines.iter().enumerate() {
        let masked = &broken.masked[line.span.clone()];
        let next = broken.lines.get(index + 1);
        let has_block = next.is_some_and(|next| next.depth > line.depth);
        layout.add_line(broken, line, |layout| {
            if parses(parser, masked) {
                layout.copy(broken, line);
            } else if first_word(masked) == b"exec" && parses(parser, &as_call(masked)) {
                // The grammar allows only a name or a literal after Python 2's `exec`.
                layout.text.extend(as_call(&broken.text[line.span.clone()]));
                layout.masked.extend(as_call(masked));
            } else {
                layout.push(&stand_in(masked, has_block));
            }
        });
    }
    layout
}

fn as_call(exec: &[u8]) -> Vec<u8> {
    [b"exec(", &exec["exec".len()..], b")"].concat()
}

/// Whether the line parses alone, given the least that its kind needs around it.
fn parses(parser: &mut Parser, line: &[u8]) -> bool {
    let before: &[u8] = match first_word(line) {
        b"elif" | b"else" => b"if 0:pass\n",
        b"except" | b"finally" => b"try:pass\n",
        _ => b"",
    };
    let after: &[u8] = match line {
        [b'@', ..] => b"\ndef f():pass\n",
        [.., b':'] => b"pass\n",
        _ => b"\n",
    };
    parse_cleanly(parser, &[before, line, after].concat()).is_some()
}

fn stand_in(line: &[u8], has_block: bool) -> Vec<u8> {
    let names = line
        .split(|&byte| !is_word_byte(byte) && byte != b'.')
        .map(|path| path.trim_with(|c| c == '.'));
    let names: Vec<&[u8]> = names
        .filter(|path| path.split_str(".").all(is_name))
        .collect();
    let call = format!("{UNREADABLE}({})", bstr::join(",", &names).as_bstr());
    let name = names.first().copied().unwrap_or(b"_").as_bstr();
    let assigns = line.strip_prefix(name.as_bytes()).is_some_and(|rest| {
        rest.trim_start_with(|c| " +-*/%|&".contains(c))
            .starts_with(b"=")
    });
    let defined = first_word(name).as_bstr();
    let header = match first_word(line) {
        b"def" => format!("def {defined}(*_, **__):"),
        b"class" => format!("class {defined}({call}):"),
        b"elif" | b"else" => format!("elif {call}:"),
        b"except" => format!("except {call}:"),
        word @ (b"try" | b"finally") => format!("{}:", word.as_bstr()),
        b"for" | b"while" => format!("while {call}:"),
        word if has_block || word == b"if" => format!("if {call}:"),
        b"return" => return format!("return {call}").into(),
        _ if assigns => return format!("{name} = {call}").into(),
        _ => return call.into(),
    };
    if has_block { header } else { header + &call }.into()
}

/// The first `else` or the like that follows nothing it could continue.
pub fn misplaced_clause(layout: &Layout) -> Option<u32> {
    let mut openers: Vec<&[u8]> = Vec::new();
    layout.lines.iter().find_map(|line| {
        let word = first_word(&layout.masked[line.span.clone()]);
        let follows = match word {
            b"elif" => Some("if elif"),
            b"else" => Some("if elif for while try except"),
            b"except" => Some("try except"),
            b"finally" => Some("try except else"),
            _ => None,
        };
        let fits = follows.is_none_or(|words| {
            openers
                .get(line.depth)
                .is_some_and(|opener| among(words, opener))
        });
        openers.truncate(line.depth);
        openers.push(word);
        (!fits).then(|| layout.line_at(line.span.start))
    })
}
