//! The built-in functions that deal with objects, names and code.

use super::Builtin;
use crate::run::value::{Assumption, Order, Scope, ScopeId, Value};
use crate::run::{Arguments, Flow, Machine, Stop};

impl Machine<'_> {
    pub(super) fn on_objects(&mut self, builtin: Builtin, values: &[Value]) -> Flow {
        use Builtin as B;
        match (builtin, values) {
            (B::Getattr, &[object, Value::Unknown(cause), ..]) => {
                self.some_attribute(object, cause)
            }
            (B::Getattr, &[object, name]) => self
                .symbol(name)
                .and_then(|name| self.attribute(object, name)),
            (B::Getattr, &[object, name, default]) => {
                Ok(self.probe(object, name)?.unwrap_or(default))
            }
            (B::Hasattr, &[object, name]) => {
                let found = self.probe(object, name)?;
                found
                    .map(|value| self.known(value))
                    .transpose()
                    .map(|found| Value::Bool(found.is_some()))
            }
            (B::Setattr, &[object, name, value]) => self
                .symbol(name)
                .and_then(|name| self.set_attribute(object, name, value))
                .map(|()| Value::None),
            (B::Callable, &[value]) => {
                let is_host_function = matches!(self.known(value)?, Value::Stub(..));
                Ok(Value::Bool(
                    is_host_function
                        || self.is_callable(value)
                        || self.special_method(value, "__call__")?.is_some(),
                ))
            }
            (B::Type, &[value]) => self.type_of(value),
            (B::Isinstance, &[value, classes]) => {
                let classes = if let Value::Tuple(_) = classes {
                    self.items(classes)?
                } else {
                    vec![classes]
                };
                classes
                    .iter()
                    .try_for_each(|&class| self.known(class).map(drop))?;
                let mut lineage = self.type_of(value).map(|class| self.lineage(class))?;
                lineage.extend(matches!(value, Value::Bool(_)).then_some(Value::Builtin(B::Int)));
                Ok(Value::Bool(
                    classes.iter().any(|class| lineage.contains(class)),
                ))
            }
            (B::Staticmethod | B::Classmethod | B::Property, &[Value::Function(function), ..]) => {
                Ok(Value::Descriptor(builtin, function))
            }
            (B::Super, &[Value::Class(class), Value::Instance(instance)]) => {
                Ok(Value::Super(class, instance))
            }
            (B::Super, []) => {
                Err(self
                    .fatal("`super()` needs its arguments in Python 2; write `super(Class, self)`"))
            }
            (B::Partial, [_, ..]) => self.new_sequence(Value::Bound, values.into()),
            (B::Apply, &[function, ref rest @ ..]) => {
                let mut arguments = Arguments::default();
                if let Some(&positional) = rest.first() {
                    arguments.positional = self.items(positional)?;
                }
                if let Some(&keywords) = rest.get(1) {
                    arguments.keywords_came_in_dict = true;
                    for (name, value) in self.entries(keywords)? {
                        arguments.keywords.push((self.symbol(name)?, value));
                    }
                }
                self.call(function, arguments)
            }
            (B::Import, &[name, ..]) => self.symbol(name).and_then(|name| self.import(name)),
            (B::Globals, []) => self.names_of(self.globals()),
            (B::Locals | B::Vars, []) => self.names_of(self.scope),
            (B::Vars, &[Value::Module(scope) | Value::Class(scope) | Value::Instance(scope)]) => {
                self.names_of(scope)
            }
            // The result may be any function in sight, which matters if it is called.
            (B::Eval, &[Value::Unknown(cause), ..]) => {
                self.some_attribute(Value::Module(self.globals()), cause)
            }
            (B::Eval | B::Exec | B::Execfile, &[code, ref names @ ..]) => {
                let (code, path) = (self.bytes(code)?, self.symbol(code)?);
                let path = self.symbols.text(path);
                self.with_names(names.first().copied(), |this| match builtin {
                    B::Execfile => this.run_file(&path),
                    _ => this.run_text(&code),
                })
            }
            _ => {
                values
                    .iter()
                    .try_for_each(|&value| self.known(value).map(drop))?;
                Err(self.unsupported(format_args!("`{builtin}` with these arguments")))
            }
        }
    }

    /// An attribute that the script is prepared to do without, as it must an unknown constant.
    fn probe(&mut self, object: Value, name: Value) -> Flow<Option<Value>> {
        let name = self.symbol(name)?;
        let found = self.find_attribute(object, name)?;
        if let (Value::Stub(..), Some(Value::Unknown(id))) = (object, found)
            && let Some(Assumption::Constant(constant)) = self.heap[id].for_lack_of
        {
            self.assume_false(constant)?;
            return Ok(None);
        }
        Ok(found)
    }

    fn type_of(&mut self, value: Value) -> Flow {
        match self.known(value)? {
            Value::Instance(id) if let Some(&class) = self.heap[id].ancestors.first() => Ok(class),
            // A type without a built-in name can still be compared.
            _ => value
                .type_name()
                .parse()
                .map(Value::Builtin)
                .or_else(|_| self.new_str(value.type_name())),
        }
    }

    fn names_of(&mut self, scope: ScopeId) -> Flow {
        let names: Vec<_> = self.heap[scope]
            .names
            .iter()
            .map(|(&name, &value)| (Value::Str(name), value))
            .collect();
        // Python keeps further names there, which move the others.
        let id = self.new_dict(Order::Unknown, names)?;
        self.heap[id].mirrors = Some(scope);
        Ok(Value::Dict(id))
    }

    /// Runs code with a dictionary as its variables.
    fn with_names(&mut self, names: Option<Value>, run: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let Some(names @ Value::Dict(id)) = names else {
            return run(self);
        };
        if let Some(scope) = self.heap[id].mirrors {
            return self.in_scope(scope, run);
        }
        let scope = Scope::default().store(&mut self.heap);
        for (name, value) in self.entries(names)? {
            let name = self.symbol(name)?;
            self.heap[scope].names.insert(name, value);
        }
        let result = self.in_scope(scope, run);
        if let Err(Stop::Unknown(cause)) = result {
            self.spoil(names, cause, &[])?;
        }
        for (name, value) in self.heap[scope].names.clone() {
            self.set_item(names, Value::Str(name), Some(value))?;
        }
        result
    }
}
