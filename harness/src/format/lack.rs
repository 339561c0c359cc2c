//! What a subject lacks, so that a case cannot judge it.

use std::fmt;

use m2parity_engine::{Field, RecordType, Verb};

use super::greeting::{Aid, Feature};
use super::trace::RecordField;
use crate::words::{Language, Phrase, phrase};

/// One thing that a subject would have to declare, or do.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lack {
    /// It declares only steps of the game level, so it cannot even spawn an actor.
    ActorLevel,
    Step(Verb),
    Feature(Feature),
    /// The step asks for what the aid would give away.
    Unaided(Verb, Aid),
    Record(RecordType),
    RecordField(RecordField),
    State(Field),
    /// It reports nothing that the case could be judged by.
    Signals,
    /// A folder has no trace of the case.
    Trace,
}

impl Lack {
    /// Whether it is one name that the greeting could list.
    pub fn is_declaration(&self) -> bool {
        !matches!(self, Self::ActorLevel | Self::Signals | Self::Trace)
    }

    pub fn phrase(&self) -> Phrase {
        match self {
            Self::ActorLevel => phrase!("lack.actor_level"),
            Self::Step(name) => phrase!("lack.step", name),
            Self::Feature(name) => phrase!("lack.feature", name),
            Self::Unaided(name, aid) => phrase!("lack.unaided", name, aid),
            Self::Record(name) => phrase!("lack.record", name),
            Self::RecordField(name) => phrase!("lack.field", name),
            Self::State(name) => phrase!("lack.state", name),
            Self::Signals => phrase!("lack.signals"),
            Self::Trace => phrase!("lack.trace"),
        }
    }
}

/// As JSON reports spell it.
impl fmt::Display for Lack {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.phrase().words(Language::En))
    }
}

/// All that keeps one case from judging a subject, the most basic first. It is never empty.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lacks(Vec<Lack>);

impl Lacks {
    /// Nothing if the subject lacks nothing.
    pub fn of(lacks: Vec<Lack>) -> Option<Self> {
        (!lacks.is_empty()).then_some(Self(lacks))
    }

    pub fn all(&self) -> &[Lack] {
        &self.0
    }
}

impl From<Lack> for Lacks {
    fn from(lack: Lack) -> Self {
        Self(vec![lack])
    }
}

impl fmt::Display for Lacks {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&Language::En.list(&self.0))
    }
}
