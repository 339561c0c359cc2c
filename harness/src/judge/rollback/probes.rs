//! The hooks that must refuse, compare, or change nothing.

use m2parity_engine::{Field, Spawn, Vec3, Verb};

use super::driver::{Driver, Script};
use super::{Stop, Tested, Trial, agree, begin};
use crate::format::case::Order;
use crate::format::protocol::TickPlan;
use crate::format::protocol::simulation::{AUTHORITY, Call, Control, Input, Snapshot};
use crate::format::trace::Recorder;

const CONTROLLER: u32 = 1;
const STRANGER: u32 = 2;

/// Cut short, emptied, and with one character changed.
fn damaged(state: &str) -> [(Snapshot, &'static str); 3] {
    let middle = state.floor_char_boundary(state.len() / 2);
    // A digit for a digit or a letter keeps text of any usual kind well-formed, so only a checksum
    // notices.
    let rest = &state[middle..];
    let at = middle
        + rest
            .find(|character: char| character.is_ascii_alphanumeric())
            .unwrap_or(0);
    let mut changed = state.to_owned();
    changed.replace_range(
        at..state.ceil_char_boundary(at + 1),
        if state[at..].starts_with('1') {
            "2"
        } else {
            "1"
        },
    );
    [
        (state[..middle].into(), "given the first half of a snapshot"),
        ("".into(), "given an empty snapshot"),
        (
            changed.into(),
            "given a snapshot with one character changed",
        ),
    ]
}

impl Trial<'_> {
    /// How many ticks run before a probe.
    fn halfway(&self) -> usize {
        self.plans.len().div_ceil(2)
    }

    /// One of the case's steps that could be taken halfway through it, and its actor as a peer's.
    fn sample(&self) -> Option<(Input, Control)> {
        let present: foldhash::HashSet<_> =
            self.script.present(self.halfway() as u32 - 1).collect();
        self.plans
            .iter()
            .flat_map(|plan| &plan.steps)
            .find_map(|order| {
                let is_plain =
                    order.action.other_actor().is_none() && order.action.verb() != Verb::Despawn;
                let actor = order
                    .actor
                    .clone()
                    .filter(|actor| is_plain && present.contains(actor))?;
                Some((
                    Input {
                        peer: CONTROLLER,
                        sequence: 0,
                        order: order.clone(),
                    },
                    [(actor, CONTROLLER)].into(),
                ))
            })
    }

    /// Runs the case with a pause halfway, which must change nothing.
    /// The probe gets a snapshot of the first tick.
    fn undisturbed(
        &mut self,
        note: &str,
        probe: impl FnOnce(&mut Driver, Snapshot) -> Result<(), Stop>,
    ) -> Tested {
        let (control, halfway) = (
            self.sample()
                .map(|(_, control)| control)
                .unwrap_or_default(),
            self.halfway(),
        );
        let (mut driver, mut trace) = (
            begin(self.subject, self.job, &control)?,
            Recorder::default(),
        );
        driver.play(&self.script, 0..1, &mut trace)?;
        let early = driver.capture()?;
        driver.play(&self.script, 1..halfway, &mut trace)?;
        let before = driver.capture()?;
        probe(&mut driver, early)?;
        let after = driver.capture()?;
        driver.play(&self.script, halfway..self.plans.len(), &mut trace)?;
        agree(
            self.plain,
            trace.finish(),
            &format!("{note} before tick {halfway}"),
        )?;
        driver.tick = halfway as u32 - 1;
        driver
            .compare([&before, &after], 0.0, true, note)
            .map(|()| true)
    }

    pub(super) fn validators(&mut self) -> Tested {
        let sample = self.sample();
        self.undisturbed(
            "after calls of `validate_state` and `validate_input`",
            |driver, state| {
                driver.probe(
                    Call::ValidateState { state },
                    true,
                    "given a snapshot of its own",
                )?;
                sample.map_or(Ok(()), |(input, _)| judge_senders(driver, input))
            },
        )
    }

    pub(super) fn damage(&mut self) -> Tested {
        self.undisturbed("after it refused damaged snapshots", |driver, state| {
            damaged(&state).into_iter().try_for_each(|(state, note)| {
                driver.probe(
                    Call::ValidateState {
                        state: state.clone(),
                    },
                    false,
                    note,
                )?;
                driver.probe(Call::RestoreState { state }, false, note)
            })
        })
    }

    pub(super) fn inputs(&mut self) -> Tested {
        let (Some((input, control)), halfway) = (self.sample(), self.halfway()) else {
            return Ok(false);
        };
        let mut driver = begin(self.subject, self.job, &control)?;
        driver.play(&self.script, 0..halfway, &mut Recorder::default())?;
        judge_senders(&mut driver, input).map(|()| true)
    }

    pub(super) fn equality(&mut self) -> Tested {
        let Some(spawn) = self.lone_spawn(0.0) else {
            return Ok(false);
        };
        let mut driver = begin(self.subject, self.job, &Control::new())?;
        let empty = driver.capture()?;
        driver.play(&spawn, 0..1, &mut Recorder::default())?;
        let (once, twice) = (driver.capture()?, driver.capture()?);
        driver.compare(
            [&once, &twice],
            0.0,
            true,
            "given two snapshots of the same moment",
        )?;
        driver
            .compare(
                [&empty, &once],
                1.0,
                false,
                "given snapshots from before and after a spawn",
            )
            .map(|()| true)
    }

    pub(super) fn tolerance(&mut self) -> Tested {
        let has_positions = self
            .subject
            .greeting()
            .capabilities
            .state
            .contains(&Field::At);
        let spawns = self
            .lone_spawn(0.0)
            .zip(self.lone_spawn(0.25))
            .filter(|_| has_positions);
        let Some((here, beside)) = spawns else {
            return Ok(false);
        };
        let mut driver = begin(self.subject, self.job, &Control::new())?;
        let empty = driver.capture()?;
        let mut state_after = |spawn| {
            driver.probe(
                Call::RestoreState {
                    state: empty.clone(),
                },
                true,
                "given a snapshot of its own",
            )?;
            driver.play(spawn, 0..1, &mut Recorder::default())?;
            driver.capture()
        };
        let states = [&state_after(&here)?, &state_after(&beside)?];
        driver.compare(
            states,
            0.5,
            true,
            "given positions 0.25 apart and a tolerance of 0.5",
        )?;
        driver
            .compare(
                states,
                0.125,
                false,
                "given positions 0.25 apart and a tolerance of 0.125",
            )
            .map(|()| true)
    }

    /// One tick, in which the case's first actor spawns at that x.
    fn lone_spawn(&self, x: f32) -> Option<Script> {
        let spawn = Spawn {
            at: Vec3::new(x, 0.0, 0.0),
            ..self.job.case.case.actors.first()?.actor.clone()
        };
        Some(Script::of(
            &[TickPlan {
                ms: self.plans[0].ms,
                spawns: vec![spawn],
                steps: Vec::new(),
            }],
            0,
        ))
    }
}

/// The input says that it is from its actor's controller.
fn judge_senders(driver: &mut Driver, input: Input) -> Result<(), Stop> {
    let own = Input {
        peer: AUTHORITY,
        ..input.clone()
    };
    // No actor's id ends in `.horse`, so there is no such horse either.
    let astray = Input {
        order: Order {
            actor: Some("nobody.horse.horse".into()),
            ..own.order.clone()
        },
        ..own.clone()
    };
    let probes = [
        (AUTHORITY, own, true, "given an input from the authority"),
        (
            CONTROLLER,
            input.clone(),
            true,
            "given an input from its actor's controller",
        ),
        (
            STRANGER,
            input,
            false,
            "given another peer's input that says it is from the controller",
        ),
        (
            AUTHORITY,
            astray,
            false,
            "given an input for an actor that is not there",
        ),
    ];
    probes
        .into_iter()
        .try_for_each(|(sender, input, is_sound, note)| {
            driver.probe(Call::ValidateInput { sender, input }, is_sound, note)
        })
}
