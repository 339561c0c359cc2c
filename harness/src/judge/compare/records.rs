//! Aligning the records other than `state`.
//!
//! Each signal's records wait in a lane of their own. Within the profile's slack a record is paired
//! with its equal, or else with one that is about the same thing. After that it is overdue: it has
//! [`LATEST`] ticks to turn out late, early or replaced, and is otherwise missing or extra.

use std::cell::OnceCell;
use std::collections::VecDeque;

use foldhash::HashMap;
use m2parity_engine::{Name, RecordType};

use super::collector::Collector;
use super::values::{RecordFields, content};
use super::{Comparison, Difference, Reading, Shape, Signal};
use crate::format::trace::{Line, Tick};

/// A record that comes more ticks than this after its counterpart is another record.
const LATEST: u32 = 60;
/// How many records are tried as a counterpart, so that a tick's cost stays linear.
const CANDIDATES: usize = 64;

const GOLDEN: usize = 0;
const SUBJECT: usize = 1;

/// The field that tells a type's forms apart. Records of two forms are never paired.
fn form_field(kind: Option<RecordType>) -> Option<&'static str> {
    match kind {
        Some(RecordType::Notify) => Some("what"),
        Some(RecordType::Result) => Some("do"),
        Some(RecordType::Send) => Some("packet"),
        None => Some("type"),
        _ => None,
    }
}

impl Line {
    /// Such as `stop` for a `notify`. Nothing for a type that has one form.
    pub fn form(&self) -> Option<String> {
        let field = form_field(self.kind)?;
        Some(self.fields().get(field)?.as_str()?.into())
    }

    /// The race's number or the file that it describes, if it is a record of that sort.
    pub fn resource(&self) -> Option<String> {
        match self.kind? {
            RecordType::Race | RecordType::Slot => {
                Some(self.fields().get("race")?.as_f64()?.to_string())
            }
            RecordType::MotionFile => Some(self.fields().get("file")?.as_str()?.into()),
            _ => None,
        }
    }
}

/// The fields that say what a record is about.
fn topic_fields(kind: Option<RecordType>) -> &'static [&'static str] {
    use RecordType::*;
    match kind {
        Some(Pick | Play | Slot) => &["motion"],
        Some(Event) => &["index", "kind"],
        Some(Effect | EffectEnd | Fly | Sound | MotionFile | Impact) => &["file"],
        Some(Hit) => &["victim"],
        Some(Race) => &["race"],
        Some(Send) => &["func"],
        Some(Hold | Rewind | Shake | Notify | Result | Despawn) | None => &[],
    }
}

/// A record that has no counterpart yet.
struct Entry {
    line: Line,
    actor: Option<Name>,
    /// Among the compared records of its tick.
    place: u32,
    content: OnceCell<RecordFields>,
}

impl Entry {
    fn content(&self) -> &RecordFields {
        self.content.get_or_init(|| content(&self.line))
    }

    fn position(&self) -> (u32, u32) {
        (self.line.tick, self.place)
    }
}

impl Comparison {
    fn are_equal(&self, a: &Entry, b: &Entry) -> bool {
        a.line.json == b.line.json || self.contents_agree(a.line.kind, a.content(), b.content())
    }

    fn agree_in(&self, fields: &[&str], a: &Entry, b: &Entry) -> bool {
        fields.iter().all(|&field| {
            let [a_value, b_value] = [a, b].map(|entry| entry.content().get(field));
            let number = |value: Option<&serde_json::Value>| value?.as_f64();
            let is_same_number = number(a_value).is_some() && number(a_value) == number(b_value);
            a_value == b_value || is_same_number || self.omits(a.line.kind, field)
        })
    }

    fn have_one_form(&self, a: &Entry, b: &Entry) -> bool {
        self.agree_in(form_field(a.line.kind).as_slice(), a, b)
    }

    fn have_one_topic(&self, a: &Entry, b: &Entry) -> bool {
        self.have_one_form(a, b) && self.agree_in(topic_fields(a.line.kind), a, b)
    }
}

/// A golden's record and the subject's.
struct Pair([Entry; 2]);

impl Pair {
    fn ticks(&self) -> [u32; 2] {
        self.0.each_ref().map(|entry| entry.line.tick)
    }

    fn difference(&self, shape: Shape) -> Difference {
        let [golden, subject] = &self.0;
        Difference {
            tick: golden.line.tick.min(subject.line.tick),
            until: golden.line.tick.max(subject.line.tick),
            actor: golden.actor.clone(),
            signal: Signal::Record(golden.line.kind),
            shape,
            expected: Some(Reading::Record(golden.line.clone())),
            actual: Some(Reading::Record(subject.line.clone())),
        }
    }

    fn report(&self, shape: Shape, collector: &mut Collector) {
        let [golden, subject] = &self.0;
        let (_, place) = golden.position().min(subject.position());
        collector.add_record(self.difference(shape), place);
    }

    fn report_wrong_fields(&self, comparison: &Comparison, collector: &mut Collector) {
        let [golden, subject] = &self.0;
        if golden.content().is_empty() || subject.content().is_empty() {
            return self.report(Shape::WrongValue, collector);
        }
        let kind = golden.line.kind;
        for mismatch in comparison.mismatches(kind, golden.content(), subject.content()) {
            self.report(Shape::WrongField(mismatch.into()), collector);
        }
    }

    /// The golden has this pair before the other. Reports it if the subject has not.
    fn check_comes_before(&self, other: &Self, collector: &mut Collector) {
        if self.0[SUBJECT].position() > other.0[SUBJECT].position() {
            let swapped = Difference {
                actual: Some(Reading::Record(other.0[SUBJECT].line.clone())),
                ..self.difference(Shape::Swapped)
            };
            collector.add_record(swapped, self.0[GOLDEN].place);
        }
    }
}

/// The unpaired records of one signal, oldest first, for each side.
#[derive(Default)]
struct Lane {
    within_slack: [VecDeque<Entry>; 2],
    overdue: [VecDeque<Entry>; 2],
}

fn take_first(entries: &mut VecDeque<Entry>, fits: impl Fn(&Entry) -> bool) -> Option<Entry> {
    let index = entries.iter().take(CANDIDATES).position(fits)?;
    entries.remove(index)
}

impl Lane {
    fn pair_within_slack(&mut self, belong_together: impl Fn(&Entry, &Entry) -> bool) -> Vec<Pair> {
        let [goldens, subjects] = &mut self.within_slack;
        let mut pairs = Vec::new();
        for golden in std::mem::take(goldens) {
            match take_first(subjects, |subject| belong_together(&golden, subject)) {
                Some(subject) => pairs.push(Pair([golden, subject])),
                None => goldens.push_back(golden),
            }
        }
        pairs
    }

    fn make_overdue(&mut self, is_overdue: impl Fn(u32) -> bool) {
        for (waiting, overdue) in self.within_slack.iter_mut().zip(&mut self.overdue) {
            while let Some(entry) = waiting.pop_front_if(|entry| is_overdue(entry.line.tick)) {
                overdue.push_back(entry);
            }
        }
    }

    /// The oldest overdue record, with its side, if its tick is one that is due.
    fn take_oldest(&mut self, is_due: impl Fn(u32) -> bool) -> Option<(usize, Entry)> {
        let fronts =
            [GOLDEN, SUBJECT].map(|side| Some((self.overdue[side].front()?.line.tick, side)));
        let (tick, side) = fronts.into_iter().flatten().min()?;
        let entry = self.overdue[side].pop_front_if(|_| is_due(tick))?;
        Some((side, entry))
    }

    fn settle(
        &mut self,
        is_due: impl Fn(u32) -> bool,
        comparison: &Comparison,
        collector: &mut Collector,
    ) {
        while let Some((side, entry)) = self.take_oldest(&is_due) {
            let others = &mut self.overdue[1 - side];
            let apart = |other: &Entry| other.line.tick - entry.line.tick;
            let replacement = take_first(others, |other| {
                apart(other) <= comparison.profile.slack()
                    && comparison.have_one_form(&entry, other)
            });
            let counterpart = replacement.or_else(|| {
                take_first(others, |other| {
                    apart(other) <= LATEST && comparison.have_one_topic(&entry, other)
                })
            });
            let Some(other) = counterpart else {
                report_unpaired(entry, side, collector);
                continue;
            };
            let ticks = apart(&other);
            let (pair, shift) = match side {
                GOLDEN => (Pair([entry, other]), Shape::Late(ticks)),
                _ => (Pair([other, entry]), Shape::Early(ticks)),
            };
            if ticks > comparison.profile.slack() {
                pair.report(shift, collector);
            }
            pair.report_wrong_fields(comparison, collector);
        }
    }

    fn is_empty(&self) -> bool {
        let mut queues = self.within_slack.iter().chain(&self.overdue);
        queues.all(VecDeque::is_empty)
    }
}

fn report_unpaired(entry: Entry, side: usize, collector: &mut Collector) {
    let (tick, kind) = (entry.line.tick, entry.line.kind);
    let record = Some(Reading::Record(entry.line));
    let (shape, expected, actual) = match side {
        GOLDEN => (Shape::Missing, record, None),
        _ => (Shape::Extra, None, record),
    };
    let difference = Difference {
        tick,
        until: tick,
        actor: entry.actor,
        signal: Signal::Record(kind),
        shape,
        expected,
        actual,
    };
    collector.add_record(difference, entry.place);
}

pub(super) struct Records<'c> {
    comparison: &'c Comparison,
    lanes: HashMap<(Option<Name>, Option<RecordType>), Lane>,
    /// The pairs of the last few ticks, which a new pair may turn out to be swapped with.
    recent: Vec<Pair>,
}

impl<'c> Records<'c> {
    pub fn new(comparison: &'c Comparison) -> Self {
        Self {
            comparison,
            lanes: HashMap::default(),
            recent: Vec::new(),
        }
    }

    pub fn has_overdue(&self) -> bool {
        let mut overdue = self.lanes.values().flat_map(|lane| &lane.overdue);
        overdue.any(|entries| !entries.is_empty())
    }

    pub fn tick(&mut self, golden: Tick, subject: Tick, collector: &mut Collector) {
        let mut waiting = self.lanes.values().flat_map(|lane| &lane.within_slack);
        if !(waiting.all(VecDeque::is_empty) && self.agree_in_order(golden, subject)) {
            self.admit(GOLDEN, golden);
            self.admit(SUBJECT, subject);
            self.pair(golden.number, collector);
        }
        let (now, slack) = (golden.number, self.comparison.profile.slack());
        self.lanes.retain(|_, lane| {
            lane.make_overdue(|tick| tick + slack <= now);
            let is_due = |tick| tick + LATEST + slack <= now;
            lane.settle(is_due, self.comparison, collector);
            !lane.is_empty()
        });
    }

    pub fn finish(&mut self, collector: &mut Collector) {
        for lane in self.lanes.values_mut() {
            lane.make_overdue(|_| true);
            lane.settle(|_| true, self.comparison, collector);
        }
    }

    /// Nearly every tick is like this, and needs no lane.
    fn agree_in_order(&self, golden: Tick, subject: Tick) -> bool {
        let comparison = self.comparison;
        let [mut goldens, mut subjects] = [golden, subject]
            .map(|tick| tick.records.iter().filter(|line| comparison.looks_at(line)));
        loop {
            match (goldens.next(), subjects.next()) {
                (None, None) => return true,
                (Some(a), Some(b)) if comparison.records_agree(a, b) => {}
                _ => return false,
            }
        }
    }

    fn admit(&mut self, side: usize, tick: Tick) {
        let comparison = self.comparison;
        let lines = tick.records.iter().filter(|line| comparison.looks_at(line));
        for (place, line) in (0..).zip(lines) {
            let actor = line.actor.map(|index| tick.actors[index as usize].clone());
            let lane = self.lanes.entry((actor.clone(), line.kind)).or_default();
            lane.within_slack[side].push_back(Entry {
                line: line.clone(),
                actor,
                place,
                content: OnceCell::new(),
            });
        }
    }

    fn pair(&mut self, now: u32, collector: &mut Collector) {
        let comparison = self.comparison;
        let mut pairs = Vec::new();
        for lane in self.lanes.values_mut() {
            pairs.extend(lane.pair_within_slack(|a, b| comparison.are_equal(a, b)));
            for pair in lane.pair_within_slack(|a, b| comparison.have_one_topic(a, b)) {
                pair.report_wrong_fields(comparison, collector);
                pairs.push(pair);
            }
        }
        check_order_within_ticks(&mut pairs, collector);
        let slack = comparison.profile.slack();
        if slack > 0 {
            self.recent
                .retain(|pair| pair.ticks()[GOLDEN] + 2 * slack >= now);
            self.recent.extend(pairs);
            check_order_across_ticks(&mut self.recent, now, collector);
        }
    }
}

/// Records that share a tick on both sides must be in the same order, whatever their signals.
fn check_order_within_ticks(pairs: &mut [Pair], collector: &mut Collector) {
    pairs.sort_by_key(|pair| (pair.ticks(), pair.0[GOLDEN].place));
    for [earlier, later] in pairs.array_windows() {
        if earlier.ticks() == later.ticks() {
            earlier.check_comes_before(later, collector);
        }
    }
}

/// Slack lets a record pass one of another signal, but never one of its own.
fn check_order_across_ticks(pairs: &mut [Pair], now: u32, collector: &mut Collector) {
    let signal = |pair: &Pair| (pair.0[GOLDEN].line.actor, pair.0[GOLDEN].line.kind);
    pairs.sort_by_key(|pair| (signal(pair), pair.0[GOLDEN].position()));
    for [earlier, later] in pairs.array_windows() {
        let is_new = earlier.ticks().contains(&now) || later.ticks().contains(&now);
        if is_new && signal(earlier) == signal(later) && earlier.ticks() != later.ticks() {
            earlier.check_comes_before(later, collector);
        }
    }
}
