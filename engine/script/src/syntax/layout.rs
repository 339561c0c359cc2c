//! Rewrites a file so that tree-sitter reads it as Python 2 does.
//!
//! tree-sitter wants UTF-8, counts a tab as eight more columns where Python goes to the next
//! multiple of eight, is thrown by dedented lines inside brackets, and knows no backticks. So each
//! logical line becomes one line of ASCII, without its comments and indented by one space per
//! level.

use std::ops::Range;

use bstr::ByteSlice;

use super::SyntaxError;

const MAX_NESTING: usize = 100;

/// Words that cannot start a line inside brackets: the bracket before them was left open.
const STATEMENT_WORDS: [&[u8]; 5] = [b"def", b"class", b"import", b"return", b"try"];

#[derive(Default)]
pub struct Layout {
    /// With the bytes of string literals as they were written.
    pub text: Vec<u8>,
    /// The same length as `text`, with those bytes blanked out.
    pub masked: Vec<u8>,
    pub lines: Vec<Line>,
    /// Where in `text` each line of the file after the first begins.
    pub breaks: Vec<usize>,
}

/// A logical line, without its indentation and its line end.
pub struct Line {
    pub depth: usize,
    pub span: Range<usize>,
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

pub fn first_word(text: &[u8]) -> &[u8] {
    &text[..text
        .iter()
        .position(|&byte| !is_word_byte(byte))
        .unwrap_or(text.len())]
}

impl Layout {
    pub fn scan(bytes: &[u8]) -> Result<Self, SyntaxError> {
        let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
        // Old Windows editors end a file with Ctrl-Z.
        let source = bytes
            .strip_suffix(b"\x1A")
            .unwrap_or(bytes)
            .replace("\r\n", "\n")
            .replace("\r", "\n");
        let mut scanner = Scanner {
            rest: &source,
            layout: Self::default(),
        };
        let mut columns = vec![0];
        while let Some(column) = scanner.next_indentation() {
            let depth = scanner.depth(&mut columns, column)?;
            scanner.layout.push(&[b' '; MAX_NESTING][..depth]);
            let start = scanner.layout.text.len();
            scanner.logical_line(column)?;
            let end = start + scanner.layout.masked[start..].trim_ascii_end().len();
            scanner.layout.lines.push(Line {
                depth,
                span: start..end,
            });
            scanner.layout.push(b"\n");
        }
        Ok(scanner.layout)
    }

    /// The line of the file that the byte at `offset` came from.
    pub fn line_at(&self, offset: usize) -> u32 {
        self.breaks.partition_point(|&start| start <= offset) as u32 + 1
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.text.extend_from_slice(bytes);
        self.masked.extend_from_slice(bytes);
    }

    /// Adds what `write` pushes, as a line in the place of one of another layout.
    pub fn add_line(&mut self, from: &Self, line: &Line, write: impl FnOnce(&mut Self)) {
        let breaks_before = from.line_at(line.span.start) as usize - 1;
        self.breaks.resize(breaks_before, self.text.len());
        self.push(&[b' '; MAX_NESTING][..line.depth]);
        let start = self.text.len();
        write(self);
        self.lines.push(Line {
            depth: line.depth,
            span: start..self.text.len(),
        });
        self.push(b"\n");
    }

    /// Pushes a line of another layout as it is, within [`Self::add_line`].
    pub fn copy(&mut self, from: &Self, line: &Line) {
        let start = self.text.len();
        let later_breaks = from.breaks[self.breaks.len()..].iter();
        let within = later_breaks.take_while(|&&at| at < line.span.end);
        self.breaks
            .extend(within.map(|at| at - line.span.start + start));
        self.text.extend_from_slice(&from.text[line.span.clone()]);
        self.masked
            .extend_from_slice(&from.masked[line.span.clone()]);
    }

    fn push_masked(&mut self, byte: u8, mask: u8) {
        self.text.push(byte);
        self.masked.push(mask);
    }
}

struct Scanner<'a> {
    rest: &'a [u8],
    layout: Layout,
}

impl Scanner<'_> {
    fn error(&self, cause: impl Into<String>) -> SyntaxError {
        SyntaxError::new(self.layout.breaks.len() as u32 + 1, cause)
    }

    fn next(&mut self) -> Option<u8> {
        let byte = *self.rest.split_off_first()?;
        if byte == b'\n' {
            self.layout.breaks.push(self.layout.text.len());
        }
        Some(byte)
    }

    fn skip_line(&mut self) {
        self.rest = &self.rest[self.rest.find_byte(b'\n').unwrap_or(self.rest.len())..];
    }

    /// Moves to the next line's first token and returns its column.
    fn next_indentation(&mut self) -> Option<usize> {
        loop {
            if let Some((offset, column)) = next_token(self.rest) {
                self.rest = &self.rest[offset..];
                return Some(column);
            }
            self.skip_line();
            self.next()?;
        }
    }

    fn depth(&self, columns: &mut Vec<usize>, column: usize) -> Result<usize, SyntaxError> {
        if columns.last() < Some(&column) {
            let previous = self
                .layout
                .lines
                .last()
                .map(|line| &self.layout.masked[line.span.clone()]);
            if !previous.is_some_and(|line| line.ends_with(b":") || super::repair::is_header(line))
            {
                return Err(self.error(
                    "unexpected indentation (a tab goes to the next multiple of 8); align the line",
                ));
            }
            columns.push(column);
        }
        let Ok(depth) = columns.binary_search(&column) else {
            return Err(self.error("the indentation matches no outer level; align the line"));
        };
        columns.truncate(depth + 1);
        if depth >= MAX_NESTING {
            return Err(self.error(format!(
                "blocks are nested {MAX_NESTING} deep; flatten them"
            )));
        }
        Ok(depth)
    }

    fn logical_line(&mut self, column: usize) -> Result<(), SyntaxError> {
        let mut brackets = 0usize;
        let mut in_backticks = false;
        // Where the statement seems to end by its indentation, in case a bracket is never closed.
        let mut apparent_end = None;
        while let Some(byte) = self.next() {
            match byte {
                b'#' => self.skip_line(),
                b'\n' if brackets == 0 || self.statement_follows() => break,
                b'\n'
                    if apparent_end.is_none()
                        && next_token(self.rest).is_some_and(|(_, next)| next <= column) =>
                {
                    apparent_end =
                        Some((self.rest, self.layout.text.len(), self.layout.breaks.len()));
                    self.layout.push(b" ");
                }
                b'\n' | b'\t' | b'\x0C' => self.layout.push(b" "),
                b'\\' if self.rest.starts_with(b"\n") => {
                    self.next();
                    self.layout.push(b" ");
                }
                b'"' | b'\'' => self.string(byte)?,
                b'`' => {
                    in_backticks = !in_backticks;
                    self.layout
                        .push(if in_backticks { b" repr((" } else { b"))" });
                }
                b'a' if self.is_python_3_keyword_as_name() => self.layout.push_masked(byte, b'_'),
                b'(' | b'[' | b'{' if brackets == MAX_NESTING => {
                    return Err(self.error(format!(
                        "brackets are nested over {MAX_NESTING} deep; flatten them"
                    )));
                }
                _ => {
                    match byte {
                        b'(' | b'[' | b'{' => brackets += 1,
                        b')' | b']' | b'}' => brackets = brackets.saturating_sub(1),
                        _ => {}
                    }
                    self.layout.push_masked(byte, printable(byte));
                    if is_word_byte(byte) {
                        self.copy_rest_of_word();
                    }
                }
            }
        }
        if let Some((rest, length, breaks)) = apparent_end.filter(|_| brackets > 0) {
            self.rest = rest;
            self.layout.text.truncate(length);
            self.layout.masked.truncate(length);
            self.layout.breaks.truncate(breaks);
        }
        Ok(())
    }

    /// Most of a script is names, in which no byte needs a look of its own.
    fn copy_rest_of_word(&mut self) {
        let word = first_word(self.rest);
        self.layout.push(word);
        self.rest = &self.rest[word.len()..];
    }

    /// Whether the `a` just read begins `async` or `await`, which are plain names in Python 2.
    fn is_python_3_keyword_as_name(&self) -> bool {
        let starts_word = !self.layout.text.last().is_some_and(|&it| is_word_byte(it));
        if !starts_word || !matches!(first_word(self.rest), b"sync" | b"wait") {
            return false;
        }
        let next_word = first_word(self.rest["sync".len()..].trim_start_with(|c| c == ' '));
        !matches!(next_word, b"def" | b"with")
    }

    fn statement_follows(&self) -> bool {
        next_token(self.rest)
            .is_some_and(|(offset, _)| STATEMENT_WORDS.contains(&first_word(&self.rest[offset..])))
    }

    fn string(&mut self, quote: u8) -> Result<(), SyntaxError> {
        let prefix = self
            .layout
            .text
            .iter()
            .rev()
            .take(3)
            .take_while(|&&byte| is_word_byte(byte));
        let prefix: Vec<u8> = prefix.map(u8::to_ascii_lowercase).collect();
        let holds_code = matches!(&prefix[..], b"f" | b"rf" | b"fr");
        let more_quotes = if self.rest.starts_with(&[quote; 2]) {
            &[quote; 2][..]
        } else {
            &[]
        };
        let first_line = self.layout.breaks.len() as u32 + 1;
        self.rest = &self.rest[more_quotes.len()..];
        self.layout.push(&[quote]);
        self.layout.push(more_quotes);
        let mut escaped = false;
        loop {
            if more_quotes.is_empty() && !escaped && matches!(self.rest.first(), None | Some(b'\n'))
            {
                // The parser will refuse this line, and only this one.
                self.layout.push(b"?");
                return Ok(());
            }
            let Some(byte) = self.next() else {
                return Err(SyntaxError::new(
                    first_line,
                    "this string never ends; close its quotes",
                ));
            };
            if byte == quote && !escaped && self.rest.starts_with(more_quotes) {
                self.rest = &self.rest[more_quotes.len()..];
                self.layout.push(&[quote]);
                self.layout.push(more_quotes);
                return Ok(());
            }
            escaped = byte == b'\\' && !escaped;
            self.layout
                .push_masked(byte, if holds_code { printable(byte) } else { b'?' });
        }
    }
}

fn printable(byte: u8) -> u8 {
    if byte == b' ' || byte.is_ascii_graphic() {
        byte
    } else {
        b'?'
    }
}

/// The offset and column of the first token on the line that `text` starts with, if it has one.
fn next_token(text: &[u8]) -> Option<(usize, usize)> {
    let mut column = 0;
    for (offset, byte) in text.iter().enumerate() {
        match byte {
            b' ' => column += 1,
            b'\t' => column = column / 8 * 8 + 8,
            b'\x0C' => column = 0,
            b'\n' | b'#' => break,
            _ => return Some((offset, column)),
        }
    }
    None
}
