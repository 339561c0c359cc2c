//! The modules that are built into the host.

use super::{Builtin, among};
use crate::run::value::{Assumption, Value};
use crate::run::{Arguments, Flow, Machine, Stop};
use crate::syntax::Symbol;
use crate::{Argument, Constant, Parameter, RecordedCall, Signature};

/// Python's own modules. Taking their results as 0 would be a guess, so they are unknown.
const STANDARD_MODULES: &str = "ast base64 binascii bisect cPickle cStringIO codecs collections \
    ConfigParser copy csv datetime enum functools glob hashlib imp importlib inspect io itertools \
    json marshal math operator os pickle platform random re shutil string StringIO struct sys \
    time traceback types typing weakref zlib";

/// A loop can make a dotted name ever longer.
const MAX_NAME_BYTES: usize = 200;

/// A function whose calls are recorded, by its place among the host's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Registrar(usize);

impl Machine<'_> {
    /// The registrars whose name passes the test.
    pub fn registrars(&self, test: impl Fn(&str) -> bool) -> Vec<Value> {
        let signatures = self.host.registrars.iter().enumerate();
        signatures
            .filter(|(_, signature)| test(signature.name))
            .map(|(index, _)| Value::Registrar(Registrar(index)))
            .collect()
    }

    pub fn registrars_of(&self, object: Value) -> Vec<Value> {
        match object {
            Value::Stub(name, _) if self.symbols.text(name) == self.host.registry => {
                self.registrars(|_| true)
            }
            _ => Vec::new(),
        }
    }

    /// What the defines say that a dotted name is, or that calling it returns.
    pub fn define_of(&self, path: &str) -> Option<i64> {
        let path = path.trim_end_matches("()");
        let called = || self.defines.get(&format!("{path}()"));
        self.defines.get(path).or_else(called).copied()
    }

    /// What the defines say that `module.name` is.
    pub fn defined(&mut self, module: Symbol, name: Symbol) -> Option<Value> {
        if self.defines.is_empty() {
            return None;
        }
        let path = format!("{}.{}", self.symbols.text(module), self.symbols.text(name));
        let number = self.define_of(&path)?;
        Some(Value::Stub(self.symbols.intern(path), number))
    }

    pub fn host_attribute(&mut self, owner: Symbol, name: Symbol) -> Value {
        if let Some(&value) = self.host_attributes.get(&(owner, name)) {
            return value;
        }
        let defined = self.defined(owner, name);
        let value = defined.unwrap_or_else(|| self.usual_attribute(owner, name));
        // An unknown carries the line that it arose on, so each use gets its own.
        if !matches!(value, Value::Unknown(_)) {
            self.host_attributes.insert((owner, name), value);
        }
        value
    }

    fn usual_attribute(&mut self, owner: Symbol, name: Symbol) -> Value {
        let (owner, name) = (self.symbols.text(owner), self.symbols.text(name));
        if owner == self.host.registry
            && let [registrar] = self.registrars(|known| known == name)[..]
        {
            return registrar;
        }
        let path = format!("{owner}.{name}");
        let symbol = self
            .symbols
            .intern(&path[..path.floor_char_boundary(MAX_NAME_BYTES)]);
        match ((self.host.constant)(&owner, &name), path.as_str()) {
            (Some(Constant::Known(number)), _) => Value::Int(number),
            (Some(Constant::Unknown), _) => {
                Value::Unknown(self.unknown_for_lack_of(Assumption::Constant(symbol)))
            }
            (_, "collections.OrderedDict") => Value::Builtin(Builtin::OrderedDict),
            (_, "functools.partial") => Value::Builtin(Builtin::Partial),
            (_, "functools.reduce") => Value::Builtin(Builtin::Reduce),
            (_, "importlib.import_module") => Value::Builtin(Builtin::Import),
            _ if among(STANDARD_MODULES, &owner) => {
                let cause = format!("`{path}` cannot be evaluated; write the value out instead");
                Value::Unknown(self.unknown(cause))
            }
            _ => Value::Stub(symbol, 0),
        }
    }

    pub fn call_stub(&mut self, name: Symbol, number: i64) -> Value {
        let called = format!("{}()", self.symbols.text(name).trim_end_matches("()"));
        Value::Stub(self.symbols.intern(called), number)
    }

    pub fn register(&mut self, registrar: Registrar, arguments: &Arguments) -> Flow {
        let signature = self.host.registrars[registrar.0];
        let read = match self.doubt() {
            Some(cause) => Err(Stop::Unknown(cause)),
            None if self.in_generator() => {
                Err(self.fatal("a generator registers, so the order is unclear; use a plain loop"))
            }
            None => self.read_arguments(signature, arguments),
        };
        let (file, line) = (self.files[self.place.file].clone(), self.place.line);
        let arguments = read.map_err(|stop| {
            let name = self.full_name(signature);
            match stop {
                Stop::Unknown(cause) => self.needed(cause, &format!("{name} at {file}:{line}")),
                Stop::Raise(raised) => self.needed(raised.cause, &name),
                other => other,
            }
        })?;
        self.calls.push(RecordedCall {
            file,
            line,
            registrar: signature.name,
            arguments,
        });
        Ok(Value::Int(0))
    }

    fn full_name(&self, signature: Signature) -> String {
        format!("{}.{}", self.host.registry, signature.name)
    }

    fn read_arguments(&mut self, signature: Signature, given: &Arguments) -> Flow<Vec<Argument>> {
        if !given.keywords.is_empty() {
            let name = self.full_name(signature);
            let cause = format!("{name} takes no keyword arguments; pass them in order");
            return Err(self.fatal(cause));
        }
        let mut arguments = Vec::new();
        for (index, &parameter) in signature.parameters.iter().enumerate() {
            let value = given.positional.get(index).copied().or(given.rest);
            arguments.push(match (parameter, value) {
                (Parameter::OptionalInt, None) => break,
                (_, None) => {
                    let (name, place) = (self.full_name(signature), index + 1);
                    return Err(self.fatal(format!("{name} lacks argument {place}; add it")));
                }
                (Parameter::Text, Some(value)) => {
                    let text = self.symbol(value)?;
                    self.read(text)?;
                    Argument::Text(self.symbols.text(text))
                }
                (_, Some(Value::Float(number))) => Argument::Int(number.0 as i64),
                (_, Some(value)) => Argument::Int(self.int(value)?),
            });
        }
        Ok(arguments)
    }
}
