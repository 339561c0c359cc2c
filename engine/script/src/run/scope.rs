//! Variables, and assigning to targets.

use super::value::{Scope, ScopeId, Value};
use super::{Flow, Machine, Stop};
use crate::syntax::Symbol;
use crate::syntax::ast::{Expr, ExprKind};

impl Machine<'_> {
    fn enclosing(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.heap[scope].parent)
    }

    pub fn globals(&self) -> ScopeId {
        self.enclosing(self.scope).last().unwrap_or(self.scope)
    }

    /// The scope that a function defined here sees: a class's names are not visible in its methods.
    pub(super) fn closure(&self) -> ScopeId {
        self.enclosing(self.scope)
            .find(|&scope| !self.heap[scope].is_class)
            .unwrap_or(self.scope)
    }

    pub fn in_scope<T>(&mut self, scope: ScopeId, inner: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (std::mem::replace(&mut self.scope, scope), self.place);
        let result = inner(self);
        (self.scope, self.place) = outer;
        result
    }

    pub fn new_scope(&mut self, parent: ScopeId) -> ScopeId {
        Scope {
            parent: Some(parent),
            ..Scope::default()
        }
        .store(&mut self.heap)
    }

    /// Where `name` lives when the code of `scope` uses it.
    fn home(&self, scope: ScopeId, name: Symbol) -> ScopeId {
        self.heap[scope]
            .redirects
            .iter()
            .find(|redirect| redirect.0 == name)
            .map_or(scope, |redirect| redirect.1)
    }

    fn holder(&self, from: ScopeId, name: Symbol) -> Option<ScopeId> {
        let scopes = self.enclosing(from).map(|scope| self.home(scope, name));
        scopes
            .chain([self.builtins])
            .find(|&scope| self.heap[scope].names.contains_key(&name))
    }

    pub(super) fn declare_global(&mut self, name: Symbol) {
        self.redirect(name, Some(self.globals()));
    }

    pub(super) fn declare_nonlocal(&mut self, name: Symbol) {
        let parent = self.heap[self.scope].parent;
        self.redirect(name, parent.and_then(|parent| self.holder(parent, name)));
    }

    fn redirect(&mut self, name: Symbol, home: Option<ScopeId>) {
        if self.home(self.scope, name) == self.scope {
            self.heap[self.scope]
                .redirects
                .extend(home.map(|home| (name, home)));
        }
    }

    pub(super) fn lookup(&mut self, name: Symbol) -> Flow {
        if let Some(scope) = self.holder(self.scope, name) {
            return Ok(self.heap[scope].names[&name]);
        }
        let text = self.symbols.text(name);
        if let Some(builtin) = self.builtin(&text) {
            return builtin;
        }
        let wildcards: Vec<Value> = self
            .enclosing(self.scope)
            .flat_map(|scope| self.heap[scope].wildcards.clone())
            .collect();
        let mut found = None;
        for module in wildcards {
            // Any of the client's modules claims any name, so one that means something by it wins.
            let value = self.attribute(module, name)?;
            if found.is_none() || !matches!(value, Value::Stub(_, 0)) {
                found = Some(value);
            }
        }
        found.ok_or_else(|| self.fault("NameError", format_args!("`{text}` is not defined")))
    }

    pub(super) fn bind(&mut self, name: Symbol, value: Value) -> Flow<()> {
        self.store(self.home(self.scope, name), name, value)
    }

    pub fn store(&mut self, scope: ScopeId, name: Symbol, value: Value) -> Flow<()> {
        let value = self.overwrite(self.heap[scope].names.get(&name).copied(), value)?;
        self.heap[scope].names.insert(name, value);
        Ok(())
    }

    fn forget(&mut self, scope: ScopeId, name: Symbol) -> Flow<()> {
        if let Some(cause) = self.doubt() {
            return self.store(scope, name, Value::Unknown(cause));
        }
        self.heap[scope].names.swap_remove(&name);
        Ok(())
    }

    pub(super) fn assign(&mut self, target: &Expr, value: Value) -> Flow<()> {
        match &target.kind {
            ExprKind::Name(name) => self.bind(*name, value),
            ExprKind::Attribute(object, name) => {
                let object = self.evaluate(object)?;
                self.set_attribute(object, *name, value)
            }
            ExprKind::Subscript(container, index) => {
                let (container, index) = (self.evaluate(container)?, self.evaluate(index)?);
                self.set_item(container, index, Some(value))
            }
            ExprKind::Collection(_, targets) => {
                let items = self.unpack(targets, value);
                let items = match (self.absorbable(items.as_ref().map_err(|&stop| stop)), items) {
                    (Some(cause), _) => vec![self.some_item(cause, value)?; targets.len()],
                    (None, items) => items?,
                };
                targets
                    .iter()
                    .zip(items)
                    .try_for_each(|(target, item)| self.assign(target, item))
            }
            ExprKind::Spread(target) | ExprKind::SpreadEntries(target) => {
                self.assign(target, value)
            }
            // Scripts older than `True` define it.
            ExprKind::Bool(_) => Ok(()),
            _ => Err(self.fatal("this cannot be assigned to; fix the syntax")),
        }
    }

    fn unpack(&mut self, targets: &[Expr], value: Value) -> Result<Vec<Value>, Stop> {
        let mut items = self.items(value)?;
        if let Some(star) = targets
            .iter()
            .position(|target| matches!(target.kind, ExprKind::Spread(_)))
            && let Some(count) = (items.len() + 1).checked_sub(targets.len())
        {
            let rest = items.drain(star..star + count).collect();
            items.insert(star, self.new_sequence(Value::List, rest)?);
        }
        if items.len() != targets.len() {
            let mismatch = format!("{} values for {} names", items.len(), targets.len());
            return Err(self.fault("ValueError", mismatch));
        }
        Ok(items)
    }

    pub(super) fn delete(&mut self, target: &Expr) -> Flow<()> {
        match &target.kind {
            ExprKind::Name(name) => self.forget(self.home(self.scope, *name), *name),
            ExprKind::Attribute(object, name) => match self.evaluate(object)? {
                Value::Module(scope) | Value::Class(scope) | Value::Instance(scope) => {
                    self.forget(scope, *name)
                }
                _ => Ok(()),
            },
            ExprKind::Subscript(container, index) => {
                let (container, index) = (self.evaluate(container)?, self.evaluate(index)?);
                self.set_item(container, index, None)
            }
            ExprKind::Collection(_, targets) => {
                targets.iter().try_for_each(|target| self.delete(target))
            }
            _ => Err(self.fatal("this cannot be deleted; fix the syntax")),
        }
    }
}
