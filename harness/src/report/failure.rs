//! One failure, to be read at a glance.

use std::fmt::Write;

use m2parity_engine::Field;
use similar::{Algorithm, ChangeTag};

use super::style::{ADDED, BAD, FAINT, REMOVED, STRONG, paint, plain};
use crate::format::case::CaseFile;
use crate::format::json;
use crate::format::trace::{ActorState, Line, Replay};
use crate::format::yaml::Segment;
use crate::judge::compare::{Difference, Failure};
use crate::judge::{Outcome, Traces};
use crate::words::counted;

const TICKS_BEFORE: u32 = 2;
const TICKS_AFTER: u32 = 1;
const OWN_STEPS: usize = 4;
const OTHER_STEPS: usize = 2;
const CONTEXT_LINES: usize = 24;

/// The case, its first difference, the steps that led there and the ticks around it.
pub fn in_full(outcome: &Outcome) -> String {
    let mut text = format!(
        "{} {}  {}\n",
        paint(BAD, "FAIL"),
        paint(STRONG, &outcome.id),
        plain(outcome.title())
    );
    if let (Some(case), Some(found)) = (&outcome.case, outcome.failure()) {
        text += &difference(found);
        if let Some(note) = &found.note {
            let place = found
                .line
                .map(|line| paint(FAINT, format!("{}:{line}  ", case.path.display())));
            _ = writeln!(text, "    {}{}", place.unwrap_or_default(), plain(note));
        }
        text += &steps(case, &found.first);
        let sides = if outcome.is_breach() {
            ["- its first run", "+ this run"]
        } else {
            ["- golden", "+ subject"]
        };
        text.extend(
            outcome
                .traces
                .as_ref()
                .map(|traces| context(traces, &found.first, sides)),
        );
    }
    text
}

pub fn difference(
    Failure {
        first, later_ticks, ..
    }: &Failure,
) -> String {
    let actor = first
        .actor
        .as_ref()
        .map(|actor| format!(", actor {actor}"))
        .unwrap_or_default();
    let mut text = format!(
        "  {}\n",
        paint(
            STRONG,
            format!("tick {}{actor}: {}", first.tick, first.what())
        )
    );
    let [expected, actual] = first.sides();
    for (name, style, value) in [
        ("expected", REMOVED, &expected),
        ("actual  ", ADDED, &actual),
    ] {
        _ = writeln!(
            text,
            "    {name}  {}",
            paint(style, value.as_deref().unwrap_or("nothing"))
        );
    }
    if *later_ticks > 0 {
        _ = writeln!(
            text,
            "    {}",
            paint(
                FAINT,
                format!(
                    "and differences in {}",
                    counted(*later_ticks as usize, "later tick")
                )
            )
        );
    }
    text
}

/// The indices of the latest steps up to the divergence, mostly of its own actor, in the order in which they ran.
pub fn leading_steps(file: &CaseFile, first: &Difference) -> Vec<usize> {
    let latest = |step: &crate::format::case::Step| {
        step.ticks().take_while(|&tick| tick <= first.tick).last()
    };
    let mut ran: Vec<_> = file
        .case
        .steps
        .iter()
        .enumerate()
        .filter_map(|(index, step)| Some((latest(step)?, index)))
        .collect();
    ran.sort_unstable();
    let actor = first
        .actor
        .as_deref()
        .map(|actor| actor.trim_end_matches(".horse"));
    let actor = actor.map(|actor| {
        actor
            .split_once(':')
            .filter(|_| file.case.sync.is_some())
            .map_or(actor, |(_, own)| own)
    });
    let of = |own| {
        ran.iter()
            .rev()
            .filter(move |&&(_, index)| (file.case.steps[index].actor.as_deref() == actor) == own)
    };
    let mut chosen: Vec<_> = of(true)
        .take(OWN_STEPS)
        .chain(of(false).take(OTHER_STEPS))
        .collect();
    chosen.sort_unstable();
    chosen.into_iter().map(|&(_, index)| index).collect()
}

pub fn line_of_step(file: &CaseFile, index: usize) -> Option<usize> {
    file.line_of(&[Segment::Key("steps"), Segment::Index(index)])
}

fn steps(file: &CaseFile, first: &Difference) -> String {
    let lines = leading_steps(file, first).into_iter().map(|index| {
        let line = line_of_step(file, index)
            .map(|line| format!(":{line}"))
            .unwrap_or_default();
        format!(
            "    {}  {}\n",
            paint(FAINT, format!("{}{line}", file.path.display())),
            plain(file.case.steps[index].to_yaml())
        )
    });
    let lines: String = lines.collect();
    if lines.is_empty() {
        lines
    } else {
        format!("  after these steps\n{lines}")
    }
}

/// What one side has for one actor in one tick.
#[derive(Default)]
struct Side {
    records: Vec<Line>,
    state: ActorState,
}

fn next_side(replay: &mut Replay, actor: Option<u32>, traces: &Traces) -> Side {
    let Some(tick) = replay.next() else {
        return Side::default();
    };
    let records = tick
        .records
        .iter()
        .filter(|line| line.actor == actor && traces.comparison.looks_at(line));
    Side {
        records: records.cloned().collect(),
        state: actor
            .map(|actor| replay.states[actor as usize].clone())
            .unwrap_or_default(),
    }
}

/// A few ticks of the actor as a diff. What agrees within tolerance is shown as the golden has it.
pub fn context(traces: &Traces, first: &Difference, [removed, added]: [&str; 2]) -> String {
    let (from, comparison) = (first.tick.saturating_sub(TICKS_BEFORE), &traces.comparison);
    let mut replays = [&traces.expected, &traces.actual].map(|trace| {
        let mut replay = trace.replay();
        replay.by_ref().take(from as usize).for_each(drop);
        (
            replay,
            first
                .actor
                .as_ref()
                .and_then(|actor| trace.actor_index(actor)),
        )
    });
    let (mut golden_lines, mut subject_lines) = (Vec::new(), Vec::new());
    for tick in from..=first.tick + TICKS_AFTER {
        let [golden, subject] = replays
            .each_mut()
            .map(|(replay, actor)| next_side(replay, *actor, traces));
        golden_lines.extend(
            golden
                .records
                .iter()
                .map(|line| format!("{tick:>5}  {}", line.brief())),
        );
        subject_lines.extend(subject.records.iter().map(|line| {
            let twin = golden
                .records
                .iter()
                .find(|twin| comparison.records_agree(twin, line));
            format!("{tick:>5}  {}", twin.unwrap_or(line).brief())
        }));

        let agrees = |field| {
            comparison.values_agree(field, golden.state.get(field), subject.state.get(field))
        };
        let is_landmark = |field| {
            matches!(field, Field::Time | Field::Motion | Field::Frame)
                || <&str>::from(field) == first.what()
        };
        let shown = || {
            comparison
                .fields
                .iter()
                .copied()
                .filter(|&field| is_landmark(field) || !agrees(field))
        };
        for (lines, side) in [(&mut golden_lines, &golden), (&mut subject_lines, &subject)] {
            let value = |field| {
                if agrees(field) { &golden } else { side }
                    .state
                    .get(field)
                    .map(json::to_string)
            };
            let fields: String = shown()
                .filter_map(|field| Some(format!(" {field}={}", value(field)?)))
                .collect();
            lines.extend((!fields.is_empty()).then(|| format!("{tick:>5}  state{fields}")));
        }
    }

    let operations = similar::capture_diff_slices(Algorithm::Myers, &golden_lines, &subject_lines);
    let changes: Vec<_> = operations
        .iter()
        .flat_map(|operation| operation.iter_changes(&golden_lines, &subject_lines))
        .collect();
    let Some(start) = changes
        .iter()
        .position(|change| change.tag() != ChangeTag::Equal)
    else {
        return String::new();
    };
    let lines = changes
        .iter()
        .skip(start.saturating_sub(CONTEXT_LINES / 4))
        .take(CONTEXT_LINES)
        .map(|change| match change.tag() {
            ChangeTag::Equal => format!("    {}\n", paint(FAINT, format!(" {}", change.value()))),
            ChangeTag::Delete => {
                format!("    {}\n", paint(REMOVED, format!("-{}", change.value())))
            }
            ChangeTag::Insert => format!("    {}\n", paint(ADDED, format!("+{}", change.value()))),
        });
    format!(
        "  around it ({}, {})\n{}",
        paint(REMOVED, removed),
        paint(ADDED, added),
        lines.collect::<String>()
    )
}
