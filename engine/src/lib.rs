//! A clean-room model of how the Metin2 40250 client moves an actor.
//!
//! A [`World`] holds actors, whose races come from a [`Pack`](resource::Pack). Each tick is opened, given its spawns
//! and steps, and closed; an [`Observer`] hears what happens.
//!
//! ```no_run
//! use m2parity_engine::resource::{Folder, Pack};
//! use m2parity_engine::{Action, Observer, Record, Settings, Spawn, World};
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
//! world.begin_tick(17);
//! world.spawn(&Spawn::new("hero", 0), &mut Renderer)?;
//! world.apply(Some("hero"), &Action::Move {}, &mut Renderer)?;
//! world.end_tick(&mut Renderer)?;
//! # Ok::<(), m2parity_engine::Fault>(())
//! ```
//!
//! Ids such as `queue.push` in this crate are the rules of docs/behaviour.md and docs/resources.md.

mod actor;
mod fault;
mod game;
mod observer;
pub mod replication;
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
pub(crate) use vocabulary::{rounding as record, rule};
pub use world::{SnapshotError, World, load_race};
