//! Whether a trace bears an expectation out.

use std::ops::RangeInclusive;

use super::History;
use crate::format::case::Expectation;
use crate::format::json;
use crate::format::trace::{Line, Span, state_value};
use crate::judge::compare::{Comparison, Divergence};

const NORMALISED_TIME_TOLERANCE: f64 = 0.01;

/// An expectation held against one trace.
pub(crate) struct Claims<'a> {
    pub expectation: &'a Expectation,
    pub history: &'a History<'a>,
    pub comparison: &'a Comparison,
    pub ticks: RangeInclusive<u32>,
    /// Whether an actor is there at the end of a tick.
    /// The trace keeps its last state after it has gone.
    pub is_present: &'a dyn Fn(&str, u32) -> bool,
}

impl Claims<'_> {
    pub fn check(&self) -> Result<(), Divergence> {
        if let Some(actor) = &self.expectation.actor {
            // Otherwise a count of 0 would hold of an actor that the subject never had.
            if !self.history.knows(actor) {
                return Err(self.expectation.unmet(
                    *self.ticks.start(),
                    "actor",
                    json::to_string(actor),
                    None,
                ));
            }
            self.state(actor)?;
            self.normalised_time(actor)?;
            self.motion(actor)?;
        }
        if self.expectation.record.is_some() && self.expectation.matches.is_none() {
            let what = format!("count of {}", json::to_string(&self.expectation.record));
            self.count(what, |ticks| {
                self.records(ticks).map(|line| line.tick).collect()
            })?;
        }
        Ok(())
    }

    fn slack(&self) -> u32 {
        self.comparison.profile.has_slack().into()
    }

    /// The ticks in which the profile lets something that is due in `tick` happen.
    pub fn around(&self, tick: u32) -> RangeInclusive<u32> {
        tick.saturating_sub(self.slack())..=tick + self.slack()
    }

    fn state(&self, actor: &str) -> Result<(), Divergence> {
        let stated = self.expectation.state.iter();
        let wanted: Vec<_> = stated
            .map(|(&field, value)| (field, state_value(field, value)))
            .collect();
        for tick in self.ticks.clone().take_while(|_| !wanted.is_empty()) {
            for &(field, ref wanted) in &wanted {
                let at = |tick| {
                    self.history
                        .value(actor, field, tick)
                        .filter(|_| (self.is_present)(actor, tick))
                };
                if !self
                    .around(tick)
                    .any(|tick| self.comparison.values_agree(field, Some(wanted), at(tick)))
                {
                    let actual = at(tick).map(json::to_string);
                    return Err(self.expectation.unmet(
                        tick,
                        field,
                        json::to_string(wanted),
                        actual,
                    ));
                }
            }
        }
        Ok(())
    }

    fn normalised_time(&self, actor: &str) -> Result<(), Divergence> {
        let Some(wanted) = self.expectation.normalised_time else {
            return Ok(());
        };
        let within = self.expectation.within.unwrap_or(NORMALISED_TIME_TOLERANCE);
        let at = |tick| {
            self.history
                .normalised_time(actor, tick)
                .filter(|_| (self.is_present)(actor, tick))
        };
        let holds =
            |tick| at(tick).is_some_and(|share| (f64::from(share) - wanted).abs() <= within);
        self.ticks
            .clone()
            .find(|&tick| !self.around(tick).any(holds))
            .map_or(Ok(()), |tick| {
                let actual = at(tick).map(|share| share.to_string());
                Err(self.expectation.unmet(
                    tick,
                    "normalised time",
                    format!("{wanted} ±{within}"),
                    actual,
                ))
            })
    }

    fn motion(&self, actor: &str) -> Result<(), Divergence> {
        let &Expectation {
            motion: Some(motion),
            entry,
            exit,
            ..
        } = self.expectation
        else {
            return Ok(());
        };
        let spans = |ticks| {
            self.history
                .spans(actor, ticks)
                .iter()
                .filter(move |span| span.motion == motion)
        };
        let Some(due) = entry.or(exit) else {
            return self.count(format!("entries of {motion}"), |ticks| {
                spans(ticks).map(|span| span.entry).collect()
            });
        };
        let edge = |span: &Span| {
            if entry.is_some() {
                Some(span.entry)
            } else {
                span.exit
            }
        };
        let nearest = spans(self.ticks.clone())
            .min_by_key(|span| edge(span).map_or(u32::MAX, |tick| tick.abs_diff(due)));
        let edges = [
            ("entry", entry, nearest.map(|span| span.entry)),
            ("exit", exit, nearest.and_then(|span| span.exit)),
        ];
        for (what, wanted, actual) in edges {
            if let Some(wanted) = wanted
                && !actual.is_some_and(|actual| self.around(wanted).contains(&actual))
            {
                let (tick, shown) = (wanted.min(actual.unwrap_or(wanted)), |tick| {
                    format!("tick {tick}")
                });
                return Err(self.expectation.unmet(
                    tick,
                    format!("{what} of {motion}"),
                    shown(wanted),
                    actual.map(shown),
                ));
            }
        }
        Ok(())
    }

    /// The records in those ticks that have the expectation's fields.
    pub fn records(&self, ticks: RangeInclusive<u32>) -> impl Iterator<Item = &Line> {
        let kind = self
            .expectation
            .record_type()
            .and_then(|kind| kind.parse().ok());
        let lines = self
            .history
            .records(self.expectation.actor.as_deref(), ticks)
            .iter()
            .copied();
        lines.filter(move |line| line.kind == kind).filter(|line| {
            let mut wanted = line.fields();
            wanted.extend(self.expectation.record.clone().unwrap_or_default());
            self.comparison.records_agree(
                &Line {
                    json: json::to_string(&wanted).into(),
                    ..(*line).clone()
                },
                line,
            )
        })
    }

    /// With slack, what happens at the edge of the range may count or not.
    fn count(
        &self,
        what: String,
        occurrences: impl Fn(RangeInclusive<u32>) -> Vec<u32>,
    ) -> Result<(), Divergence> {
        let (wanted, first, last) = (
            self.expectation.count.unwrap_or(1) as usize,
            *self.ticks.start(),
            *self.ticks.end(),
        );
        let near = occurrences(first.saturating_sub(self.slack())..=last + self.slack());
        let is_inside = |&&tick: &&u32| {
            let possible = self.around(tick);
            first <= *possible.start()
                && *possible
                    .end()
                    .min(&self.history.trace.ticks.saturating_sub(1))
                    <= last
        };
        // That something never happens is not excused by its being at the edge.
        let exact: Vec<_> = near
            .iter()
            .copied()
            .filter(|tick| self.ticks.contains(tick))
            .collect();
        let least = if wanted == 0 {
            exact.len()
        } else {
            near.iter().filter(is_inside).count()
        };
        if (least..=near.len()).contains(&wanted) {
            return Ok(());
        }
        let tick = exact.get(wanted).copied().unwrap_or(last);
        Err(self.expectation.unmet(
            tick,
            what,
            wanted.to_string(),
            Some(exact.len().to_string()),
        ))
    }
}

impl Expectation {
    /// In a case without peers.
    pub(crate) fn check(
        &self,
        history: &History,
        comparison: &Comparison,
        ticks: u32,
    ) -> Result<(), Divergence> {
        if history.trace.ticks != ticks {
            let ran = history.trace.ticks;
            return Err(self.unmet(
                ran.min(ticks),
                "ticks",
                ticks.to_string(),
                Some(ran.to_string()),
            ));
        }
        let is_present = &|actor: &str, tick| !history.has_left(actor, tick);
        Claims {
            expectation: self,
            history,
            comparison,
            ticks: self.range(ticks),
            is_present,
        }
        .check()
    }
}
