//! The hooks that must refuse, compare, or change nothing.

use foldhash::HashSet;
use m2parity_engine::{ActorId, Field, Level, Name, Spawn, Vec3, Verb};

use super::driver::Driver;
use super::inputs::Inputs;
use super::{Stop, Tested, Tests, must_agree};
use crate::format::case::Order;
use crate::format::protocol::TickPlan;
use crate::format::protocol::simulation::{AUTHORITY, Call, Control, Input, Snapshot};
use crate::format::trace::Recorder;

const CONTROLLER: u32 = 1;
const OTHER_PEER: u32 = 2;
const OWN_SNAPSHOT: &str = "given a snapshot of its own";

impl Tests<'_> {
    /// sim.equal
    pub(super) fn equality(&mut self) -> Result<Tested, Stop> {
        let spawn = match self.job.case.case.level {
            Level::Actor => self.lone_spawn(0.0),
            Level::Game => Some(Inputs::of(&self.plans[..1], 0)),
        };
        let Some(spawn) = spawn else {
            return Ok(Tested::NotApplicable);
        };
        let mut driver = Driver::begin(self.subject, self.job, &Control::new())?;
        let empty = driver.capture()?;
        driver.play_unrecorded(&spawn)?;
        let (once, twice) = (driver.capture()?, driver.capture()?);

        let note = "given two snapshots of the same moment";
        driver.compare([&once, &twice], 0.0, true, note)?;
        let note = "given snapshots from before and after a spawn";
        driver.compare([&empty, &once], 1.0, false, note)?;
        Ok(Tested::Held)
    }

    /// sim.input
    pub(super) fn senders(&mut self) -> Result<Tested, Stop> {
        let Some(sample) = self.sample() else {
            return Ok(Tested::NotApplicable);
        };
        let halfway = self.halfway();
        let mut driver = Driver::begin(self.subject, self.job, &sample.control())?;
        driver.play(&self.inputs, 0..halfway, &mut Recorder::default())?;
        probe_senders(&mut driver, &sample)?;
        Ok(Tested::Held)
    }

    /// sim.validate
    pub(super) fn validators(&mut self) -> Result<Tested, Stop> {
        let sample = self.sample();
        let note = "after calls of `validate_state` and `validate_input`";
        self.probe_changes_nothing(note, |driver, state| {
            driver.must_accept(Call::ValidateState { state }, OWN_SNAPSHOT)?;
            sample.map_or(Ok(()), |sample| probe_senders(driver, &sample))
        })
    }

    /// sim.damaged
    pub(super) fn damaged_snapshots(&mut self) -> Result<Tested, Stop> {
        self.probe_changes_nothing("after it refused damaged snapshots", |driver, sound| {
            for (state, note) in damaged(&sound) {
                let validation = Call::ValidateState {
                    state: state.clone(),
                };
                driver.must_refuse(validation, note)?;
                driver.must_refuse(Call::RestoreState { state }, note)?;
            }
            Ok(())
        })
    }

    /// sim.tolerance
    pub(super) fn tolerance(&mut self) -> Result<Tested, Stop> {
        let fields = &self.subject.greeting().capabilities.state;
        if !fields.contains(&Field::At) {
            return Ok(Tested::NotApplicable);
        }
        let (Some(here), Some(beside)) = (self.lone_spawn(0.0), self.lone_spawn(0.25)) else {
            return Ok(Tested::NotApplicable);
        };
        let mut driver = Driver::begin(self.subject, self.job, &Control::new())?;
        let empty = driver.capture()?;
        let mut state_after = |spawn| {
            let state = empty.clone();
            driver.must_accept(Call::RestoreState { state }, OWN_SNAPSHOT)?;
            driver.play_unrecorded(spawn)?;
            driver.capture()
        };
        let states = [&state_after(&here)?, &state_after(&beside)?];
        for (tolerance, are_equal) in [(0.5, true), (0.125, false)] {
            let note = format!("given positions 0.25 apart and a tolerance of {tolerance}");
            driver.compare(states, tolerance, are_equal, &note)?;
        }
        Ok(Tested::Held)
    }

    /// Runs the case with a pause halfway, in which the probe gets a snapshot of the first tick.
    fn probe_changes_nothing(
        &mut self,
        note: &str,
        probe: impl FnOnce(&mut Driver, Snapshot) -> Result<(), Stop>,
    ) -> Result<Tested, Stop> {
        let halfway = self.halfway();
        let control = self.sample().as_ref().map(Sample::control);
        let mut driver = Driver::begin(self.subject, self.job, &control.unwrap_or_default())?;
        let mut trace = Recorder::default();

        driver.play(&self.inputs, 0..1, &mut trace)?;
        let early = driver.capture()?;
        driver.play(&self.inputs, 1..halfway, &mut trace)?;
        let before = driver.capture()?;
        probe(&mut driver, early)?;
        let after = driver.capture()?;
        driver.play(&self.inputs, halfway..self.plans.len(), &mut trace)?;

        let timed_note = format!("{note} before tick {halfway}");
        must_agree(self.first_run, trace.finish(), &timed_note)?;
        driver.tick = halfway as u32 - 1;
        driver.compare([&before, &after], 0.0, true, note)?;
        Ok(Tested::Held)
    }

    /// How many ticks run before a probe.
    fn halfway(&self) -> usize {
        self.plans.len().div_ceil(2)
    }

    /// One of the case's steps that a peer could ask for halfway through it.
    fn sample(&self) -> Option<Sample> {
        let mut orders = self.plans.iter().flat_map(|plan| &plan.steps);
        if self.job.case.case.level == Level::Game {
            // The first step of a game is the packet that adds main.
            let packet = orders.next()?;
            return Some(Sample {
                order: orders.find(|order| order.action.verb().is_input())?.clone(),
                actor: packet.actor.clone()?,
                forbidden: (CONTROLLER, packet.clone(), "given a packet from a peer"),
            });
        }
        let present: HashSet<_> = self.inputs.present(self.halfway() as u32 - 1).collect();
        let is_fit = |Order { actor, action, .. }: &&Order| {
            actor.as_ref().is_some_and(|actor| present.contains(actor))
                && action.other_actor().is_none()
                && action.verb() != Verb::Despawn
        };
        let order = orders.find(is_fit)?.clone();
        // No horse has a horse, whatever the case's actors are called.
        let horse = ActorId::horse_of("nobody").to_string();
        let nobody = ActorId::horse_of(&horse).to_string().into();
        let of_nobody = Order::new(Some(nobody), order.action.clone());
        let note = "given an input for an actor that is not there";
        Some(Sample {
            actor: order.actor.clone()?,
            order,
            forbidden: (AUTHORITY, of_nobody, note),
        })
    }

    /// One tick, in which the case's first actor spawns at that x. A game has no such tick.
    fn lone_spawn(&self, x: f32) -> Option<Inputs> {
        let first = self.job.case.case.actors.first();
        let first = first.filter(|entrance| entrance.level() == Level::Actor)?;
        let spawn = Spawn {
            at: Vec3::new(x, 0.0, 0.0),
            ..first.actor.clone()
        };
        let plan = TickPlan {
            spawns: vec![spawn],
            ..TickPlan::idle(self.plans[0].ms)
        };
        Some(Inputs::of(&[plan], 0))
    }
}

/// What `validate_input` is tried on.
struct Sample {
    order: Order,
    /// Whom that step drives.
    actor: Name,
    /// A sender, a step that must be refused from it, and a note that says what that is.
    forbidden: (u32, Order, &'static str),
}

impl Sample {
    fn control(&self) -> Control {
        [(self.actor.clone(), CONTROLLER)].into()
    }
}

fn probe_senders(driver: &mut Driver, sample: &Sample) -> Result<(), Stop> {
    let order = &sample.order;
    let validation = |sender, claimed_peer, order: &Order| Call::ValidateInput {
        sender,
        input: Input {
            peer: claimed_peer,
            sequence: 0,
            order: order.clone(),
        },
    };
    driver.must_accept(
        validation(AUTHORITY, AUTHORITY, order),
        "given an input from the authority",
    )?;
    driver.must_accept(
        validation(CONTROLLER, CONTROLLER, order),
        "given an input from its actor's controller",
    )?;
    driver.must_refuse(
        validation(OTHER_PEER, CONTROLLER, order),
        "given another peer's input that says it is from the controller",
    )?;
    let (sender, forbidden, note) = &sample.forbidden;
    driver.must_refuse(validation(*sender, *sender, forbidden), note)
}

/// Cut short, emptied, and with one character changed.
fn damaged(state: &str) -> [(Snapshot, &'static str); 3] {
    let (first_half, second_half) = state.split_at(state.floor_char_boundary(state.len() / 2));
    // A digit for a digit or a letter keeps text of any usual kind well-formed, so only a checksum
    // notices.
    let offset = second_half.find(|character: char| character.is_ascii_alphanumeric());
    let at = first_half.len() + offset.unwrap_or(0);
    let digit = if state[at..].starts_with('1') {
        "2"
    } else {
        "1"
    };
    let mut changed = state.to_owned();
    changed.replace_range(at..state.ceil_char_boundary(at + 1), digit);
    [
        (first_half.into(), "given the first half of a snapshot"),
        ("".into(), "given an empty snapshot"),
        (
            changed.into(),
            "given a snapshot with one character changed",
        ),
    ]
}
