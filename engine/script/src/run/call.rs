//! Calls.

use super::doubt::{Region, RegionKind};
use super::expression::Gathered;
use super::value::{FunctionId, Order, Scope, ScopeId, Value};
use super::{Flow, Machine, Stop};
use crate::syntax::Symbol;
use crate::syntax::ast::{Expr, ExprKind};

#[derive(Clone, Default)]
pub struct Arguments {
    pub positional: Vec<Value>,
    pub keywords: Vec<(Symbol, Value)>,
    /// Whether the keywords are in the order of a dictionary that held them, as after `**`.
    pub keywords_came_in_dict: bool,
    /// An unknown that stands for any further arguments.
    pub rest: Option<Value>,
}

impl Arguments {
    pub fn of(positional: impl Into<Vec<Value>>) -> Self {
        Self {
            positional: positional.into(),
            ..Self::default()
        }
    }

    pub fn values(&self) -> Vec<Value> {
        self.positional
            .iter()
            .copied()
            .chain(self.keywords.iter().map(|keyword| keyword.1))
            .chain(self.rest)
            .collect()
    }
}

impl Machine<'_> {
    pub(super) fn arguments(&mut self, expressions: &[Expr]) -> Flow<Arguments> {
        let [mut positional, mut named, mut spread] = std::array::from_fn(|_| Gathered::default());
        for expression in expressions {
            let gathered = match expression.kind {
                ExprKind::Pair(..) => &mut named,
                ExprKind::SpreadEntries(_) => &mut spread,
                _ => &mut positional,
            };
            self.gather_one(expression, gathered)?;
        }
        if let Some(cause) = positional.doubt.or(named.doubt).or(spread.doubt) {
            let all = [positional.items, named.items, spread.items].concat();
            let all = self.new_sequence(Value::Tuple, all)?;
            return Ok(Arguments {
                rest: Some(self.some_item(cause, all)?),
                ..Arguments::default()
            });
        }
        let mut arguments = Arguments::of(positional.items);
        arguments.keywords = self.keywords_of(&named)?;
        if !spread.items.is_empty() {
            arguments.keywords = self.join_keywords(&spread, &arguments.keywords)?;
            arguments.keywords_came_in_dict = true;
        }
        Ok(arguments)
    }

    fn keywords_of(&mut self, gathered: &Gathered) -> Flow<Vec<(Symbol, Value)>> {
        let mut keywords = Vec::new();
        for &[name, value] in gathered.items.as_chunks().0 {
            keywords.push((self.symbol(name)?, value));
        }
        Ok(keywords)
    }

    /// Python adds the keywords that are written out to a copy of the dictionary after `**`.
    fn join_keywords(
        &mut self,
        spread: &Gathered,
        written: &[(Symbol, Value)],
    ) -> Flow<Vec<(Symbol, Value)>> {
        let spread = self.keywords_of(spread)?;
        if written.is_empty() {
            return Ok(spread);
        }
        let copy = self.new_table(Order::default());
        self.change_table(copy, |table| table.reserve(spread.len()))?;
        for (name, value) in spread {
            self.put(copy, Value::Str(name), value)?;
        }
        self.add_keywords(copy, written)
    }

    pub fn is_callable(&self, value: Value) -> bool {
        matches!(value, Value::Class(_)) || value.type_name() == "function"
    }

    pub fn call(&mut self, callee: Value, mut arguments: Arguments) -> Flow {
        self.nested(|this| match callee {
            Value::Registrar(registrar) => this.register(registrar, &arguments),
            Value::Stub(name, number) => Ok(this.call_stub(name, number)),
            Value::Function(function) => this.call_function(function, arguments),
            Value::Bound(id) => {
                let parts = this.items(Value::Tuple(id))?;
                arguments.positional.splice(..0, parts[1..].iter().copied());
                this.call(parts[0], arguments)
            }
            Value::Builtin(builtin) => {
                let result = this.call_builtin(builtin, &arguments);
                this.finish_native(result, &arguments)
            }
            Value::Method(name) => {
                let result = this.call_method(name, &arguments);
                this.finish_native(result, &arguments)
            }
            Value::Class(class) => this.instantiate(class, arguments),
            Value::Instance(_) => {
                let name = this.symbols.intern("__call__");
                this.attribute(callee, name)
                    .and_then(|method| this.call(method, arguments))
            }
            Value::Unknown(unknown) => this.call_unknown(unknown, &arguments),
            _ => Err(this.mismatch(callee, "a function")),
        })
    }

    /// A built-in that gave up may yet have called the functions that it was given, as `map` does.
    fn finish_native(&mut self, result: Flow, arguments: &Arguments) -> Flow {
        let Some(cause) = self.absorbable(result) else {
            return result;
        };
        let given = arguments.values();
        let mut sources = given.clone();
        for &argument in &given {
            if argument.may_register() {
                let mut others = given.clone();
                others.retain(|&other| other != argument);
                sources.push(self.call_blindly(argument, cause, &others)?);
            }
        }
        let sources = self.new_sequence(Value::Tuple, sources)?;
        self.some_item(cause, sources)
    }

    fn instantiate(&mut self, class: ScopeId, mut arguments: Arguments) -> Flow {
        arguments.keywords = self.keywords_through_dict(&arguments)?;
        let ancestors = self.lineage(Value::Class(class));
        self.spend(ancestors.len())?;
        let attributes = Scope {
            ancestors,
            ..Scope::default()
        };
        let instance = Value::Instance(attributes.store(&mut self.heap));
        if let Some(initialiser) = self.special_method(instance, "__init__")? {
            self.call(initialiser, arguments)?;
        }
        Ok(instance)
    }

    fn call_function(&mut self, id: FunctionId, mut arguments: Arguments) -> Flow {
        let function = Value::Function(id);
        // In doubt, recursion may never reach its base case. One level with unknown arguments
        // covers all the rest.
        if let Some(cause) = self.doubt() {
            let regions = self.regions.iter();
            let doubtful = regions.skip_while(|region| region.doubt.is_none());
            let own_calls = doubtful.filter(|region| region.kind == RegionKind::Call(id));
            match own_calls.count() {
                0 => {}
                1 => {
                    arguments = Arguments {
                        rest: Some(self.blur(cause, &arguments.values())?),
                        ..Arguments::default()
                    }
                }
                _ => return self.blur(cause, &[]),
            }
        }
        let values = self.match_parameters(id, &arguments);
        if let Some(cause) = self.absorbable(values.as_ref().map_err(|&stop| stop)) {
            return self.call_blindly(function, cause, &arguments.values());
        }
        let (values, code) = (values?, self.heap[id].code.clone());
        let scope = self.new_scope(self.heap[id].closure);
        self.in_scope(scope, |this| {
            this.place.file = this.heap[id].file;
            for (parameter, value) in code.parameters.iter().zip(values) {
                match parameter.target.kind {
                    ExprKind::Name(name) => _ = this.heap[scope].names.insert(name, value),
                    _ => this.assign(&parameter.target, value)?,
                }
            }
            if !code.is_generator {
                return this.run_body(id);
            }
            let (flow, region) = this.within(Region::new(RegionKind::Generator), |this| {
                this.run_body(id).map(drop)
            });
            flow?;
            match region.doubt {
                Some(cause) => this.blur(cause, &region.values),
                None => this.new_sequence(Value::List, region.values),
            }
        })
    }

    fn run_body(&mut self, id: FunctionId) -> Flow {
        let code = self.heap[id].code.clone();
        let (flow, mut region) = self.within(Region::new(RegionKind::Call(id)), |this| {
            this.block(&code.body)
        });
        let result = match flow {
            Ok(()) => Value::None,
            Err(Stop::Return(value)) => value,
            Err(Stop::Break | Stop::Continue) => {
                return Err(
                    self.fatal("`break` or `continue` is outside a loop; fix the indentation")
                );
            }
            Err(stop) => return Err(stop),
        };
        let Some(cause) = region.doubt else {
            return Ok(result);
        };
        region.values.push(result);
        self.blur(cause, &region.values)
    }

    /// A value for each parameter.
    fn match_parameters(&mut self, id: FunctionId, arguments: &Arguments) -> Flow<Vec<Value>> {
        let code = self.heap[id].code.clone();
        self.spend(code.parameters.len() * (1 + arguments.keywords.len()))?;
        let mut positional = arguments.positional.iter().copied();
        let mut keywords = arguments.keywords.clone();
        let mut values = Vec::with_capacity(code.parameters.len());
        for (index, parameter) in code.parameters.iter().enumerate() {
            values.extend(match (&parameter.target.kind, arguments.rest) {
                (ExprKind::Spread(_) | ExprKind::SpreadEntries(_), Some(rest)) => Some(rest),
                (ExprKind::Spread(_), _) => {
                    Some(self.new_sequence(Value::Tuple, positional.by_ref().collect())?)
                }
                (ExprKind::SpreadEntries(_), _) => {
                    let entries = keywords.drain(..).map(|(name, it)| (Value::Str(name), it));
                    Some(Value::Dict(self.new_dict(Order::default(), entries)?))
                }
                (target, rest) => {
                    let is_target = |name| matches!(*target, ExprKind::Name(own) if own == name);
                    let named = keywords.iter().position(|&(name, _)| is_target(name));
                    let by_name = || named.map(|at| keywords.remove(at).1);
                    let given = positional.next().or_else(by_name);
                    given.or(rest).or(self.heap[id].defaults[index])
                }
            });
        }
        if values.len() == code.parameters.len()
            && (arguments.rest.is_some() || positional.len() + keywords.len() == 0)
        {
            return Ok(values);
        }
        let name = self.symbols.text(code.name);
        Err(self.fault(
            "TypeError",
            format_args!("the arguments do not fit the parameters of `{name}`"),
        ))
    }
}
