//! From tree-sitter's nodes to expressions.

use bstr::ByteSlice;
use tree_sitter::Node;

use super::ast::{Clause, Comparison, Expr, ExprKind, Operator, Shape, Statement, StatementKind};
use super::literal;
use super::lower::{Kind, Lowering, kind};

pub const MAX_NESTING: usize = 200;

impl<'a> Lowering<'a> {
    pub fn expression(&mut self, node: Node<'a>) -> Expr {
        let line = self.line(node);
        self.nesting += 1;
        let kind = if self.nesting > MAX_NESTING {
            ExprKind::Refused("an expression nested this deeply")
        } else {
            let known = self.expression_kind(node, line);
            known.unwrap_or(ExprKind::Unsupported("this kind of expression"))
        };
        self.nesting -= 1;
        Expr { line, kind }
    }

    pub fn boxed(&mut self, node: Node<'a>) -> Box<Expr> {
        Box::new(self.expression(node))
    }

    pub fn optional(&mut self, line: u32, node: Option<&Node<'a>>) -> Expr {
        node.map_or(
            Expr {
                line,
                kind: ExprKind::None,
            },
            |&node| self.expression(node),
        )
    }

    /// An expression that may be starred. The grammar reads `*a.b()` as `(*a).b()`, so the text
    /// decides.
    pub fn item(&mut self, node: Node<'a>) -> Expr {
        let inner = self.expression(node);
        match self.text(node) {
            [b'*', b'*', ..] => Expr {
                line: inner.line,
                kind: ExprKind::SpreadEntries(inner.into()),
            },
            [b'*', ..] => Expr {
                line: inner.line,
                kind: ExprKind::Spread(inner.into()),
            },
            _ => inner,
        }
    }

    pub fn expressions(&mut self, nodes: &[Node<'a>]) -> Vec<Expr> {
        nodes.iter().map(|&node| self.item(node)).collect()
    }

    pub fn builtin_call(&mut self, line: u32, name: &str, arguments: Vec<Expr>) -> Expr {
        let function = Expr {
            line,
            kind: ExprKind::Name(self.symbols.intern(name)),
        };
        Expr {
            line,
            kind: ExprKind::Call(function.into(), arguments),
        }
    }

    pub fn operator(&self, text: &str) -> Option<Operator> {
        if text == "/" && self.true_division {
            Some(Operator::TrueDivide)
        } else {
            text.parse().ok()
        }
    }

    fn expression_kind(&mut self, node: Node<'a>, line: u32) -> Option<ExprKind> {
        use ExprKind as E;
        let text = self.text(node);
        let at = |kind| Box::new(Expr { line, kind });
        let parts = if node.child_count() == 0 {
            Vec::new()
        } else {
            self.children(node)
        };
        Some(match (kind(node), &parts[..]) {
            (Kind::Identifier, _) | (Kind::AsPatternTarget, []) => E::Name(self.symbol(node)),
            (Kind::None, _) => E::None,
            (Kind::True, _) => E::Bool(true),
            (Kind::False, _) => E::Bool(false),
            (Kind::Integer, _) => literal::integer(text.to_str().ok()?, 0)
                .map_or(E::Unsupported("a number beyond 64-bit integers"), E::Int),
            (Kind::Float, _) => E::Float(text.to_str().ok()?.replace('_', "").parse().ok()?),
            (Kind::String, _) => self.string(line, &parts)?,
            (Kind::ConcatenatedString, _) => {
                let pieces = self.expressions(&parts);
                self.joined(line, pieces)
            }
            (Kind::Attribute, &[object, name]) => {
                E::Attribute(self.boxed(object), self.symbol(name))
            }
            (Kind::Subscript, &[object, index]) => {
                E::Subscript(self.boxed(object), self.boxed(index))
            }
            (Kind::Subscript, &[object, ref indices @ ..]) => E::Subscript(
                self.boxed(object),
                at(E::Collection(Shape::Tuple, self.expressions(indices))),
            ),
            (Kind::Slice, _) => {
                let mut bounds = [None; 3];
                let mut place = 0;
                for child in node.children(&mut node.walk()) {
                    if child.is_named() {
                        *bounds.get_mut(place)? = Some(child)
                    } else {
                        place += 1
                    }
                }
                E::Slice(Box::new(
                    bounds.map(|bound| self.optional(line, bound.as_ref())),
                ))
            }
            (Kind::Call, &[function, list]) => {
                E::Call(self.boxed(function), self.arguments(function, list))
            }
            (Kind::KeywordArgument, &[name, value]) => {
                E::Pair(at(E::Str(self.symbol(name))), self.boxed(value))
            }
            (Kind::Pair, &[key, value]) => E::Pair(self.boxed(key), self.boxed(value)),
            (Kind::TuplePattern, &[inner])
                if !self.layout.masked[inner.end_byte()..node.end_byte()].contains(&b',') =>
            {
                self.expression(inner).kind
            }
            (Kind::ParenthesizedExpression | Kind::AsPatternTarget | Kind::Chevron, &[inner])
            | (Kind::ListSplat | Kind::ListSplatPattern, &[inner])
            | (Kind::DictionarySplat | Kind::DictionarySplatPattern, &[inner]) => {
                self.expression(inner).kind
            }
            (Kind::Tuple | Kind::TuplePattern | Kind::ExpressionList | Kind::PatternList, _) => {
                E::Collection(Shape::Tuple, self.expressions(&parts))
            }
            (Kind::List | Kind::ListPattern, _) => {
                E::Collection(Shape::List, self.expressions(&parts))
            }
            (Kind::Set, _) => E::Collection(Shape::Set, self.expressions(&parts)),
            (Kind::Dictionary, _) => E::Collection(Shape::Dict, self.expressions(&parts)),
            (Kind::ListComprehension, _) => self.comprehension(Shape::List, &parts)?,
            (Kind::SetComprehension, _) => self.comprehension(Shape::Set, &parts)?,
            (Kind::DictionaryComprehension, _) => self.comprehension(Shape::Dict, &parts)?,
            (Kind::GeneratorExpression, _) => self.comprehension(Shape::Generator, &parts)?,
            (Kind::NotOperator, &[operand]) => E::Not(self.boxed(operand)),
            (Kind::UnaryOperator, &[operand]) => match text.first()? {
                b'-' => E::Binary(at(E::Int(0)), Operator::Subtract, self.boxed(operand)),
                b'~' => E::Binary(at(E::Int(-1)), Operator::BitXor, self.boxed(operand)),
                _ => E::Binary(at(E::Int(0)), Operator::Add, self.boxed(operand)),
            },
            (Kind::BinaryOperator, &[left, right]) => self.binary(left, right)?,
            (Kind::BooleanOperator, &[left, right]) => match &*self.between(left, right) {
                "and" => E::And(self.boxed(left), self.boxed(right)),
                _ => E::Or(self.boxed(left), self.boxed(right)),
            },
            (Kind::ComparisonOperator, &[first, ..]) => {
                let link = |&[left, right]: &[Node<'a>; 2]| {
                    Some((
                        self.between(left, right).parse().ok()?,
                        self.expression(right),
                    ))
                };
                let links = parts.array_windows().map(link).collect::<Option<_>>()?;
                E::Compare(self.boxed(first), links)
            }
            (Kind::ConditionalExpression, &[then, condition, otherwise]) => E::Conditional {
                condition: self.boxed(condition),
                then: self.boxed(then),
                otherwise: self.boxed(otherwise),
            },
            (Kind::NamedExpression, &[name, value]) => {
                E::Bind(self.symbol(name), self.boxed(value))
            }
            (Kind::Lambda, &[.., body]) => {
                let name = self.symbols.intern("<lambda>");
                self.function(name, node, |this| {
                    vec![Statement {
                        line,
                        kind: StatementKind::Return(this.expression(body)),
                    }]
                })
            }
            (Kind::Yield, _) => {
                self.yields = true;
                let value = Box::new(self.optional(line, parts.first()));
                let delegates = node.child(1).is_some_and(|word| self.text(word) == b"from");
                E::Yield(if delegates {
                    at(E::Spread(value))
                } else {
                    value
                })
            }
            _ => return None,
        })
    }

    fn arguments(&mut self, function: Node, list: Node<'a>) -> Vec<Expr> {
        let nodes = if kind(list) == Kind::ArgumentList {
            self.children(list)
        } else {
            vec![list]
        };
        let mut arguments = self.expressions(&nodes);
        // `exec code in names`, which reaches us as a call.
        if self.text(function) == b"exec"
            && let Some(Expr {
                kind: ExprKind::Compare(code, links),
                line,
            }) = arguments.first_mut()
            && let Some((Comparison::In, names)) = links.pop()
        {
            return vec![
                std::mem::replace(
                    code,
                    Expr {
                        line: *line,
                        kind: ExprKind::None,
                    },
                ),
                names,
            ];
        }
        arguments
    }

    fn binary(&mut self, left: Node<'a>, right: Node<'a>) -> Option<ExprKind> {
        let operator = self.operator(&self.between(left, right))?;
        let is_xor = |node: Node| {
            node.child_by_field_name("operator")
                .is_some_and(|sign| self.text(sign) == b"^")
        };
        // The grammar binds `^` tighter than `&`, and Python looser.
        if operator == Operator::BitAnd && (is_xor(left) || is_xor(right)) {
            return Some(ExprKind::Unsupported("`&` next to `^` without parentheses"));
        }
        Some(ExprKind::Binary(
            self.boxed(left),
            operator,
            self.boxed(right),
        ))
    }

    fn comprehension(&mut self, shape: Shape, parts: &[Node<'a>]) -> Option<ExprKind> {
        let (&element, clauses) = parts.split_first()?;
        let clause = |&node: &Node<'a>| match (kind(node), &self.children(node)[..]) {
            (Kind::IfClause, &[condition]) => Some(Clause::If(self.expression(condition))),
            (_, &[target, items]) => Some(Clause::For {
                target: self.expression(target),
                items: self.expression(items),
            }),
            (_, &[target, ref items @ ..]) => {
                let items = Expr {
                    line: self.line(node),
                    kind: ExprKind::Collection(Shape::Tuple, self.expressions(items)),
                };
                Some(Clause::For {
                    target: self.expression(target),
                    items,
                })
            }
            _ => None,
        };
        let clauses = clauses.iter().map(clause).collect::<Option<_>>()?;
        Some(ExprKind::Comprehension(shape, self.boxed(element), clauses))
    }

    fn string(&mut self, line: u32, parts: &[Node<'a>]) -> Option<ExprKind> {
        let &[opening, ref pieces @ .., closing] = parts else {
            return None;
        };
        let prefix = self.text(opening);
        if prefix.find_byteset(b"fF").is_none() {
            let content = &self.layout.text[opening.end_byte()..closing.start_byte()];
            return Some(ExprKind::Str(
                self.symbols.intern(literal::string(prefix, content)),
            ));
        }
        // An f-string is a call of `format` on the same text without its expressions.
        let (mut template, mut values) = (Vec::new(), Vec::new());
        for &piece in pieces {
            if kind(piece) == Kind::Interpolation {
                let value = piece.named_child(0)?;
                let options = &self.layout.text[value.end_byte()..piece.end_byte()];
                template.extend([b"{", options.trim_ascii_start()].concat());
                values.push(self.expression(value));
            } else {
                template.extend(literal::string(prefix, self.text(piece)));
            }
        }
        Some(self.method_call(line, &template, "format", values))
    }

    /// Adjacent literals.
    fn joined(&mut self, line: u32, pieces: Vec<Expr>) -> ExprKind {
        self.method_call(
            line,
            b"",
            "join",
            vec![Expr {
                line,
                kind: ExprKind::Collection(Shape::Tuple, pieces),
            }],
        )
    }

    fn method_call(
        &mut self,
        line: u32,
        text: &[u8],
        method: &str,
        arguments: Vec<Expr>,
    ) -> ExprKind {
        let text = Expr {
            line,
            kind: ExprKind::Str(self.symbols.intern(text)),
        };
        let method = Expr {
            line,
            kind: ExprKind::Attribute(text.into(), self.symbols.intern(method)),
        };
        ExprKind::Call(method.into(), arguments)
    }
}
