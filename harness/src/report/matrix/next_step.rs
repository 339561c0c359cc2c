//! What would bring a row nearer to a PASS, when no finding names one of its rules.

use std::collections::BTreeSet;

use m2parity_engine::Verb;

use super::{Audit, Rules};
use crate::explain::Basis;
use crate::explain::unreported::signals_to_report;
use crate::explain::verdict::Limit;
use crate::format::catalogue;
use crate::format::lack::Lack;
use crate::judge::{Outcome, Run, Verdict};
use crate::report::finding::WordedFinding;
use crate::words::{Language, Phrase, phrase};

/// Nothing if the row passes, or if only the suite could change that.
pub fn next_step(
    rules: &Rules,
    findings: &[WordedFinding],
    audit: &Audit,
    language: Language,
) -> Option<String> {
    let run = audit.run;
    let step_for = |limit: Limit| {
        let mut limited = Rules(rules.0.clone());
        limited.0.retain(|rule| rule.limits.contains(&limit));
        let ids = BTreeSet::from_iter(limited.0.iter().flat_map(|rule| &rule.cases));
        let reaching = run.outcomes.iter().filter(|it| ids.contains(&it.id));
        let testing = limited.testing(run);
        let cases = || testing.iter().copied().chain(reaching.clone());
        match limit {
            Limit::Diverged => cases().find_map(|outcome| clear_the_way(outcome, findings, audit)),
            Limit::Unsupported => {
                declare(testing.iter().copied(), language).or_else(|| declare(reaching, language))
            }
            Limit::Unreported => report(&limited, run, language),
            Limit::Aided => do_without_aid(&limited),
            Limit::Unreached | Limit::NotTheClient => None,
        }
    };
    let in_order = [
        Limit::Diverged,
        Limit::Unsupported,
        Limit::Unreported,
        Limit::Aided,
    ];
    let step = in_order.into_iter().find_map(step_for)?;
    Some(step.words(language))
}

/// A field that is merely reported wrongly throughout hides nothing else.
fn clear_the_way(outcome: &Outcome, findings: &[WordedFinding], audit: &Audit) -> Option<Phrase> {
    let case = &*outcome.id;
    if outcome.error().is_some() {
        return Some(phrase!("matrix.next.error", case));
    }
    let mut ranked = (1..).zip(findings).zip(&audit.findings.ranked);
    let ((rank, finding), _) = ranked.find(|((_, worded), finding)| {
        worded.cases.contains(&case) && !matches!(finding.basis, Basis::Constant(..))
    })?;
    Some(phrase!(
        "matrix.next.finding",
        rank,
        heading = &finding.heading,
        case
    ))
}

/// For the case that lacks the least, short of a whole level.
fn declare<'r>(outcomes: impl Iterator<Item = &'r Outcome>, language: Language) -> Option<Phrase> {
    let unsupported = outcomes.filter_map(|outcome| match &outcome.verdict {
        Verdict::Unsupported(lacks) => Some((&outcome.id, lacks.all())),
        _ => None,
    });
    let effort = |lacks: &[Lack]| (lacks.contains(&Lack::Step(Verb::GcAdd)), lacks.len());
    let (case, lacks) = unsupported.min_by_key(|(_, lacks)| effort(lacks))?;
    let is_implied = |lack: &Lack| {
        let mut others = lacks.iter();
        others.any(|other| matches!(other, Lack::Unaided(verb, _) if *lack == Lack::Step(*verb)))
    };
    let declarations = lacks
        .iter()
        .filter(|it| it.is_declaration() && !is_implied(it));
    let declarations = language.list(declarations.map(|lack| lack.phrase().words(language)));
    Some(if declarations.is_empty() {
        phrase!("matrix.next.supply", lacks = lacks[0].phrase(), case)
    } else {
        phrase!("matrix.next.declare", lacks = declarations, case)
    })
}

fn report(rules: &Rules, run: &Run, language: Language) -> Option<Phrase> {
    let signals = signals_to_report(&rules.ids(), run);
    let listed = language.list(signals.iter().map(|signal| format!("`{signal}`")));
    (!signals.is_empty()).then(|| phrase!("matrix.next.report", signals = listed))
}

fn do_without_aid(rules: &Rules) -> Option<Phrase> {
    let aid = rules.0.iter().find_map(|it| catalogue::rule(it.id).aid)?;
    Some(phrase!("matrix.next.aid", aid))
}
