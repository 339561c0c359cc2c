//! Expressions.

use super::doubt::{Region, RegionKind};
use super::hash_table::HashTable;
use super::value::{Function, Order, UnknownId, Value};
use super::{Flow, Machine, Stop};
use crate::syntax::ast::{Clause, Comparison, Expr, ExprKind, Shape};

/// The items of a collection that is being built. A dictionary's are keys and values in turn.
#[derive(Default)]
pub struct Gathered {
    pub items: Vec<Value>,
    /// Why there may be more or fewer.
    pub doubt: Option<UnknownId>,
}

impl Machine<'_> {
    pub(super) fn evaluate(&mut self, expression: &Expr) -> Flow {
        let outer = std::mem::replace(&mut self.place.line, expression.line);
        let result = self.nested(|this| this.expression(&expression.kind));
        self.place.line = outer;
        self.absorb(result, &[])
    }

    fn expression(&mut self, expression: &ExprKind) -> Flow {
        use ExprKind as E;
        match expression {
            E::None => Ok(Value::None),
            E::Bool(flag) => Ok(Value::Bool(*flag)),
            E::Int(number) => Ok(Value::Int(*number)),
            E::Float(number) => Ok(Value::float(*number)),
            E::Str(text) => Ok(Value::Str(*text)),
            E::Name(name) => self.lookup(*name),
            E::Attribute(object, name) => {
                let object = self.evaluate(object)?;
                self.attribute(object, *name)
            }
            E::Subscript(container, index) => {
                let (container, index) = (self.evaluate(container)?, self.evaluate(index)?);
                self.item(container, index)
            }
            E::Slice(bounds) => {
                let bounds = self.gather(&bounds[..])?;
                self.new_sequence(Value::Slice, bounds.items)
            }
            E::Call(callee, arguments) => {
                let (callee, arguments) = (self.evaluate(callee)?, self.arguments(arguments)?);
                self.call(callee, arguments)
            }
            E::Collection(shape, items) => {
                let gathered = self.gather(items)?;
                self.build(*shape, gathered, items.len())
            }
            E::Comprehension(shape, element, clauses) => {
                self.comprehension(*shape, element, clauses)
            }
            E::Not(operand) => self
                .test(operand)?
                .map(|holds| Value::Bool(!holds))
                .map_err(Stop::Unknown),
            E::Binary(left, operator, right) => {
                let (left, right) = (self.evaluate(left)?, self.evaluate(right)?);
                let result = self.binary(left, *operator, right);
                self.absorb(result, &[left, right])
            }
            E::And(left, right) => self.short_circuit(left, false, right),
            E::Or(left, right) => self.short_circuit(left, true, right),
            E::Compare(first, links) => self.comparisons(first, links),
            E::Conditional {
                condition,
                then,
                otherwise,
            } => match self.test(condition)? {
                Ok(holds) => self.evaluate(if holds { then } else { otherwise }),
                Err(cause) => {
                    let either = [
                        self.evaluate_perhaps(cause, then)?,
                        self.evaluate_perhaps(cause, otherwise)?,
                    ];
                    self.blur(cause, &either)
                }
            },
            E::Bind(name, value) => {
                let value = self.evaluate(value)?;
                self.bind(*name, value).map(|()| value)
            }
            E::Yield(value) => self.yield_items(value),
            E::Function(code) => {
                let mut defaults = Vec::new();
                for parameter in &code.parameters {
                    let default = parameter.default.as_ref();
                    defaults.push(default.map(|value| self.evaluate(value)).transpose()?);
                }
                self.spend(code.parameters.len())?;
                let function = Function {
                    code: code.clone(),
                    defaults,
                    closure: self.closure(),
                    file: self.place.file,
                };
                Ok(Value::Function(function.store(&mut self.heap)))
            }
            E::Class { name, bases, body } => {
                let bases = self.arguments(bases)?.positional;
                self.define_class(*name, &bases, body)
            }
            E::Spread(_) | E::SpreadEntries(_) | E::Pair(..) => {
                Err(self.unsupported("`*` in this place"))
            }
            E::Unsupported(what) => Err(self.unsupported(what)),
            E::Refused(what) => {
                Err(self.fatal(format!("{what} is not supported; rewrite it more simply")))
            }
        }
    }

    fn evaluate_perhaps(&mut self, cause: UnknownId, expression: &Expr) -> Flow {
        let mut result = Value::Unknown(cause);
        self.perhaps(cause, |this| {
            this.evaluate(expression).map(|value| result = value)
        })?;
        Ok(result)
    }

    fn short_circuit(&mut self, left: &Expr, stops_at: bool, right: &Expr) -> Flow {
        let left = self.evaluate(left)?;
        match self.decide(left)? {
            Ok(truth) if truth == stops_at => Ok(left),
            Ok(_) => self.evaluate(right),
            Err(cause) => match self.evaluate_perhaps(cause, right)? {
                // `unknown and app.ENABLE_X` is false either way.
                right if !stops_at && right.as_int() == Some(0) && self.rely_on(right).is_ok() => {
                    Ok(right)
                }
                right => self.blur(cause, &[left, right]),
            },
        }
    }

    fn comparisons(&mut self, first: &Expr, links: &[(Comparison, Expr)]) -> Flow {
        let mut left = self.evaluate(first)?;
        for (comparison, right) in links {
            let right = self.evaluate(right)?;
            if !self.compare(left, *comparison, right)? {
                return Ok(Value::Bool(false));
            }
            left = right;
        }
        Ok(Value::Bool(true))
    }

    fn gather(&mut self, items: &[Expr]) -> Flow<Gathered> {
        let mut gathered = Gathered::default();
        items
            .iter()
            .try_for_each(|item| self.gather_one(item, &mut gathered))?;
        Ok(gathered)
    }

    pub(super) fn gather_one(&mut self, item: &Expr, gathered: &mut Gathered) -> Flow<()> {
        match &item.kind {
            ExprKind::Pair(key, value) => gathered
                .items
                .extend([self.evaluate(key)?, self.evaluate(value)?]),
            ExprKind::Spread(source) | ExprKind::SpreadEntries(source) => {
                let source = self.evaluate(source)?;
                let items = match item.kind {
                    ExprKind::Spread(_) => self.items(source),
                    _ => self
                        .entries(source)
                        .map(|entries| entries.into_iter().flat_map(<[_; 2]>::from).collect()),
                };
                match self.absorbable(items.as_ref().map_err(|&stop| stop)) {
                    Some(cause) => {
                        gathered.doubt = Some(cause);
                        gathered.items.extend([source; 2]);
                    }
                    None => gathered.items.extend(items?),
                }
            }
            _ => gathered.items.push(self.evaluate(item)?),
        }
        Ok(())
    }

    /// `written` is the number of items in a literal, for which a dictionary makes room at once.
    fn build(&mut self, shape: Shape, gathered: Gathered, written: usize) -> Flow {
        let Gathered { items, doubt } = gathered;
        match (doubt, shape) {
            (Some(cause), _) => self.blur(cause, &items),
            (_, Shape::Tuple) => self.new_sequence(Value::Tuple, items),
            (_, Shape::List | Shape::Generator) => self.new_sequence(Value::List, items),
            (_, Shape::Set) => self.new_set(items),
            (_, Shape::Dict) => {
                let order = Order::Hashed(HashTable::for_literal(written));
                let entries = items.as_chunks().0.iter().map(|&[key, value]| (key, value));
                self.new_dict(order, entries).map(Value::Dict)
            }
        }
    }

    fn comprehension(&mut self, shape: Shape, element: &Expr, clauses: &[Clause]) -> Flow {
        // As in Python 2, the variables of a list comprehension are those of the code around it.
        let scope = if shape == Shape::List {
            self.scope
        } else {
            self.new_scope(self.scope)
        };
        let region = Region::new(if shape == Shape::Generator {
            RegionKind::Generator
        } else {
            RegionKind::Branch
        });
        let mut gathered = Gathered::default();
        self.in_scope(scope, |this| {
            this.within(region, |this| this.clauses(clauses, element, &mut gathered))
                .0
        })?;
        self.build(shape, gathered, 0)
    }

    fn clauses(&mut self, clauses: &[Clause], element: &Expr, gathered: &mut Gathered) -> Flow<()> {
        match clauses {
            [] => {
                gathered.doubt = gathered.doubt.or(self.doubt());
                self.gather_one(element, gathered)
            }
            [Clause::If(condition), rest @ ..] => match self.test(condition)? {
                Ok(false) => Ok(()),
                holds => self.under(holds.err(), |this| this.clauses(rest, element, gathered)),
            },
            [Clause::For { target, items }, rest @ ..] => {
                let items = self.evaluate(items)?;
                let mut body = |this: &mut Self, item| {
                    this.assign(target, item)?;
                    this.clauses(rest, element, gathered)
                };
                self.for_each(items, &mut body).map(drop)
            }
        }
    }

    fn yield_items(&mut self, value: &Expr) -> Flow {
        let mut gathered = Gathered {
            items: Vec::new(),
            doubt: self.doubt(),
        };
        self.gather_one(value, &mut gathered)?;
        let Some(generator) = self
            .regions
            .iter_mut()
            .rfind(|region| region.kind == RegionKind::Generator)
        else {
            return Err(self.fatal("`yield` is outside a function; fix the indentation"));
        };
        generator.values.extend(gathered.items);
        generator.doubt = generator.doubt.or(gathered.doubt);
        Ok(Value::None)
    }
}
