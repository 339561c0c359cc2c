//! Whether a session bears an expectation out.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use m2parity_engine::replication::Figure;
use m2parity_engine::{ActorId, Field, Name, Value};
use serde::Serialize;

use super::{Lane, Session};
use crate::format::case::CaseFile;
use crate::format::case::scenario::AUTHORITY;
use crate::format::greeting::Capabilities;
use crate::format::json;
use crate::format::profile::Profile;
use crate::format::trace::Line;
use crate::judge::compare::{Comparison, Divergence};
use crate::judge::expect::{Claims, History, Reckoning};

impl Session {
    pub fn reckon(
        &self,
        file: &CaseFile,
        capabilities: &Capabilities,
        profile: Profile,
    ) -> Reckoning {
        let comparison = &Comparison {
            fields: capabilities.state.clone(),
            ..Comparison::whole(profile)
        };
        let histories: Vec<_> = self.lanes.iter().map(|_| OnceCell::new()).collect();
        Reckoning::of(file, capabilities, |expectation| {
            let node = expectation.node.as_deref().unwrap_or(AUTHORITY);
            let index = self
                .lanes
                .iter()
                .position(|lane| *lane.node == *node)
                .expect("the case was validated");
            let lanes = [&self.lanes[index], &self.lanes[0]];
            let presence =
                lanes.map(|lane| move |actor: &str, tick| lane.figure(actor, tick).is_some());
            let [own, authority] = [(0, index), (1, 0)].map(|(side, index)| Witness {
                lane: lanes[side],
                claims: Claims {
                    expectation,
                    history: histories[index].get_or_init(|| History::of(&lanes[side].trace)),
                    comparison,
                    ticks: expectation.range(file.case.ticks),
                    is_present: &presence[side],
                },
            });
            own.check(&authority).map_err(|first| {
                let actor = first
                    .actor
                    .as_ref()
                    .map_or(node.into(), |actor| format!("{node}:{actor}").into());
                Divergence {
                    actor: Some(actor),
                    ..first
                }
            })
        })
    }
}

impl Lane {
    fn view(&self, tick: u32) -> impl Iterator<Item = (&Name, &BTreeMap<Name, Figure>)> {
        self.views
            .get(tick as usize)
            .into_iter()
            .flat_map(|view| &**view)
    }

    /// For a horse, its rider's.
    fn figure(&self, actor: &str, tick: u32) -> Option<&Figure> {
        self.view(tick)
            .find_map(|(_, actors)| actors.get(ActorId::parse(actor).declared))
    }

    /// Sorted. One that is shown in two worlds is listed twice.
    fn actors(&self, tick: u32) -> Vec<&Name> {
        let mut actors: Vec<_> = self
            .view(tick)
            .flat_map(|(_, actors)| actors.keys())
            .collect();
        actors.sort();
        actors
    }
}

/// An expectation held against one node.
struct Witness<'a> {
    lane: &'a Lane,
    claims: Claims<'a>,
}

impl Witness<'_> {
    fn check(&self, authority: &Self) -> Result<(), Divergence> {
        let expectation = self.claims.expectation;
        self.claims.check()?;
        if let Some(worlds) = &expectation.worlds {
            let actual = |tick| {
                self.lane
                    .view(tick)
                    .map(|(world, _)| world.clone())
                    .collect::<BTreeSet<_>>()
            };
            self.throughout(
                "worlds",
                |_| Some(worlds.clone()),
                |tick| Some(actual(tick)),
                PartialEq::eq,
            )?;
        }
        if let Some(actors) = &expectation.actors {
            self.throughout(
                "actors",
                |_| Some(Vec::from_iter(actors)),
                |tick| Some(self.lane.actors(tick)),
                PartialEq::eq,
            )?;
        }
        let figure = |tick| self.lane.figure(expectation.actor.as_ref()?, tick);
        if let Some(vars) = &expectation.vars {
            self.throughout(
                "vars",
                |_| Some(vars),
                |tick| Some(&*figure(tick)?.vars),
                PartialEq::eq,
            )?;
        }
        if let Some(shown) = expectation.shown {
            let agree = |a: &Value, b: &Value| {
                self.claims
                    .comparison
                    .values_agree(Field::At, Some(a), Some(b))
            };
            self.throughout(
                "shown",
                |_| Some(shown.into()),
                |tick| Some(figure(tick)?.shown.into()),
                agree,
            )?;
        }
        match (expectation.matches, &expectation.record) {
            (None, _) => Ok(()),
            (Some(_), Some(_)) => self.same_records(authority),
            (Some(_), None) => self.same_state(authority),
        }
    }

    /// In every tick of the range there must be something to expect, and it must be there.
    fn throughout<T: Serialize>(
        &self,
        what: &str,
        expected: impl Fn(u32) -> Option<T>,
        actual: impl Fn(u32) -> Option<T>,
        agree: impl Fn(&T, &T) -> bool,
    ) -> Result<(), Divergence> {
        let holds = |tick| {
            let mut near = self.claims.around(tick).filter_map(&actual);
            expected(tick).is_some_and(|expected| near.any(|actual| agree(&expected, &actual)))
        };
        self.claims
            .ticks
            .clone()
            .find(|&tick| !holds(tick))
            .map_or(Ok(()), |tick| {
                let [expected, actual] =
                    [expected(tick), actual(tick)].map(|side| side.as_ref().map(json::to_string));
                Err(Divergence {
                    expected,
                    ..self
                        .claims
                        .expectation
                        .unmet(tick, what, String::new(), actual)
                })
            })
    }

    fn same_state(&self, authority: &Self) -> Result<(), Divergence> {
        let (
            Claims {
                expectation,
                comparison,
                ticks,
                ..
            },
            lane,
        ) = (&self.claims, self.lane);
        if expectation.actor.is_none() {
            let expected =
                |tick| Some(authority.lane.actors(tick)).filter(|actors| !actors.is_empty());
            self.throughout(
                "actors",
                expected,
                |tick| Some(lane.actors(tick)),
                PartialEq::eq,
            )?;
        }
        let is_meant = |actor: &str| {
            expectation
                .actor
                .as_deref()
                .is_none_or(|meant| [actor, ActorId::parse(actor).declared].contains(&meant))
        };
        for actor in authority
            .lane
            .trace
            .actors
            .iter()
            .filter(|actor| is_meant(actor))
        {
            let of_actor = |first| Divergence {
                actor: Some(actor.clone()),
                ..first
            };
            // An actor that is named must be there.
            // Of the others, those that are there are compared.
            let is_due = |&tick: &u32| {
                expectation.actor.is_some() || authority.lane.figure(actor, tick).is_some()
            };
            for tick in ticks.clone().filter(is_due) {
                let moment = Witness {
                    lane,
                    claims: Claims {
                        ticks: tick..=tick,
                        ..self.claims
                    },
                };
                let [expected, actual] = [authority.lane, lane]
                    .map(|lane| move |tick| Some(&lane.figure(actor, tick)?.vars));
                moment
                    .throughout("vars", expected, actual, PartialEq::eq)
                    .map_err(of_actor)?;
                for &field in comparison
                    .fields
                    .iter()
                    .filter(|field| field.on_horses() || !ActorId::parse(actor).is_horse)
                {
                    let [expected, actual] = [authority, self]
                        .map(|side| move |tick| side.claims.history.value(actor, field, tick));
                    let agree =
                        |a: &&Value, b: &&Value| comparison.values_agree(field, Some(a), Some(b));
                    moment
                        .throughout(field.into(), expected, actual, agree)
                        .map_err(of_actor)?;
                }
            }
        }
        Ok(())
    }

    /// The same records in the same order, whatever their ticks, and at least one.
    fn same_records(&self, authority: &Self) -> Result<(), Divergence> {
        let Claims {
            expectation,
            comparison,
            ticks,
            ..
        } = &self.claims;
        let [expected, actual] =
            [authority, self].map(|side| Vec::from_iter(side.claims.records(ticks.clone())));
        let alike = expected
            .iter()
            .zip(&actual)
            .take_while(|(a, b)| comparison.records_agree(a, b))
            .count();
        match [&expected, &actual].map(|lines| lines.get(alike).copied()) {
            [None, None] if alike > 0 => Ok(()),
            [None, None] => Err(expectation.unmet(
                *ticks.end(),
                "record",
                json::to_string(&expectation.record),
                None,
            )),
            [expected, actual] => {
                let tick = actual.or(expected).map_or(*ticks.end(), |line| line.tick);
                let unmet =
                    expectation.unmet(tick, "record", String::new(), actual.map(Line::brief));
                Err(Divergence {
                    expected: expected.map(Line::brief),
                    ..unmet
                })
            }
        }
    }
}
