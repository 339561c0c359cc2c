//! Finding the race that a user asks about.

use std::sync::Arc;

use m2parity_engine::Mistakes;
use m2parity_engine::resource::{NPC_LIST, Pack, Race, SCRIPT};

use crate::{Kind, Result};

pub fn load_race(pack: &Pack, number: u32) -> Result<Arc<Race>> {
    pack.race(number, Mistakes::NONE)?
        .race
        .clone()
        .ok_or_else(|| {
            Kind::Usage.error(match pack.npc_line(number) {
                Some(line) => format!(
                    "line {line} of {NPC_LIST} names race {number}, but no model of that name loads"
                ),
                None => {
                    format!("there is no race {number}: neither {SCRIPT} nor {NPC_LIST} has it")
                }
            })
        })
}
