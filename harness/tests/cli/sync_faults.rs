//! Each rule of replication is broken by a subject with a fault of that kind, and caught by the
//! rule's own cases.

use std::collections::BTreeSet;
use std::sync::Arc;

use m2parity::Result;
use m2parity::compare::Strictness;
use m2parity::engine::{Action, Aim, Mistakes, Name, Observer, Record, Spawn, Vec3};
use m2parity::internals::{CATALOGUE, Check, EngineNode, Suite};
use m2parity::replication::{Audience, Input, News, Packet, Placement, Var, View};
use m2parity::subject::calls::Reply;
use m2parity::subject::protocol::Order;
use m2parity::subject::{Greeting, Job, Subject};
use m2parity::sync::replication::{self, Message, Node, ReplicationHooks, Roster};
use m2parity::sync::scenario::Command;
use m2parity::trace::{Recorder, Trace};

macro_rules! faults {
    ($($fault:ident $rule:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        enum Fault { $($fault,)* }

        const FAULTS: &[(Fault, &str)] = &[$((Fault::$fault, $rule),)*];
    };
}

faults! {
    AlwaysSaysTrue "sync.publish",
    PublishesToEveryone "sync.own-worlds",
    SendsLocalActors "sync.local",
    DoesNotAnnounceActors "sync.notices",
    ReplaysHistoryToAJoiner "sync.late-join",
    NeverShowsAnActorAgain "sync.view",
    TrustsThePayloadsOwner "sync.sender",
    AuthorisesOnlyOnArrival "sync.recheck",
    AppliesEveryCopy "sync.duplicates",
    SendsIntegersAsFloats "sync.variables",
    LetsAPeerWrite "sync.writer",
    DelaysItsOwnInput "sync.predict",
    IgnoresWhatItDidNotPredict "sync.correct",
    PlaysAConfirmedHitTwice "sync.hit-once",
    NeverUndoesAHit "sync.hit-denied",
    MutesRemoteActors "sync.remote-events",
    GivesUpAfterSilence "sync.converge",
    SmoothsByPowersOfE "sync.smooth",
    NeverSnaps "sync.snap",
    LeaksTheLeaversActor "sync.disconnect",
    LeaksEffects "sync.disconnect",
    KeepsTheTargetAcrossMaps "sync.map-change",
    KeepsShowingALostWorld "sync.dispose",
}

use self::Fault::*;

struct Port(Greeting, Fault);

impl Subject for Port {
    fn greeting(&self) -> &Greeting {
        &self.0
    }

    fn run(&mut self, _: Job) -> Result<Option<Trace>> {
        Ok(None)
    }

    fn replication(&mut self, job: Job, roster: &Roster) -> Result<Option<ReplicationHooks<'_>>> {
        let (mut roster, fault) = (roster.clone(), self.1);
        roster.peers.values_mut().for_each(|smoothing| match fault {
            SmoothsByPowersOfE => smoothing.rate *= std::f32::consts::LOG2_E,
            NeverSnaps => smoothing.snap = f32::MAX,
            _ => {}
        });
        let peers = Vec::from_iter(roster.peers.keys().cloned());
        let nodes = EngineNode::all(&job.world(Mistakes::NONE), &roster).into_iter();
        let faulty = |(name, sound)| {
            (
                name,
                Faulty {
                    sound,
                    fault,
                    peers: peers.clone(),
                    memory: Memory::default(),
                },
            )
        };
        Ok(Some(replication::hooks(nodes.map(faulty).collect())))
    }
}

struct Faulty {
    sound: EngineNode,
    fault: Fault,
    peers: Vec<Name>,
    memory: Memory,
}

#[derive(Default)]
struct Memory {
    tick: u32,
    last_heard: u32,
    /// The tick of the last input to arrive.
    last_input: u32,
    /// Commands, each with the tick that it is put off to.
    postponed: Vec<(u32, Command)>,
    has_published: bool,
    view: View,
}

impl Node for Faulty {
    fn receive(&mut self, from: &Name, data: &str, recorder: &mut Recorder) -> Reply<()> {
        let EngineNode::Authority(authority) = &mut self.sound else {
            let has_given_up =
                self.fault == GivesUpAfterSilence && self.memory.tick > self.memory.last_heard + 40;
            if has_given_up || self.fault == IgnoresWhatItDidNotPredict && data.contains("place") {
                return Ok(());
            }
            self.memory.last_heard = self.memory.tick;
            return self.sound.receive(from, data, recorder);
        };
        for Input {
            tick,
            actor,
            action,
            owner,
        } in serde_json::from_str::<Packet<Input>>(data).unwrap().items
        {
            self.memory.last_input = tick;
            match self.fault {
                TrustsThePayloadsOwner if owner.as_deref() == Some("alice") => {
                    authority.set_control(&actor, Some(from.clone())).unwrap()
                }
                AppliesEveryCopy => authority.step(&actor, &action).unwrap(),
                _ => {}
            }
        }
        self.sound.receive(from, data, recorder)
    }

    fn spawn(&mut self, actor: &Spawn, placement: &Placement) -> Reply<()> {
        if self.fault == ReplaysHistoryToAJoiner {
            // It keeps a log from the start, which `send` holds back until the real `publish`.
            let early = Command::Publish {
                peer: self.peers[0].clone(),
                world: placement.world.clone(),
            };
            self.sound.command(&early, &mut Recorder::default())?;
        }
        self.sound.spawn(
            actor,
            &Placement {
                local: placement.local && self.fault != SendsLocalActors,
                ..placement.clone()
            },
        )
    }

    fn command(&mut self, command: &Command, recorder: &mut Recorder) -> Reply<bool> {
        let Self { sound, memory, .. } = self;
        memory.has_published |= matches!(command, Command::Publish { .. });
        match (self.fault, command, &mut *sound) {
            (
                PublishesToEveryone,
                Command::Publish { world, .. },
                EngineNode::Authority(authority),
            ) => {
                self.peers
                    .iter()
                    .for_each(|peer| _ = authority.publish(world, peer));
            }
            (NeverShowsAnActorAgain, Command::SetVisible { value: true, .. }, _) => {}
            (AuthorisesOnlyOnArrival, Command::SetControl { .. }, _) => memory
                .postponed
                .push((memory.last_input + 1, command.clone())),
            (DelaysItsOwnInput, Command::Input { .. }, _) => {
                memory.postponed.push((memory.tick + 10, command.clone()))
            }
            (LetsAPeerWrite, Command::SetVar { .. }, EngineNode::Peer(_)) => {}
            (
                LeaksTheLeaversActor,
                Command::Disconnect { peer },
                EngineNode::Authority(authority),
            ) => {
                authority.set_control("hero", None).unwrap();
                authority.disconnect(peer).unwrap();
            }
            (
                KeepsTheTargetAcrossMaps,
                Command::Transfer { actor, world, at },
                EngineNode::Authority(authority),
            ) => {
                authority.transfer(actor, world, *at).unwrap();
                authority
                    .step(
                        actor,
                        &Action::SetTarget {
                            target: Aim::Point(Vec3::ZERO),
                        },
                    )
                    .unwrap();
            }
            _ => return Ok(sound.command(command, recorder)? || self.fault == AlwaysSaysTrue),
        }
        Ok(true)
    }

    fn advance(
        &mut self,
        milliseconds: u32,
        steps: &[Order],
        recorder: &mut Recorder,
    ) -> Reply<()> {
        let tick = self.memory.tick;
        self.memory.tick += 1;
        for (_, command) in self
            .memory
            .postponed
            .extract_if(.., |(due, _)| *due <= tick)
        {
            self.sound.command(&command, recorder)?;
        }
        match &mut self.sound {
            EngineNode::Peer(peer) => peer
                .advance(milliseconds, &mut Screen(recorder, self.fault))
                .map_err(|error| error.to_string()),
            authority => authority.advance(milliseconds, steps, recorder),
        }
    }

    fn send(&mut self) -> Reply<Vec<Message>> {
        let is_held = self.fault == ReplaysHistoryToAJoiner && !self.memory.has_published;
        if is_held {
            Ok(Vec::new())
        } else {
            self.sound.send()
        }
    }

    fn show(&mut self, recorder: &mut Recorder) -> Reply<View> {
        let mut view = self.sound.show(recorder)?;
        match (self.fault, &self.sound) {
            (KeepsShowingALostWorld, EngineNode::Peer(_)) => {
                self.memory.view.append(&mut view);
                view.clone_from(&self.memory.view);
            }
            (SendsIntegersAsFloats, EngineNode::Peer(_)) => {
                let figures = view.values_mut().flat_map(|actors| actors.values_mut());
                for var in figures.flat_map(|figure| Arc::make_mut(&mut figure.vars).values_mut()) {
                    if let Var::Int(number) = var {
                        *number = *number as f32 as i64;
                    }
                }
            }
            _ => {}
        }
        Ok(view)
    }
}

/// What a faulty peer presents.
struct Screen<'a>(&'a mut Recorder, Fault);

impl Observer for Screen<'_> {
    fn record(&mut self, actor: Option<&str>, record: &Record) {
        if !matches!(
            (self.1, record),
            (MutesRemoteActors, Record::Sound { .. }) | (LeaksEffects, Record::EffectEnd { .. })
        ) {
            self.0.record(actor, record);
        }
    }
}

impl Audience for Screen<'_> {
    fn news(&mut self, actor: Option<&str>, news: &News) {
        match (self.1, *news) {
            (DoesNotAnnounceActors, News::Appeared { .. })
            | (NeverUndoesAHit, News::Undone { .. }) => return,
            (PlaysAConfirmedHitTwice, News::Confirmed { victim, .. }) => self.0.record(
                actor,
                &Record::Hit {
                    victim,
                    skill: 0,
                    send: true,
                },
            ),
            _ => {}
        }
        self.0.news(actor, news);
    }
}

#[test]
fn each_rule_is_broken_by_its_fault() {
    let rules = CATALOGUE
        .rules
        .iter()
        .map(|rule| &*rule.id)
        .filter(|id| id.starts_with("sync."));
    assert_eq!(
        BTreeSet::from_iter(FAULTS.iter().map(|&(_, rule)| rule)),
        rules.collect()
    );

    let suite = Suite::built_in(Default::default()).unwrap();
    let cases: Vec<_> = suite
        .ids()
        .into_iter()
        .filter(|id| id.starts_with("sync/"))
        .map(|id| suite.case(id).unwrap())
        .collect();
    assert!(cases.len() >= 30);
    let is_caught = |&&(fault, rule): &&(Fault, &str)| {
        cases
            .iter()
            .filter(|file| file.case.rules == [rule])
            .any(|file| {
                let outcome = Check::new(&suite, Strictness::Exact).judge(
                    &mut Port(Greeting::of_engine(Default::default()), fault),
                    &file.id,
                );
                outcome.contract.get(rule) == Some(&false)
                    && outcome.failure().is_some_and(|found| found.line.is_some())
            })
    };
    assert_eq!(
        Vec::from_iter(FAULTS.iter().filter(|fault| !is_caught(fault))),
        Vec::<&(Fault, &str)>::new()
    );
}
