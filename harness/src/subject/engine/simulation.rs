//! The simulation contract on our engine.

use base64::prelude::{BASE64_STANDARD, Engine};
use m2parity_engine::{Fault, Roster, SnapshotError};
use serde_json::Value;

use super::WorldOrGame;
use super::serve::tick_input;
use crate::format::case::Order;
use crate::format::protocol::simulation::{AUTHORITY, Control, Input, Snapshot, TickInputs};
use crate::format::trace::Recorder;
use crate::subject::calls::Reply;
use crate::subject::simulation::Simulation;

/// The six hooks on our engine.
pub struct EngineSimulation {
    /// As of the last tick or restored snapshot.
    pub world: WorldOrGame,
    /// Who may drive which actor.
    pub control: Control,
}

impl EngineSimulation {
    /// Packets come from the authority alone, and the player's input also from main's controller.
    fn validate_game_input(&self, roster: &Roster, sender: u32, order: &Order) -> Reply<()> {
        let checked = roster.check(order.actor.as_deref(), &order.action);
        checked.map_err(|error| error.to_string())?;
        let main = roster.entries().iter().find(|entry| entry.main);
        let is_player = main.and_then(|main| self.control.get(&main.id)) == Some(&sender);
        if sender == AUTHORITY || is_player && order.action.verb().is_input() {
            return Ok(());
        }
        Err(format!("peer {sender} may not send that"))
    }

    fn load(&self, state: &str) -> Reply<WorldOrGame> {
        let bytes = BASE64_STANDARD
            .decode(state)
            .map_err(|_| SnapshotError::Damaged);
        bytes
            .and_then(|bytes| self.world.restored(&bytes))
            .map_err(|error| error.to_string())
    }
}

impl Simulation for EngineSimulation {
    fn capture_state(&mut self) -> Reply<Snapshot> {
        Ok(BASE64_STANDARD.encode(self.world.snapshot()).into())
    }

    fn validate_state(&mut self, state: &str) -> Reply<()> {
        self.load(state).map(drop)
    }

    fn restore_state(&mut self, state: &str) -> Reply<()> {
        self.load(state).map(|world| self.world = world)
    }

    fn validate_input(&mut self, sender: u32, input: &Input) -> Reply<()> {
        let Order { actor, action, .. } = &input.order;
        if let WorldOrGame::Game(game) = &self.world {
            return self.validate_game_input(game.roster(), sender, &input.order);
        }
        action.check().map_err(|error| error.to_string())?;
        let mut named = actor
            .iter()
            .chain(action.other_actor().map(|(_, other)| other));
        match (named.find(|actor| !self.world.contains(actor)), actor) {
            (Some(absent), _) => Err(format!("there is no actor `{absent}`")),
            (_, None) if action.verb().has_actor() => {
                Err(Fault::NoActor(action.verb()).to_string())
            }
            _ if sender == AUTHORITY => Ok(()),
            (_, Some(actor)) if self.control.get(actor) == Some(&sender) => Ok(()),
            _ => Err(format!("peer {sender} does not control that actor")),
        }
    }

    fn simulate_tick(&mut self, tick: &TickInputs, recorder: &mut Recorder) -> Reply<()> {
        if !tick
            .inputs
            .is_sorted_by_key(|input| (input.peer, input.sequence))
        {
            return Err("the inputs are not sorted by peer and sequence".into());
        }
        let orders = tick.inputs.iter().map(|input| &input.order);
        let input = tick_input(tick.ms, &tick.spawns, orders);
        let ran = self.world.tick(input, recorder);
        ran.map_err(|error| error.to_string())
    }

    fn states_equal(&mut self, a: &str, b: &str, tolerance: f64) -> Reply<bool> {
        let (first, second) = (self.load(a)?, self.load(b)?);
        let contents = |world: &WorldOrGame| world.contents().map_err(|error| error.to_string());
        Ok(a == b || are_near(&contents(&first)?, &contents(&second)?, tolerance))
    }
}

/// Whole numbers, such as frames and the generator, must be the same whatever the tolerance.
fn are_near(a: &Value, b: &Value, tolerance: f64) -> bool {
    match (a, b) {
        (Value::Object(a), Value::Object(b)) => {
            a.keys().eq(b.keys())
                && a.values()
                    .zip(b.values())
                    .all(|(a, b)| are_near(a, b, tolerance))
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| are_near(a, b, tolerance))
        }
        _ if a.is_f64() => a
            .as_f64()
            .zip(b.as_f64())
            .is_some_and(|(a, b)| (a - b).abs() <= tolerance),
        _ => a == b,
    }
}
