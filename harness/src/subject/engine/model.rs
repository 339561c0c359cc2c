//! The ways in which the engine can be made to depart from the client.

use m2parity_engine::{Mistakes, Name};

/// The engine with some mistakes, and with some ties on its clocks resolved the other way.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// The known mistakes that it makes.
    pub mistakes: Mistakes,
    /// In the order of their ticks.
    pub skews: Vec<Skew>,
}

/// Clocks are this far off, for one tick.
#[derive(Clone, Debug, PartialEq)]
pub struct Skew {
    /// The one actor whose clock is, or nothing for all clocks.
    pub actor: Option<Name>,
    /// The tick in which they are.
    pub tick: u32,
    /// Far less than a tick.
    pub seconds: f32,
}

impl From<Mistakes> for Model {
    fn from(mistakes: Mistakes) -> Self {
        Self {
            mistakes,
            skews: Vec::new(),
        }
    }
}

impl Model {
    /// The same, with one more skew in each of these ticks.
    pub(crate) fn skewed(&self, ticks: &[u32], actor: &Option<Name>, seconds: f32) -> Self {
        let mut model = self.clone();
        model.skews.extend(ticks.iter().map(|&tick| Skew {
            actor: actor.clone(),
            tick,
            seconds,
        }));
        model.skews.sort_by_key(|skew| skew.tick);
        model
    }

    /// The same, with these mistakes too.
    pub fn with(&self, mistakes: Mistakes) -> Self {
        let mut model = self.clone();
        model.mistakes.insert_all(&mistakes);
        model
    }
}
