//! What a world or a game is set up with, and what each of its ticks is given.

use super::{Action, Mistakes, Rectangle, Spawn};

/// What holds for a whole run.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// The generator's first state.
    pub seed: u32,
    /// The ground that cannot be walked on.
    pub blocked: Vec<Rectangle>,
    /// Whether clips carry their actors (travel.move). In a game they always do.
    pub root_motion: bool,
    /// The known mistakes to make on purpose.
    pub mistakes: Mistakes,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 1,
            blocked: Vec::new(),
            root_motion: false,
            mistakes: Mistakes::NONE,
        }
    }
}

/// All that one tick is given.
#[derive(Clone, Copy, Debug)]
pub struct TickInput<I> {
    /// The tick's length.
    pub milliseconds: u32,
    /// Its [`TickItem`]s in order, as an array or an iterator.
    pub items: I,
}

/// Something that is done at the start of a tick.
#[derive(Clone, Copy, Debug)]
pub enum TickItem<'a> {
    /// A new actor. A game has none: its characters come by `gc_add`.
    Spawn(&'a Spawn),
    /// A step, after the actor that it is about. The player's input and a description have none.
    Step(Option<&'a str>, &'a Action),
}
