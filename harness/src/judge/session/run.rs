//! Running a multiplayer case: the clock, and the calls on each node.
//!
//! All nodes count the same ticks, but a peer runs each one some beats before the authority does,
//! as a client's clock runs ahead of its server's. A beat is one batch of calls, so a message never
//! arrives in the beat that sent it.

use std::collections::BTreeMap;
use std::sync::Arc;

use m2parity_engine::Name;
use m2parity_replication::View;

use super::network::{Link, Side};
use super::{NodeRun, Session};
use crate::format::case::Case;
use crate::format::case::scenario::{AUTHORITY, Answered, Command, Peer, Scenario};
use crate::format::protocol::TickPlan;
use crate::format::protocol::replication::{Answer, Call, Hook, Message, Roster};
use crate::format::trace::Recorder;
use crate::subject::{Job, Subject};
use crate::{Kind, Result};

/// The authority's place among the nodes. Peer `n` is node `n + 1`, and has link `n`.
const AUTHORITY_NODE: usize = 0;

struct RunningSession<'s> {
    scenario: &'s Scenario,
    plans: Vec<TickPlan>,
    nodes: Vec<RunningNode<'s>>,
    links: Vec<Link<'s>>,
    /// In milliseconds, at the start of the beat.
    now: u64,
}

struct RunningNode<'s> {
    name: Name,
    /// The beat of its tick 0.
    first_beat: u32,
    /// By tick.
    commands: BTreeMap<u32, Vec<&'s Command>>,
    recorder: Recorder,
    views: Vec<Arc<View>>,
}

impl Session {
    /// Nothing if the subject has no replication.
    pub fn run(subject: &mut dyn Subject, job: Job, scenario: &Scenario) -> Result<Option<Self>> {
        let Some(mut hooks) = subject.replication(job, &Roster::from(scenario))? else {
            return Ok(None);
        };
        let failure = |call: &Call, cause: String| {
            let (tick, node, hook) = (call.tick, &call.node, <&str>::from(&call.hook));
            let cause = format!("tick {tick}, `{hook}` on {node}: {cause}");
            Kind::Subject.error(cause).in_file(&job.case.path)
        };
        let case = &job.case.case;
        let mut session = RunningSession::new(job, scenario);
        for beat in 0..session.nodes[AUTHORITY_NODE].first_beat + case.ticks {
            let nodes = 0..session.nodes.len();
            let calls_by_node: Vec<_> = nodes.map(|node| session.calls(node, beat)).collect();
            hooks.send(calls_by_node.concat())?;
            for (node, calls) in calls_by_node.iter().enumerate() {
                for call in calls {
                    hooks
                        .answer(&mut session.nodes[node].recorder)?
                        .and_then(|answer| session.take_answer(node, call, answer))
                        .map_err(|cause| failure(call, cause))?;
                }
            }
            session.now += u64::from(case.deltas[beat as usize % case.deltas.len()]);
        }
        let nodes = session.nodes.into_iter().map(RunningNode::finish).collect();
        Ok(Some(Self { nodes }))
    }
}

/// How many ticks a peer runs ahead of the authority.
fn lead_of(peer: &Peer, case: &Case) -> u32 {
    let delay = peer.delay_in_ticks(case).unwrap_or(0);
    peer.lead.unwrap_or(delay.max(1))
}

impl<'s> RunningNode<'s> {
    fn new(name: &str, first_beat: u32, scenario: &'s Scenario) -> Self {
        let mut commands = BTreeMap::<_, Vec<_>>::new();
        for step in &scenario.steps {
            let is_asked = step.node.as_deref().unwrap_or(AUTHORITY) == name;
            let is_its_link = match &step.command {
                Command::Connect { peer } | Command::Disconnect { peer } => **peer == *name,
                _ => false,
            };
            if is_asked || is_its_link {
                commands.entry(step.tick).or_default().push(&step.command);
            }
        }
        Self {
            name: name.into(),
            first_beat,
            commands,
            recorder: Recorder::default(),
            views: Vec::new(),
        }
    }

    fn end_tick(&mut self, view: View) {
        // Most ticks show what the last one did, and share its view.
        let view = match self.views.last() {
            Some(last) if **last == view => last.clone(),
            _ => Arc::new(view),
        };
        self.views.push(view);
        self.recorder.end_tick();
    }

    fn finish(self) -> NodeRun {
        NodeRun {
            name: self.name,
            trace: self.recorder.finish(),
            views: self.views,
        }
    }
}

impl<'s> RunningSession<'s> {
    fn new(job: Job, scenario: &'s Scenario) -> Self {
        let case = &job.case.case;
        let leads = scenario.peers.iter().map(|peer| lead_of(peer, case));
        let longest_lead = leads.max().unwrap_or(0);
        let mut nodes = vec![RunningNode::new(AUTHORITY, longest_lead, scenario)];
        let mut links = Vec::new();
        for (number, peer) in (0..).zip(&scenario.peers) {
            let first_beat = longest_lead - lead_of(peer, case);
            nodes.push(RunningNode::new(&peer.id, first_beat, scenario));
            links.push(Link::new(peer, case.seed, number));
        }
        Self {
            scenario,
            plans: job.plans(),
            nodes,
            links,
            now: 0,
        }
    }

    /// One node's tick, if it has one in this beat.
    fn calls(&mut self, node: usize, beat: u32) -> Vec<Call> {
        let tick = match beat.checked_sub(self.nodes[node].first_beat) {
            Some(tick) if (tick as usize) < self.plans.len() => tick,
            _ => return Vec::new(),
        };
        let mut hooks = self.arrivals(node);
        let plan = &self.plans[tick as usize];
        let mut steps = Vec::new();
        if node == AUTHORITY_NODE {
            hooks.extend(plan.spawns.iter().map(|actor| Hook::Spawn {
                actor: actor.clone(),
                placement: self.scenario.placement(&actor.id),
            }));
            steps.clone_from(&plan.steps);
        }
        let RunningNode { name, commands, .. } = &self.nodes[node];
        for &command in commands.get(&tick).into_iter().flatten() {
            hooks.push(Hook::Command(command.clone()));
        }
        hooks.extend([Hook::Advance { ms: plan.ms, steps }, Hook::Send, Hook::Show]);
        let call = |hook| Call {
            node: name.clone(),
            tick,
            hook,
        };
        hooks.into_iter().map(call).collect()
    }

    /// A `receive` for each message that has reached the node.
    fn arrivals(&mut self, node: usize) -> Vec<Hook> {
        let mut hooks = Vec::new();
        for (peer_node, link) in (1..).zip(&mut self.links) {
            let (side, sender) = match node {
                AUTHORITY_NODE => (Side::Authority, peer_node),
                _ if node == peer_node => (Side::Peer, AUTHORITY_NODE),
                _ => continue,
            };
            for data in link.deliver(side, self.now) {
                let from = self.nodes[sender].name.clone();
                hooks.push(Hook::Receive { from, data });
            }
        }
        hooks
    }

    fn take_answer(&mut self, node: usize, call: &Call, answer: Answer) -> Result<(), String> {
        match &call.hook {
            Hook::Command(command) => {
                let record = Answered::Answer {
                    command: command.into(),
                    ok: answer.result.ok_or("the answer has no `result`")?,
                };
                self.nodes[node].recorder.remark(None, &record);
                match command {
                    Command::Connect { peer } => self.set_connected(node, peer, true),
                    Command::Disconnect { peer } => self.set_connected(node, peer, false),
                    _ => {}
                }
            }
            Hook::Send => {
                let now = self.now;
                for Message { to, data } in answer.messages {
                    let Some((link, side)) = self.link_between(node, &to) else {
                        return Err(format!("it has no link to `{to}`"));
                    };
                    link.send(side, now, call.tick, data);
                }
            }
            Hook::Show => {
                let view = answer.worlds.ok_or("the answer has no `worlds`")?;
                self.nodes[node].end_tick(view);
            }
            Hook::Receive { .. } | Hook::Spawn { .. } | Hook::Advance { .. } => {}
        }
        Ok(())
    }

    /// At the node's own end of that peer's link.
    fn set_connected(&mut self, node: usize, peer: &str, is_connected: bool) {
        let other = if node == AUTHORITY_NODE {
            peer
        } else {
            AUTHORITY
        };
        if let Some((link, side)) = self.link_between(node, other) {
            link.set_connected(side, is_connected);
        }
    }

    /// The link between a node and the one of that name, and the first one's end of it.
    fn link_between(&mut self, node: usize, other: &str) -> Option<(&mut Link<'s>, Side)> {
        if node == AUTHORITY_NODE {
            let mut peers = self.scenario.peers.iter();
            let index = peers.position(|peer| *peer.id == *other)?;
            Some((&mut self.links[index], Side::Authority))
        } else {
            (other == AUTHORITY).then(|| (&mut self.links[node - 1], Side::Peer))
        }
    }
}
