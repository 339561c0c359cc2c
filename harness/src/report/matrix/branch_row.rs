//! A row of the branch matrix: what the client does, what the subject does, and what to do next.

use std::path::Path;

use serde::Serialize;

use super::next_step::next_step;
use super::rules::marked_if_specified;
use super::sources::Source;
use super::{Audit, Rules, limits_in_words};
use crate::explain::verdict::Grade;
use crate::format::catalogue::Evidence;
use crate::format::config::RowRemark;
use crate::format::manual::ClientFunction;
use crate::report::finding::WordedFinding;
use crate::words::{Language, MistakeWords, say};

/// How many findings a row tells in words, and how many of the client's functions it names.
const TOLD_FINDINGS: usize = 2;
const NAMED_FUNCTIONS: usize = 3;

#[derive(Serialize)]
pub struct BranchRow<'a> {
    pub id: &'static str,
    pub scenario: &'static str,
    /// What 40250 does or, for a row of specified rules, what we ask for.
    pub client: String,
    pub functions: Vec<ClientFunction>,
    pub subject: String,
    pub verdict: Grade,
    /// How many of its rules pass.
    pub passing: usize,
    /// Its rules and its cases, counted in words.
    pub counts: [String; 2],
    pub next_step: Option<String>,
    /// The ranks of the findings that name one of its rules.
    pub findings: Vec<usize>,
    pub rules: Vec<&'static str>,
    /// Those that test its rules.
    pub cases: Vec<&'a str>,
    #[serde(flatten)]
    pub remark: RowRemark,
    pub links: Vec<Source>,
}

impl<'a> BranchRow<'a> {
    pub(super) fn of(
        id: &'static str,
        rules: &Rules,
        findings: &[WordedFinding],
        audit: &Audit<'a>,
        language: Language,
        folder: &Path,
    ) -> Self {
        let (run, config) = (audit.run, audit.config);
        let ids = rules.ids();
        let mut own = Vec::from_iter((1..).zip(findings));
        own.retain(|(_, finding)| finding.rules.iter().any(|rule| ids.contains(rule)));
        // One that makes the row fail comes before one that only casts doubt on it.
        own.sort_by_key(|(_, it)| !(it.confident && ids.contains(&it.rules[0])));
        let is_captured = rules.0.iter().any(|it| it.evidence == Evidence::Captured);
        let evidence = if is_captured {
            Evidence::Captured
        } else {
            Evidence::Specified
        };
        let says = language.text(&format!("area.{id}.says"));
        let remark = config.rows.get(id).cloned().unwrap_or_default();
        let links = remark.sources.iter();
        Self {
            id,
            scenario: language.text(&format!("area.{id}.name")),
            client: marked_if_specified(says, evidence, language),
            functions: rules.client_functions(),
            subject: what_the_subject_does(rules, &own, language),
            verdict: rules.grade(),
            passing: rules.count(Grade::Pass),
            counts: [
                rules.grades_in_words(language),
                rules.cases_in_words(run, language),
            ],
            next_step: match own.first() {
                Some((_, finding)) => Some(finding.next_step.clone()),
                None => next_step(rules, findings, audit, language),
            },
            findings: own.iter().map(|&(rank, _)| rank).collect(),
            cases: rules.testing(run).iter().map(|it| &*it.id).collect(),
            rules: ids,
            links: links.map(|it| Source::of(it, config, folder)).collect(),
            remark,
        }
    }

    /// The first of the client's functions, and a word for the rest if there are more.
    pub fn named_functions(&self, language: Language) -> (&[ClientFunction], Option<String>) {
        let (named, rest) = self
            .functions
            .split_at(self.functions.len().min(NAMED_FUNCTIONS));
        let more = say!(language, "matrix.more_functions", n = rest.len());
        (named, (!rest.is_empty()).then_some(more))
    }
}

fn what_the_subject_does(
    rules: &Rules,
    findings: &[(usize, &WordedFinding)],
    language: Language,
) -> String {
    let mut sentences = Vec::new();
    for (rank, finding) in findings.iter().take(TOLD_FINDINGS) {
        sentences.push(match finding.mistake {
            Some(mistake) => {
                let did = mistake.did(language);
                say!(language, "matrix.subject.mistake", rank, mistake, did)
            }
            None => say!(language, "matrix.subject.finding", rank, did = &finding.did),
        });
    }
    if findings.len() > TOLD_FINDINGS {
        let ranks = language.list(findings[TOLD_FINDINGS..].iter().map(|(rank, _)| rank));
        let n = findings.len() - TOLD_FINDINGS;
        sentences.push(say!(language, "matrix.subject.more", n, ranks));
    }
    for mistake in rules
        .graded(Grade::Accepted)
        .flat_map(|rule| &rule.mistakes)
    {
        let did = mistake.did(language);
        sentences.push(say!(language, "matrix.subject.accepted", mistake, did));
    }
    let limits = limits_in_words(rules.limits(), language);
    sentences.extend(match rules.grade() {
        Grade::Pass => Some(say!(language, "matrix.subject.same")),
        Grade::Partial => Some(say!(language, "matrix.subject.same_so_far", limits)),
        Grade::NotTested | Grade::Blocked => Some(say!(language, "matrix.subject.unseen", limits)),
        Grade::Accepted | Grade::Suspect | Grade::Fail => None,
    });
    language.sentences(sentences)
}
