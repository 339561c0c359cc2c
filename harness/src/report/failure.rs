//! One difference of one case, to be read at a glance.

use m2parity_engine::{ActorId, Field, Name};
use similar::{Algorithm, ChangeTag};

use super::style::{ADDED, BAD, FAINT, REMOVED, STRONG, paint, plain};
use crate::explain::causes::victims;
use crate::format::case::{CaseFile, Step};
use crate::format::json;
use crate::format::trace::{ActorState, Line, Tick, Trace};
use crate::format::yaml::Segment;
use crate::judge::compare::{Comparison, Difference, Failure, Signal};
use crate::judge::{Outcome, Traces};
use crate::words::{Language, say};

const TICKS_BEFORE: u32 = 2;
const TICKS_AFTER: u32 = 1;
const OWN_STEPS: usize = 4;
const OTHER_STEPS: usize = 2;
const CONTEXT_LINES: usize = 24;

/// The case, one of its differences, the steps that led there and the ticks around it.
pub fn in_full(outcome: &Outcome, shown: &Difference, language: Language) -> String {
    let mut text = format!(
        "{} {}  {}\n",
        paint(BAD, "FAIL"),
        paint(STRONG, &outcome.id),
        plain(language.title(outcome.title()))
    );
    let (Some(case), Some(failure)) = (&outcome.case, outcome.failure()) else {
        return text;
    };
    if *shown == failure.first {
        text += &first_difference(failure, language);
        if let Some(note) = &failure.note {
            let place = failure
                .line
                .map(|line| format!("{}:{line}  ", case.path.display()));
            let place = place.map(|place| paint(FAINT, place)).unwrap_or_default();
            text += &format!("    {place}{}\n", plain(note));
        }
    } else {
        text += &both_sides(shown, language);
    }
    text += &steps(case, shown, language);
    if let Some(traces) = &outcome.traces {
        text += &context(traces, shown, outcome.is_breach(), language);
    }
    text
}

pub fn first_difference(failure: &Failure, language: Language) -> String {
    let text = both_sides(&failure.first, language);
    match failure.later_ticks {
        0 => text,
        n => {
            text + &format!(
                "    {}\n",
                paint(FAINT, say!(language, "finding.failure.later", n))
            )
        }
    }
}

fn both_sides(difference: &Difference, language: Language) -> String {
    let (tick, what) = (difference.tick, difference.what());
    let heading = match &difference.actor {
        Some(actor) => say!(language, "finding.failure.heading", tick, actor, what),
        None => say!(
            language,
            "finding.failure.heading_without_actor",
            tick,
            what
        ),
    };
    let nothing = || say!(language, "common.nothing");
    let [expected, actual] = difference.sides().map(|side| side.unwrap_or_else(nothing));
    format!(
        "  {}\n    {}  {}\n    {}  {}\n",
        paint(STRONG, heading),
        say!(language, "finding.failure.expected"),
        paint(REMOVED, expected),
        say!(language, "finding.failure.actual"),
        paint(ADDED, actual)
    )
}

/// The indices of the latest steps up to the difference, mostly of its own actor, in the order in
/// which they ran.
pub fn leading_steps(file: &CaseFile, difference: &Difference) -> Vec<usize> {
    let steps = &file.case.steps;
    let latest = |step: &Step| {
        step.ticks()
            .take_while(|&tick| tick <= difference.tick)
            .last()
    };
    let ran = (0..steps.len()).filter_map(|index| Some((latest(&steps[index])?, index)));
    let mut ran: Vec<_> = ran.collect();
    ran.sort_unstable();

    let mut actor = difference
        .actor
        .as_deref()
        .map(|id| ActorId::parse(id).declared);
    if file.case.sync.is_some() {
        // A session's actors are written `NODE:ID`.
        actor = actor.map(|id| id.split_once(':').map_or(id, |(_, own)| own));
    }
    let is_own =
        |&&(_, index): &&(u32, usize)| steps[index].actor.as_deref().or(file.case.main()) == actor;
    let own = ran.iter().rev().filter(is_own).take(OWN_STEPS);
    let others = ran
        .iter()
        .rev()
        .filter(|step| !is_own(step))
        .take(OTHER_STEPS);
    let mut chosen: Vec<_> = own.chain(others).collect();
    chosen.sort_unstable();
    chosen.into_iter().map(|&(_, index)| index).collect()
}

pub fn line_of_step(file: &CaseFile, index: usize) -> Option<usize> {
    file.line_of(&[Segment::Key("steps"), Segment::Index(index)])
}

fn steps(file: &CaseFile, difference: &Difference, language: Language) -> String {
    let mut lines = String::new();
    for index in leading_steps(file, difference) {
        let line = line_of_step(file, index).map(|line| format!(":{line}"));
        let place = format!("{}{}", file.path.display(), line.unwrap_or_default());
        let step = file.case.steps[index].to_yaml();
        lines += &format!("    {}  {}\n", paint(FAINT, place), plain(step));
    }
    if lines.is_empty() {
        return lines;
    }
    format!("  {}\n{lines}", say!(language, "finding.failure.steps"))
}

/// What one side has for one actor in one tick.
#[derive(Default)]
struct Moment {
    records: Vec<Line>,
    state: ActorState,
}

/// For each tick from `from` on, a moment for each actor.
fn moments(trace: &Trace, actors: &[Option<Name>], from: u32, count: u32) -> Vec<Vec<Moment>> {
    let mut replay = trace.replay();
    replay.by_ref().take(from as usize).for_each(drop);
    let moment = |tick: Option<Tick>, states: &[ActorState], actor: &Option<Name>| {
        let index = match actor {
            Some(actor) => Some(trace.actor_index(actor)?),
            None => None,
        };
        let records = tick?.records.iter().filter(|line| line.actor == index);
        Some(Moment {
            records: records.cloned().collect(),
            state: index
                .map(|index| states[index as usize].clone())
                .unwrap_or_default(),
        })
    };
    let mut ticks = Vec::new();
    for _ in 0..count {
        let tick = replay.next();
        let of_actors = actors
            .iter()
            .map(|actor| moment(tick, &replay.states, actor));
        ticks.push(of_actors.map(Option::unwrap_or_default).collect());
    }
    ticks
}

/// The lines of both sides for one actor's moment. What agrees within the tolerance is spelt as
/// the golden has it.
fn spell(
    [golden, subject]: [&Moment; 2],
    comparison: &Comparison,
    signal: &Signal,
) -> [Vec<String>; 2] {
    let agrees =
        |field| comparison.values_agree(field, golden.state.get(field), subject.state.get(field));
    let is_landmark = |field| {
        matches!(field, Field::Time | Field::Motion | Field::Frame)
            || *signal == Signal::State(field)
    };
    [golden, subject].map(|side| {
        let mut lines = Vec::new();
        for record in side.records.iter().filter(|line| comparison.looks_at(line)) {
            let twin = golden
                .records
                .iter()
                .find(|twin| comparison.records_agree(twin, record));
            lines.push(twin.unwrap_or(record).brief());
        }
        let mut state = String::new();
        for &field in &comparison.fields {
            let source = if agrees(field) { golden } else { side };
            if let Some(value) = source.state.get(field)
                && (is_landmark(field) || !agrees(field))
            {
                state += &format!(" {field}={}", json::to_string(value));
            }
        }
        lines.extend((!state.is_empty()).then(|| format!("state{state}")));
        lines
    })
}

/// A few ticks of the actors involved, as a diff.
fn context(traces: &Traces, difference: &Difference, is_rerun: bool, language: Language) -> String {
    let mut actors = vec![difference.actor.clone()];
    actors.extend(victims(difference).into_iter().map(Some));
    let from = difference.tick.saturating_sub(TICKS_BEFORE);
    let count = difference.tick + TICKS_AFTER + 1 - from;
    let both = [traces.expected(), traces.actual()];
    let [goldens, subjects] = both
        .each_ref()
        .map(|trace| moments(trace, &actors, from, count));

    let mut sides = [Vec::new(), Vec::new()];
    let mut lines_before = 0;
    for (tick, (goldens, subjects)) in (from..).zip(goldens.iter().zip(&subjects)) {
        if tick == difference.tick {
            lines_before = sides[0].len();
        }
        for (actor, (golden, subject)) in actors.iter().zip(goldens.iter().zip(subjects)) {
            let name = actor.as_ref().filter(|_| actors.len() > 1);
            let name = name.map(|name| format!("{name} ")).unwrap_or_default();
            let spelt = spell([golden, subject], &traces.comparison, &difference.signal);
            for (side, lines) in sides.iter_mut().zip(spelt) {
                side.extend(lines.iter().map(|line| format!("{tick:>5}  {name}{line}")));
            }
        }
    }
    let lines = diff(&sides, lines_before);
    if lines.is_empty() {
        return lines;
    }
    let (removed, added) = match is_rerun {
        true => (
            say!(language, "finding.failure.first_run"),
            say!(language, "finding.failure.this_run"),
        ),
        false => (
            say!(language, "finding.failure.golden"),
            say!(language, "finding.failure.subject"),
        ),
    };
    let (removed, added) = (paint(REMOVED, removed), paint(ADDED, added));
    format!(
        "  {}\n{lines}",
        say!(language, "finding.failure.around", removed, added)
    )
}

/// From a little before the first change that is not within the golden's first `lines_before`.
fn diff([golden, subject]: &[Vec<String>; 2], lines_before: usize) -> String {
    let operations = similar::capture_diff_slices(Algorithm::Myers, golden, subject);
    let changes = operations
        .iter()
        .flat_map(|it| it.iter_changes(golden, subject));
    let changes: Vec<_> = changes.collect();
    let earlier = changes
        .iter()
        .rposition(|it| it.old_index().is_some_and(|it| it < lines_before));
    let is_change = |&index: &usize| changes[index].tag() != ChangeTag::Equal;
    let mut from_the_tick = earlier.map_or(0, |last| last + 1)..changes.len();
    let Some(start) = from_the_tick
        .find(is_change)
        .or((0..changes.len()).find(is_change))
    else {
        return String::new();
    };
    let shown = changes.iter().skip(start.saturating_sub(CONTEXT_LINES / 4));
    let lines = shown.take(CONTEXT_LINES).map(|change| {
        let (style, mark) = match change.tag() {
            ChangeTag::Equal => (FAINT, ' '),
            ChangeTag::Delete => (REMOVED, '-'),
            ChangeTag::Insert => (ADDED, '+'),
        };
        format!(
            "    {}\n",
            paint(style, format!("{mark}{}", change.value()))
        )
    });
    lines.collect()
}
