//! The text format of .msa, .mss, .msm and .msf files: lines, tokens, groups and keys.

#[cfg(test)]
mod tests;

use std::ops::Range;

use bstr::{BStr, ByteSlice};
use nom::character::complete::{digit1, multispace0, one_of};
use nom::combinator::opt;
use nom::sequence::preceded;
use nom::{IResult, Offset, Parser};

use super::failure::MAX_NESTING;
use super::{Cause, Failure, Reading};
use crate::Mistake;
use crate::vocabulary::rule::rule;

/// Text in resources is Windows-949.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::EUC_KR
        .decode_without_bom_handling(bytes)
        .0
        .into_owned()
}

/// Turns byte offsets into lines as an editor counts them, from 1.
pub struct LineIndex(Vec<usize>);

impl LineIndex {
    /// For the bytes of a file.
    pub fn new(source: &[u8]) -> Self {
        let line_end = if source.contains(&b'\n') { "\n" } else { "\r" };
        Self(source.find_iter(line_end).collect())
    }

    /// The line that holds the byte at this offset.
    pub fn line_at(&self, offset: usize) -> u32 {
        self.0.partition_point(|&end| end < offset) as u32 + 1
    }
}

/// The client's lines (text.lines), which are not an editor's.
pub fn lines(source: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = Some(source);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let mut length = 0;
        while let Some(found) = text
            .get(length..)
            .and_then(|tail| tail.find_byteset(b"\r\n"))
        {
            // High bytes pair up, so after an odd run of them the break is the second half of a
            // character.
            let high_bytes = text[length..length + found]
                .iter()
                .rev()
                .take_while(|byte| !byte.is_ascii())
                .count();
            length += found + 1;
            if high_bytes % 2 == 0 {
                let swallowed = usize::from(matches!(text.get(length), Some(b'\r' | b'\n')));
                rest = Some(&text[length + swallowed..]);
                return Some(&text[..length - 1]);
            }
        }
        Some(text)
    })
}

/// The next token and what follows it (text.tokens). Nothing at a quote that is never closed.
fn token(input: &[u8]) -> Option<(&[u8], &[u8])> {
    let is_gap = |byte: &u8| matches!(byte, b' ' | b'\t');
    let text = &input[input.iter().position(|byte| !is_gap(byte))?..];
    match text.strip_prefix(b"\"") {
        Some(quoted) => quoted.split_once_str("\""),
        None => Some(text.split_at(text.iter().position(is_gap).unwrap_or(text.len()))),
    }
}

/// C's `atof`, narrowed (text.numbers), and how many bytes it read.
pub fn float_prefix(token: &[u8]) -> (f32, usize) {
    let digits = token.trim_ascii_start();
    let parsed = fast_float2::parse_partial::<f64, _>(digits);
    parsed.map_or((0.0, 0), |(value, length)| {
        (value as f32, token.len() - digits.len() + length)
    })
}

/// C's `atoi` (text.numbers), and how many bytes it read.
pub fn integer_prefix(token: &[u8]) -> (i32, usize) {
    let parsed: IResult<_, _, ()> = preceded(multispace0, (opt(one_of("+-")), digit1)).parse(token);
    let Ok((rest, (sign, digits))) = parsed else {
        return (0, 0);
    };
    let sign = if sign == Some('-') { -1 } else { 1 };
    let append = |value: i32, digit: &u8| {
        value
            .saturating_mul(10)
            .saturating_add(sign * i32::from(digit - b'0'))
    };
    (digits.iter().fold(0, append), token.len() - rest.len())
}

/// Something that the client reads otherwise than its author meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quirk {
    /// The line is ignored.
    UnclosedQuote,
    /// A `Group` or `List` line without exactly one name, which is ignored.
    BadHeader,
    /// A key without a value ended its group.
    BareKey,
    /// A lone high byte took the line's end with it.
    JoinedLine,
    /// A group ended here at a depth other than 0, and reading stopped.
    Unbalanced,
}

/// A file as far as the client reads it.
#[derive(Debug)]
pub struct Document<'a> {
    /// All of the file.
    pub source: &'a [u8],
    /// The file itself comes first.
    pub(super) groups: Vec<Node<'a>>,
    pub(super) tokens: Vec<&'a [u8]>,
    /// Each with the byte offset of its line.
    pub quirks: Vec<(Quirk, usize)>,
    /// The byte offset at which reading stopped.
    pub read_until: usize,
}

#[derive(Debug)]
pub(super) struct Node<'a> {
    pub name: &'a BStr,
    pub keys: Vec<(&'a BStr, Range<usize>)>,
    pub children: Vec<usize>,
}

impl<'a> Node<'a> {
    fn named(name: &'a [u8]) -> Self {
        Self {
            name: name.into(),
            keys: Vec::new(),
            children: Vec::new(),
        }
    }
}

impl<'a> Document<'a> {
    /// Reads a file as the client does.
    pub fn parse(source: &'a [u8]) -> Result<Self, Failure> {
        Self::read(source, &mut Reading::default())
    }

    pub(super) fn read(source: &'a [u8], reading: &mut Reading) -> Result<Self, Failure> {
        if source.contains(&b'\r') {
            rule!(reading, "text.lines:cr");
        } else {
            rule!(reading, "text.lines:lf");
        }
        let mut text = source;
        if let Some(unmarked) = source.strip_prefix(b"\xEF\xBB\xBF") {
            rule!(reading, "text.lines:bom");
            if reading.makes(Mistake::BomSkipped) {
                text = unmarked;
            }
        }

        let groups = vec![Node::named(&source[..0])];
        let tokens = Vec::with_capacity(source.len() / 16);
        let mut document = Self {
            source,
            groups,
            tokens,
            quirks: Vec::new(),
            read_until: source.len(),
        };
        document.read_groups(&mut lines(text), reading)?;
        if reading.makes(Mistake::LastDuplicateWins) {
            for group in &mut document.groups {
                group.keys.reverse();
            }
        }
        for (quirk, _) in &document.quirks {
            match quirk {
                Quirk::UnclosedQuote => rule!(reading, "text.tokens:unclosed-quote"),
                Quirk::BadHeader => rule!(reading, "text.groups:bad-header"),
                Quirk::BareKey => rule!(reading, "text.keys:no-value"),
                Quirk::JoinedLine => rule!(reading, "text.lines:joined"),
                Quirk::Unbalanced => rule!(reading, "text.groups:unbalanced"),
            }
        }
        Ok(document)
    }

    /// Where reading stopped at an unbalanced group, if it did.
    pub fn unbalanced_at(&self) -> Option<usize> {
        match self.quirks.last() {
            Some(&(Quirk::Unbalanced, offset)) => Some(offset),
            _ => None,
        }
    }

    /// Appends the tokens of the next line that has any, and gives that line.
    fn read_line(&mut self, lines: &mut impl Iterator<Item = &'a [u8]>) -> Option<&'a [u8]> {
        let first = self.tokens.len();
        lines.find(|&line| {
            if !line.is_ascii() && line.find_byteset(b"\r\n").is_some() {
                self.quirks
                    .push((Quirk::JoinedLine, self.source.offset(line)));
            }
            let mut rest = line;
            while let Some((token, after)) = token(rest) {
                self.tokens.push(token);
                rest = after;
            }
            if rest.contains(&b'"') {
                self.tokens.truncate(first);
                self.quirks
                    .push((Quirk::UnclosedQuote, self.source.offset(line)));
            }
            self.tokens.len() > first
        })
    }

    fn read_list(&mut self, lines: &mut impl Iterator<Item = &'a [u8]>) -> Range<usize> {
        let start = self.tokens.len();
        loop {
            let first = self.tokens.len();
            let Some(_) = self.read_line(lines) else {
                return start..first;
            };
            match self.tokens[first].first() {
                Some(b'{') => self.tokens.truncate(first),
                Some(b'}') => return start..first,
                _ => {}
            }
        }
    }

    fn read_groups(
        &mut self,
        lines: &mut impl Iterator<Item = &'a [u8]>,
        reading: &mut Reading,
    ) -> Result<(), Failure> {
        // Each open group, with its depth in braces.
        let mut open = vec![(0, 0_i32)];
        while let Some(&mut (group, ref mut depth)) = open.last_mut() {
            let first = self.tokens.len();
            let line = self
                .read_line(lines)
                .unwrap_or(&self.source[self.source.len()..]);
            let offset = self.source.offset(line);
            let is = |word: &[u8], keyword: &str| word.eq_ignore_ascii_case(keyword.as_bytes());
            let ends_group = match self.tokens[first..] {
                [] => true,
                [[b'{', ..], ..] => {
                    *depth += 1;
                    false
                }
                [[b'}', ..], ..] => {
                    *depth -= 1;
                    true
                }
                [word, name] if is(word, "group") => {
                    rule!(reading, "text.groups:group");
                    if open.len() > MAX_NESTING {
                        return Err(Failure::undefined(offset, Cause::NestedTooDeep));
                    }
                    let child = self.groups.len();
                    self.groups[group].children.push(child);
                    self.groups.push(Node::named(name));
                    open.push((child, 0));
                    false
                }
                [word, name] if is(word, "list") => {
                    rule!(reading, "text.groups:list");
                    let values = self.read_list(lines);
                    self.groups[group].keys.push((name.into(), values));
                    false
                }
                [word, ..] if is(word, "group") || is(word, "list") => {
                    self.quirks.push((Quirk::BadHeader, offset));
                    false
                }
                [_] if reading.makes(Mistake::BareKeySkipped) => {
                    self.quirks.push((Quirk::BareKey, offset));
                    false
                }
                [_] => {
                    self.quirks.push((Quirk::BareKey, offset));
                    true
                }
                [key, ..] => {
                    rule!(reading, "text.tokens:plain");
                    rule!(reading, "text.keys:plain");
                    self.groups[group]
                        .keys
                        .push((key.into(), first + 1..self.tokens.len()));
                    false
                }
            };
            if ends_group {
                self.read_until = offset + line.len();
                if open.pop().is_some_and(|(_, depth)| depth != 0) {
                    self.quirks.push((Quirk::Unbalanced, offset));
                    break;
                }
            }
        }
        Ok(())
    }
}
