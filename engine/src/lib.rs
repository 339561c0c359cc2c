//! A clean-room model of how the Metin2 40250 client moves an actor.

pub mod names;
pub mod resource;
