//! A cause in one case, as blame sees it.

use m2parity_engine::ActorId;

use super::causes::Causes;
use super::suspects::Suspect;
use super::topic::Topic;
use crate::format::trace::Line;
use crate::judge::compare::{Difference, Shape};

/// A cause in one case, with all that could have made it.
#[derive(Clone)]
pub struct Symptom {
    pub difference: Difference,
    pub topic: Option<Topic>,
    /// Whether the actor also differs in what it starts in that tick.
    pub start_differs: bool,
    /// In the order of their branches.
    pub suspects: Vec<Suspect>,
}

/// The causes, without those that only repeat an earlier one.
pub fn distinct_symptoms(differences: &[Difference], causes: &Causes) -> Vec<Symptom> {
    let mut seen = foldhash::HashSet::default();
    let mut symptoms = Vec::new();
    for difference in causes.indices.iter().map(|&index| &differences[index]) {
        let topic = Topic::of(difference);
        // Each file is described by itself, so none repeats another.
        let resource = difference
            .record()
            .filter(|_| topic == Some(Topic::Resource));
        let resource = resource.and_then(Line::resource);
        if seen.insert((
            difference.actor.clone(),
            topic,
            Look::of(difference),
            resource,
        )) {
            let is_start = |other: &Difference| {
                (other.tick, &other.actor) == (difference.tick, &difference.actor)
                    && Topic::of(other) == Some(Topic::Start)
            };
            symptoms.push(Symptom {
                start_differs: differences.iter().any(is_start),
                difference: difference.clone(),
                topic,
                suspects: Vec::new(),
            });
        }
    }
    symptoms
}

/// What a difference looks like, roughly. One mistake tends to look the same each time.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Look {
    pub direction: Direction,
    /// The state field or the record's field that has a wrong value.
    field: Option<String>,
    /// Which of its type's forms a record has.
    form: Option<String>,
    is_horses: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Behind,
    Ahead,
    Other,
}

impl Look {
    pub fn of(difference: &Difference) -> Self {
        let direction = match difference.shape {
            Shape::Missing | Shape::Late(_) => Direction::Behind,
            Shape::Extra | Shape::Early(_) => Direction::Ahead,
            _ => Direction::Other,
        };
        let (field, form) = match difference.record() {
            Some(line) => (difference.wrong_field().map(Into::into), line.form()),
            None => (Some(difference.what()), None),
        };
        let actor = difference.actor.as_deref();
        Self {
            direction,
            field,
            form,
            is_horses: actor.is_some_and(|actor| ActorId::parse(actor).is_horse),
        }
    }
}
