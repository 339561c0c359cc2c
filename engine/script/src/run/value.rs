//! Values, and the heap that holds the larger ones.
//!
//! Nothing is freed before the evaluation ends, so values are `Copy` and neither cycles nor deep
//! nesting trouble a drop.

use std::hash::{Hash, Hasher};
use std::ops::{Index, IndexMut};
use std::rc::Rc;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::hash_table::HashTable;
use crate::library::{Builtin, Registrar};
use crate::syntax::{Symbol, ast};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Value {
    None,
    Bool(bool),
    Int(i64),
    Float(Float),
    Str(Symbol),
    Tuple(ListId),
    List(ListId),
    /// Start, stop and step.
    Slice(ListId),
    Dict(DictId),
    Set(DictId),
    Function(FunctionId),
    /// A callable and the arguments that it is given first.
    Bound(ListId),
    /// A method of strings, lists, dictionaries or sets.
    Method(Symbol),
    Builtin(Builtin),
    Registrar(Registrar),
    Class(ScopeId),
    Instance(ScopeId),
    Module(ScopeId),
    /// The result of `super`: a class and an instance.
    Super(ScopeId, ScopeId),
    /// The result of `staticmethod`, `classmethod` or `property`.
    Descriptor(Builtin, FunctionId),
    /// Something of the host's, by its dotted name, and the number that it counts as.
    Stub(Symbol, i64),
    Unknown(UnknownId),
}

/// Equal by its bits, so that `==` on values is Python's `is`.
#[derive(Clone, Copy)]
pub struct Float(pub f64);

impl PartialEq for Float {
    fn eq(&self, other: &Self) -> bool {
        self.0.to_bits() == other.0.to_bits()
    }
}

impl Eq for Float {}

impl Hash for Float {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.to_bits().hash(state);
    }
}

impl Value {
    pub fn float(number: f64) -> Self {
        Self::Float(Float(number))
    }

    pub fn as_int(self) -> Option<i64> {
        match self {
            Self::Int(number) | Self::Stub(_, number) => Some(number),
            Self::Bool(flag) => Some(flag.into()),
            _ => None,
        }
    }

    pub fn as_float(self) -> Option<f64> {
        match self {
            Self::Float(number) => Some(number.0),
            _ => self.as_int().map(|number| number as f64),
        }
    }

    /// Whether it neither holds nor does anything.
    pub fn is_scalar(self) -> bool {
        matches!(self, Self::None | Self::Str(_)) || self.as_float().is_some()
    }

    /// Whether calling it runs code of the script, or a registrar.
    pub fn may_register(self) -> bool {
        matches!(
            self,
            Self::Function(_) | Self::Bound(_) | Self::Registrar(_)
        )
    }

    pub fn type_name(self) -> &'static str {
        match self {
            Self::None => "None",
            Self::Bool(_) => "bool",
            Self::Int(_) | Self::Stub(..) => "int",
            Self::Float(_) => "float",
            Self::Str(_) => "str",
            Self::Tuple(_) => "tuple",
            Self::List(_) => "list",
            Self::Dict(_) => "dict",
            Self::Set(_) => "set",
            Self::Class(_) => "type",
            Self::Module(_) => "module",
            Self::Function(_)
            | Self::Bound(_)
            | Self::Method(_)
            | Self::Builtin(_)
            | Self::Registrar(_) => "function",
            Self::Slice(_)
            | Self::Instance(_)
            | Self::Super(..)
            | Self::Descriptor(..)
            | Self::Unknown(_) => "object",
        }
    }
}

#[derive(Default)]
pub struct List {
    pub items: Vec<Value>,
    /// Set once it may have changed in a way that we could not follow.
    pub spoiled: Option<UnknownId>,
}

/// A value as dictionaries compare it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Key {
    Plain(Value),
    Tuple(Vec<Key>),
}

/// The order in which a loop meets the keys of a dictionary or a set.
pub enum Order {
    Hashed(HashTable),
    /// Of an `OrderedDict`.
    Written,
    /// It depends on an address in memory, or on keys that we do not see.
    Unknown,
}

impl Default for Order {
    fn default() -> Self {
        Self::Hashed(HashTable::default())
    }
}

#[derive(Default)]
pub struct Dict {
    /// Each key as it was given, and its value, in the order written.
    pub entries: IndexMap<Key, (Value, Value), RandomState>,
    pub order: Order,
    pub spoiled: Option<UnknownId>,
    /// For the result of `globals()`, the scope that its changes go to.
    pub mirrors: Option<ScopeId>,
}

pub struct Function {
    pub code: Rc<ast::Function>,
    pub defaults: Vec<Option<Value>>,
    pub closure: ScopeId,
    pub file: usize,
}

/// The names of a module, a call, a class or an instance.
#[derive(Default)]
pub struct Scope {
    pub name: Option<Symbol>,
    pub names: IndexMap<Symbol, Value, RandomState>,
    /// Where its code looks next. A module has none.
    pub parent: Option<ScopeId>,
    pub is_class: bool,
    /// Where attributes are looked up next: a class's ancestors, or an instance's class and its
    /// ancestors.
    pub ancestors: Vec<Value>,
    /// Names declared `global` or `nonlocal`, and where they live.
    pub redirects: Vec<(Symbol, ScopeId)>,
    /// Modules from which `import *` took names that cannot be listed.
    pub wildcards: Vec<Value>,
}

#[derive(Clone, Copy, Default)]
pub struct Place {
    pub file: usize,
    pub line: u32,
}

/// An attribute of a built-in module, by its dotted name, that a define could give a value.
#[derive(Clone, Copy)]
pub enum Assumption {
    Constant(Symbol),
    Flag(Symbol),
}

/// Stands for a value that could not be worked out.
pub struct Unknown {
    pub place: Place,
    pub cause: Rc<str>,
    pub for_lack_of: Option<Assumption>,
    /// The functions and containers that it might be, or be part of.
    pub candidates: Vec<Value>,
}

macro_rules! heap {
    ($($field:ident: $type:ident by $id:ident),*) => {
        #[derive(Default)]
        pub struct Heap {
            $($field: Vec<$type>),*
        }

        $(
            #[derive(Clone, Copy, PartialEq, Eq, Hash)]
            pub struct $id(u32);

            impl $type {
                pub fn store(self, heap: &mut Heap) -> $id {
                    heap.$field.push(self);
                    $id(heap.$field.len() as u32 - 1)
                }
            }

            impl Index<$id> for Heap {
                type Output = $type;

                fn index(&self, id: $id) -> &$type {
                    &self.$field[id.0 as usize]
                }
            }

            impl IndexMut<$id> for Heap {
                fn index_mut(&mut self, id: $id) -> &mut $type {
                    &mut self.$field[id.0 as usize]
                }
            }
        )*
    };
}

heap! {
    lists: List by ListId,
    dicts: Dict by DictId,
    functions: Function by FunctionId,
    scopes: Scope by ScopeId,
    unknowns: Unknown by UnknownId
}
