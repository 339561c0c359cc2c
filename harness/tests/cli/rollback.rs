//! `--rollback`: the engine keeps the simulation contract, and a subject that breaks any rule of it
//! is caught.

use std::collections::BTreeSet;

use m2parity::Result;
use m2parity::case::{Case, CaseFile};
use m2parity::compare::Strictness;
use m2parity::engine::{Action, Mistakes, Name, Verb, World};
use m2parity::internals::{CATALOGUE, Check, EngineSimulation, Outcome, Suite, WorldOrGame};
use m2parity::subject::calls::Reply;
use m2parity::subject::protocol::Order;
use m2parity::subject::{Engine, Greeting, Job, Subject};
use m2parity::sync::simulation::{
    self, Control, Input, Simulation, SimulationHooks, Snapshot, TickInputs,
};
use m2parity::trace::{Recorder, Trace};

use self::Fault::*;

use crate::support::Sandbox;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    KeepsTheGeneratorBetweenCases,
    SkipsEmptyTicks,
    FindsAllStatesEqual,
    TrustsThePayloadsPeer,
    LoadsToValidate,
    AcceptsAnySnapshot,
    ClearsBeforeARestoreFails,
    ForgetsTheGenerator,
    IgnoresTheTolerance,
    PoolsActorsWithoutAReset,
}

const FAULTS: [(Fault, &str); 10] = [
    (KeepsTheGeneratorBetweenCases, "sim.fresh"),
    (SkipsEmptyTicks, "sim.tick"),
    (FindsAllStatesEqual, "sim.equal"),
    (TrustsThePayloadsPeer, "sim.input"),
    (LoadsToValidate, "sim.validate"),
    (AcceptsAnySnapshot, "sim.damaged"),
    (ClearsBeforeARestoreFails, "sim.damaged"),
    (ForgetsTheGenerator, "sim.restore"),
    (IgnoresTheTolerance, "sim.tolerance"),
    (PoolsActorsWithoutAReset, "sim.reuse"),
];

struct Port {
    engine: Engine,
    fault: Fault,
    runs: u32,
}

impl Subject for Port {
    fn greeting(&self) -> &Greeting {
        self.engine.greeting()
    }

    fn run(&mut self, job: Job) -> Result<Option<Trace>> {
        let case = Case {
            seed: job.case.case.seed + self.runs,
            ..job.case.case.clone()
        };
        self.runs += u32::from(self.fault == KeepsTheGeneratorBetweenCases);
        self.engine.run(Job {
            case: &CaseFile {
                case,
                ..job.case.clone()
            },
            ..job
        })
    }

    fn simulation(&mut self, job: Job, control: &Control) -> Result<Option<SimulationHooks<'_>>> {
        let sound = EngineSimulation {
            world: WorldOrGame::World(job.world(Mistakes::NONE)),
            control: control.clone(),
        };
        Ok(Some(simulation::hooks(Faulty {
            sound,
            fault: self.fault,
            pool: BTreeSet::new(),
        })))
    }
}

struct Faulty {
    sound: EngineSimulation,
    fault: Fault,
    /// The actors that have despawned.
    pool: BTreeSet<Name>,
}

impl Faulty {
    fn world(&mut self) -> &mut World {
        match &mut self.sound.world {
            WorldOrGame::World(world) => world,
            WorldOrGame::Game(_) => unreachable!("these faults are tried on actor cases"),
        }
    }
}

impl Simulation for Faulty {
    fn capture_state(&mut self) -> Reply<Snapshot> {
        self.sound.capture_state()
    }

    fn validate_state(&mut self, state: &str) -> Reply<()> {
        match self.fault {
            LoadsToValidate => self.sound.restore_state(state),
            AcceptsAnySnapshot => Ok(()),
            _ => self.sound.validate_state(state),
        }
    }

    fn restore_state(&mut self, state: &str) -> Reply<()> {
        let generator = self.world().generator_mut().clone();
        if self.fault == ClearsBeforeARestoreFails {
            self.world()
                .apply(Some("hound"), &Action::Despawn {}, &mut ())
                .ok();
        }
        self.sound.restore_state(state)?;
        if self.fault == ForgetsTheGenerator {
            *self.world().generator_mut() = generator;
        }
        Ok(())
    }

    fn validate_input(&mut self, sender: u32, input: &Input) -> Reply<()> {
        self.sound.validate_input(
            if self.fault == TrustsThePayloadsPeer {
                input.peer
            } else {
                sender
            },
            input,
        )
    }

    fn simulate_tick(&mut self, tick: &TickInputs, recorder: &mut Recorder) -> Reply<()> {
        let mut tick = tick.clone();
        if self.fault == SkipsEmptyTicks && tick.inputs.is_empty() {
            return Ok(());
        }
        if self.fault == PoolsActorsWithoutAReset {
            let leaving = tick
                .inputs
                .iter()
                .filter(|input| input.order.action.verb() == Verb::Despawn);
            self.pool
                .extend(leaving.filter_map(|input| input.order.actor.clone()));
            for spawn in tick
                .spawns
                .iter()
                .filter(|spawn| self.pool.contains(&spawn.id))
            {
                let order = Order::new(Some(spawn.id.clone()), Action::HitStop { seconds: 0.1 });
                tick.inputs.insert(
                    0,
                    Input {
                        peer: 0,
                        sequence: 0,
                        order,
                    },
                );
            }
        }
        self.sound.simulate_tick(&tick, recorder)
    }

    fn states_equal(&mut self, a: &str, b: &str, tolerance: f64) -> Reply<bool> {
        match self.fault {
            FindsAllStatesEqual => Ok(true),
            IgnoresTheTolerance => Ok(a == b),
            _ => self.sound.states_equal(a, b, tolerance),
        }
    }
}

fn judge(subject: &mut dyn Subject) -> Outcome {
    let suite = Suite::built_in(Default::default()).unwrap();
    Check {
        rollback: Some(8),
        ..Check::new(&suite, Strictness::Exact)
    }
    .judge(subject, "hit/front")
}

fn with(fault: Fault) -> Outcome {
    judge(&mut Port {
        engine: Engine::new(Mistakes::NONE),
        fault,
        runs: 0,
    })
}

#[test]
fn each_rule_holds_on_the_engine_and_is_broken_by_its_fault() {
    let rules = BTreeSet::from_iter(
        CATALOGUE
            .rules
            .iter()
            .map(|rule| &*rule.id)
            .filter(|id| id.starts_with("sim.")),
    );
    assert_eq!(BTreeSet::from(FAULTS.map(|(_, rule)| rule)), rules);
    assert_eq!(
        judge(&mut Engine::new(Mistakes::NONE)).contract,
        rules.iter().map(|&rule| (rule, true)).collect()
    );
    for (fault, rule) in FAULTS {
        let outcome = with(fault);
        assert!(
            outcome.failure().is_some(),
            "{fault:?}: {:?}",
            outcome.verdict
        );
        assert_eq!(
            Vec::from_iter(outcome.contract.into_iter().filter(|(_, held)| !held)),
            [(rule, false)],
            "{fault:?}"
        );
    }
}

#[test]
fn a_failure_names_the_tick_the_field_and_the_rollback() {
    let difference = with(ForgetsTheGenerator).failure().cloned().unwrap();
    assert_eq!(
        difference.first.to_string(),
        "tick 0, hero, pick.roll: expected 7, got 73"
    );
    assert!(
        difference
            .note
            .unwrap()
            .ends_with("from the end of tick 0 to the start of tick 0")
    );
}

#[test]
fn the_engine_passes_in_process_and_on_both_transports() {
    let cases = ["life", "horse", "race/", "sync/hit"];
    for subject in [
        &["--engine"][..],
        &["--subject", "m2parity serve"],
        &["--subject", "m2parity serve", "--transport", "tcp"],
    ] {
        let ran = Sandbox::new().run(
            &[
                &["check", "--rollback", "8", "--format", "json"],
                &cases[..],
                subject,
            ]
            .concat(),
        );
        let summary = ran.exits(0).json()["summary"].take();
        assert_eq!(
            Vec::from_iter(summary.as_object().unwrap().keys()),
            ["pass"]
        );
    }
}

#[test]
fn any_depth_within_the_limit_works() {
    for depth in ["1", "3", "120"] {
        Sandbox::new()
            .run(&["check", "hit/front", "--rollback", depth])
            .exits(0)
            .says("1 passed");
    }
    for depth in ["0", "121"] {
        Sandbox::new()
            .run(&["check", "hit/front", "--rollback", depth])
            .exits(2)
            .says("limit of 120");
    }
}

#[test]
fn recorded_traces_cannot_be_rolled_back() {
    let sandbox = Sandbox::with_cases(&["hit/front"]);
    let ran = sandbox.run(&[
        "check",
        "--traces",
        "golden",
        "--rollback",
        "2",
        "--format",
        "json",
    ]);
    assert_ne!(ran.status, Some(0));
    assert_eq!(ran.case("hit/front")["lacks"], "feature simulation");
}

#[test]
fn a_baseline_demands_its_rollback() {
    let sandbox = Sandbox::with_cases(&["hit/front"]);
    sandbox.run(&["baseline", "--rollback", "4"]).exits(0);
    sandbox.run(&["check"]).exits(1).says("--rollback 4");
    sandbox.run(&["check", "--rollback", "3"]).exits(1);
    sandbox
        .write("m2parity.toml", "rollback = 4\n")
        .run(&["check"])
        .exits(0);
}
