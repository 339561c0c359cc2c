//! Whether a session bears an expectation out.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use m2parity_engine::{ActorId, Field, Name, Value};
use m2parity_replication::Figure;
use serde::Serialize;

use super::{NodeRun, Session};
use crate::format::case::scenario::AUTHORITY;
use crate::format::case::{CaseFile, Expectation};
use crate::format::greeting::Capabilities;
use crate::format::json;
use crate::format::profile::Profile;
use crate::format::trace::Line;
use crate::judge::compare::{Claim, Comparison, Difference, Signal};
use crate::judge::expect::{Claims, ExpectationResults, History};

impl Session {
    pub fn check_expectations(
        &self,
        file: &CaseFile,
        capabilities: &Capabilities,
        profile: Profile,
    ) -> ExpectationResults {
        let comparison = &Comparison {
            fields: capabilities.state.clone(),
            ..Comparison::whole(profile)
        };
        let nodes: Vec<_> = self.nodes.iter().map(IndexedNode::new).collect();
        ExpectationResults::of(file, capabilities, |expectation| {
            let name = expectation.node.as_deref().unwrap_or(AUTHORITY);
            let node = nodes.iter().find(|node| *node.run.name == *name);
            let claims = NodeClaims {
                expectation,
                comparison,
                ticks: expectation.range(file.case.ticks),
                node: node.expect("the case was validated"),
                authority: &nodes[0],
            };
            claims.check().map_err(|mut first| {
                first.actor = Some(match first.actor {
                    Some(actor) => format!("{name}:{actor}").into(),
                    None => name.into(),
                });
                first
            })
        })
    }
}

/// What a node did and showed, ready for questions about any tick.
struct IndexedNode<'a> {
    run: &'a NodeRun,
    history: OnceCell<History<'a>>,
}

impl<'a> IndexedNode<'a> {
    fn new(run: &'a NodeRun) -> Self {
        let history = OnceCell::new();
        Self { run, history }
    }

    fn history(&self) -> &History<'a> {
        self.history.get_or_init(|| History::of(&self.run.trace))
    }

    fn worlds(&self, tick: u32) -> impl Iterator<Item = (&Name, &BTreeMap<Name, Figure>)> {
        let view = self.run.views.get(tick as usize);
        view.into_iter().flat_map(|view| view.iter())
    }

    /// For a horse, its rider's.
    fn figure(&self, actor: &str, tick: u32) -> Option<&Figure> {
        let id = ActorId::parse(actor).declared;
        self.worlds(tick).find_map(|(_, actors)| actors.get(id))
    }

    /// Sorted. One that is shown in two worlds is listed twice.
    fn actors(&self, tick: u32) -> Vec<&Name> {
        let mut actors = Vec::from_iter(self.worlds(tick).flat_map(|(_, actors)| actors.keys()));
        actors.sort();
        actors
    }
}

/// An expectation held against one node.
#[derive(Clone)]
struct NodeClaims<'a, 'n> {
    expectation: &'a Expectation,
    comparison: &'a Comparison,
    ticks: RangeInclusive<u32>,
    node: &'a IndexedNode<'n>,
    authority: &'a IndexedNode<'n>,
}

impl NodeClaims<'_, '_> {
    fn check(&self) -> Result<(), Box<Difference>> {
        let is_shown = |actor: &str, tick| self.node.figure(actor, tick).is_some();
        self.on_trace_of(self.node).check(&is_shown)?;
        self.check_view()?;
        match (self.expectation.matches, &self.expectation.record) {
            (None, _) => Ok(()),
            (Some(_), Some(_)) => self.same_records(),
            (Some(_), None) => self.same_state(),
        }
    }

    fn on_trace_of<'c>(&'c self, node: &'c IndexedNode) -> Claims<'c> {
        Claims {
            expectation: self.expectation,
            history: node.history(),
            comparison: self.comparison,
            ticks: self.ticks.clone(),
        }
    }

    fn check_view(&self) -> Result<(), Box<Difference>> {
        let (expectation, node) = (self.expectation, self.node);
        if let Some(worlds) = &expectation.worlds {
            let expected = |_| Some(BTreeSet::from_iter(worlds));
            let actual = |tick| Some(node.worlds(tick).map(|(world, _)| world).collect());
            self.throughout(
                Signal::Claim(Claim::Worlds),
                expected,
                actual,
                PartialEq::eq,
            )?;
        }
        if let Some(actors) = &expectation.actors {
            let expected = |_| Some(Vec::from_iter(actors));
            let actual = |tick| Some(node.actors(tick));
            self.throughout(
                Signal::Claim(Claim::Actors),
                expected,
                actual,
                PartialEq::eq,
            )?;
        }
        let figure = |tick| node.figure(expectation.actor.as_ref()?, tick);
        if let Some(vars) = &expectation.vars {
            let actual = |tick| Some(&*figure(tick)?.vars);
            self.throughout(
                Signal::Claim(Claim::Vars),
                |_| Some(vars),
                actual,
                PartialEq::eq,
            )?;
        }
        if let Some(shown) = expectation.shown {
            let actual = |tick| Some(figure(tick)?.shown.into());
            let agree = |a: &Value, b: &Value| self.values_agree(Field::At, a, b);
            self.throughout(
                Signal::Claim(Claim::Shown),
                |_| Some(shown.into()),
                actual,
                agree,
            )?;
        }
        Ok(())
    }

    fn values_agree(&self, field: Field, a: &Value, b: &Value) -> bool {
        self.comparison.values_agree(field, Some(a), Some(b))
    }

    /// In every tick of the range there must be something to expect, and it must be there.
    fn throughout<T: Serialize>(
        &self,
        signal: Signal,
        expected: impl Fn(u32) -> Option<T>,
        actual: impl Fn(u32) -> Option<T>,
        agree: impl Fn(&T, &T) -> bool,
    ) -> Result<(), Box<Difference>> {
        let claims = self.on_trace_of(self.node);
        for tick in self.ticks.clone() {
            let wanted = expected(tick);
            let mut near = claims.around(tick).filter_map(&actual);
            if !wanted
                .as_ref()
                .is_some_and(|wanted| near.any(|found| agree(wanted, &found)))
            {
                let as_json = |value: Option<T>| value.as_ref().map(json::to_string);
                return Err(self.expectation.unmet(
                    tick,
                    signal,
                    as_json(wanted),
                    as_json(actual(tick)),
                ));
            }
        }
        Ok(())
    }

    fn same_state(&self) -> Result<(), Box<Difference>> {
        let named = self.expectation.actor.as_deref();
        if named.is_none() {
            let expected = |tick| Some(self.authority.actors(tick)).filter(|all| !all.is_empty());
            let actual = |tick| Some(self.node.actors(tick));
            self.throughout(
                Signal::Claim(Claim::Actors),
                expected,
                actual,
                PartialEq::eq,
            )?;
        }
        for actor in &self.authority.run.trace.actors {
            let declared = ActorId::parse(actor).declared;
            if named.is_some_and(|named| named != &**actor && named != declared) {
                continue;
            }
            for tick in self.ticks.clone() {
                // An actor that is named must be there. The others are compared while they are.
                if named.is_some() || self.authority.figure(actor, tick).is_some() {
                    self.same_state_of(actor, tick).map_err(|mut first| {
                        first.actor = Some(actor.clone());
                        first
                    })?;
                }
            }
        }
        Ok(())
    }

    fn same_state_of(&self, actor: &str, tick: u32) -> Result<(), Box<Difference>> {
        let in_tick = Self {
            ticks: tick..=tick,
            ..self.clone()
        };
        let expected = |tick| Some(&self.authority.figure(actor, tick)?.vars);
        let actual = |tick| Some(&self.node.figure(actor, tick)?.vars);
        in_tick.throughout(Signal::Claim(Claim::Vars), expected, actual, PartialEq::eq)?;

        let is_horse = ActorId::parse(actor).is_horse;
        for &field in &self.comparison.fields {
            if is_horse && !field.on_horses() {
                continue;
            }
            let expected = |tick| self.authority.history().value(actor, field, tick);
            let actual = |tick| self.node.history().value(actor, field, tick);
            let agree = |a: &&Value, b: &&Value| self.values_agree(field, a, b);
            in_tick.throughout(Signal::State(field), expected, actual, agree)?;
        }
        Ok(())
    }

    /// The same records in the same order, whatever their ticks, and at least one.
    fn same_records(&self) -> Result<(), Box<Difference>> {
        let expectation = self.expectation;
        let of_authority = self.on_trace_of(self.authority);
        let of_node = self.on_trace_of(self.node);
        let expected: Vec<_> = of_authority.records(self.ticks.clone()).collect();
        let actual: Vec<_> = of_node.records(self.ticks.clone()).collect();
        if expected.is_empty() && actual.is_empty() {
            let wanted = json::to_string(&expectation.record);
            return Err(expectation.unmet(*self.ticks.end(), Signal::Record(None), wanted, None));
        }
        let pairs = expected.iter().zip(&actual);
        let alike = pairs
            .take_while(|(a, b)| self.comparison.records_agree(a, b))
            .count();
        let (expected, actual) = (expected.get(alike).copied(), actual.get(alike).copied());
        let Some(differing) = actual.or(expected) else {
            return Ok(());
        };
        let (expected, actual) = (expected.map(Line::brief), actual.map(Line::brief));
        Err(expectation.unmet(differing.tick, Signal::Record(None), expected, actual))
    }
}
