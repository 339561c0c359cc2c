//! A small Rust port, with one `cargo test` test per case: each actor's clock, mode and facing, and
//! no motions yet.

use std::process::ExitCode;

use m2parity::compare::Strictness;
use m2parity::engine::{Action, Field, Kind, Mode, Spawn, Verb};
use m2parity::subject::{Capabilities, Greeting, Job, Subject};
use m2parity::trace::{Recorder, Trace};

struct Actor {
    spawn: Spawn,
    time: f32,
    mode: Mode,
    facing: f32,
}

impl Actor {
    fn new(spawn: Spawn) -> Self {
        Self {
            time: spawn.age,
            mode: spawn.mode,
            facing: spawn.facing,
            spawn,
        }
    }

    fn apply(&mut self, action: &Action) {
        match *action {
            Action::SetMode { mode } => self.mode = mode,
            Action::SetFacing { facing } => self.facing = facing,
            _ => {}
        }
    }

    /// key.polymorph
    fn mode(&self) -> Mode {
        match self.spawn.kind {
            Kind::Poly => Mode::GENERAL,
            Kind::Pc if self.spawn.race >= Kind::PLAYER_RACES => Mode::GENERAL,
            _ => self.mode,
        }
    }
}

struct Port(Greeting);

impl Port {
    fn new() -> Self {
        let capabilities = Capabilities {
            // The last three change nothing that this port reports.
            steps: [
                Verb::SetMode,
                Verb::SetFacing,
                Verb::Move,
                Verb::Stop,
                Verb::SetLoop,
            ]
            .into(),
            state: [Field::Time, Field::Mode, Field::Facing].into(),
            ..Capabilities::default()
        };
        Self(Greeting {
            name: "Rust example".into(),
            capabilities,
        })
    }
}

impl Subject for Port {
    fn greeting(&self) -> &Greeting {
        &self.0
    }

    fn run(&mut self, job: Job) -> m2parity::Result<Option<Trace>> {
        let (mut actors, mut recorder) = (Vec::new(), Recorder::default());
        for plan in job.assignment(&self.0.capabilities.aids)?.ticks {
            actors.extend(plan.spawns.into_iter().map(Actor::new));
            for step in &plan.steps {
                let named = actors
                    .iter_mut()
                    .filter(|actor| step.actor.as_ref() == Some(&actor.spawn.id));
                named.for_each(|actor| actor.apply(&step.action));
            }
            for actor in &mut actors {
                actor.time += plan.ms as f32 / 1000.0;
                recorder.set(&actor.spawn.id, Field::Time, actor.time);
                recorder.set(&actor.spawn.id, Field::Mode, actor.mode());
                recorder.set(&actor.spawn.id, Field::Facing, actor.facing);
            }
            recorder.end_tick();
        }
        Ok(Some(recorder.finish()))
    }
}

fn main() -> ExitCode {
    m2parity::test_port(Strictness::Exact, Port::new)
}
