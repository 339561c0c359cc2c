//! Statements and loops.

use super::doubt::{Region, RegionKind};
use super::value::{UnknownId, Value};
use super::{Arguments, Flow, Machine, Stop};
use crate::syntax::ast::{Block, Expr, ExprKind, Operator, Statement, StatementKind};

/// A `while` that runs longer while a sibling is imported is left as unknown, so that the import
/// stays harmless.
const MAX_PASSES_ON_IMPORT: usize = 5_000;

/// How a loop ended.
pub enum Ending {
    Exhausted,
    Broken,
    Unknown(UnknownId),
}

impl Machine<'_> {
    pub(super) fn block(&mut self, block: &[Statement]) -> Flow<()> {
        block.iter().try_for_each(|statement| {
            self.place.line = statement.line;
            let flow = self.nested(|this| this.statement(&statement.kind));
            if self.absorbable(flow).is_some() {
                Ok(())
            } else {
                flow
            }
        })
    }

    fn statement(&mut self, statement: &StatementKind) -> Flow<()> {
        use StatementKind as S;
        match statement {
            S::Evaluate(expression) => self.evaluate(expression).map(drop),
            S::Assign { targets, value } => {
                let value = self.evaluate(value)?;
                targets
                    .iter()
                    .try_for_each(|target| self.assign(target, value))
            }
            S::Update {
                target,
                operator,
                value,
            } => self.update(target, *operator, value),
            S::Delete(target) => self.delete(target),
            S::If {
                branches,
                otherwise,
            } => self.branch(branches, otherwise),
            S::For {
                target,
                items,
                body,
                otherwise,
            } => {
                let items = self.evaluate(items)?;
                let ending = self.for_each(items, &mut |this, item| {
                    this.assign(target, item).and_then(|()| this.block(body))
                })?;
                self.after_loop(ending, otherwise)
            }
            S::While {
                condition,
                body,
                otherwise,
            } => {
                let ending = self.repeat(condition, body)?;
                self.after_loop(ending, otherwise)
            }
            S::Try {
                body,
                handlers,
                otherwise,
                finally,
            } => match self.try_except(body, handlers, otherwise) {
                fatal @ Err(Stop::Fatal(_)) => fatal,
                flow => self.block(finally).and(flow),
            },
            S::With { managers, body } => self.with(managers, body),
            S::Return(value) => Err(Stop::Return(self.evaluate(value)?)),
            S::Raise(raised) => self.raise(raised.as_ref()),
            S::Break => Err(Stop::Break),
            S::Continue => Err(Stop::Continue),
            S::Global(names) => {
                names.iter().for_each(|&name| self.declare_global(name));
                self.spend(names.len().pow(2) / 64)
            }
            S::Nonlocal(names) => {
                names.iter().for_each(|&name| self.declare_nonlocal(name));
                self.spend(names.len().pow(2) / 64)
            }
            S::Import(modules) => modules.iter().try_for_each(|alias| self.import_as(alias)),
            S::ImportFrom { module, names } => self.import_from(*module, names),
        }
    }

    /// `target += value` and the like, evaluating the target's parts once.
    fn update(&mut self, target: &Expr, operator: Operator, value: &Expr) -> Flow<()> {
        let combine = |this: &mut Self, old: Flow| {
            let old = this.absorb(old, &[])?;
            let value = this.evaluate(value)?;
            let new = this.in_place(old, operator, value);
            this.absorb(new, &[old, value])
        };
        match &target.kind {
            ExprKind::Attribute(object, name) => {
                let object = self.evaluate(object)?;
                let old = self.attribute(object, *name);
                let new = combine(self, old)?;
                self.set_attribute(object, *name, new)
            }
            ExprKind::Subscript(container, index) => {
                let (container, index) = (self.evaluate(container)?, self.evaluate(index)?);
                let old = self.item(container, index);
                let new = combine(self, old)?;
                self.set_item(container, index, Some(new))
            }
            _ => {
                let old = self.evaluate(target);
                let new = combine(self, old)?;
                self.assign(target, new)
            }
        }
    }

    /// Whether a condition holds, or why that is not known.
    pub(super) fn test(&mut self, condition: &Expr) -> Flow<Result<bool, UnknownId>> {
        let value = self.evaluate(condition)?;
        self.decide(value)
    }

    pub(super) fn decide(&mut self, value: Value) -> Flow<Result<bool, UnknownId>> {
        match self.truth(value) {
            Err(Stop::Unknown(cause)) => Ok(Err(cause)),
            truth => truth.map(Ok),
        }
    }

    fn branch(&mut self, branches: &[(Expr, Block)], otherwise: &Block) -> Flow<()> {
        for (index, (condition, body)) in branches.iter().enumerate() {
            match self.test(condition)? {
                Ok(true) => return self.block(body),
                Ok(false) => {}
                Err(cause) => {
                    self.perhaps(cause, |this| this.block(body))?;
                    return self
                        .perhaps(cause, |this| this.branch(&branches[index + 1..], otherwise));
                }
            }
        }
        self.block(otherwise)
    }

    fn looping(&mut self, passes: impl FnOnce(&mut Self) -> Flow<()>) -> Flow<Ending> {
        match self.within(Region::new(RegionKind::Loop), passes) {
            (
                Ok(()) | Err(Stop::Break),
                Region {
                    doubt: Some(cause), ..
                },
            ) => Ok(Ending::Unknown(cause)),
            (Err(Stop::Break), _) => Ok(Ending::Broken),
            (flow, _) => flow.map(|()| Ending::Exhausted),
        }
    }

    fn iteration(&mut self, body: impl FnOnce(&mut Self) -> Flow<()>) -> Flow<()> {
        match self.within(Region::new(RegionKind::Iteration), body).0 {
            Err(Stop::Continue) => Ok(()),
            flow => flow,
        }
    }

    fn after_loop(&mut self, ending: Ending, otherwise: &Block) -> Flow<()> {
        match ending {
            Ending::Exhausted => self.block(otherwise),
            Ending::Broken => Ok(()),
            Ending::Unknown(cause) => self.perhaps(cause, |this| this.block(otherwise)),
        }
    }

    pub(super) fn for_each(
        &mut self,
        source: Value,
        body: &mut dyn FnMut(&mut Self, Value) -> Flow<()>,
    ) -> Flow<Ending> {
        self.looping(|this| {
            let items = this.items(source);
            let mut cause = this.absorbable(items.as_ref().map_err(|&stop| stop));
            let items = if cause.is_some() { Vec::new() } else { items? };
            let mut index = 0;
            let item_at = |this: &Self, index: usize| match source {
                // A list may change while it is walked.
                Value::List(id) => this.heap[id].items.get(index).copied(),
                _ => items.get(index).copied(),
            };
            while cause.is_none()
                && let Some(item) = item_at(this, index)
            {
                this.iteration(|this| body(this, item))?;
                cause = this.uncertainty(source);
                index += 1;
            }
            let Some(cause) = cause else { return Ok(()) };
            let item = this.some_item(cause, source)?;
            this.perhaps_often(cause, |this| this.iteration(|this| body(this, item)))
        })
    }

    fn repeat(&mut self, condition: &Expr, body: &Block) -> Flow<Ending> {
        self.looping(|this| {
            let mut passes = 0;
            let cause = loop {
                match this.test(condition)? {
                    Ok(true) => this.iteration(|this| this.block(body))?,
                    Ok(false) => return Ok(()),
                    Err(cause) => break cause,
                }
                // Once the loop may have been left, or is itself in doubt, its condition may never
                // turn false.
                if let Some(cause) = this.doubt() {
                    break cause;
                }
                passes += 1;
                if passes == MAX_PASSES_ON_IMPORT && this.regions[0].kind == RegionKind::Import {
                    break this.unknown(
                        "this loop seems to wait for the running client; --define what ends it",
                    );
                }
            };
            this.perhaps_often(cause, |this| match this.test(condition)? {
                Ok(false) => Ok(()),
                _ => this.iteration(|this| this.block(body)),
            })
        })
    }

    fn with(&mut self, managers: &[(Expr, Option<Expr>)], body: &Block) -> Flow<()> {
        let Some(((manager, target), inner)) = managers.split_first() else {
            return self.block(body);
        };
        let manager = self.evaluate(manager)?;
        let notify = |this: &mut Self, method: &str, arguments: Vec<Value>| {
            let method = this.symbols.intern(method);
            let result = this
                .attribute(manager, method)
                .and_then(|method| this.call(method, Arguments::of(arguments)));
            this.absorb(result, &[])
        };
        let entered = notify(self, "__enter__", Vec::new())?;
        if let Some(target) = target {
            self.assign(target, entered)?;
        }
        match self.nested(|this| this.with(inner, body)) {
            fatal @ Err(Stop::Fatal(_)) => fatal,
            flow => notify(self, "__exit__", vec![Value::None; 3]).and(flow),
        }
    }
}
