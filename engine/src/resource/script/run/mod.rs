//! The evaluator: its state, its limits and the order of the stages.

mod attribute;
mod call;
mod collection;
mod compare;
mod doubt;
mod exception;
mod expression;
mod import;
mod operator;
mod scope;
mod statement;
pub mod value;

use std::sync::Arc;

use foldhash::HashMap;

pub use self::call::Arguments;
use self::doubt::{Region, RegionKind};
use self::exception::Raised;
use self::value::{Heap, List, ListId, Place, Scope, ScopeId, Unknown, UnknownId, Value};
use super::syntax::{Symbol, Symbols};
use super::{Defines, Registrations, ScriptError, Source};

/// The stock script takes under 20,000.
const MAX_STEPS: usize = 3_000_000;
/// Of calls, blocks and expressions together.
const MAX_DEPTH: usize = 1_000;
/// Of a string in bytes, or a collection in items.
const MAX_SIZE: usize = 1_000_000;
const BYTES_PER_STEP: usize = 16;

const STAGES: &str = "loadGameDataDict";
const SKIPPED_STAGES: [&str; 4] = ["SOUND", "EFFECT", "SKILL", "NPC"];

/// Why evaluation did not simply go on.
#[derive(Clone, Copy)]
pub enum Stop {
    /// Ends the evaluation, with this place and cause.
    Fatal(UnknownId),
    /// The operation in hand needed a value that is unknown, so its result is.
    Unknown(UnknownId),
    Raise(Raised),
    Return(Value),
    Break,
    Continue,
}

pub type Flow<T = Value> = Result<T, Stop>;

pub struct Machine<'a> {
    sibling: &'a dyn Fn(&str) -> Option<Source>,
    pub defines: &'a Defines,
    pub output: Registrations,
    pub symbols: Symbols,
    pub heap: Heap,
    pub files: Vec<Arc<str>>,
    pub place: Place,
    pub scope: ScopeId,
    builtins: ScopeId,
    modules: HashMap<Symbol, Value>,
    /// The attributes of the client's modules that were read or set so far.
    pub client_attributes: HashMap<(Symbol, Symbol), Value>,
    regions: Vec<Region>,
    /// What a bare `raise` raises.
    handling: Option<Raised>,
    /// How often a known value gave way to an unknown one.
    losses: usize,
    steps: usize,
    depth: usize,
}

impl<'a> Machine<'a> {
    pub fn new(sibling: &'a dyn Fn(&str) -> Option<Source>, defines: &'a Defines) -> Self {
        let mut heap = Heap::default();
        let builtins = Scope::default().store(&mut heap);
        let mut machine = Self {
            sibling,
            defines,
            output: Registrations::default(),
            symbols: Symbols::default(),
            heap,
            files: Vec::new(),
            place: Place::default(),
            scope: builtins,
            builtins,
            modules: HashMap::default(),
            client_attributes: HashMap::default(),
            regions: Vec::new(),
            handling: None,
            losses: 0,
            steps: 0,
            depth: 0,
        };
        machine.define_exceptions();
        machine
    }

    pub fn run(mut self, script: Source) -> Result<Registrations, ScriptError> {
        let failure = match self.run_stages(script) {
            Ok(()) => return Ok(self.output),
            Err(Stop::Fatal(cause) | Stop::Unknown(cause) | Stop::Raise(Raised { cause, .. })) => {
                cause
            }
            Err(Stop::Return(_) | Stop::Break | Stop::Continue) => self.unknown(
                "`return`, `break` or `continue` has nothing to leave; fix the indentation",
            ),
        };
        let Unknown { place, cause, .. } = &self.heap[failure];
        Err(ScriptError {
            file: self.files[place.file].clone(),
            line: place.line,
            cause: cause.to_string(),
        })
    }

    fn run_stages(&mut self, script: Source) -> Flow<()> {
        let name = self.symbols.intern("playersettingmodule");
        self.scope = self.new_module(name);
        self.run_source(&script)?;
        self.place = Place { file: 0, line: 1 };
        let table = self.symbols.intern(STAGES);
        let Some(&table) = self.heap[self.scope].names.get(&table) else {
            return Err(self.fatal(format!(
                "the script defines no `{STAGES}`; add one that maps \"INIT\" to a function"
            )));
        };
        let mut stages = self.entries(table)?;
        let init = Value::Str(self.symbols.intern("INIT"));
        let skipped = SKIPPED_STAGES.map(|name| Value::Str(self.symbols.intern(name)));
        stages.retain(|(name, _)| !skipped.contains(name));
        stages.sort_by_key(|&(name, _)| name != init);
        for (_, stage) in stages {
            match stage {
                Value::Unknown(cause) => return Err(self.needed(cause, "a stage")),
                // How the client's own loader marks a stage that is not to run.
                Value::None | Value::Int(0) => {}
                _ => {
                    let run = |this: &mut Self| this.call(stage, Arguments::default()).map(drop);
                    self.within(Region::new(RegionKind::Stage), run).0?;
                }
            }
        }
        Ok(())
    }

    pub fn unknown(&mut self, cause: impl AsRef<str>) -> UnknownId {
        // Causes quote the script's own strings, which can be long.
        let cause = cause.as_ref();
        let cause = cause[..cause.floor_char_boundary(1_000)].into();
        Unknown {
            place: self.place,
            cause,
            candidates: Vec::new(),
        }
        .store(&mut self.heap)
    }

    pub fn unsupported(&mut self, what: impl std::fmt::Display) -> Stop {
        Stop::Unknown(self.unknown(format!(
            "{what} cannot be evaluated; write the value out instead"
        )))
    }

    pub fn fatal(&mut self, cause: impl AsRef<str>) -> Stop {
        Stop::Fatal(self.unknown(cause))
    }

    /// The error for an unknown that `dependent` cannot do without. It points at where the unknown arose.
    pub fn needed(&mut self, unknown: UnknownId, dependent: &str) -> Stop {
        let Unknown { place, cause, .. } = &self.heap[unknown];
        let cause = format!("{cause} ({dependent} depends on it)");
        self.place = *place;
        self.fatal(cause)
    }

    pub fn spend(&mut self, steps: usize) -> Flow<()> {
        self.steps = self.steps.saturating_add(steps);
        match self.steps > MAX_STEPS {
            true => Err(self.fatal(format!(
                "the script is still running after {MAX_STEPS} steps; look for an endless loop"
            ))),
            false => Ok(()),
        }
    }

    /// To be asked before building something whose size the script chooses.
    pub fn allow_size(&mut self, size: usize) -> Flow<()> {
        match size > MAX_SIZE {
            true => Err(self.fatal(format!(
                "a string or collection grows beyond {MAX_SIZE} items; make it smaller"
            ))),
            false => Ok(()),
        }
    }

    /// Every recursion goes through here.
    pub fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        self.spend(1)?;
        if self.depth == MAX_DEPTH {
            return Err(self.fatal(format!(
                "calls or values nest over {MAX_DEPTH} levels deep; look for endless recursion"
            )));
        }
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        result
    }

    /// A string's bytes, paid for.
    pub fn read(&mut self, text: Symbol) -> Flow<std::rc::Rc<[u8]>> {
        let bytes = self.symbols.bytes(text);
        self.spend(bytes.len() / BYTES_PER_STEP)?;
        Ok(bytes)
    }

    pub fn new_str(&mut self, bytes: impl AsRef<[u8]>) -> Flow {
        self.allow_size(bytes.as_ref().len())?;
        self.spend(1 + bytes.as_ref().len() / BYTES_PER_STEP)?;
        Ok(Value::Str(self.symbols.intern(bytes)))
    }

    /// `kind` is `Value::List`, `Value::Tuple` or the like.
    pub fn new_sequence(&mut self, kind: fn(ListId) -> Value, items: Vec<Value>) -> Flow {
        self.allow_size(items.len())?;
        self.spend(items.len())?;
        Ok(kind(
            List {
                items,
                spoiled: None,
            }
            .store(&mut self.heap),
        ))
    }

    /// Whether a generator is being run, which happens here sooner than in Python.
    pub fn in_generator(&self) -> bool {
        self.regions
            .iter()
            .any(|region| region.kind == RegionKind::Generator)
    }
}
