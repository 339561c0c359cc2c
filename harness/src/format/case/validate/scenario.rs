//! What a multiplayer case must satisfy beyond its shape.

use std::collections::BTreeSet;

use m2parity_engine::{Level, Name, UnknownName, Verb};

use super::{Checked, check_tick, refuse};
use crate::Result;
use crate::format::case::scenario::{AUTHORITY, Command, Peer, Role, Scenario, Step};
use crate::format::case::{Case, CaseFile, Expectation, Order};
use crate::format::limits::{
    DELAY_TICKS, OUTAGES, PEERS, SESSION_ACTOR_TICKS, SESSION_ACTORS, SESSION_STEPS, SESSION_TICKS,
};
use crate::format::yaml::Segment::{Index, Key};

pub(super) fn check(file: &CaseFile) -> Result<()> {
    let case = &file.case;
    let Some(scenario) = &case.sync else {
        return check_without_scenario(file);
    };
    let names = Names::of(case, scenario);
    file.at(&[Key("sync")], check_size(case, scenario, &names))?;
    for (index, peer) in scenario.peers.iter().enumerate() {
        let path = [Key("sync"), Key("peers"), Index(index)];
        file.at(&path, check_peer(case, peer))?;
    }
    for (actor, role) in &scenario.actors {
        let path = [Key("sync"), Key("actors"), Key(actor)];
        file.at(&path, names.check_role(actor, role))?;
    }
    for (index, step) in scenario.steps.iter().enumerate() {
        let path = [Key("sync"), Key("steps"), Index(index)];
        file.at(&path, check_tick(case, "tick", step.tick))?;
        file.at(&path, names.check_step(step))?;
    }
    for (index, step) in case.steps.iter().enumerate() {
        if step.action.verb().describes() {
            let cause = "a case with `sync` cannot describe resources";
            return Err(file.error(&[Key("steps"), Index(index)], cause));
        }
    }
    for (index, expectation) in case.expect.iter().enumerate() {
        let path = [Key("expect"), Index(index)];
        file.at(&path, names.check_expectation(expectation))?;
    }
    Ok(())
}

fn check_without_scenario(file: &CaseFile) -> Result<()> {
    for (index, expectation) in file.case.expect.iter().enumerate() {
        if expectation.node.is_some() || expectation.is_of_view() {
            let cause =
                "`node`, `worlds`, `actors`, `vars`, `shown` and `matches` need a case with `sync`";
            return Err(file.error(&[Key("expect"), Index(index)], cause));
        }
    }
    Ok(())
}

fn check_size(case: &Case, scenario: &Scenario, names: &Names) -> Checked {
    let Scenario { peers, worlds, .. } = scenario;
    for (key, what, count, limit) in [
        ("", "ticks", case.ticks as usize, SESSION_TICKS as usize),
        ("", "actors", case.actors.len(), SESSION_ACTORS),
        ("steps", "steps", scenario.steps.len(), SESSION_STEPS),
    ] {
        if count > limit {
            let cause = format!("a case with `sync` has more {what} than the limit of {limit}");
            return refuse(key, cause);
        }
    }
    if case.expect.is_empty() {
        let cause = "a case with `sync` has no golden, so it needs `expect:`";
        return refuse("", cause);
    }
    if !(1..=PEERS).contains(&peers.len()) {
        let cause = format!("`peers` needs from 1 to the limit of {PEERS} peers");
        return refuse("peers", cause);
    }
    if names.peers.all.len() < peers.len() {
        return refuse("peers", "two peers have the same id");
    }
    if worlds.is_empty() || names.worlds.all.len() < worlds.len() {
        return refuse("worlds", "`worlds` needs one or more names, each once");
    }
    let nodes = peers.len() as u64 + 1;
    let per_node = (case.actors.len() + worlds.len()) as u64;
    if nodes * per_node * u64::from(case.ticks) > SESSION_ACTOR_TICKS {
        let size = "nodes × (actors + worlds) × ticks";
        let cause = format!("{size} is over the limit of {SESSION_ACTOR_TICKS}");
        return refuse("", cause);
    }
    Ok(())
}

fn check_peer(case: &Case, peer: &Peer) -> Checked {
    if peer.id.is_empty() || *peer.id == *AUTHORITY || peer.id.contains(':') {
        let cause = "a peer's id must not be empty or `authority`, or hold a colon";
        return refuse("id", cause);
    }
    if peer
        .delay_in_ticks(case)
        .is_none_or(|ticks| ticks > DELAY_TICKS)
    {
        let cause =
            format!("latency and jitter come to more than the limit of {DELAY_TICKS} ticks");
        return refuse("latency", cause);
    }
    if peer.lead.is_some_and(|lead| lead > DELAY_TICKS) {
        let cause = format!("`lead` is over the limit of {DELAY_TICKS} ticks");
        return refuse("lead", cause);
    }
    for (key, share) in [("loss", peer.loss), ("duplicates", peer.duplicates)] {
        if !(0.0..=1.0).contains(&share) {
            return refuse(key, format!("`{key}` is a share from 0 to 1"));
        }
    }
    if peer.outages.len() > OUTAGES {
        let cause = format!("more outages than the limit of {OUTAGES}");
        return refuse("outages", cause);
    }
    if peer.outages.iter().any(|[first, last]| last < first) {
        return refuse("outages", "an outage is [first tick, last tick]");
    }
    for number in [peer.smoothing.rate, peer.smoothing.snap] {
        if !number.is_finite() || number < 0.0 {
            let cause = "`rate` and `snap` must be finite numbers, 0 or more";
            return refuse("smoothing", cause);
        }
    }
    Ok(())
}

/// The names of one kind that a case declares.
struct Declared<'c> {
    kind: &'static str,
    all: BTreeSet<&'c str>,
}

impl<'c> Declared<'c> {
    fn new(kind: &'static str, names: impl Iterator<Item = &'c Name>) -> Self {
        let all = names.map(|name| &**name).collect();
        Self { kind, all }
    }

    /// Refuses a name under `key` that is not among them.
    fn check<'n>(&self, key: &'static str, names: impl IntoIterator<Item = &'n Name>) -> Checked {
        match names.into_iter().find(|name| !self.all.contains(&***name)) {
            Some(name) => refuse(key, UnknownName::among(self.kind, name, &self.all)),
            None => Ok(()),
        }
    }
}

struct Names<'c> {
    peers: Declared<'c>,
    worlds: Declared<'c>,
    actors: Declared<'c>,
}

impl<'c> Names<'c> {
    fn of(case: &'c Case, scenario: &'c Scenario) -> Self {
        let actors = case.actors.iter().map(|entrance| &entrance.actor.id);
        Self {
            peers: Declared::new("peer", scenario.peers.iter().map(|peer| &peer.id)),
            worlds: Declared::new("world", scenario.worlds.iter()),
            actors: Declared::new("actor", actors),
        }
    }

    fn check_role(&self, actor: &Name, role: &Role) -> Checked {
        self.actors.check("", [actor])?;
        self.worlds.check("world", &role.world)?;
        self.peers.check("control", &role.control)
    }

    fn check_step(&self, Step { node, command, .. }: &Step) -> Checked {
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
                self.check_input(step)?;
                (step.actor.as_ref(), None, owner.as_ref())
            }
        };
        self.actors.check("actor", actor)?;
        self.worlds.check("world", world)?;
        self.peers.check("peer", peer)?;
        self.peers.check("node", node)?;
        let is_finite = match command {
            SetVar { value, .. } => value.is_finite(),
            Transfer { at, .. } => at.length().is_finite(),
            _ => true,
        };
        if !is_finite {
            return refuse("", "numbers must be finite");
        }
        match (command, node) {
            (Input { .. }, None) => refuse("do", "`input` needs the peer that gives it, as `node`"),
            (Input { .. } | SetVar { .. }, _) | (_, None) => Ok(()),
            (_, Some(_)) => refuse("node", "only `input` and `set_var` take a `node`"),
        }
    }

    fn check_input(&self, order: &Order) -> Checked {
        let Order { actor, action, .. } = order;
        if order.bytes.is_some() {
            return refuse("step", "an input has no `bytes`");
        }
        if let Err(error) = action.check() {
            return refuse("step", error);
        }
        let verb = action.verb();
        let is_call = verb.level() == Level::Actor && verb.has_actor();
        if actor.is_none() || verb == Verb::Despawn || !is_call {
            return refuse("step", "an input is an actor's step, other than `despawn`");
        }
        let other = action.other_actor().map(|(_, other)| other);
        self.actors.check("step", other)
    }

    fn check_expectation(&self, expectation: &Expectation) -> Checked {
        let Expectation {
            node,
            worlds,
            actors,
            ..
        } = expectation;
        let peer = node.as_ref().filter(|node| ***node != *AUTHORITY);
        let in_record = |key| expectation.record_text(key).map(Name::from);
        self.peers.check("node", peer)?;
        self.worlds.check("worlds", worlds.iter().flatten())?;
        self.actors.check("actors", actors.iter().flatten())?;
        self.worlds.check("record", &in_record("world"))?;
        self.peers.check("record", &in_record("peer"))?;

        if expectation.matches.is_some() && peer.is_none() {
            return refuse("matches", "`matches` needs a peer as `node`");
        }
        let matches_records = expectation.matches.is_some() && expectation.record.is_some();
        if matches_records && expectation.count.is_some() {
            return refuse("count", "with `matches`, the authority sets the count");
        }
        let is_of_one_actor = expectation.vars.is_some() || expectation.shown.is_some();
        if is_of_one_actor && expectation.actor.is_none() {
            return refuse("", "this expectation needs an `actor`");
        }
        if expectation.is_of_view() && !matches_records && expectation.tick.is_none() {
            return refuse("", "this expectation needs a `tick`");
        }
        Ok(())
    }
}
