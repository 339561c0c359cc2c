//! Tests that drive the real binary, a file per feature.
//! They share one executable, since linking is the slow part.

mod support;

mod adapter_check;
mod bad_input;
mod capture;
mod catalogue;
mod check;
mod chinese;
mod client;
mod clips;
mod declaring;
mod diff;
mod draft;
mod expect;
mod export;
mod faulty;
mod findings;
mod game;
mod game_protocol;
mod gate;
mod growth;
mod help;
mod html;
mod hunt;
mod init;
mod layouts;
mod lint;
mod matrix;
mod misbehaviour;
mod outputs;
mod partial;
mod properties;
mod readers;
mod report;
mod rollback;
mod rounding;
mod show;
mod snapshots;
mod sync;
mod sync_faults;
mod titles;
mod tour;
mod upgrade;
