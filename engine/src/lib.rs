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
mod generator;
mod geometry;
mod mistake;
mod names;
mod observer;
mod record;
pub mod replication;
pub mod resource;
mod rule;
mod state;
mod step;
mod world;

pub use generator::Generator;
pub use geometry::{Rectangle, Sphere, Vec3};
pub use mistake::{About, Mistake, Mistakes, Stage};
pub use names::{Key, Mode, Motion, UnknownName};
pub use observer::Observer;
pub use record::{EffectPlace, Notice, Record, RecordType, Stance, Target};
pub use rule::{Branch, Branches};
pub use state::{Field, FieldVisitor, Play, Queued, State, Value};
pub use step::{Action, Aim, BadArgument, Kind, Name, Spawn, Verb};
pub use world::{Fault, MAX_CATCH_UP, MAX_QUEUE, Settings, SnapshotError, World};
