//! Running code that may or may not run.
//!
//! Where a condition is unknown, every path is run *in doubt*: what it assigns becomes unknown,
//! what it changes is spoiled, and a registration is an error. A `return`, `break`, `continue` or
//! `raise` in doubt puts all that it would have skipped in doubt. An unknown remembers the
//! functions and containers that went into it, so that calling or changing it does the same, in
//! doubt, to each of them.

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::exception::Raised;
use super::value::{FunctionId, Unknown, UnknownId, Value};
use super::{Arguments, Flow, Machine, Stop};

/// A loop in doubt is run until it loses no more values. The bound is for those that lose fresh
/// ones every time.
const MAX_DOUBTFUL_PASSES: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RegionKind {
    Branch,
    Iteration,
    Loop,
    Try,
    Call(FunctionId),
    Generator,
    Import,
    Stage,
}

/// A stretch of the evaluation that a jump can leave.
pub struct Region {
    pub kind: RegionKind,
    /// Why the rest of it may not run.
    pub doubt: Option<UnknownId>,
    /// The classes that a `try` catches, what a call may have returned, or what a generator
    /// yielded.
    pub values: Vec<Value>,
}

impl Region {
    pub fn new(kind: RegionKind) -> Self {
        Self {
            kind,
            doubt: None,
            values: Vec::new(),
        }
    }
}

impl Machine<'_> {
    pub fn doubt(&self) -> Option<UnknownId> {
        self.regions.iter().find_map(|region| region.doubt)
    }

    /// Runs `inner` and hands back the region. A jump past its end that was in doubt is left to the
    /// region it aims at.
    pub(super) fn within(
        &mut self,
        region: Region,
        inner: impl FnOnce(&mut Self) -> Flow<()>,
    ) -> (Flow<()>, Region) {
        self.regions.push(region);
        let mut flow = self.nested(inner);
        let ends_here = flow.is_err_and(|stop| self.target(stop) == Some(self.regions.len() - 1));
        let region = self
            .regions
            .pop()
            .expect("regions are pushed and popped in pairs");
        if let (Err(jump), Some(cause), false) = (flow, region.doubt, ends_here) {
            flow = self.jump_perhaps(jump, cause);
        }
        (flow, region)
    }

    /// The region that a jump ends.
    pub(super) fn target(&self, jump: Stop) -> Option<usize> {
        for (index, region) in self.regions.iter().enumerate().rev() {
            match (jump, region.kind) {
                (Stop::Break, RegionKind::Loop)
                | (Stop::Continue, RegionKind::Iteration)
                | (Stop::Return(_), RegionKind::Call(_)) => return Some(index),
                (Stop::Raise(Raised { exception, .. }), RegionKind::Try)
                    if region
                        .values
                        .iter()
                        .any(|&class| self.catches(class, exception)) =>
                {
                    return Some(index);
                }
                _ => {}
            }
        }
        None
    }

    /// An exception that nothing would catch is dropped: the client that the script comes from does
    /// start.
    pub(super) fn jump_perhaps(&mut self, jump: Stop, cause: UnknownId) -> Flow<()> {
        if let Stop::Fatal(_) = jump {
            return Err(jump);
        }
        if let Some(index) = self.target(jump) {
            self.regions[index].doubt.get_or_insert(cause);
            if let Stop::Return(value) = jump {
                self.regions[index].values.push(value);
            }
        }
        Ok(())
    }

    pub fn perhaps(
        &mut self,
        cause: UnknownId,
        inner: impl FnOnce(&mut Self) -> Flow<()>,
    ) -> Flow<()> {
        self.under(Some(cause), inner)
    }

    pub(super) fn under(
        &mut self,
        doubt: Option<UnknownId>,
        inner: impl FnOnce(&mut Self) -> Flow<()>,
    ) -> Flow<()> {
        let region = Region {
            doubt,
            ..Region::new(RegionKind::Branch)
        };
        self.within(region, inner).0
    }

    /// Runs a loop's body an unknown number of times.
    pub(super) fn perhaps_often(
        &mut self,
        cause: UnknownId,
        mut pass: impl FnMut(&mut Self) -> Flow<()>,
    ) -> Flow<()> {
        for _ in 0..MAX_DOUBTFUL_PASSES {
            let losses = self.losses;
            self.perhaps(cause, &mut pass)?;
            if self.losses == losses {
                break;
            }
        }
        Ok(())
    }

    /// An unknown with the cause of `cause` that might be any of `values`.
    pub fn blur(&mut self, cause: UnknownId, values: &[Value]) -> Flow {
        let mut candidates = IndexSet::<Value, RandomState>::default();
        for &value in values {
            match value {
                Value::Unknown(id) => {
                    self.spend(self.heap[id].candidates.len())?;
                    candidates.extend(&self.heap[id].candidates);
                }
                _ if value.is_scalar() => {}
                _ => _ = candidates.insert(value),
            }
        }
        self.spend(values.len())?;
        let original = &self.heap[cause];
        let unknown = Unknown {
            cause: original.cause.clone(),
            candidates: candidates.into_iter().collect(),
            ..*original
        };
        Ok(Value::Unknown(unknown.store(&mut self.heap)))
    }

    /// What a variable holds after `new` was assigned over `old`.
    pub fn overwrite(&mut self, old: Option<Value>, new: Value) -> Flow {
        let Some(cause) = self.doubt().filter(|_| old != Some(new)) else {
            return Ok(new);
        };
        self.losses += usize::from(!matches!(old, None | Some(Value::Unknown(_))));
        self.blur(cause, &[old.unwrap_or(Value::None), new])
    }

    /// Why nothing can be said about `value`, if that is so.
    pub fn uncertainty(&self, value: Value) -> Option<UnknownId> {
        match value {
            Value::Unknown(id) => Some(id),
            Value::List(id) => self.heap[id].spoiled,
            Value::Dict(id) | Value::Set(id) => self.heap[id].spoiled,
            _ => None,
        }
    }

    pub fn known(&self, value: Value) -> Flow {
        self.uncertainty(value)
            .map_or(Ok(value), |cause| Err(Stop::Unknown(cause)))
    }

    /// Notes that a container may have changed, and may now hold `added`.
    pub fn spoil(&mut self, container: Value, cause: UnknownId, added: &[Value]) -> Flow<()> {
        if let Value::Unknown(id) = container {
            for candidate in self.heap[id].candidates.clone() {
                self.spoil(candidate, cause, added)?;
            }
            return Ok(());
        }
        let before = self.uncertainty(container);
        let held = [added, before.map(Value::Unknown).as_slice()].concat();
        let after = self.blur(before.unwrap_or(cause), &held)?;
        let after = self.uncertainty(after);
        match container {
            Value::List(id) => self.heap[id].spoiled = after,
            Value::Dict(id) | Value::Set(id) => self.heap[id].spoiled = after,
            _ => return Ok(()),
        }
        self.losses += usize::from(before.is_none());
        Ok(())
    }

    /// Turns an operation that needed an unknown, or failed with nothing to catch it, into an
    /// unknown result.
    pub fn absorb(&mut self, result: Flow, operands: &[Value]) -> Flow {
        match self.absorbable(result) {
            Some(cause) => self.blur(cause, operands),
            None => result,
        }
    }

    pub(super) fn absorbable<T>(&self, result: Flow<T>) -> Option<UnknownId> {
        match result.err()? {
            Stop::Unknown(cause) => Some(cause),
            jump @ Stop::Raise(Raised {
                cause,
                deliberate: false,
                ..
            }) if self.target(jump).is_none() => Some(cause),
            _ => None,
        }
    }

    /// `value`, what it might be, and everything in those containers.
    pub(super) fn reachable(&mut self, value: Value) -> Flow<Vec<Value>> {
        let mut found = IndexSet::<Value, RandomState>::from_iter([value]);
        let mut next = 0;
        while let Some(&value) = found.get_index(next) {
            let mut inner = match value {
                Value::Tuple(id) | Value::List(id) => self.heap[id].items.clone(),
                Value::Dict(id) | Value::Set(id) => self.heap[id]
                    .entries
                    .values()
                    .flat_map(|&(k, v)| [k, v])
                    .collect(),
                _ => Vec::new(),
            };
            inner.extend(
                self.uncertainty(value)
                    .iter()
                    .flat_map(|&id| &self.heap[id].candidates),
            );
            self.spend(1 + inner.len())?;
            found.extend(inner.into_iter().filter(|value| !value.is_scalar()));
            next += 1;
        }
        Ok(found
            .into_iter()
            .filter(|value| !matches!(value, Value::Unknown(_)))
            .collect())
    }

    /// An unknown item of `container`.
    pub(super) fn some_item(&mut self, cause: UnknownId, container: Value) -> Flow {
        let mut reachable = self.reachable(container)?;
        reachable.retain(|&value| value != container);
        self.blur(cause, &reachable)
    }

    /// Calls something unknown. It may be any of its candidates, call back or change what it is
    /// given, or raise.
    pub fn call_unknown(&mut self, callee: UnknownId, arguments: &Arguments) -> Flow {
        let given = arguments.values();
        let mut results = given.clone();
        let candidates = self.heap[callee].candidates.clone();
        for &candidate in &candidates {
            if self.is_callable(candidate) {
                self.perhaps(callee, |this| {
                    results.push(this.call(candidate, arguments.clone())?);
                    Ok(())
                })?;
            }
        }
        if candidates.is_empty() {
            for &argument in &given {
                self.spoil(argument, callee, &[])?;
                if argument.may_register() {
                    self.call_blindly(argument, callee, &[])?;
                }
            }
        }
        let has_handlers =
            |region: &&mut Region| region.kind == RegionKind::Try && !region.values.is_empty();
        if let Some(region) = self.regions.iter_mut().rfind(has_handlers) {
            region.doubt.get_or_insert(callee);
        }
        self.blur(callee, &results)
    }

    /// Calls `callee` in doubt, with arguments of which we know only that they come from `sources`.
    pub(super) fn call_blindly(
        &mut self,
        callee: Value,
        cause: UnknownId,
        sources: &[Value],
    ) -> Flow {
        let sources = self.new_sequence(Value::Tuple, sources.into())?;
        let arguments = Arguments {
            rest: Some(self.some_item(cause, sources)?),
            ..Arguments::default()
        };
        let mut result = Value::None;
        self.perhaps(cause, |this| {
            this.call(callee, arguments).map(|value| result = value)
        })?;
        self.blur(cause, &[result])
    }
}
