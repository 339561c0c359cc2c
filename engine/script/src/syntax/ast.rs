//! The tree that is evaluated. It is smaller than Python's: what can be said in simpler terms is.

use std::rc::Rc;

use strum::{Display, EnumString};

use super::Symbol;

pub type Block = Vec<Statement>;

pub struct Statement {
    pub line: u32,
    pub kind: StatementKind,
}

pub enum StatementKind {
    Evaluate(Expr),
    Assign {
        targets: Vec<Expr>,
        value: Expr,
    },
    Update {
        target: Expr,
        operator: Operator,
        value: Expr,
    },
    Delete(Expr),
    If {
        branches: Vec<(Expr, Block)>,
        otherwise: Block,
    },
    For {
        target: Expr,
        items: Expr,
        body: Block,
        otherwise: Block,
    },
    While {
        condition: Expr,
        body: Block,
        otherwise: Block,
    },
    Try {
        body: Block,
        handlers: Vec<Handler>,
        otherwise: Block,
        finally: Block,
    },
    With {
        managers: Vec<(Expr, Option<Expr>)>,
        body: Block,
    },
    Return(Expr),
    Raise(Option<Expr>),
    Break,
    Continue,
    Global(Vec<Symbol>),
    Nonlocal(Vec<Symbol>),
    Import(Vec<Alias>),
    /// No names means `*`.
    ImportFrom {
        module: Symbol,
        names: Vec<Alias>,
    },
}

pub struct Alias {
    pub name: Symbol,
    pub bound_as: Symbol,
}

pub struct Handler {
    pub class: Option<Expr>,
    pub target: Option<Expr>,
    pub body: Block,
}

pub struct Expr {
    pub line: u32,
    pub kind: ExprKind,
}

pub enum ExprKind {
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(Symbol),
    Name(Symbol),
    Attribute(Box<Expr>, Symbol),
    Subscript(Box<Expr>, Box<Expr>),
    Slice(Box<[Expr; 3]>),
    Call(Box<Expr>, Vec<Expr>),
    /// `*items`, among arguments, items or targets.
    Spread(Box<Expr>),
    /// `**entries`, among arguments or entries.
    SpreadEntries(Box<Expr>),
    /// A dictionary's entry, or a keyword argument.
    Pair(Box<Expr>, Box<Expr>),
    Collection(Shape, Vec<Expr>),
    Comprehension(Shape, Box<Expr>, Vec<Clause>),
    Not(Box<Expr>),
    Binary(Box<Expr>, Operator, Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    Conditional {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    /// `name := value`.
    Bind(Symbol, Box<Expr>),
    Yield(Box<Expr>),
    Function(Rc<Function>),
    Class {
        name: Symbol,
        bases: Vec<Expr>,
        body: Block,
    },
    /// Valid Python that has no value here.
    Unsupported(&'static str),
    /// Valid Python that could do anything, so that reaching it is an error.
    Refused(&'static str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Tuple,
    List,
    Set,
    Dict,
    Generator,
}

pub enum Clause {
    For { target: Expr, items: Expr },
    If(Expr),
}

pub struct Function {
    pub name: Symbol,
    pub parameters: Vec<Parameter>,
    pub body: Block,
    pub is_generator: bool,
}

pub struct Parameter {
    /// A name, a tuple of targets, `Spread` or `SpreadEntries`.
    pub target: Expr,
    pub default: Option<Expr>,
}

#[derive(Clone, Copy, PartialEq, Eq, Display, EnumString)]
pub enum Operator {
    #[strum(serialize = "+")]
    Add,
    #[strum(serialize = "-")]
    Subtract,
    #[strum(serialize = "*")]
    Multiply,
    /// Python 2's: it floors between integers.
    #[strum(serialize = "/")]
    Divide,
    #[strum(serialize = "true division")]
    TrueDivide,
    #[strum(serialize = "//")]
    FloorDivide,
    #[strum(serialize = "%")]
    Modulo,
    #[strum(serialize = "**")]
    Power,
    #[strum(serialize = "<<")]
    ShiftLeft,
    #[strum(serialize = ">>")]
    ShiftRight,
    #[strum(serialize = "&")]
    BitAnd,
    #[strum(serialize = "|")]
    BitOr,
    #[strum(serialize = "^")]
    BitXor,
    #[strum(serialize = "@")]
    Matrix,
}

/// Parsed from the operator without its spaces.
#[derive(Clone, Copy, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Comparison {
    #[strum(serialize = "==")]
    Equal,
    #[strum(serialize = "!=", serialize = "<>")]
    NotEqual,
    #[strum(serialize = "<")]
    Less,
    #[strum(serialize = "<=")]
    AtMost,
    #[strum(serialize = ">")]
    Greater,
    #[strum(serialize = ">=")]
    AtLeast,
    In,
    NotIn,
    Is,
    IsNot,
}
