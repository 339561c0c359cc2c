//! Modules, and code that is given as text.

use std::rc::Rc;
use std::sync::Arc;

use bstr::ByteSlice;
use foldhash::HashMap;

use super::doubt::{Region, RegionKind};
use super::value::{Place, Scope, ScopeId, Value};
use super::{Flow, Machine, Stop};
use crate::Source;
use crate::syntax::ast::{Alias, Block, StatementKind};
use crate::syntax::{self, Symbol, SyntaxError};

/// What starting a parser costs, in steps.
const PARSE_STEPS: usize = 100;

/// The files of the script's folder, each read and parsed once.
pub struct Siblings<'a> {
    read: &'a dyn Fn(&str) -> Option<Source>,
    by_name: HashMap<String, Option<Rc<Source>>>,
    parsed: HashMap<Arc<str>, Result<Rc<Block>, SyntaxError>>,
}

impl<'a> Siblings<'a> {
    pub fn new(read: &'a dyn Fn(&str) -> Option<Source>) -> Self {
        Self {
            read,
            by_name: HashMap::default(),
            parsed: HashMap::default(),
        }
    }
}

impl Machine<'_> {
    pub(super) fn new_module(&mut self, name: Symbol) -> ScopeId {
        let mut scope = Scope {
            name: Some(name),
            ..Scope::default()
        };
        scope
            .names
            .insert(self.symbols.intern("__name__"), Value::Str(name));
        let scope = scope.store(&mut self.heap);
        self.modules.insert(name, Value::Module(scope));
        scope
    }

    /// Parses a file and moves to it.
    fn open(&mut self, source: &Source) -> Flow<Rc<Block>> {
        self.place = Place {
            file: self.files.len(),
            line: 1,
        };
        self.files.push(source.path.clone());
        self.spend(PARSE_STEPS + source.bytes.len() / super::BYTES_PER_STEP)?;
        let parse = || syntax::parse(&source.bytes, None, &mut self.symbols).map(Rc::new);
        let parsed = self.siblings.parsed.entry(source.path.clone());
        parsed.or_insert_with(parse).clone().map_err(|error| {
            self.place.line = error.line;
            Stop::Unknown(self.unknown(error.cause))
        })
    }

    pub(super) fn run_source(&mut self, source: &Source) -> Flow<()> {
        let block = self.open(source)?;
        self.block(&block)
    }

    pub fn import(&mut self, name: Symbol) -> Flow {
        if let Some(&module) = self.modules.get(&name) {
            return Ok(module);
        }
        let text = self.symbols.text(name);
        let module = match text.as_str() {
            "__builtin__" | "builtins" => Value::Module(self.builtins),
            _ if let Some(source) = self.fetch(&text) => self.load(name, &source)?,
            _ => Value::Stub(name, 0),
        };
        self.modules.insert(name, module);
        Ok(module)
    }

    /// Only a plain name is asked for, so a script cannot reach outside its folder.
    fn fetch(&mut self, name: &str) -> Option<Rc<Source>> {
        let is_plain = !name.is_empty() && name.bytes().all(syntax::is_word_byte);
        let is_unread = |module: &&str| module.eq_ignore_ascii_case(name);
        if !is_plain
            || self.host.modules.contains(&name)
            || self.host.unread_modules.iter().any(is_unread)
        {
            return None;
        }
        let Siblings { read, by_name, .. } = &mut self.siblings;
        let source = by_name.entry(name.into());
        source.or_insert_with(|| read(name).map(Rc::new)).clone()
    }

    fn is_host_module(&self, name: Symbol) -> bool {
        self.host
            .modules
            .contains(&self.symbols.text(name).as_str())
    }

    fn load(&mut self, name: Symbol, source: &Source) -> Flow {
        let scope = self.new_module(name);
        self.in_scope(scope, |this| {
            let block = match this.open(source) {
                Ok(block) => block,
                Err(Stop::Unknown(cause)) => {
                    return this.blur(cause, &this.registrars_named_in(&source.bytes));
                }
                Err(stop) => return Err(stop),
            };
            // Whoever imports it later gets the same module, so neither this import's doubt nor its
            // handlers apply.
            let (doubt, calls) = (this.doubt(), this.calls.len());
            let outer = std::mem::take(&mut this.regions);
            let (flow, _) = this.within(Region::new(RegionKind::Import), |this| {
                this.run_module(&block)
            });
            this.regions = outer;
            match doubt {
                Some(cause) if this.calls.len() > calls => {
                    Err(this.needed(cause, "an import that registers"))
                }
                _ => flow.map(|()| Value::Module(scope)),
            }
        })
    }

    /// A module that raises would stop the client, so it does so only for lack of one. The rest of
    /// it is in doubt.
    fn run_module(&mut self, block: &Block) -> Flow<()> {
        block
            .chunks(1)
            .try_for_each(|statement| match self.block(statement) {
                Err(Stop::Raise(raised)) => {
                    self.regions[0].doubt.get_or_insert(raised.cause);
                    Ok(())
                }
                Err(Stop::Return(_) | Stop::Break | Stop::Continue) => Ok(()),
                flow => flow,
            })
    }

    pub(super) fn import_as(&mut self, alias: &Alias) -> Flow<()> {
        let module = match self.import(alias.name)? {
            // Some clients rename their modules, and their scripts rename them back.
            Value::Stub(name, _)
                if !self.is_host_module(name) && self.is_host_module(alias.bound_as) =>
            {
                Value::Stub(alias.bound_as, 0)
            }
            module => module,
        };
        self.bind(alias.bound_as, module)
    }

    pub(super) fn import_from(&mut self, module: Symbol, names: &[Alias]) -> Flow<()> {
        let module = self.import(module)?;
        for alias in names {
            let value = self
                .find_attribute(module, alias.name)
                .transpose()
                .unwrap_or_else(|| {
                    let name = self.symbols.text(alias.name);
                    Err(self.fault("ImportError", format_args!("the module has no `{name}`")))
                });
            let value = self.absorb(value, &[])?;
            self.bind(alias.bound_as, value)?;
        }
        if names.is_empty() {
            self.import_all(module)
        } else {
            Ok(())
        }
    }

    fn import_all(&mut self, module: Value) -> Flow<()> {
        let mut wildcards = vec![module];
        if let Value::Module(scope) = module {
            wildcards = self.heap[scope].wildcards.clone();
            let listed = self.symbols.intern("__all__");
            let names = match self.heap[scope].names.get(&listed) {
                Some(&listed) => self
                    .items(listed)?
                    .into_iter()
                    .map(|name| self.symbol(name))
                    .collect::<Flow<_>>()?,
                None => {
                    let names = self.heap[scope].names.keys().copied();
                    names
                        .filter(|&name| !self.symbols.bytes(name).starts_with(b"_"))
                        .collect::<Vec<_>>()
                }
            };
            self.spend(names.len())?;
            for name in names {
                let value = self.attribute(module, name)?;
                self.bind(name, value)?;
            }
        }
        let known = &mut self.heap[self.scope].wildcards;
        known.retain(|module| !wildcards.contains(module));
        known.extend(wildcards);
        Ok(())
    }

    /// `execfile`, which can reach the script's folder only.
    pub fn run_file(&mut self, path: &str) -> Flow {
        let Some(source) = path.strip_suffix(".py").and_then(|name| self.fetch(name)) else {
            return Err(self.unsupported(format_args!("the file `{path}`")));
        };
        match self.in_scope(self.scope, |this| this.run_source(&source)) {
            Err(Stop::Unknown(cause)) => self.unreadable_code(cause, &source.bytes),
            flow => flow.map(|()| Value::None),
        }
    }

    /// `exec` and `eval`.
    pub fn run_text(&mut self, code: &[u8]) -> Flow {
        self.spend(PARSE_STEPS + code.len())?;
        // Everything in it is reported at the line that runs it.
        let Ok(block) = syntax::parse(
            code.trim_ascii_start(),
            Some(self.place.line),
            &mut self.symbols,
        ) else {
            let cause =
                self.unknown("the text given to `exec` or `eval` is not Python; fix its syntax");
            return self.unreadable_code(cause, code);
        };
        match &block[..] {
            [only] if let StatementKind::Evaluate(expression) = &only.kind => {
                self.evaluate(expression)
            }
            _ => self.block(&block).map(|()| Value::None),
        }
    }

    fn unreadable_code(&mut self, cause: super::value::UnknownId, code: &[u8]) -> Flow {
        if self.registrars_named_in(code).is_empty() {
            return Ok(Value::Unknown(cause));
        }
        Err(self.needed(cause, "code that registers"))
    }

    fn registrars_named_in(&self, code: &[u8]) -> Vec<Value> {
        self.registrars(|name| code.contains_str(name))
    }
}
