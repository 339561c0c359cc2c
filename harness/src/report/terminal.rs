//! A check's report for a terminal.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use super::style::{BAD, FAINT, GOOD, STRONG, WARN, block, paint, plain};
use super::{Report, failure};
use crate::explain::blame::Group;
use crate::format::catalogue;
use crate::format::status::Status;
use crate::gate::{Gate, Shift};
use crate::judge::{Outcome, Verdict};
use crate::words::{Language, MistakeWords, counted};

/// With no more failures than this, each is shown in full; with more, the first of each cause.
const FEW: usize = 5;
const SHOWN_SUSPECTS: usize = 4;

/// `rerun` gives the command that checks one case again.
pub fn render(report: &Report, rerun: &dyn Fn(&str) -> String) -> String {
    let mut text = String::new();
    let news = || {
        report
            .run
            .outcomes
            .iter()
            .filter(|outcome| report.is_news(outcome))
    };
    let few = news().filter(|outcome| outcome.failure().is_some()).count() <= FEW;
    for group in &report.findings.groups {
        text += &failures(report, group, few, rerun);
    }
    text += &errors(news());
    text += &omissions(&report.run.outcomes);
    text += &diagnosis(report);
    text.extend(report.gate.as_ref().map(gate));
    text.extend(
        report
            .notes
            .iter()
            .map(|note| format!("{} {}\n", paint(WARN, "note:"), plain(note))),
    );
    text + &summary(report)
}

fn failures(report: &Report, group: &Group, few: bool, rerun: &dyn Fn(&str) -> String) -> String {
    let outcomes = group
        .failures
        .iter()
        .map(|&index| &report.run.outcomes[index]);
    let mut outcomes: Vec<_> = outcomes.filter(|outcome| report.is_news(outcome)).collect();
    // The simplest case shows the cause best.
    outcomes.sort_by_key(|outcome| {
        outcome
            .case
            .as_ref()
            .map(|file| file.case.steps.len() + file.case.actors.len())
    });
    if outcomes.is_empty() {
        return String::new();
    }
    let cause = match (group.mistake, group.rules.len()) {
        (Some(mistake), _) => format!("the mistake {mistake}"),
        (None, 0) => "no rule in particular".into(),
        (None, 1) => "one suspect".into(),
        (None, count) => format!("{count} equal suspects"),
    };
    let mut text = format!(
        "{}\n",
        paint(
            STRONG,
            format!("── {} with {cause}", counted(outcomes.len(), "failure"))
        )
    );
    for rule in group.rules.iter().take(SHOWN_SUSPECTS) {
        _ = writeln!(
            text,
            "   {}  {}",
            paint(WARN, rule),
            catalogue::rule(rule).says(Language::En)
        );
    }
    if let Some(others) = group
        .rules
        .get(SHOWN_SUSPECTS..)
        .filter(|others| !others.is_empty())
    {
        _ = writeln!(text, "   also {}", others.join(", "));
    }
    let shown = if few { outcomes.len() } else { 1 };
    let (in_full, in_brief) = outcomes.split_at_mut(shown);
    for outcome in in_full {
        _ = write!(
            text,
            "\n{}  rerun: {}\n",
            failure::in_full(outcome),
            plain(rerun(&outcome.id))
        );
    }
    in_brief.sort_by_key(|outcome| &outcome.id);
    text.extend((!in_brief.is_empty()).then_some("\n"));
    for (outcome, difference) in in_brief
        .iter()
        .filter_map(|outcome| Some((outcome, outcome.failure()?)))
    {
        let words: String = difference.first.to_string().chars().take(110).collect();
        _ = writeln!(
            text,
            "{} {}  {}",
            paint(BAD, "FAIL"),
            plain(&outcome.id),
            paint(FAINT, words)
        );
    }
    text + "\n"
}

/// Cases with the same error, as when a pack cannot be read, share one message.
fn errors<'a>(news: impl Iterator<Item = &'a Outcome>) -> String {
    let mut by_message = BTreeMap::<_, Vec<_>>::new();
    news.filter_map(|outcome| Some((outcome, outcome.error()?)))
        .for_each(|(outcome, error)| {
            by_message
                .entry(error.to_string())
                .or_default()
                .push(&*outcome.id)
        });
    let mut errors: Vec<_> = by_message.into_iter().collect();
    errors.sort_by_key(|(_, ids)| ids[0]);
    errors
        .iter()
        .map(|(message, ids)| {
            format!(
                "{} {}\n  {}\n\n",
                paint(BAD, "ERROR"),
                paint(STRONG, ids.join(", ")),
                block(message)
            )
        })
        .collect()
}

fn omissions(outcomes: &[Outcome]) -> String {
    let mut unseen = BTreeMap::<_, BTreeSet<_>>::new();
    for outcome in outcomes {
        if let Verdict::Partial(omitted) = &outcome.verdict {
            for (kind, name) in omitted.iter().filter_map(|what| what.split_once(' ')) {
                unseen.entry(kind).or_default().insert(name);
            }
        }
    }
    let mut text = super::unsupported::render(outcomes, Language::En);
    if !unseen.is_empty() {
        let kinds: Vec<_> = unseen
            .into_iter()
            .map(|(kind, names)| format!("{kind} {}", Vec::from_iter(names).join(", ")))
            .collect();
        _ = writeln!(
            text,
            "{} passes did not look at: {}",
            paint(WARN, "partial"),
            kinds.join("; ")
        );
    }
    text
}

fn diagnosis(report: &Report) -> String {
    let (diagnosis, failures) = (
        &report.findings.diagnosis,
        report
            .run
            .outcomes
            .iter()
            .filter_map(Outcome::failure)
            .count(),
    );
    let label = paint(STRONG, "diagnosis:");
    if diagnosis.mistakes.is_empty() {
        return if failures == 0 {
            String::new()
        } else {
            format!("{label} nothing fits; no set of known mistakes gives these traces\n")
        };
    }
    let mistakes = diagnosis.mistakes.iter().map(|mistake| {
        let about = mistake.about();
        format!(
            "  {} ({}): {}\n",
            paint(WARN, about.name),
            about.rule,
            mistake.advice(Language::En)
        )
    });
    format!(
        "{label} explains {} of {}\n{}",
        diagnosis.explained.len(),
        counted(failures, "failure"),
        mistakes.collect::<String>()
    )
}

fn gate(gate: &Gate) -> String {
    let mut text = String::new();
    for finding in gate
        .findings
        .iter()
        .filter(|finding| finding.shift != Shift::New)
    {
        let style = if finding.shift <= Shift::Stale {
            BAD
        } else {
            GOOD
        };
        let id = finding
            .id
            .as_ref()
            .map(|id| format!("{id}: "))
            .unwrap_or_default();
        _ = writeln!(
            text,
            "{} {}",
            paint(style, format!("{:<6}", finding.shift)),
            plain(id + &finding.what)
        );
    }
    let new = gate
        .findings
        .iter()
        .filter(|finding| finding.shift == Shift::New)
        .count();
    text + &match gate.findings.first().map(|worst| worst.shift) {
        Some(Shift::Broken) => {
            format!(
                "{} fix what broke, or accept it with `m2parity baseline`\n",
                paint(BAD, "gate failed:")
            )
        }
        Some(Shift::Stale | Shift::Fixed) => {
            format!(
                "{} the baseline is stale; run `m2parity baseline` and commit it\n",
                paint(BAD, "gate failed:")
            )
        }
        Some(_) => format!(
            "{} `m2parity baseline` would record the progress and {}\n",
            paint(GOOD, "gate passed;"),
            counted(new, "new case")
        ),
        None => format!(
            "{} nothing differs from the baseline\n",
            paint(GOOD, "gate passed:")
        ),
    }
}

pub fn counts(run: &crate::judge::Run) -> String {
    let counts = run
        .counts()
        .into_iter()
        .map(|(status, count)| match status {
            Status::Pass => paint(GOOD, format!("{count} passed")),
            Status::Partial => paint(WARN, format!("{count} partial")),
            Status::Unsupported => paint(FAINT, format!("{count} unsupported")),
            Status::Fail => paint(BAD, format!("{count} failed")),
            Status::Error => paint(BAD, counted(count, "error")),
        });
    format!(
        "{}: {}",
        counted(run.outcomes.len(), "case"),
        counts.collect::<Vec<_>>().join(", ")
    )
}

fn summary(report: &Report) -> String {
    let run = report.run;
    let mut kinds = BTreeMap::<_, usize>::new();
    run.outcomes
        .iter()
        .filter_map(|outcome| outcome.provenance.as_ref())
        .for_each(|provenance| *kinds.entry(provenance.kind).or_default() += 1);
    let kinds: Vec<_> = kinds
        .iter()
        .map(|(kind, count)| format!("{count} {kind}"))
        .collect();
    let mut terms = format!(
        "{} on {}, profile {}",
        run.subject.name, report.suite, run.profile
    );
    terms.extend(run.rollback.map(|ticks| format!(", rollback {ticks}")));
    terms.extend(
        (!kinds.is_empty()).then(|| format!("; source of the goldens: {}", kinds.join(", "))),
    );
    if !run.accepted.is_empty() {
        let names: Vec<_> = run
            .accepted
            .iter()
            .map(|accepted| accepted.mistake.to_string())
            .collect();
        let deviating = run
            .outcomes
            .iter()
            .filter(|outcome| outcome.deviates)
            .count();
        terms += &format!(
            "; {} judged by the engine with {} accepted",
            counted(deviating, "case"),
            names.join(", ")
        );
    }
    let warning = match () {
        _ if run.interrupted => paint(BAD, "; interrupted before the rest"),
        _ if run.judged_nothing() => paint(BAD, "; nothing was judged"),
        _ => String::new(),
    };
    format!("{}\n{}{warning}\n", paint(FAINT, terms), counts(run))
}
