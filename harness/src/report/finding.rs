//! A finding in words, as every format shows it.

use m2parity_engine::Mistake;
use serde::Serialize;

use super::difference::in_words;
use crate::explain::causes::victims;
use crate::explain::{Basis, Finding};
use crate::format::catalogue;
use crate::format::manual::{ClientFunction, Passage};
use crate::judge::Run;
use crate::judge::compare::Difference;
use crate::words::{Language, MistakeWords, say};

#[derive(Clone, Serialize)]
pub struct WordedFinding<'a> {
    /// The likeliest first.
    pub rules: &'a [&'static str],
    /// Whether the first rule is known to be broken.
    pub confident: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mistake: Option<Mistake>,
    /// Such as `hit.sweep or hit.range`.
    pub heading: String,
    /// The first rule: in English in full, and otherwise in short.
    pub rule: String,
    pub client: Vec<ClientFunction>,
    /// What the port did in the simplest case, as a sentence.
    pub did: String,
    /// The known mistake, or how far the evidence goes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remark: Option<String>,
    pub next_step: String,
    pub simplest: Simplest<'a>,
    /// The ids of all that it touches.
    pub cases: Vec<&'a str>,
}

#[derive(Clone, Serialize)]
pub struct Simplest<'a> {
    pub case: &'a str,
    /// All who are involved.
    pub actors: Vec<String>,
    #[serde(flatten)]
    pub difference: &'a Difference,
}

/// A rule in full where the manual has that language, and otherwise in short.
pub fn rule_in_words(rule: &str, language: Language) -> String {
    match Passage::of(rule).filter(|_| language == Language::En) {
        // A passage that leads into a list says too little by itself.
        Some(passage) if !passage.text.ends_with(':') => passage.plain_text(),
        _ => catalogue::rule(rule).says(language).into(),
    }
}

impl<'a> WordedFinding<'a> {
    pub fn all(findings: &'a [Finding], run: &'a Run, language: Language) -> Vec<Self> {
        findings
            .iter()
            .map(|finding| Self::of(finding, run, language))
            .collect()
    }

    pub fn of(finding: &'a Finding, run: &'a Run, language: Language) -> Self {
        let difference = &finding.difference;
        let case = &*run.outcomes[finding.simplest].id;
        let actors = difference.actor.iter().cloned().chain(victims(difference));
        let first_rule = finding.rules.first();
        let did = in_words(difference, language);
        Self {
            rules: &finding.rules,
            confident: finding.is_confident() && first_rule.is_some(),
            mistake: finding.mistake(),
            heading: heading(finding, language),
            rule: first_rule
                .map(|rule| rule_in_words(rule, language))
                .unwrap_or_default(),
            client: first_rule
                .map(|rule| ClientFunction::all_of(rule))
                .unwrap_or_default(),
            did: say!(
                language,
                "finding.in_case",
                case,
                tick = difference.tick,
                did
            ),
            remark: remark(finding, language),
            next_step: next_step(finding, case, language),
            simplest: Simplest {
                case,
                actors: actors.map(|actor| actor.to_string()).collect(),
                difference,
            },
            cases: finding
                .cases
                .iter()
                .map(|&index| &*run.outcomes[index].id)
                .collect(),
        }
    }
}

fn heading(finding: &Finding, language: Language) -> String {
    match finding.basis {
        _ if finding.rules.is_empty() => say!(language, "finding.no_rule"),
        Basis::Constant(..) => language.list(&finding.rules),
        _ => finding.rules.join(&say!(language, "finding.or")),
    }
}

fn remark(finding: &Finding, language: Language) -> Option<String> {
    Some(match &finding.basis {
        Basis::Mistake(mistake) | Basis::MistakeBehindAid(mistake) => {
            let (did, instead) = (mistake.did(language), mistake.instead(language));
            say!(language, "finding.basis.mistake", mistake, did, instead)
        }
        Basis::Resemblance(mistake) => say!(
            language,
            "finding.basis.resemblance",
            mistake,
            did = mistake.did(language)
        ),
        Basis::Constant(kind, field) => say!(language, "finding.basis.constant", kind, field),
        Basis::Suspicion if finding.rules.len() > 1 => say!(language, "finding.basis.rivals"),
        Basis::Suspicion if finding.rules.len() == 1 => say!(language, "finding.basis.thin"),
        Basis::Suspicion | Basis::Contract | Basis::Evidence => return None,
    })
}

fn next_step(finding: &Finding, case: &str, language: Language) -> String {
    match (&finding.basis, finding.rules.first()) {
        (Basis::MistakeBehindAid(mistake), _) => say!(
            language,
            "finding.next.behind_aid",
            mistake,
            instead = mistake.instead(language)
        ),
        (Basis::Mistake(mistake), _) => {
            let (rule, instead) = (mistake.about().rule, mistake.instead(language));
            say!(language, "finding.next.mistake", rule, instead)
        }
        (Basis::Constant(kind, field), _) => say!(language, "finding.next.constant", kind, field),
        (_, None) => say!(language, "finding.next.adapter", case),
        (Basis::Contract | Basis::Evidence, Some(rule)) => {
            say!(language, "finding.next.rule", rule, case)
        }
        (Basis::Suspicion | Basis::Resemblance(_), _) => {
            say!(
                language,
                "finding.next.look",
                case,
                rules = heading(finding, language)
            )
        }
    }
}
