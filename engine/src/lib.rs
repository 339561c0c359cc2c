//! A clean-room model of how the Metin2 40250 client moves its characters.
//!
//! A [`Game`] takes packets and the player's input, as the client does. A [`World`] holds bare
//! actors, whose motion functions are called directly. Both take their races from a
//! [`Pack`](resource::Pack) and one [`TickInput`] per tick, and an [`Observer`] hears what happens.
//!
//! ```no_run
//! use m2parity_engine::resource::{Folder, Pack};
//! use m2parity_engine::{Action, Observer, Record, Settings, Spawn, TickInput, TickItem, World};
//!
//! struct Renderer;
//!
//! impl Observer for Renderer {
//!     fn record(&mut self, actor: Option<&str>, record: &Record) {
//!         if let Record::Play { motion, variant, .. } = record {
//!             println!("{actor:?} plays {motion}, variant {variant}");
//!         }
//!     }
//! }
//!
//! let pack = Pack::new(Folder("unpacked-client".into()), Default::default(), Default::default());
//! let mut world = World::new(pack.into(), Settings::default());
//! let hero = Spawn::new("hero", 0);
//! let items = [TickItem::Spawn(&hero), TickItem::Step(Some("hero"), &Action::Move {})];
//! world.tick(TickInput { milliseconds: 17, items }, &mut Renderer)?;
//! println!("{:?}", world.state("hero").map(|state| state.motion));
//! # Ok::<(), m2parity_engine::TickError>(())
//! ```
//!
//! Ids such as `queue.push` in this crate are the rules of docs/behaviour.md, docs/game.md and
//! docs/resources.md.

#![warn(missing_docs)]

mod actor;
mod fault;
mod game;
mod observer;
pub mod resource;
mod vocabulary;
mod world;

pub use fault::{Fault, NotCovered, TickError, limits};
pub use game::{Game, Roster};
pub use observer::{
    EffectPlace, ImpactOn, Landing, Notice, Observer, Record, RecordType, SentFunc, SentPacket,
    Stance,
};
pub use vocabulary::{
    About, Action, ActorId, AddChanges, Affect, Affects, Aim, BadArgument, Branch, Branches,
    CharacterEntry, Entrance, Field, FieldVisitor, Fields, FishingStage, Generator, Key, Kind,
    Level, Mistake, Mistakes, Mode, Motion, MoveCommand, MoveFunc, Name, Play, Queued, Rectangle,
    Settings, Spawn, Sphere, Stage, State, Target, TickInput, TickItem, UnknownName, UpdateChanges,
    Value, Vec3, Verb, Weapon,
};
pub use world::{SnapshotError, World, load_race};
