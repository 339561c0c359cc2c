//! From tree-sitter's nodes to statements.

use std::rc::Rc;
use std::sync::LazyLock;

use bstr::ByteSlice;
use strum::EnumString;
use tree_sitter::{Language, Node, Tree, TreeCursor};

use super::ast::{
    Alias, Block, Expr, ExprKind, Function, Handler, Parameter, Shape, Statement, StatementKind,
};
use super::layout::Layout;
use super::plain_calls::Runs;
use super::{Symbol, Symbols};

/// The grammar's names for the nodes that we tell apart.
#[derive(Clone, Copy, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "snake_case")]
#[rustfmt::skip]
pub enum Kind {
    ExpressionStatement, Assignment, AugmentedAssignment, PrintStatement, AssertStatement,
    ExecStatement, DeleteStatement, ReturnStatement, RaiseStatement, PassStatement, BreakStatement,
    ContinueStatement, GlobalStatement, NonlocalStatement, ImportStatement, ImportFromStatement,
    FutureImportStatement, AliasedImport, WildcardImport, IfStatement, ElifClause, ElseClause,
    ForStatement, WhileStatement, TryStatement, ExceptClause, FinallyClause, WithStatement,
    AsPattern, FunctionDefinition, ClassDefinition, DecoratedDefinition, DefaultParameter,
    TypedDefaultParameter, TypedParameter, KeywordSeparator, PositionalSeparator, Identifier,
    Integer, Float, True, False, None, String, ConcatenatedString, Interpolation, Attribute,
    Subscript, Slice, Call, ArgumentList, KeywordArgument, Pair, ListSplat, ListSplatPattern,
    DictionarySplat, DictionarySplatPattern, ParenthesizedExpression, AsPatternTarget, Chevron,
    Tuple, TuplePattern, ExpressionList, PatternList, List, ListPattern, Set, Dictionary,
    ListComprehension, SetComprehension, DictionaryComprehension, GeneratorExpression, IfClause,
    NotOperator, UnaryOperator, BinaryOperator, BooleanOperator, ComparisonOperator,
    ConditionalExpression, NamedExpression, Lambda, Yield, Other,
}

static KINDS: LazyLock<Vec<Kind>> = LazyLock::new(|| {
    let language = Language::from(tree_sitter_python::LANGUAGE);
    let kind = |id| {
        language
            .node_kind_for_id(id)
            .and_then(|name| name.parse().ok())
            .unwrap_or(Kind::Other)
    };
    (0..language.node_kind_count() as u16).map(kind).collect()
});

pub fn kind(node: Node) -> Kind {
    KINDS
        .get(usize::from(node.kind_id()))
        .copied()
        .unwrap_or(Kind::Other)
}

pub struct Lowering<'a> {
    pub layout: &'a Layout,
    pub symbols: &'a mut Symbols,
    cursor: TreeCursor<'a>,
    runs: Runs,
    fixed_line: Option<u32>,
    /// How many expressions enclose the one in hand.
    pub nesting: usize,
    pub true_division: bool,
    /// Whether the function in hand has a `yield`.
    pub yields: bool,
}

impl<'a> Lowering<'a> {
    pub fn new(
        layout: &'a Layout,
        tree: &'a Tree,
        runs: Runs,
        fixed_line: Option<u32>,
        symbols: &'a mut Symbols,
    ) -> Self {
        Self {
            layout,
            symbols,
            cursor: tree.walk(),
            runs,
            fixed_line,
            nesting: 0,
            true_division: false,
            yields: false,
        }
    }

    pub fn children(&mut self, node: Node<'a>) -> Vec<Node<'a>> {
        node.named_children(&mut self.cursor).collect()
    }

    pub fn text(&self, node: Node) -> &'a [u8] {
        &self.layout.text[node.byte_range()]
    }

    /// The operator or keyword that separates two nodes.
    pub fn between(&self, left: Node, right: Node) -> String {
        self.layout.masked[left.end_byte()..right.start_byte()]
            .to_str_lossy()
            .replace(' ', "")
    }

    pub fn symbol(&mut self, node: Node) -> Symbol {
        self.symbols.intern(self.text(node))
    }

    pub fn line(&self, node: Node) -> u32 {
        self.fixed_line
            .unwrap_or_else(|| self.layout.line_at(node.start_byte()))
    }

    pub fn block(&mut self, node: Node<'a>) -> Block {
        let mut block = Block::new();
        for node in self.children(node) {
            if let Some(run) = self.take_run(node) {
                block.extend(run);
            } else if let Some(kind) = self.statement(node) {
                let line = self.line(node);
                block.push(Statement { line, kind });
            }
        }
        block
    }

    /// The plain calls that a statement stands for, if it does.
    fn take_run(&mut self, node: Node) -> Option<Block> {
        let lines = &self.layout.lines;
        let index = lines.binary_search_by_key(&node.start_byte(), |line| line.span.start);
        self.runs.remove(&index.ok()?)
    }

    /// The block of the clause of this kind, if there is one.
    fn clause(&mut self, clauses: &[Node<'a>], wanted: Kind) -> Block {
        let clause = clauses.iter().find(|&&clause| kind(clause) == wanted);
        clause
            .and_then(|clause| clause.named_child(0))
            .map(|block| self.block(block))
            .unwrap_or_default()
    }

    fn statement(&mut self, node: Node<'a>) -> Option<StatementKind> {
        use StatementKind as S;
        let line = self.line(node);
        let at = |kind| Expr { line, kind };
        Some(match (kind(node), &self.children(node)[..]) {
            (Kind::ExpressionStatement, &[inner]) => match kind(inner) {
                Kind::Assignment => self.assignment(inner)?,
                Kind::AugmentedAssignment => self.statement(inner)?,
                _ => S::Evaluate(self.expression(inner)),
            },
            (Kind::AugmentedAssignment, &[target, value]) => S::Update {
                operator: self.operator(self.between(target, value).trim_end_matches('='))?,
                target: self.expression(target),
                value: self.expression(value),
            },
            (Kind::ExpressionStatement | Kind::PrintStatement, parts) => S::Evaluate(at(
                ExprKind::Collection(Shape::Tuple, self.expressions(parts)),
            )),
            (Kind::AssertStatement, &[condition, ..]) => {
                let failure = Statement {
                    line,
                    kind: S::Raise(Some(self.builtin_call(line, "AssertionError", vec![]))),
                };
                S::If {
                    branches: vec![(self.expression(condition), vec![])],
                    otherwise: vec![failure],
                }
            }
            (Kind::ExecStatement, parts) => {
                let arguments = self.expressions(parts);
                S::Evaluate(self.builtin_call(line, "exec", arguments))
            }
            (Kind::DeleteStatement, &[target]) => S::Delete(self.expression(target)),
            (Kind::ReturnStatement, parts) => S::Return(self.optional(line, parts.first())),
            (Kind::RaiseStatement, parts) => {
                S::Raise(parts.first().map(|&raised| self.expression(raised)))
            }
            (Kind::PassStatement, _) => return None,
            (Kind::BreakStatement, _) => S::Break,
            (Kind::ContinueStatement, _) => S::Continue,
            (Kind::GlobalStatement, names) => {
                S::Global(names.iter().map(|&name| self.symbol(name)).collect())
            }
            (Kind::NonlocalStatement, names) => {
                S::Nonlocal(names.iter().map(|&name| self.symbol(name)).collect())
            }
            (Kind::ImportStatement, names) => S::Import(self.aliases(names)),
            (Kind::ImportFromStatement, &[module, ref names @ ..]) => {
                match self.text(module).trim_with(|c| c == '.') {
                    b"" => S::Import(self.aliases(names)),
                    module => S::ImportFrom {
                        module: self.symbols.intern(module),
                        names: self.aliases(names),
                    },
                }
            }
            (Kind::FutureImportStatement, names) => {
                self.true_division |= names.iter().any(|&name| self.text(name) == b"division");
                return None;
            }
            (Kind::IfStatement, &[condition, body, ref clauses @ ..]) => {
                let mut branches = vec![(self.expression(condition), self.block(body))];
                for &clause in clauses {
                    if let (Kind::ElifClause, &[condition, body]) =
                        (kind(clause), &self.children(clause)[..])
                    {
                        branches.push((self.expression(condition), self.block(body)));
                    }
                }
                S::If {
                    branches,
                    otherwise: self.clause(clauses, Kind::ElseClause),
                }
            }
            (Kind::ForStatement, &[target, items, body, ref clauses @ ..]) => S::For {
                target: self.expression(target),
                items: self.expression(items),
                body: self.block(body),
                otherwise: self.clause(clauses, Kind::ElseClause),
            },
            (Kind::WhileStatement, &[condition, body, ref clauses @ ..]) => S::While {
                condition: self.expression(condition),
                body: self.block(body),
                otherwise: self.clause(clauses, Kind::ElseClause),
            },
            (Kind::TryStatement, &[body, ref clauses @ ..]) => S::Try {
                body: self.block(body),
                handlers: clauses
                    .iter()
                    .filter_map(|&clause| self.handler(clause))
                    .collect(),
                otherwise: self.clause(clauses, Kind::ElseClause),
                finally: self.clause(clauses, Kind::FinallyClause),
            },
            (Kind::WithStatement, &[clause, body]) => {
                let items = self
                    .children(clause)
                    .into_iter()
                    .filter_map(|item| item.named_child(0));
                S::With {
                    managers: items.map(|item| self.with_target(item)).collect(),
                    body: self.block(body),
                }
            }
            (Kind::FunctionDefinition | Kind::ClassDefinition, _) => self.definition(node, &[])?,
            (Kind::DecoratedDefinition, &[ref decorators @ .., inner]) => {
                self.definition(inner, decorators)?
            }
            _ => S::Evaluate(at(ExprKind::Refused("this kind of statement"))),
        })
    }

    fn assignment(&mut self, mut node: Node<'a>) -> Option<StatementKind> {
        let mut targets = Vec::new();
        while kind(node) == Kind::Assignment {
            targets.push(self.expression(node.child_by_field_name("left")?));
            node = node.child_by_field_name("right")?;
        }
        Some(StatementKind::Assign {
            targets,
            value: self.expression(node),
        })
    }

    fn aliases(&mut self, names: &[Node<'a>]) -> Vec<Alias> {
        let alias = |&node: &Node<'a>| match (kind(node), &self.children(node)[..]) {
            (Kind::WildcardImport, _) => None,
            (Kind::AliasedImport, &[name, alias]) => Some(Alias {
                name: self.symbol(name),
                bound_as: self.symbol(alias),
            }),
            (_, parts) => {
                let package = self.symbol(*parts.first()?);
                Some(Alias {
                    name: package,
                    bound_as: package,
                })
            }
        };
        names.iter().filter_map(alias).collect()
    }

    /// `value` or `value as target`.
    fn with_target(&mut self, node: Node<'a>) -> (Expr, Option<Expr>) {
        match (kind(node), &self.children(node)[..]) {
            (Kind::AsPattern, &[value, target]) => {
                (self.expression(value), Some(self.expression(target)))
            }
            _ => (self.expression(node), None),
        }
    }

    fn handler(&mut self, clause: Node<'a>) -> Option<Handler> {
        let (class, target, body) = match (kind(clause), &self.children(clause)[..]) {
            (Kind::ExceptClause, &[body]) => (None, None, body),
            (Kind::ExceptClause, &[class, body]) => {
                let (class, target) = self.with_target(class);
                (Some(class), target, body)
            }
            (Kind::ExceptClause, &[class, target, .., body]) => (
                Some(self.expression(class)),
                Some(self.expression(target)),
                body,
            ),
            _ => return None,
        };
        Some(Handler {
            class,
            target,
            body: self.block(body),
        })
    }

    /// `def` and `class` are assignments.
    fn definition(&mut self, node: Node<'a>, decorators: &[Node<'a>]) -> Option<StatementKind> {
        let line = self.line(node);
        let name = self.symbol(node.child_by_field_name("name")?);
        let body = node.child_by_field_name("body")?;
        let mut value = if kind(node) == Kind::ClassDefinition {
            let bases = node
                .child_by_field_name("superclasses")
                .map(|list| self.children(list))
                .unwrap_or_default();
            ExprKind::Class {
                name,
                bases: self.expressions(&bases),
                body: self.block(body),
            }
        } else {
            self.function(name, node, |this| this.block(body))
        };
        // Each decorator deepens the tree, which is dropped recursively.
        if decorators.len() > super::lower_expression::MAX_NESTING {
            return Some(StatementKind::Evaluate(Expr {
                line,
                kind: ExprKind::Refused("so many decorators"),
            }));
        }
        for decorator in decorators.iter().rev() {
            value = ExprKind::Call(
                self.boxed(decorator.named_child(0)?),
                vec![Expr { line, kind: value }],
            );
        }
        let target = Expr {
            line,
            kind: ExprKind::Name(name),
        };
        Some(StatementKind::Assign {
            targets: vec![target],
            value: Expr { line, kind: value },
        })
    }

    pub fn function(
        &mut self,
        name: Symbol,
        node: Node<'a>,
        body: impl FnOnce(&mut Self) -> Block,
    ) -> ExprKind {
        let parameters = node
            .child_by_field_name("parameters")
            .map(|list| self.children(list))
            .unwrap_or_default();
        let parameters = parameters
            .into_iter()
            .filter_map(|node| self.parameter(node))
            .collect();
        let outer = std::mem::take(&mut self.yields);
        let body = body(self);
        let is_generator = std::mem::replace(&mut self.yields, outer);
        ExprKind::Function(Rc::new(Function {
            name,
            parameters,
            body,
            is_generator,
        }))
    }

    fn parameter(&mut self, node: Node<'a>) -> Option<Parameter> {
        let (target, default) = match (kind(node), &self.children(node)[..]) {
            (Kind::KeywordSeparator | Kind::PositionalSeparator, _) => return None,
            (Kind::DefaultParameter | Kind::TypedDefaultParameter, &[target, .., default]) => {
                (target, Some(default))
            }
            (Kind::TypedParameter, &[target, ..]) => (target, None),
            _ => (node, None),
        };
        Some(Parameter {
            target: self.item(target),
            default: default.map(|node| self.expression(node)),
        })
    }
}
