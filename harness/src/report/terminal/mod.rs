//! A check's report for a terminal.

pub mod explanation;
pub mod findings;
mod gate;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use anstyle::Style;

use self::findings::{Length, some_of};
use super::finding::WordedFinding;
use super::style::{BAD, FAINT, GOOD, STRONG, WARN, block, paint, plain, wrap};
use super::{Report, failure, unsupported};
use crate::explain::Finding;
use crate::format::manifest::SourceKind;
use crate::format::status::Status;
use crate::judge::{Outcome, Run, Verdict};
use crate::words::{Language, say};

const WIDTH: usize = 100;
/// No further finding is shown once they would take more lines than this.
const FINDING_LINES: usize = 44;
/// How many of the further findings are at least named.
const NAMED: usize = 12;

/// `command` gives the user's command line again, for another command and its argument.
pub fn render(report: &Report, command: &dyn Fn(&str, &str) -> String) -> String {
    let language = report.language;
    let mut text = findings(report, command);
    let outcomes = report.run.outcomes.iter();
    text += &errors(outcomes.filter(|outcome| report.is_news(outcome)));
    text += &unsupported::render(&report.run.outcomes, language);
    text += &omissions(&report.run.outcomes, language);
    if let Some(gate) = &report.gate {
        text += &gate::render(gate, language);
    }
    for note in &report.notes {
        let label = paint(WARN, say!(language, "check.note"));
        text += &format!("{label} {}\n", plain(note));
    }
    text + &summary(report)
}

/// A paragraph of anyone's text, in lines that begin with the margin.
pub fn wrapped(style: Style, margin: &str, text: impl Display) -> String {
    let lines = wrap(&plain(text), WIDTH - margin.len()).into_iter();
    lines
        .map(|line| format!("{margin}{}\n", paint(style, line)))
        .collect()
}

/// With their ranks. Under a baseline, what is new is in a finding whose cases have all changed.
fn findings_with_news<'a>(report: &'a Report) -> Vec<(usize, &'a Finding)> {
    let news_per_mille = |finding: &Finding| {
        let outcomes = finding
            .cases
            .iter()
            .map(|&index| &report.run.outcomes[index]);
        (1000 * outcomes.filter(|outcome| report.is_news(outcome)).count())
            .div_ceil(finding.cases.len())
    };
    let mut findings = Vec::from_iter((1..).zip(&report.findings.ranked));
    findings.retain(|(_, finding)| news_per_mille(finding) > 0);
    findings.sort_by_cached_key(|(_, finding)| Reverse(news_per_mille(finding)));
    findings
}

fn findings(report: &Report, command: &dyn Fn(&str, &str) -> String) -> String {
    let (run, language) = (report.run, report.language);
    let findings = findings_with_news(report);
    let Some(&(_, first)) = findings.first() else {
        return String::new();
    };
    let mut text = String::new();
    let mut unshown = Vec::new();
    for &(number, finding) in &findings {
        let worded = WordedFinding::of(finding, run, language);
        let shown = findings::render(number, &worded, Length::Short, language) + "\n";
        let fits = text.lines().count() + shown.lines().count() <= FINDING_LINES;
        if text.is_empty() || fits && unshown.is_empty() {
            text += &shown;
        } else {
            unshown.push(format!("{} ({})", worded.heading, finding.cases.len()));
        }
    }
    if !unshown.is_empty() {
        let (n, findings) = (unshown.len(), some_of(&unshown, NAMED, language));
        text += &wrapped(
            Style::new(),
            "",
            say!(language, "finding.more", n, findings),
        );
    }
    let simplest = &run.outcomes[first.simplest];
    // With one cause or one case, there is room for all that `explain` would add.
    let hint = if findings.len() == 1 || run.outcomes.len() == 1 {
        text += &failure::in_full(simplest, &first.difference, language);
        let command = command("check", &simplest.id);
        format!("  {}", say!(language, "finding.rerun", command))
    } else {
        let command = command(
            "explain",
            first.rules.first().copied().unwrap_or(&simplest.id),
        );
        say!(language, "finding.see_more", command)
    };
    text + &plain(hint) + "\n\n"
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

fn omissions(outcomes: &[Outcome], language: Language) -> String {
    let omitted = outcomes.iter().flat_map(|outcome| match &outcome.verdict {
        Verdict::Partial(omitted) => omitted.as_slice(),
        _ => &[],
    });
    let unseen = unseen_in_words(omitted, language);
    if unseen.is_empty() {
        return String::new();
    }
    wrapped(Style::new(), "", say!(language, "check.unseen.all", unseen))
}

/// What partial passes did not look at, by its sort.
pub fn unseen_in_words<'a>(
    omitted: impl Iterator<Item = &'a String>,
    language: Language,
) -> String {
    let mut unseen = BTreeMap::<_, BTreeSet<_>>::new();
    for (sort, name) in omitted.filter_map(|what| what.split_once(' ')) {
        unseen.entry(sort).or_default().insert(name);
    }
    let sorts = unseen.into_iter().map(|(sort, names)| {
        let names = language.list(names);
        match sort {
            "aid" => say!(language, "check.unseen.aid", names),
            "field" => say!(language, "check.unseen.field", names),
            "record" => say!(language, "check.unseen.record", names),
            "state" => say!(language, "check.unseen.state", names),
            _ => say!(language, "check.unseen.unrecorded"),
        }
    });
    Vec::from_iter(sorts).join("; ")
}

pub fn counts(run: &Run, language: Language) -> String {
    let counts = run.counts().into_iter().map(|(status, n)| match status {
        Status::Pass => paint(GOOD, say!(language, "check.passed", n)),
        Status::Partial => paint(WARN, say!(language, "check.partial", n)),
        Status::Unsupported => paint(FAINT, say!(language, "check.unsupported", n)),
        Status::Fail => paint(BAD, say!(language, "check.failed", n)),
        Status::Error => paint(BAD, say!(language, "check.errors", n)),
    });
    say!(
        language,
        "check.counts",
        n = run.outcomes.len(),
        counts = language.list(counts)
    )
}

/// What was judged, and by what.
fn terms(report: &Report) -> String {
    let (run, language) = (report.run, report.language);
    let (subject, suite, profile) = (&run.subject.name, &report.suite, &run.profile);
    let mut terms = say!(language, "check.terms", subject, suite, profile);
    if let Some(ticks) = run.rollback {
        terms += &say!(language, "check.rollback", ticks);
    }
    let mut kinds = BTreeMap::<_, usize>::new();
    for provenance in run.outcomes.iter().flat_map(|outcome| &outcome.provenance) {
        *kinds.entry(provenance.kind).or_default() += 1;
    }
    if !kinds.is_empty() {
        let sources = language.list(kinds.into_iter().map(|(kind, n)| match kind {
            SourceKind::Client => say!(language, "check.source.client", n),
            SourceKind::Port => say!(language, "check.source.port", n),
            SourceKind::Engine => say!(language, "check.source.engine", n),
            SourceKind::Unknown => say!(language, "check.source.unknown", n),
        }));
        terms += &say!(language, "check.sources", sources);
    }
    let n = run
        .outcomes
        .iter()
        .filter(|outcome| outcome.deviates)
        .count();
    if !run.accepted.is_empty() {
        let mistakes = language.list(run.accepted_mistakes().iter());
        terms += &say!(language, "check.accepted", n, mistakes);
    } else if n > 0 {
        terms += &say!(language, "check.wide_clock", n);
    }
    terms
}

fn summary(report: &Report) -> String {
    let (run, language) = (report.run, report.language);
    let mut counts = counts(run, language);
    if run.interrupted {
        counts += &paint(BAD, say!(language, "check.interrupted"));
    } else if run.judged_nothing() {
        counts += &paint(BAD, say!(language, "check.judged_nothing"));
    }
    format!("{}\n{counts}\n", paint(FAINT, terms(report)))
}
