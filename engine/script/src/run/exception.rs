//! Raising and catching.

use super::doubt::{Region, RegionKind};
use super::value::{Scope, UnknownId, Value};
use super::{Arguments, Flow, Machine, Stop};
use crate::syntax::ast::{Block, Expr, Handler};

/// Each class after its base.
const HIERARCHY: [(&str, &str); 11] = [
    ("", "object"),
    ("object", "BaseException"),
    ("BaseException", "Exception SystemExit KeyboardInterrupt"),
    ("Exception", "StandardError StopIteration"),
    (
        "StandardError",
        "ArithmeticError AssertionError AttributeError EnvironmentError EOFError ImportError \
         LookupError MemoryError NameError RuntimeError SyntaxError TypeError ValueError",
    ),
    ("ArithmeticError", "OverflowError ZeroDivisionError"),
    ("EnvironmentError", "IOError OSError"),
    ("OSError", "WindowsError"),
    ("ValueError", "UnicodeError"),
    ("LookupError", "IndexError KeyError"),
    ("RuntimeError", "NotImplementedError"),
];

#[derive(Clone, Copy)]
pub struct Raised {
    pub exception: Value,
    pub cause: UnknownId,
    /// From a `raise` statement, not from an operation that failed.
    pub deliberate: bool,
}

impl Machine<'_> {
    pub(super) fn define_exceptions(&mut self) {
        for (base, names) in HIERARCHY {
            let ancestors = self.lineage_of_builtin(base);
            for name in names.split(' ') {
                let name = self.symbols.intern(name);
                let class = Scope {
                    name: Some(name),
                    ancestors: ancestors.clone(),
                    ..Scope::default()
                };
                let class = Value::Class(class.store(&mut self.heap));
                self.heap[self.builtins].names.insert(name, class);
            }
        }
    }

    fn lineage_of_builtin(&mut self, class: &str) -> Vec<Value> {
        let class = self.symbols.intern(class);
        self.heap[self.builtins]
            .names
            .get(&class)
            .map(|&class| self.lineage(class))
            .unwrap_or_default()
    }

    /// The exception that Python raises when an operation fails.
    pub fn fault(&mut self, class: &str, message: impl std::fmt::Display) -> Stop {
        let cause = self.unknown(format!("{class}: {message}; fix the script"));
        let exception = Scope {
            ancestors: self.lineage_of_builtin(class),
            ..Scope::default()
        }
        .store(&mut self.heap);
        Stop::Raise(Raised {
            exception: Value::Instance(exception),
            cause,
            deliberate: false,
        })
    }

    /// A `TypeError`, unless the value only stands in for one that the client would have had.
    pub fn mismatch(&mut self, value: Value, expected: &str) -> Stop {
        match (self.uncertainty(value), value) {
            (Some(cause), _) => Stop::Unknown(cause),
            (_, Value::Stub(name, _)) => {
                let name = self.symbols.text(name);
                Stop::Unknown(self.unknown(format!(
                    "only the running client knows `{name}`; write {expected} instead"
                )))
            }
            (_, Value::Instance(_)) => {
                self.unsupported(format_args!("an object used as {expected}"))
            }
            _ => self.fault(
                "TypeError",
                format_args!("expected {expected}, not {}", value.type_name()),
            ),
        }
    }

    /// `class` is `None` for a bare `except`.
    pub(super) fn catches(&self, class: Value, exception: Value) -> bool {
        class == Value::None
            || matches!(exception, Value::Instance(id) if self.heap[id].ancestors.contains(&class))
    }

    pub(super) fn raise(&mut self, raised: Option<&Expr>) -> Flow<()> {
        let Some(raised) = raised else {
            return Err(self
                .handling
                .map_or_else(|| self.fault("TypeError", "nothing to raise"), Stop::Raise));
        };
        let (class, details) = match self.evaluate(raised)? {
            Value::Tuple(id) if let [class, details @ ..] = &self.heap[id].items[..] => {
                (*class, details.to_vec())
            }
            other => (other, Vec::new()),
        };
        let exception = match class {
            Value::Class(_) => self.call(class, Arguments::of(details))?,
            _ => class,
        };
        let cause = self.unknown(
            "the script raises an exception that nothing catches; \
             --define the flag it needs, or fix it",
        );
        let jump = Stop::Raise(Raised {
            exception,
            cause,
            deliberate: true,
        });
        let is_uncaught = self.target(jump).is_none();
        let is_certain =
            |region: &Region| region.doubt.is_none() && region.kind != RegionKind::Import;
        match &mut self.regions[..] {
            // The client does start, so the test that led here rests on something that we took as
            // 0. The rest of the stage is run in doubt, which makes this an error only if it would
            // have registered anything.
            [stage, inner @ ..]
                if is_uncaught
                    && stage.kind == RegionKind::Stage
                    && inner.iter().all(is_certain) =>
            {
                stage.doubt.get_or_insert(cause);
                Ok(())
            }
            _ => Err(jump),
        }
    }

    pub(super) fn try_except(
        &mut self,
        body: &Block,
        handlers: &[Handler],
        otherwise: &Block,
    ) -> Flow<()> {
        // Whether a failure raises or gives an unknown depends on these, so they are needed first.
        let mut classes = Vec::new();
        for handler in handlers {
            let class = match &handler.class {
                Some(class) => self.evaluate(class)?,
                None => Value::None,
            };
            classes.push(match class {
                Value::Tuple(id) => self.heap[id].items.clone(),
                _ => vec![class],
            });
        }
        let region = Region {
            values: classes.concat(),
            ..Region::new(RegionKind::Try)
        };
        let (flow, region) = self.within(region, |this| this.block(body));
        if let Some(cause) = region.doubt {
            if let Err(fatal @ Stop::Fatal(_)) = flow {
                return Err(fatal);
            }
            let raised = Raised {
                exception: Value::Unknown(cause),
                cause,
                deliberate: false,
            };
            for handler in handlers {
                self.perhaps(cause, |this| this.handle(handler, raised))?;
            }
            return self.perhaps(cause, |this| this.block(otherwise));
        }
        let Err(Stop::Raise(raised)) = flow else {
            return flow.and_then(|()| self.block(otherwise));
        };
        let catches = |&class: &Value| self.catches(class, raised.exception);
        match classes.iter().position(|named| named.iter().any(catches)) {
            Some(index) => self.handle(&handlers[index], raised),
            None => flow,
        }
    }

    fn handle(&mut self, handler: &Handler, raised: Raised) -> Flow<()> {
        if let Some(target) = &handler.target {
            self.assign(target, raised.exception)?;
        }
        let outer = self.handling.replace(raised);
        let flow = self.block(&handler.body);
        self.handling = outer;
        flow
    }
}
