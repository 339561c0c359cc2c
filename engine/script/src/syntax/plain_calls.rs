//! Reading lines such as `a.b(c.d + 1, "e")` without tree-sitter.
//!
//! Most lines of a registration script are of this form, and parsing them takes most of its time.

use std::collections::HashMap;

use bstr::ByteSlice;

use super::ast::{Block, Expr, ExprKind, Operator, Statement, StatementKind};
use super::layout::{Layout, first_word};
use super::{Symbol, Symbols, literal, repair};

/// Longer expressions are left to the parser, which bounds their nesting.
const MAX_LINE_BYTES: usize = 200;

/// The statements of each run of such lines, by the index of the `pass` line that stands for it.
pub type Runs = HashMap<usize, Block>;

/// The layout with a `pass` in place of each run of plain calls.
pub fn take_out(whole: &Layout, symbols: &mut Symbols) -> (Layout, Runs) {
    let (mut layout, mut runs) = (Layout::default(), Runs::new());
    for line in &whole.lines {
        let number = whole.line_at(line.span.start);
        let text = &whole.text[line.span.clone()];
        let is_short = text.len() <= MAX_LINE_BYTES && whole.line_at(line.span.end - 1) == number;
        let mut reader = Reader {
            rest: text,
            line: number,
            symbols,
        };
        let Some(call) = is_short.then(|| reader.statement()).flatten() else {
            layout.add_line(whole, line, |layout| layout.copy(whole, line));
            continue;
        };
        let continues_run = layout
            .lines
            .last()
            .is_some_and(|last| last.depth == line.depth)
            && runs.contains_key(&(layout.lines.len() - 1));
        if !continues_run {
            layout.add_line(whole, line, |layout| layout.push(b"pass"));
        }
        runs.entry(layout.lines.len() - 1).or_default().push(call);
    }
    (layout, runs)
}

/// Each method gives nothing if the text is not of the plain form.
struct Reader<'a> {
    rest: &'a [u8],
    line: u32,
    symbols: &'a mut Symbols,
}

impl Reader<'_> {
    fn statement(&mut self) -> Option<Statement> {
        let callee = self.dotted_name()?;
        self.skip(b'(').then_some(())?;
        let mut arguments = Vec::new();
        while !self.skip(b')') {
            (arguments.is_empty() || self.skip(b',')).then_some(())?;
            arguments.push(self.sum()?);
        }
        let call = self.at(ExprKind::Call(callee.into(), arguments));
        self.rest.is_empty().then_some(Statement {
            line: self.line,
            kind: StatementKind::Evaluate(call),
        })
    }

    fn sum(&mut self) -> Option<Expr> {
        let mut sum = self.operand()?;
        while self.skip(b'+') {
            let right = self.operand()?;
            sum = self.at(ExprKind::Binary(sum.into(), Operator::Add, right.into()));
        }
        Some(sum)
    }

    fn operand(&mut self) -> Option<Expr> {
        self.rest = self.rest.trim_ascii_start();
        let kind = match *self.rest.first()? {
            b'0'..=b'9' => {
                let digits = first_word(self.rest);
                self.rest = &self.rest[digits.len()..];
                digits.iter().all(u8::is_ascii_digit).then_some(())?;
                ExprKind::Int(literal::integer(digits.to_str().ok()?, 0)?)
            }
            quote @ (b'"' | b'\'') => {
                let (content, rest) = self.rest[1..].split_once_str(&[quote])?;
                self.rest = rest;
                (!content.contains(&b'\\')).then_some(())?;
                ExprKind::Str(self.symbols.intern(content))
            }
            _ => return self.dotted_name(),
        };
        Some(self.at(kind))
    }

    fn dotted_name(&mut self) -> Option<Expr> {
        let first = self.name()?;
        let mut name = self.at(ExprKind::Name(first));
        while self.skip(b'.') {
            let attribute = self.name()?;
            name = self.at(ExprKind::Attribute(name.into(), attribute));
        }
        Some(name)
    }

    fn name(&mut self) -> Option<Symbol> {
        let word = first_word(self.rest);
        self.rest = &self.rest[word.len()..];
        repair::is_name(word).then(|| self.symbols.intern(word))
    }

    /// Whether the next token is this sign, which is then passed.
    fn skip(&mut self, sign: u8) -> bool {
        let after = self.rest.trim_ascii_start().strip_prefix(&[sign]);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn at(&self, kind: ExprKind) -> Expr {
        Expr {
            line: self.line,
            kind,
        }
    }
}
