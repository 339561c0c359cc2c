//! The evaluator: its state, its limits and the order of the stages.

mod assumption;
mod attribute;
mod call;
mod class;
mod collection;
mod compare;
mod dictionary;
mod doubt;
mod exception;
mod expression;
pub mod hash_table;
mod import;
mod operator;
mod scope;
mod statement;
pub mod value;

use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use self::assumption::Flags;
pub use self::assumption::evaluate;
pub use self::call::Arguments;
use self::doubt::{Region, RegionKind};
use self::exception::Raised;
use self::import::Siblings;
use self::value::{Heap, List, ListId, Place, Scope, ScopeId, Unknown, UnknownId, Value};
use super::syntax::{Symbol, Symbols};
use super::{Defines, Host, RecordedCall, Source};

/// The stock script takes under 20,000.
const MAX_STEPS: usize = 3_000_000;
/// Of calls, blocks and expressions together.
const MAX_DEPTH: usize = 1_000;
/// Of a string in bytes, or a collection in items.
const MAX_SIZE: usize = 1_000_000;
const BYTES_PER_STEP: usize = 16;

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
    pub host: &'a Host,
    siblings: Siblings<'a>,
    pub defines: Defines,
    pub calls: Vec<RecordedCall>,
    flags: Flags,
    pub symbols: Symbols,
    pub heap: Heap,
    pub files: Vec<Arc<str>>,
    pub place: Place,
    pub scope: ScopeId,
    builtins: ScopeId,
    modules: HashMap<Symbol, Value>,
    /// The attributes of the host's modules that were read or set so far.
    pub host_attributes: HashMap<(Symbol, Symbol), Value>,
    regions: Vec<Region>,
    /// What a bare `raise` raises.
    handling: Option<Raised>,
    /// How often a known value gave way to an unknown one.
    losses: usize,
    steps: usize,
    steps_of_earlier_runs: usize,
    depth: usize,
}

impl<'a> Machine<'a> {
    fn new(host: &'a Host, sibling: &'a dyn Fn(&str) -> Option<Source>, defines: Defines) -> Self {
        Self::assemble(host, Siblings::new(sibling), Symbols::default(), defines)
    }

    /// A machine for another run, which need not read or parse anything again.
    fn restarted(self) -> Self {
        Self {
            steps_of_earlier_runs: self.steps_in_all(),
            ..Self::assemble(self.host, self.siblings, self.symbols, self.defines)
        }
    }

    fn assemble(
        host: &'a Host,
        siblings: Siblings<'a>,
        symbols: Symbols,
        defines: Defines,
    ) -> Self {
        let mut heap = Heap::default();
        let builtins = Scope::default().store(&mut heap);
        let mut machine = Self {
            host,
            siblings,
            defines,
            calls: Vec::new(),
            flags: Flags::default(),
            symbols,
            heap,
            files: Vec::new(),
            place: Place::default(),
            scope: builtins,
            builtins,
            modules: HashMap::default(),
            host_attributes: HashMap::default(),
            regions: Vec::new(),
            handling: None,
            losses: 0,
            steps: 0,
            steps_of_earlier_runs: 0,
            depth: 0,
        };
        machine.define_exceptions();
        machine
    }

    /// Whether the script has stages or registers without any, or else why it failed.
    fn run(&mut self, script: &Source) -> Result<bool, UnknownId> {
        self.run_script(script).map_err(|stop| match stop {
            Stop::Fatal(cause) | Stop::Unknown(cause) | Stop::Raise(Raised { cause, .. }) => cause,
            Stop::Return(_) | Stop::Break | Stop::Continue => self.unknown(
                "`return`, `break` or `continue` has nothing to leave; fix the indentation",
            ),
        })
    }

    fn run_script(&mut self, script: &Source) -> Flow<bool> {
        let name = self.symbols.intern(self.host.script);
        self.scope = self.new_module(name);
        self.run_source(script)?;
        self.place = Place { file: 0, line: 1 };
        let table = self.symbols.intern(self.host.stages.table);
        match self.heap[self.scope].names.get(&table) {
            Some(&table) => self.run_stages(table).map(|()| true),
            None => Ok(!self.calls.is_empty()),
        }
    }

    fn run_stages(&mut self, table: Value) -> Flow<()> {
        // The host asks for each stage by name, so the order of the hashes plays no part.
        let mut stages = match self.known(table)? {
            Value::Dict(id) => self.heap[id].entries.values().copied().collect(),
            _ => self.entries(table)?,
        };
        for skipped in self.host.stages.skipped {
            let skipped = Value::Str(self.symbols.intern(skipped));
            stages.retain(|&(name, _)| name != skipped);
        }
        let first = Value::Str(self.symbols.intern(self.host.stages.first));
        stages.sort_by_key(|&(name, _)| name != first);
        for (_, stage) in stages {
            match stage {
                Value::Unknown(cause) => return Err(self.needed(cause, "a stage")),
                // How the host's own loader marks a stage that is not to run.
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
            for_lack_of: None,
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

    /// The error for an unknown that `dependent` cannot do without, at the place where it arose.
    pub fn needed(&mut self, unknown: UnknownId, dependent: &str) -> Stop {
        let unknown = &self.heap[unknown];
        let failure = Unknown {
            cause: format!("{} ({dependent} depends on it)", unknown.cause).into(),
            candidates: Vec::new(),
            ..*unknown
        };
        Stop::Fatal(failure.store(&mut self.heap))
    }

    fn steps_in_all(&self) -> usize {
        self.steps_of_earlier_runs.saturating_add(self.steps)
    }

    pub fn spend(&mut self, steps: usize) -> Flow<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > MAX_STEPS {
            return Err(self.fatal(format!(
                "the script is still running after {MAX_STEPS} steps; look for an endless loop"
            )));
        }
        Ok(())
    }

    /// To be asked before building something whose size the script chooses.
    pub fn allow_size(&mut self, size: usize) -> Flow<()> {
        if size > MAX_SIZE {
            return Err(self.fatal(format!(
                "a string or collection grows beyond {MAX_SIZE} items; make it smaller"
            )));
        }
        Ok(())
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
    pub fn read(&mut self, text: Symbol) -> Flow<Rc<[u8]>> {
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
        let list = List {
            items,
            spoiled: None,
        };
        Ok(kind(list.store(&mut self.heap)))
    }

    /// Whether a generator is being run, which happens here sooner than in Python.
    pub fn in_generator(&self) -> bool {
        self.regions
            .iter()
            .any(|region| region.kind == RegionKind::Generator)
    }
}
