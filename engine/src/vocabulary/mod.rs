//! The words that everything else is written in: names, steps, state, rules, mistakes, geometry.

mod actor_id;
mod argument;
mod bit_set;
mod branches;
mod character;
mod generator;
pub(crate) mod geometry;
mod level;
mod mistake;
mod names;
pub(crate) mod rounding;
pub(crate) mod rule;
mod spawn;
mod state;
pub(crate) mod step;
mod tick;

pub use self::actor_id::{ActorId, Name};
pub use self::argument::BadArgument;
pub use self::character::{
    AddChanges, Affect, Affects, CharacterEntry, Entrance, FishingStage, MoveCommand, MoveFunc,
    UpdateChanges, Weapon,
};
pub use self::generator::Generator;
pub use self::geometry::{Rectangle, Sphere, Vec3};
pub use self::level::Level;
pub use self::mistake::{About, Mistake, Mistakes, Stage};
pub use self::names::{Key, Mode, Motion, UnknownName};
pub use self::rule::{Branch, Branches};
pub use self::spawn::{Kind, Spawn};
pub use self::state::{Field, FieldVisitor, Fields, Play, Queued, State, Target, Value};
pub use self::step::{Action, Aim, Verb};
pub use self::tick::{Settings, TickInput, TickItem};
