//! From a file's bytes to its statements.

pub mod ast;
mod layout;
mod literal;
mod lower;
mod lower_expression;
mod plain_calls;
mod repair;
mod symbols;

use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

pub use self::layout::is_word_byte;
pub use self::literal::integer;
pub use self::repair::UNREADABLE;
pub use self::symbols::{Symbol, Symbols};

const MAX_FILE_BYTES: usize = 4 << 20;

/// Why a file cannot be read at all.
#[derive(Clone)]
pub struct SyntaxError {
    pub line: u32,
    pub cause: String,
}

impl SyntaxError {
    fn new(line: u32, cause: impl Into<String>) -> Self {
        Self {
            line,
            cause: cause.into(),
        }
    }
}

/// A line that does not parse becomes a call of [`UNREADABLE`], so that it matters only if it runs.
///
/// With `fixed_line`, everything claims to be on that line.
pub fn parse(
    bytes: &[u8],
    fixed_line: Option<u32>,
    symbols: &mut Symbols,
) -> Result<ast::Block, SyntaxError> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(SyntaxError::new(
            1,
            format!(
                "the file is larger than {} MiB; split it",
                MAX_FILE_BYTES >> 20
            ),
        ));
    }
    let mut parser = Parser::new();
    parser
        .set_language(&tree_sitter_python::LANGUAGE.into())
        .expect("the grammar suits this tree-sitter");
    let (mut layout, mut runs) = (layout::Layout::scan(bytes)?, plain_calls::Runs::new());
    if fixed_line.is_none() {
        (layout, runs) = plain_calls::take_out(&layout, symbols);
    }
    let tree = match parse_cleanly(&mut parser, &layout.masked) {
        Some(tree) => tree,
        None => {
            layout = repair::repair(&layout, &mut parser);
            parse_cleanly(&mut parser, &layout.masked).ok_or_else(|| {
                let line = repair::misplaced_clause(&layout).unwrap_or(1);
                SyntaxError::new(
                    line,
                    "a clause here belongs to no statement; fix the syntax",
                )
            })?
        }
    };
    Ok(lower::Lowering::new(&layout, &tree, runs, fixed_line, symbols).block(tree.root_node()))
}

/// Gives up at the first error: tree-sitter's recovery guesses, and can take quadratic time.
fn parse_cleanly(parser: &mut Parser, text: &[u8]) -> Option<Tree> {
    let mut stop_at_error = |state: &ParseState| {
        if state.has_error() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let options = ParseOptions::new().progress_callback(&mut stop_at_error);
    parser.reset();
    let tree = parser.parse_with_options(
        &mut |at, _| text.get(at..).unwrap_or_default(),
        None,
        Some(options),
    )?;
    (!tree.root_node().has_error()).then_some(tree)
}

/// Whether `word` is in a list of words with spaces between them.
pub fn among(words: &str, word: impl AsRef<[u8]>) -> bool {
    words
        .split(' ')
        .any(|known| known.as_bytes() == word.as_ref())
}
