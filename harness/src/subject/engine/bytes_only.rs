//! `serve --wire`: the engine knows a packet only by its bytes, as a port's network code would.

use m2parity_engine::Roster;
use serde::Deserialize;
use serde_json::Value;

use crate::format::case::Order;
use crate::format::protocol::Character;
use crate::format::{json, wire};
use crate::{Kind, Result};

/// Rewrites requests, so that all that a packet step says comes from its `bytes`.
#[derive(Default)]
pub(super) struct PacketReader {
    /// Of the game that last began.
    roster: Option<Roster>,
}

impl PacketReader {
    pub fn decode(&mut self, request: &mut Value) -> Result<()> {
        if let Some(characters) = request.get("characters") {
            let characters = Vec::<Character>::deserialize(characters)
                .map_err(|error| Kind::Protocol.error(format!("bad `characters`: {error}")))?;
            self.roster = Roster::new(characters.iter().map(Character::entry).collect()).ok();
        }
        for plan in items(request, "ticks") {
            self.decode_tick(plan, "steps")?;
        }
        self.decode_tick(request, "inputs")?;
        // An input that is only validated belongs to no tick, and its time does not matter.
        match request.get_mut("input") {
            Some(input) => self.decode_step(input, wire::SERVER_TIME_AT_START),
            None => Ok(()),
        }
    }

    fn decode_tick(&self, tick: &mut Value, steps: &str) -> Result<()> {
        let Some(server_time) = tick.get("server_time").and_then(Value::as_u64) else {
            return Ok(());
        };
        items(tick, steps).try_for_each(|step| self.decode_step(step, server_time as u32))
    }

    fn decode_step(&self, step: &mut Value, server_time: u32) -> Result<()> {
        let (Some(roster), Some(fields)) = (&self.roster, step.as_object_mut()) else {
            return Ok(());
        };
        let Some(hex) = fields.get("bytes").and_then(Value::as_str) else {
            return Ok(());
        };
        let (actor, action) = wire::from_hex(hex)
            .and_then(|bytes| wire::decode_received(&bytes, roster, server_time))
            .map_err(|bad| Kind::Protocol.error(format!("a step has bad bytes {bad}")))?;
        fields.retain(|key, _| key == "peer" || key == "sequence");
        if let Value::Object(decoded) = json::to_value(&Order::new(Some(actor), action)) {
            fields.extend(decoded);
        }
        Ok(())
    }
}

fn items<'a>(object: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    let list = object.get_mut(key).and_then(Value::as_array_mut);
    list.into_iter().flatten()
}
