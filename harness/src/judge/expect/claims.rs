//! Whether a trace bears an expectation out.

use std::ops::RangeInclusive;

use super::History;
use crate::format::case::Expectation;
use crate::format::json;
use crate::format::trace::{Line, Span, state_value};
use crate::judge::compare::{Claim, Comparison, Difference, Signal};

const NORMALISED_TIME_TOLERANCE: f64 = 0.01;

/// Whether an actor is there at the end of a tick. A trace keeps its last state after it has gone.
type Presence<'a> = &'a dyn Fn(&str, u32) -> bool;

/// An expectation held against one trace.
pub(crate) struct Claims<'a> {
    pub expectation: &'a Expectation,
    pub history: &'a History<'a>,
    pub comparison: &'a Comparison,
    pub ticks: RangeInclusive<u32>,
}

impl Expectation {
    /// In a case without peers.
    pub(crate) fn check(
        &self,
        history: &History,
        comparison: &Comparison,
        ticks: u32,
    ) -> Result<(), Box<Difference>> {
        let ran = history.trace.ticks;
        if ran != ticks {
            let (expected, actual) = (ticks.to_string(), Some(ran.to_string()));
            return Err(self.unmet(ran.min(ticks), Signal::Ticks, expected, actual));
        }
        let claims = Claims {
            expectation: self,
            history,
            comparison,
            ticks: self.range(ticks),
        };
        claims.check(&|actor, tick| !history.has_left(actor, tick))
    }
}

impl Claims<'_> {
    pub fn check(&self, is_present: Presence) -> Result<(), Box<Difference>> {
        let expectation = self.expectation;
        if let Some(actor) = &expectation.actor {
            // Otherwise a count of 0 would hold of an actor that the subject never had.
            if !self.history.knows(actor) {
                let tick = *self.ticks.start();
                let signal = Signal::Claim(Claim::Actor);
                return Err(expectation.unmet(tick, signal, json::to_string(actor), None));
            }
            self.check_state(actor, is_present)?;
            self.check_normalised_time(actor, is_present)?;
            self.check_motion(actor)?;
        }
        if let Some(record) = &expectation.record
            && expectation.matches.is_none()
        {
            let claim = Claim::Count(record.clone().into());
            let records = self.records(self.ticks_with_slack());
            self.check_count(claim, records.map(|line| line.tick).collect())?;
        }
        Ok(())
    }

    /// The ticks in which the profile lets something that is due in `tick` happen.
    pub fn around(&self, tick: u32) -> RangeInclusive<u32> {
        let slack = self.comparison.profile.slack();
        tick.saturating_sub(slack)..=tick + slack
    }

    fn ticks_with_slack(&self) -> RangeInclusive<u32> {
        *self.around(*self.ticks.start()).start()..=*self.around(*self.ticks.end()).end()
    }

    fn check_state(&self, actor: &str, is_present: Presence) -> Result<(), Box<Difference>> {
        let stated = self.expectation.state.iter();
        let wanted: Vec<_> = stated
            .map(|(&field, value)| (field, state_value(field, value)))
            .collect();
        if wanted.is_empty() {
            return Ok(());
        }
        let value_in = |field, tick| {
            let value = self.history.value(actor, field, tick)?;
            is_present(actor, tick).then_some(value)
        };
        for tick in self.ticks.clone() {
            for &(field, ref value) in &wanted {
                let holds_in = |tick| {
                    let actual = value_in(field, tick);
                    self.comparison.values_agree(field, Some(value), actual)
                };
                if !self.around(tick).any(holds_in) {
                    let expected = json::to_string(value);
                    let actual = value_in(field, tick).map(json::to_string);
                    return Err(self.expectation.unmet(
                        tick,
                        Signal::State(field),
                        expected,
                        actual,
                    ));
                }
            }
        }
        Ok(())
    }

    fn check_normalised_time(
        &self,
        actor: &str,
        is_present: Presence,
    ) -> Result<(), Box<Difference>> {
        let expectation = self.expectation;
        let Some(wanted) = expectation.normalised_time else {
            return Ok(());
        };
        let within = expectation.within.unwrap_or(NORMALISED_TIME_TOLERANCE);
        let time_in = |tick| {
            let time = self.history.normalised_time(actor, tick)?;
            is_present(actor, tick).then_some(time)
        };
        let is_close = |time: f32| (f64::from(time) - wanted).abs() <= within;
        for tick in self.ticks.clone() {
            if !self.around(tick).filter_map(time_in).any(is_close) {
                let expected = format!("{wanted} ±{within}");
                let actual = time_in(tick).map(|time| time.to_string());
                let signal = Signal::Claim(Claim::NormalisedTime);
                return Err(expectation.unmet(tick, signal, expected, actual));
            }
        }
        Ok(())
    }

    fn check_motion(&self, actor: &str) -> Result<(), Box<Difference>> {
        let Some(motion) = self.expectation.motion else {
            return Ok(());
        };
        let (entry, exit) = (self.expectation.entry, self.expectation.exit);
        let spans_in = |ticks| {
            let spans = self.history.spans(actor, ticks).iter();
            spans.filter(move |span| span.motion == motion)
        };
        let Some(due) = entry.or(exit) else {
            let entries = spans_in(self.ticks_with_slack()).map(|span| span.entry);
            return self.check_count(Claim::Entries(motion), entries.collect());
        };
        // If it is played several times, the one meant is the nearest to the tick that is given.
        let distance = |span: &&Span| match entry {
            Some(_) => span.entry.abs_diff(due),
            None => span.exit.map_or(u32::MAX, |exit| exit.abs_diff(due)),
        };
        let nearest = spans_in(self.ticks.clone()).min_by_key(distance);
        let (entered, exited) = (nearest.map(|it| it.entry), nearest.and_then(|it| it.exit));
        self.check_tick(Claim::Entry(motion), entry, entered)?;
        self.check_tick(Claim::Exit(motion), exit, exited)
    }

    fn check_tick(
        &self,
        claim: Claim,
        wanted: Option<u32>,
        actual: Option<u32>,
    ) -> Result<(), Box<Difference>> {
        let Some(wanted) = wanted else {
            return Ok(());
        };
        if actual.is_some_and(|actual| self.around(wanted).contains(&actual)) {
            return Ok(());
        }
        let earlier = actual.map_or(wanted, |actual| actual.min(wanted));
        let expected = format!("tick {wanted}");
        let actual = actual.map(|tick| format!("tick {tick}"));
        Err(self
            .expectation
            .unmet(earlier, Signal::Claim(claim), expected, actual))
    }

    /// The records in those ticks that have the expectation's fields.
    pub fn records(&self, ticks: RangeInclusive<u32>) -> impl Iterator<Item = &Line> {
        let expectation = self.expectation;
        let kind = expectation.record_type().and_then(|kind| kind.parse().ok());
        let lines = self.history.records(expectation.actor.as_deref(), ticks);
        let is_wanted = move |line: &&Line| line.kind == kind && self.has_wanted_fields(line);
        lines.iter().copied().filter(is_wanted)
    }

    /// Whether the record still agrees with itself when the expectation's fields are put into it.
    fn has_wanted_fields(&self, line: &Line) -> bool {
        let mut fields = line.fields();
        fields.extend(self.expectation.record.clone().unwrap_or_default());
        let wanted = Line {
            json: json::to_string(&fields).into(),
            ..line.clone()
        };
        self.comparison.records_agree(&wanted, line)
    }

    /// `near` are the ticks of all that happened within [`Self::ticks_with_slack`].
    /// With slack, what happens at the edge of the range may count or not.
    fn check_count(&self, claim: Claim, near: Vec<u32>) -> Result<(), Box<Difference>> {
        let wanted = self.expectation.count.unwrap_or(1) as usize;
        let (first, last) = (*self.ticks.start(), *self.ticks.end());
        let last_of_trace = self.history.trace.ticks.saturating_sub(1);
        let is_surely_inside = |&&tick: &&u32| {
            let (earliest, latest) = self.around(tick).into_inner();
            first <= earliest && latest.min(last_of_trace) <= last
        };
        let inside = Vec::from_iter(near.iter().filter(|tick| self.ticks.contains(tick)));
        let least = match wanted {
            // That something never happens is not excused by its being at the edge.
            0 => inside.len(),
            _ => near.iter().filter(is_surely_inside).count(),
        };
        if (least..=near.len()).contains(&wanted) {
            return Ok(());
        }
        let one_too_many = inside.get(wanted).map_or(last, |&&tick| tick);
        let (expected, actual) = (wanted.to_string(), Some(inside.len().to_string()));
        Err(self
            .expectation
            .unmet(one_too_many, Signal::Claim(claim), expected, actual))
    }
}
