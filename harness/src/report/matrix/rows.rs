//! A row of either matrix, from the verdicts on its rules.

use std::collections::BTreeSet;

use serde::Serialize;
use strum::IntoEnumIterator;

use crate::explain::verdict::{Grade, Limit, RuleVerdict};
use crate::format::catalogue::Evidence;
use crate::format::config::RowRemark;
use crate::judge::Run;
use crate::judge::compare::Difference;
use crate::words::{Language, MistakeWords, say};

/// How many characters of a value a cell shows.
const VALUE_WIDTH: usize = 90;

#[derive(Serialize)]
pub struct BranchRow {
    pub id: &'static str,
    pub scenario: &'static str,
    /// What 40250 does or, for a row of specified rules, what we ask for.
    pub client: String,
    pub subject: String,
    pub verdict: Grade,
    /// How many of its rules pass.
    pub passing: usize,
    pub rules: Vec<&'static str>,
    #[serde(flatten)]
    pub remark: RowRemark,
}

#[derive(Serialize)]
pub struct EquivalenceRow {
    pub id: &'static str,
    pub item: &'static str,
    pub verdict: Grade,
    pub passing: usize,
    /// The evidence, and then its limits.
    pub evidence: String,
    pub rules: Vec<&'static str>,
}

impl BranchRow {
    pub(super) fn of(
        id: &'static str,
        rules: &[&RuleVerdict],
        run: &Run,
        remark: RowRemark,
        language: Language,
    ) -> Self {
        let says = language.text(&format!("area.{id}.says"));
        let is_specified = rules
            .iter()
            .all(|rule| rule.evidence == Evidence::Specified);
        let client = if is_specified {
            format!("({}) {says}", say!(language, "matrix.specified"))
        } else {
            says.into()
        };
        Self {
            id,
            scenario: language.text(&format!("area.{id}.name")),
            client,
            subject: what_the_subject_does(rules, run, language)
                .trim_end()
                .into(),
            verdict: overall_grade(rules),
            passing: count_graded(rules, Grade::Pass),
            rules: rules.iter().map(|rule| rule.id).collect(),
            remark,
        }
    }
}

impl EquivalenceRow {
    pub(super) fn of(id: &'static str, rules: &[&RuleVerdict], language: Language) -> Self {
        let failing = rules.iter().filter(|rule| rule.verdict == Grade::Fail);
        let mut failing = language.list(failing.map(|rule| rule.id));
        if !failing.is_empty() {
            failing = format!(" ({failing})");
        }
        let evidence = say!(
            language,
            "matrix.evidence",
            rules = rules.len(),
            cases = count_cases(rules),
            grades = grades_in_words(rules, language),
            failing,
            limit = language.text(&format!("dimension.{id}.says")),
        );
        Self {
            id,
            item: language.text(&format!("dimension.{id}.name")),
            verdict: overall_grade(rules),
            passing: count_graded(rules, Grade::Pass),
            evidence,
            rules: rules.iter().map(|rule| rule.id).collect(),
        }
    }
}

pub(super) fn count_graded(rules: &[&RuleVerdict], grade: Grade) -> usize {
    rules.iter().filter(|rule| rule.verdict == grade).count()
}

fn count_cases(rules: &[&RuleVerdict]) -> usize {
    BTreeSet::from_iter(rules.iter().flat_map(|rule| &rule.cases)).len()
}

fn overall_grade(rules: &[&RuleVerdict]) -> Grade {
    Grade::of_all(&Vec::from_iter(rules.iter().map(|rule| rule.verdict)))
}

/// Such as `3 PASS, 1 FAIL`.
pub(super) fn grades_in_words(rules: &[&RuleVerdict], language: Language) -> String {
    let counts = Grade::iter().map(|grade| (grade, count_graded(rules, grade)));
    let present = counts.filter(|&(_, count)| count > 0);
    language.list(present.map(|(grade, count)| format!("{count} {grade}")))
}

pub fn limits_in_words<'a>(
    limits: impl IntoIterator<Item = &'a Limit>,
    language: Language,
) -> String {
    language.list(limits.into_iter().map(|limit| match limit {
        Limit::Aided => say!(language, "matrix.limit.aided"),
        Limit::Unreported => say!(language, "matrix.limit.unreported"),
        Limit::Unreached => say!(language, "matrix.limit.unreached"),
        Limit::Unsupported => say!(language, "matrix.limit.unsupported"),
        Limit::Diverged => say!(language, "matrix.limit.diverged"),
        Limit::NotTheClient => say!(language, "matrix.limit.not_the_client"),
    }))
}

fn what_the_subject_does(rules: &[&RuleVerdict], run: &Run, language: Language) -> String {
    let diagnosed = mistakes_in_words(rules, Grade::Fail, language);
    let accepted = mistakes_in_words(rules, Grade::Accepted, language);
    let limits = BTreeSet::from_iter(rules.iter().flat_map(|rule| &rule.limits));
    let limits = limits_in_words(limits, language);
    match overall_grade(rules) {
        Grade::Fail if !diagnosed.is_empty() => diagnosed,
        Grade::Fail | Grade::Suspect => simplest_failure(rules, run, language).unwrap_or_default(),
        Grade::Pass => say!(language, "matrix.subject.same", cases = count_cases(rules)),
        Grade::Accepted => accepted,
        Grade::Partial => accepted + &say!(language, "matrix.subject.same_so_far", limits),
        Grade::NotTested | Grade::Blocked => say!(language, "matrix.subject.not_seen", limits),
    }
}

/// The known mistakes behind the rules of one grade, a sentence each.
fn mistakes_in_words(rules: &[&RuleVerdict], grade: Grade, language: Language) -> String {
    let mut sentences = String::new();
    for rule in rules.iter().filter(|rule| rule.verdict == grade) {
        for mistake in &rule.mistakes {
            let did = mistake.did(language);
            sentences += &say!(language, "matrix.subject.mistake", mistake, did);
        }
    }
    sentences
}

/// The failing case with the fewest steps, which says more than random play does.
fn simplest_failure(rules: &[&RuleVerdict], run: &Run, language: Language) -> Option<String> {
    let ids = BTreeSet::from_iter(rules.iter().flat_map(|rule| &rule.cases_failing));
    let simplest = run
        .outcomes
        .iter()
        .filter(|outcome| ids.contains(&outcome.id))
        .min_by_key(|outcome| outcome.case.as_ref().map(|file| file.case.steps.len()))?;
    let first = &simplest.failure()?.first;
    Some(divergence_in_words(&simplest.id, first, language))
}

fn divergence_in_words(case: &str, first: &Difference, language: Language) -> String {
    let shown = |side: &Option<String>| match side {
        None => say!(language, "common.nothing"),
        Some(value) => match value.char_indices().nth(VALUE_WIDTH) {
            Some((end, _)) => format!("{}…", &value[..end]),
            None => value.clone(),
        },
    };
    let what = match &first.actor {
        Some(actor) => format!("{actor} {}", first.what()),
        None => first.what(),
    };
    say!(
        language,
        "matrix.subject.divergence",
        case,
        tick = first.tick,
        what,
        actual = shown(&first.sides()[1]),
        expected = shown(&first.sides()[0]),
    )
}
