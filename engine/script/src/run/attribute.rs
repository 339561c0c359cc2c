//! Reading and setting attributes.

use super::value::{UnknownId, Value};
use super::{Arguments, Flow, Machine};
use crate::library::{Builtin, has_method};
use crate::syntax::Symbol;

impl Machine<'_> {
    pub fn attribute(&mut self, object: Value, name: Symbol) -> Flow {
        self.find_attribute(object, name)?.ok_or_else(|| {
            let name = self.symbols.text(name);
            self.fault(
                "AttributeError",
                format_args!("this {} has no `{name}`", object.type_name()),
            )
        })
    }

    pub fn find_attribute(&mut self, object: Value, name: Symbol) -> Flow<Option<Value>> {
        match object {
            Value::Stub(module, _) => Ok(Some(self.host_attribute(module, name))),
            Value::Unknown(unknown) => self.attribute_of_unknown(unknown, name).map(Some),
            Value::Module(scope) => {
                let module = self.heap[scope].name;
                let defined = module.and_then(|module| self.defined(module, name));
                let found = defined.or(self.heap[scope].names.get(&name).copied());
                match (found, self.heap[scope].wildcards.last()) {
                    (None, Some(&module)) if !matches!(module, Value::Module(_)) => {
                        self.find_attribute(module, name)
                    }
                    _ => Ok(found),
                }
            }
            Value::Instance(scope) if let Some(&own) = self.heap[scope].names.get(&name) => {
                Ok(Some(own))
            }
            Value::Instance(scope) => {
                match self.inherited(object, self.heap[scope].ancestors.clone(), name)? {
                    None if let Some(fallback) = self.special_method(object, "__getattr__")? => {
                        self.call(fallback, Arguments::of([Value::Str(name)]))
                            .map(Some)
                    }
                    found => Ok(found),
                }
            }
            Value::Class(_) => self.inherited(object, self.lineage(object), name),
            Value::Super(class, instance) => {
                let after = self.heap[instance]
                    .ancestors
                    .iter()
                    .skip_while(|&&ancestor| ancestor != Value::Class(class));
                self.inherited(
                    Value::Instance(instance),
                    after.skip(1).copied().collect(),
                    name,
                )
            }
            Value::Function(id) if *self.symbols.bytes(name) == *b"__name__" => {
                Ok(Some(Value::Str(self.heap[id].code.name)))
            }
            Value::Builtin(Builtin::Str) => Ok(Some(Value::Method(name))),
            _ if has_method(object, &self.symbols.bytes(name)) => self
                .new_sequence(Value::Bound, vec![Value::Method(name), object])
                .map(Some),
            _ if self.is_callable(object) => Err(self.unsupported("an attribute of a function")),
            _ => Ok(None),
        }
    }

    /// A method such as `__init__`, if a class of the script gives `object` one.
    pub fn special_method(&mut self, object: Value, name: &str) -> Flow<Option<Value>> {
        let Value::Instance(scope) = object else {
            return Ok(None);
        };
        let name = self.symbols.intern(name);
        let mut classes = self.heap[scope].ancestors.clone();
        classes.retain(|class| matches!(class, Value::Class(_)));
        self.inherited(object, classes, name)
    }

    fn inherited(
        &mut self,
        receiver: Value,
        classes: Vec<Value>,
        name: Symbol,
    ) -> Flow<Option<Value>> {
        self.spend(classes.len())?;
        for class in classes {
            let Value::Class(class) = class else {
                let cause = self.uncertainty(class).unwrap_or_else(|| {
                    self.unknown(
                        "what a class inherits from a built-in one is not known; \
                         define it in the class",
                    )
                });
                return self.attribute_of_unknown(cause, name).map(Some);
            };
            if let Some(&member) = self.heap[class].names.get(&name) {
                return self.bind_member(receiver, member).map(Some);
            }
        }
        Ok(None)
    }

    fn bind_member(&mut self, receiver: Value, member: Value) -> Flow {
        match (member, receiver) {
            (Value::Function(_) | Value::Unknown(_), Value::Instance(_))
                if self.is_method(member) =>
            {
                self.new_sequence(Value::Bound, vec![member, receiver])
            }
            (Value::Descriptor(Builtin::Property, getter), Value::Instance(_)) => {
                self.call(Value::Function(getter), Arguments::of([receiver]))
            }
            (Value::Descriptor(Builtin::Classmethod, function), _) => {
                let class = if let Value::Instance(id) = receiver {
                    self.heap[id].ancestors[0]
                } else {
                    receiver
                };
                self.new_sequence(Value::Bound, vec![Value::Function(function), class])
            }
            (Value::Descriptor(_, function), _) => Ok(Value::Function(function)),
            _ => Ok(member),
        }
    }

    /// A function, even one that was defined in doubt.
    fn is_method(&self, member: Value) -> bool {
        let is_function = |value: &Value| matches!(value, Value::Function(_));
        match member {
            Value::Unknown(id) => self.heap[id].candidates.iter().any(is_function),
            _ => is_function(&member),
        }
    }

    fn attribute_of_unknown(&mut self, unknown: UnknownId, name: Symbol) -> Flow {
        // Whatever has a method named like a registrar may well be the registry.
        let text = self.symbols.text(name);
        let mut found = self.registrars(|registrar| registrar == text);
        for candidate in self.heap[unknown].candidates.clone() {
            match candidate {
                // A module that could not be parsed, but mentions this function.
                Value::Registrar(_) => found.push(candidate),
                _ => self.perhaps(unknown, |this| {
                    this.find_attribute(candidate, name)
                        .map(|value| found.extend(value))
                })?,
            }
        }
        self.blur(unknown, &found)
    }

    /// An attribute whose name is unknown.
    pub fn some_attribute(&mut self, object: Value, cause: UnknownId) -> Flow {
        let mut members = self.registrars_of(object);
        if let Value::Module(scope) | Value::Class(scope) | Value::Instance(scope) = object {
            for owner in self.lineage(Value::Class(scope)) {
                if let Value::Class(owner) = owner {
                    members.extend(self.heap[owner].names.values());
                }
            }
        }
        self.blur(cause, &members)
    }

    pub fn set_attribute(&mut self, object: Value, name: Symbol, value: Value) -> Flow<()> {
        match object {
            Value::Module(scope) | Value::Class(scope) | Value::Instance(scope) => {
                self.store(scope, name, value)
            }
            Value::Stub(module, _) => {
                let old = self.host_attribute(module, name);
                let value = self.overwrite(Some(old), value)?;
                self.host_attributes.insert((module, name), value);
                Ok(())
            }
            Value::Unknown(cause) => {
                let mut candidates = self.heap[cause].candidates.clone().into_iter();
                candidates.try_for_each(|object| {
                    self.perhaps(cause, |this| this.set_attribute(object, name, value))
                })
            }
            _ => Err(self.unsupported("an attribute of a built-in value")),
        }
    }
}
