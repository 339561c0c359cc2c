//! Running a multiplayer case: the clock, and the calls on each node.
//!
//! All nodes count the same ticks, but a peer runs each one some beats before the authority does,
//! as a client's clock runs ahead of its server's. A beat is one batch of calls, so a message never
//! arrives in the beat that sent it.

mod claims;
mod network;

use std::collections::BTreeMap;
use std::sync::Arc;

use m2parity_engine::Name;
use m2parity_engine::replication::View;

use super::session::network::{Connection, Wire};
use crate::format::case::Case;
use crate::format::case::scenario::Answered;
use crate::format::case::scenario::{AUTHORITY, Command, Peer, Scenario};
use crate::format::json;
use crate::format::protocol::TickPlan;
use crate::format::protocol::replication::{Answer, Call, Hook, Message, Roster};
use crate::format::trace::{Change, Line, Recorder, Trace};
use crate::subject::{Job, Subject};
use crate::{Kind, Result};

/// What every node of a session did and showed.
pub struct Session {
    /// The authority's, and then the peers'.
    pub(super) lanes: Vec<Lane>,
}

pub(super) struct Lane {
    pub node: Name,
    pub trace: Trace,
    /// At the end of each tick.
    pub views: Vec<Arc<View>>,
}

/// A node while the session runs.
struct Seat<'s> {
    name: Name,
    /// The beat of its tick 0.
    start: u32,
    commands: BTreeMap<u32, Vec<&'s Command>>,
    recorder: Recorder,
    views: Vec<Arc<View>>,
}

/// A peer's link. Each pair has the authority's end or wire first.
struct Link<'s> {
    /// The wire that leads to that end.
    wires: [Wire<'s>; 2],
    connections: [Connection; 2],
    connects: [u32; 2],
}

struct Running<'s> {
    scenario: &'s Scenario,
    plans: Vec<TickPlan>,
    /// Peer `n` has seat `n + 1` and link `n`.
    seats: Vec<Seat<'s>>,
    links: Vec<Link<'s>>,
    /// In milliseconds, at the start of the beat.
    now: u64,
}

impl Session {
    /// Nothing if the subject has no replication.
    pub fn run(subject: &mut dyn Subject, job: Job, scenario: &Scenario) -> Result<Option<Self>> {
        let Some(mut hooks) = subject.replication(job, &Roster::from(scenario))? else {
            return Ok(None);
        };
        let (case, mut running) = (&job.case.case, Running::new(job, scenario));
        for beat in 0..running.seats[0].start + case.ticks {
            let calls: Vec<_> = (0..running.seats.len())
                .map(|seat| running.calls(seat, beat))
                .collect();
            hooks.send(calls.concat())?;
            for (seat, call) in calls
                .iter()
                .enumerate()
                .flat_map(|(seat, calls)| calls.iter().map(move |call| (seat, call)))
            {
                let answer = hooks.answer(&mut running.seats[seat].recorder)?;
                answer
                    .and_then(|answer| running.take(seat, call, answer))
                    .map_err(|cause| {
                        let (node, hook) = (&call.node, <&str>::from(&call.hook));
                        Kind::Subject
                            .error(format!("tick {}, `{hook}` on {node}: {cause}", call.tick))
                            .in_file(&job.case.path)
                    })?;
            }
            running.now += u64::from(case.deltas[beat as usize % case.deltas.len()]);
        }
        let lane = |Seat {
                        name,
                        recorder,
                        views,
                        ..
                    }| Lane {
            node: name,
            trace: recorder.finish(),
            views,
        };
        Ok(Some(Self {
            lanes: running.seats.into_iter().map(lane).collect(),
        }))
    }

    /// One trace of all nodes, in which actors are `NODE:ACTOR` and a node's own records belong to
    /// `NODE`.
    pub fn merged(&self) -> Trace {
        let mut merged = Trace::default();
        for Lane { node, trace, .. } in &self.lanes {
            let (own, offset) = (merged.actors.len() as u32, merged.actors.len() as u32 + 1);
            merged.actors.push(node.clone());
            merged.actors.extend(
                trace
                    .actors
                    .iter()
                    .map(|actor| format!("{node}:{actor}").into()),
            );
            merged
                .changes
                .extend(trace.changes.iter().map(|change| Change {
                    actor: change.actor + offset,
                    ..change.clone()
                }));
            merged.records.extend(trace.records.iter().map(|line| {
                let actor = line.actor.map_or(own, |actor| actor + offset);
                let head = [
                    ("tick".into(), line.tick.into()),
                    ("actor".into(), (*merged.actors[actor as usize]).into()),
                ];
                let rest = line
                    .fields()
                    .into_iter()
                    .filter(|(key, _)| key != "tick" && key != "actor");
                let json =
                    json::to_string(&serde_json::Map::from_iter(head.into_iter().chain(rest)))
                        .into();
                Line {
                    actor: Some(actor),
                    json,
                    ..line.clone()
                }
            }));
            merged.ticks = trace.ticks;
        }
        merged.records.sort_by_key(|line| line.tick);
        merged.changes.sort_by_key(|change| change.tick);
        merged
    }
}

impl<'s> Running<'s> {
    fn new(job: Job, scenario: &'s Scenario) -> Self {
        let case = &job.case.case;
        let leads: Vec<_> = [0]
            .into_iter()
            .chain(scenario.peers.iter().map(|peer| lead_of(peer, case)))
            .collect();
        let longest = leads.iter().copied().max().unwrap_or(0);
        let seat = |(name, lead): (&str, &u32)| {
            let mut commands = BTreeMap::<_, Vec<_>>::new();
            for step in &scenario.steps {
                let is_its_link = match &step.command {
                    Command::Connect { peer } | Command::Disconnect { peer } => **peer == *name,
                    _ => false,
                };
                if step.node.as_deref().unwrap_or(AUTHORITY) == name || is_its_link {
                    commands.entry(step.tick).or_default().push(&step.command);
                }
            }
            Seat {
                name: name.into(),
                start: longest - lead,
                commands,
                recorder: Recorder::default(),
                views: Vec::new(),
            }
        };
        let link = |(number, peer): (u32, _)| {
            let wires = [0, 1].map(|end| Wire::new(peer, case.seed, 2 * number + end));
            Link {
                wires,
                connections: [Some(0); 2],
                connects: [0; 2],
            }
        };
        let (seats, links) = (
            scenario.nodes().zip(&leads).map(seat).collect(),
            (0..).zip(&scenario.peers).map(link).collect(),
        );
        Self {
            scenario,
            plans: job.plans(),
            seats,
            links,
            now: 0,
        }
    }

    /// The link between a seat and the node of that name, and which end of it the seat is.
    fn link(&mut self, seat: usize, other: &str) -> Option<(&mut Link<'s>, usize)> {
        let index = match seat {
            0 => self
                .scenario
                .peers
                .iter()
                .position(|peer| *peer.id == *other)?,
            _ => (other == AUTHORITY).then_some(seat - 1)?,
        };
        Some((&mut self.links[index], seat.min(1)))
    }

    /// One node's tick, if it has one in this beat.
    fn calls(&mut self, seat: usize, beat: u32) -> Vec<Call> {
        let Seat {
            name,
            start,
            commands,
            ..
        } = &self.seats[seat];
        let Some((tick, plan)) = beat
            .checked_sub(*start)
            .and_then(|tick| Some((tick, self.plans.get(tick as usize)?)))
        else {
            return Vec::new();
        };
        let (mut hooks, end) = (Vec::new(), seat.min(1));
        for (index, link) in self
            .links
            .iter_mut()
            .enumerate()
            .filter(|&(index, _)| seat == 0 || seat == index + 1)
        {
            let from = &self.seats[if seat == 0 { index + 1 } else { 0 }].name;
            let arrived = link.wires[end].deliver(self.now, link.connections[end]);
            hooks.extend(arrived.map(|data| Hook::Receive {
                from: from.clone(),
                data,
            }));
        }
        let (spawns, steps) = if seat == 0 {
            (&plan.spawns[..], plan.steps.clone())
        } else {
            Default::default()
        };
        hooks.extend(spawns.iter().map(|actor| Hook::Spawn {
            actor: actor.clone(),
            placement: self.scenario.placement(&actor.id),
        }));
        hooks.extend(
            commands
                .get(&tick)
                .into_iter()
                .flatten()
                .map(|&command| Hook::Command(command.clone())),
        );
        hooks.extend([Hook::Advance { ms: plan.ms, steps }, Hook::Send, Hook::Show]);
        hooks
            .into_iter()
            .map(|hook| Call {
                node: name.clone(),
                tick,
                hook,
            })
            .collect()
    }

    fn take(&mut self, seat: usize, call: &Call, answer: Answer) -> Result<(), String> {
        let (
            now,
            Seat {
                recorder, views, ..
            },
        ) = (self.now, &mut self.seats[seat]);
        match &call.hook {
            Hook::Command(command) => {
                let ok = answer.result.ok_or("the answer has no `result`")?;
                recorder.remark(
                    None,
                    &Answered::Answer {
                        command: command.into(),
                        ok,
                    },
                );
                if let Command::Connect { peer } | Command::Disconnect { peer } = command
                    && let Some((link, end)) =
                        self.link(seat, if seat == 0 { peer } else { AUTHORITY })
                {
                    let connects = matches!(command, Command::Connect { .. });
                    link.connects[end] += u32::from(connects && link.connections[end].is_none());
                    link.connections[end] = connects.then_some(link.connects[end]);
                }
            }
            Hook::Send => {
                for Message { to, data } in answer.messages {
                    let (link, end) = self
                        .link(seat, &to)
                        .ok_or_else(|| format!("it has no link to `{to}`"))?;
                    link.wires[1 - end].send(now, call.tick, link.connections[end], data);
                }
            }
            Hook::Show => {
                let view = answer.worlds.ok_or("the answer has no `worlds`")?;
                views.push(
                    views
                        .last()
                        .filter(|last| ***last == view)
                        .cloned()
                        .unwrap_or_else(|| view.into()),
                );
                recorder.end_tick();
            }
            Hook::Receive { .. } | Hook::Spawn { .. } | Hook::Advance { .. } => {}
        }
        Ok(())
    }
}

/// How many ticks a peer runs ahead of the authority.
fn lead_of(peer: &Peer, case: &Case) -> u32 {
    let delay = peer.delay_in_ticks(case).unwrap_or(0);
    peer.lead.unwrap_or(delay.max(1))
}
