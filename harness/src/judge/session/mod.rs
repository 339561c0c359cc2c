//! A multiplayer case: running it, and judging what its nodes showed.

mod claims;
mod network;
mod run;

use std::sync::Arc;

use m2parity_engine::Name;
use m2parity_replication::View;
use serde_json::Map;

use crate::format::json;
use crate::format::trace::{Change, Line, Trace};

/// What every node of a session did and showed.
pub struct Session {
    /// The authority, and then the peers.
    nodes: Vec<NodeRun>,
}

struct NodeRun {
    name: Name,
    trace: Trace,
    /// At the end of each tick.
    views: Vec<Arc<View>>,
}

impl Session {
    /// One trace of all nodes, in which actors are `NODE:ACTOR` and a node's own records belong to
    /// `NODE`.
    pub fn merged(&self) -> Trace {
        let mut merged = Trace::default();
        for NodeRun { name, trace, .. } in &self.nodes {
            let node_index = merged.actors.len() as u32;
            let first_actor = node_index + 1;
            merged.actors.push(name.clone());
            for actor in &trace.actors {
                merged.actors.push(format!("{name}:{actor}").into());
            }
            for change in &trace.changes {
                merged.changes.push(Change {
                    actor: first_actor + change.actor,
                    ..change.clone()
                });
            }
            for line in &trace.records {
                let actor = line.actor.map_or(node_index, |actor| first_actor + actor);
                let json = with_tick_and_actor(line, &merged.actors[actor as usize]);
                merged.records.push(Line {
                    actor: Some(actor),
                    json,
                    ..line.clone()
                });
            }
            merged.ticks = trace.ticks;
        }
        merged.records.sort_by_key(|line| line.tick);
        merged.changes.sort_by_key(|change| change.tick);
        merged
    }
}

/// A record's JSON, beginning with its tick and with that actor in place of its own.
fn with_tick_and_actor(line: &Line, actor: &str) -> Arc<str> {
    let mut fields = Map::new();
    fields.insert("tick".into(), line.tick.into());
    fields.insert("actor".into(), actor.into());
    for (key, value) in line.fields() {
        fields.entry(key).or_insert(value);
    }
    json::to_string(&fields).into()
}
