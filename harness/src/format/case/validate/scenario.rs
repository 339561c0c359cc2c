//! What a multiplayer case must satisfy beyond its shape.

use std::collections::BTreeSet;

use m2parity_engine::{Name, UnknownName, Verb};

use super::{Flaw, first_flaw};
use crate::Result;
use crate::format::case::scenario::{AUTHORITY, Command, Peer, Role, Scenario, Step};
use crate::format::case::{CaseFile, Expectation};
use crate::format::limits;
use crate::format::yaml::Segment::{self, Index, Key};

/// The names that a case declares.
struct Names<'c> {
    peers: BTreeSet<&'c str>,
    worlds: BTreeSet<&'c str>,
    actors: BTreeSet<&'c str>,
}

fn among<'n>(
    known: &BTreeSet<&str>,
    key: &'static str,
    what: &'static str,
    names: impl IntoIterator<Item = &'n Name>,
) -> Result<(), Flaw> {
    let unknown = names.into_iter().find(|name| !known.contains(&***name));
    unknown.map_or(Ok(()), |name| {
        Err((key, UnknownName::among(what, name, known).to_string()))
    })
}

impl CaseFile {
    pub(crate) fn check_scenario(&self) -> Result<()> {
        let case = &self.case;
        let at = |path: &[Segment], checked: Result<(), Flaw>| {
            checked.map_err(|(key, cause)| self.error(&[path, &[Key(key)]].concat(), cause))
        };
        let Some(scenario) = &case.sync else {
            let stray = case
                .expect
                .iter()
                .position(|expectation| expectation.node.is_some() || expectation.is_of_view());
            let cause =
                "`node`, `worlds`, `actors`, `vars`, `shown` and `matches` need a case with `sync`";
            return stray.map_or(Ok(()), |index| {
                Err(self.error(&[Key("expect"), Index(index)], cause))
            });
        };
        let names = Names {
            peers: scenario.peers.iter().map(|peer| &*peer.id).collect(),
            worlds: scenario.worlds.iter().map(|world| &**world).collect(),
            actors: case
                .actors
                .iter()
                .map(|entrance| &*entrance.actor.id)
                .collect(),
        };
        at(&[Key("sync")], self.check_size(scenario, &names))?;
        for (index, peer) in scenario.peers.iter().enumerate() {
            at(
                &[Key("sync"), Key("peers"), Index(index)],
                self.check_peer(peer),
            )?;
        }
        for (actor, role) in &scenario.actors {
            at(
                &[Key("sync"), Key("actors"), Key(actor)],
                names.check_role(actor, role),
            )?;
        }
        for (index, step) in scenario.steps.iter().enumerate() {
            let checked = if step.tick < case.ticks {
                names.check_step(step)
            } else {
                Err(("tick", self.past_the_end(step.tick)))
            };
            at(&[Key("sync"), Key("steps"), Index(index)], checked)?;
        }
        if let Some(index) = case
            .steps
            .iter()
            .position(|step| step.action.verb().describes())
        {
            return Err(self.error(
                &[Key("steps"), Index(index)],
                "a case with `sync` cannot describe resources",
            ));
        }
        let mut expectations = case.expect.iter().enumerate();
        expectations.try_for_each(|(index, expectation)| {
            at(
                &[Key("expect"), Index(index)],
                names.check_expectation(expectation),
            )
        })
    }

    fn check_size(
        &self,
        Scenario {
            peers,
            worlds,
            steps,
            ..
        }: &Scenario,
        names: &Names,
    ) -> Result<(), Flaw> {
        let (case, most, size) = (&self.case, limits::PEERS, limits::SESSION_ACTOR_TICKS);
        let is_large = (peers.len() + 1) as u64
            * (case.actors.len() + worlds.len()) as u64
            * u64::from(case.ticks)
            > size;
        let over =
            |what, limit| format!("a case with `sync` has more {what} than the limit of {limit}");
        first_flaw([
            (
                case.ticks > limits::SESSION_TICKS,
                "",
                &over("ticks", limits::SESSION_TICKS as usize),
            ),
            (
                case.actors.len() > limits::SESSION_ACTORS,
                "",
                &over("actors", limits::SESSION_ACTORS),
            ),
            (
                steps.len() > limits::SESSION_STEPS,
                "steps",
                &over("steps", limits::SESSION_STEPS),
            ),
            (
                case.expect.is_empty(),
                "",
                "a case with `sync` has no golden, so it needs `expect:`",
            ),
            (
                !(1..=most).contains(&peers.len()),
                "peers",
                &format!("`peers` needs from 1 to the limit of {most} peers"),
            ),
            (
                names.peers.len() < peers.len(),
                "peers",
                "two peers have the same id",
            ),
            (
                worlds.is_empty() || names.worlds.len() < worlds.len(),
                "worlds",
                "`worlds` needs one or more names, each once",
            ),
            (
                is_large,
                "",
                &format!("nodes × (actors + worlds) × ticks is over the limit of {size}"),
            ),
        ])
    }

    fn check_peer(&self, peer: &Peer) -> Result<(), Flaw> {
        let (is_share, most) = (|share| (0.0..=1.0).contains(&share), limits::DELAY_TICKS);
        let shortest = self.case.deltas.iter().copied().min().unwrap_or(1);
        let is_slow = peer
            .latency
            .checked_add(peer.jitter)
            .is_none_or(|delay| delay.div_ceil(shortest) > most);
        let is_sound = |number: f32| number.is_finite() && number >= 0.0;
        first_flaw([
            (
                peer.id.is_empty() || *peer.id == *AUTHORITY || peer.id.contains(':'),
                "id",
                "a peer's id must not be empty or `authority`, or hold a colon",
            ),
            (
                is_slow,
                "latency",
                &format!("latency and jitter come to more than the limit of {most} ticks"),
            ),
            (
                peer.lead > Some(most),
                "lead",
                &format!("`lead` is over the limit of {most} ticks"),
            ),
            (
                !is_share(peer.loss),
                "loss",
                "`loss` is a share from 0 to 1",
            ),
            (
                !is_share(peer.duplicates),
                "duplicates",
                "`duplicates` is a share from 0 to 1",
            ),
            (
                peer.outages.len() > limits::OUTAGES,
                "outages",
                &format!("more outages than the limit of {}", limits::OUTAGES),
            ),
            (
                peer.outages.iter().any(|[first, last]| last < first),
                "outages",
                "an outage is [first tick, last tick]",
            ),
            (
                !is_sound(peer.smoothing.rate) || !is_sound(peer.smoothing.snap),
                "smoothing",
                "`rate` and `snap` must be finite numbers, 0 or more",
            ),
        ])
    }
}

impl Names<'_> {
    fn check_role(&self, actor: &Name, role: &Role) -> Result<(), Flaw> {
        among(&self.actors, "", "actor", [actor])?;
        among(&self.worlds, "world", "world", &role.world)?;
        among(&self.peers, "control", "peer", &role.control)
    }

    fn check_step(&self, Step { node, command, .. }: &Step) -> Result<(), Flaw> {
        use Command::*;
        let (actor, world, peer) = match command {
            Publish { peer, world } | Withdraw { peer, world } => (None, Some(world), Some(peer)),
            Dispose { world } => (None, Some(world), None),
            Transfer { actor, world, .. } => (Some(actor), Some(world), None),
            SetControl { actor, peer } => (Some(actor), None, peer.as_ref()),
            SetVisible { actor, peer, .. } => (Some(actor), None, Some(peer)),
            SetVar { actor, .. } => (Some(actor), None, None),
            Disconnect { peer } | Connect { peer } => (None, None, Some(peer)),
            Input { step, owner } => {
                step.action
                    .check()
                    .map_err(|error| ("step", error.to_string()))?;
                let verb = step.action.verb();
                let is_unfit = step.actor.is_none() || verb == Verb::Despawn || verb.describes();
                first_flaw([(
                    is_unfit,
                    "step",
                    "an input is an actor's step, other than `despawn`",
                )])?;
                among(
                    &self.actors,
                    "step",
                    "actor",
                    step.action.other_actor().map(|(_, other)| other),
                )?;
                (step.actor.as_ref(), None, owner.as_ref())
            }
        };
        among(&self.actors, "actor", "actor", actor)?;
        among(&self.worlds, "world", "world", world)?;
        among(&self.peers, "peer", "peer", peer)?;
        among(&self.peers, "node", "peer", node)?;
        let is_infinite = match command {
            SetVar { value, .. } => !value.is_finite(),
            Transfer { at, .. } => !at.length().is_finite(),
            _ => false,
        };
        first_flaw([
            (is_infinite, "", "numbers must be finite"),
            (
                node.is_none() && matches!(command, Input { .. }),
                "do",
                "`input` needs the peer that gives it, as `node`",
            ),
            (
                node.is_some() && !matches!(command, Input { .. } | SetVar { .. }),
                "node",
                "only `input` and `set_var` take a `node`",
            ),
        ])
    }

    fn check_expectation(&self, expectation: &Expectation) -> Result<(), Flaw> {
        let peer = expectation
            .node
            .as_ref()
            .filter(|node| ***node != *AUTHORITY);
        among(&self.peers, "node", "peer", peer)?;
        among(
            &self.worlds,
            "worlds",
            "world",
            expectation.worlds.iter().flatten(),
        )?;
        among(
            &self.actors,
            "actors",
            "actor",
            expectation.actors.iter().flatten(),
        )?;
        let in_record = |key| {
            expectation
                .record
                .as_ref()?
                .get(key)?
                .as_str()
                .map(Name::from)
        };
        among(&self.worlds, "record", "world", &in_record("world"))?;
        among(&self.peers, "record", "peer", &in_record("peer"))?;
        let is_of_figure = expectation.vars.is_some() || expectation.shown.is_some();
        let matches_records = expectation.matches.is_some() && expectation.record.is_some();
        first_flaw([
            (
                expectation.matches.is_some() && peer.is_none(),
                "matches",
                "`matches` needs a peer as `node`",
            ),
            (
                matches_records && expectation.count.is_some(),
                "count",
                "with `matches`, the authority sets the count",
            ),
            (
                is_of_figure && expectation.actor.is_none(),
                "",
                "this expectation needs an `actor`",
            ),
            (
                expectation.is_of_view() && !matches_records && expectation.tick.is_none(),
                "",
                "this expectation needs a `tick`",
            ),
        ])
    }
}
