//! The two matrices as data, already in words. The terminal, Markdown, JSON and HTML all show this.

mod phrases;
pub mod stored;
pub mod text;

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::Serialize;
use strum::IntoEnumIterator;

use super::json::CaseJson;
use crate::engine::{Mistake, UnknownName};
use crate::explain::Findings;
use crate::explain::holes::Holes;
use crate::explain::verdict::{Grade, RuleVerdict};
use crate::format::catalogue::{CATALOGUE, Evidence, Row, Rule};
use crate::format::config::{Accepted, RowRemark};
use crate::format::greeting::Greeting;
use crate::format::manifest::Provenance;
use crate::format::profile::Profile;
use crate::format::status::Status;
use crate::judge::Run;
use crate::words::Language;

#[derive(Serialize)]
pub struct Matrix<'a> {
    pub language: Language,
    pub subject: &'a Greeting,
    pub profile: &'a Profile,
    pub accepted: &'a [Accepted],
    pub goldens: Vec<Source<'a>>,
    /// Of every rule in the catalogue, whatever the subject supports.
    pub totals: BTreeMap<Grade, usize>,
    pub summary: BTreeMap<Status, usize>,
    pub diagnosis: &'a [Mistake],
    pub branch_matrix: Vec<BranchRow>,
    pub equivalence_matrix: Vec<EquivalenceRow>,
    pub holes: &'a Holes,
    pub rules: Vec<RuleVerdict>,
    /// In the order of the run's outcomes.
    pub cases: Vec<CaseJson<'a>>,
}

#[derive(Serialize)]
pub struct Source<'a> {
    #[serde(flatten)]
    pub provenance: &'a Provenance,
    pub count: usize,
}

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

pub type Remarks = BTreeMap<String, RowRemark>;

/// Refuses a remark on a row that does not exist.
pub fn check_remarks(remarks: &Remarks) -> Result<(), UnknownName> {
    let rows = || CATALOGUE.areas.iter().map(|row| &row.id);
    remarks
        .keys()
        .find(|id| !rows().any(|row| row == *id))
        .map_or(Ok(()), |id| Err(UnknownName::among("row", id, rows())))
}

fn count(rules: &[&RuleVerdict], grade: Grade) -> usize {
    rules.iter().filter(|rule| rule.verdict == grade).count()
}

fn grade(rules: &[&RuleVerdict]) -> Grade {
    Grade::of_all(&Vec::from_iter(rules.iter().map(|rule| rule.verdict)))
}

fn cases_of(rules: &[&RuleVerdict]) -> usize {
    BTreeSet::from_iter(rules.iter().flat_map(|rule| &rule.cases)).len()
}

/// Such as `3 PASS, 1 FAIL`.
pub fn tally(totals: impl IntoIterator<Item = (Grade, usize)>, language: Language) -> String {
    language.list(
        totals
            .into_iter()
            .filter(|&(_, count)| count > 0)
            .map(|(grade, count)| format!("{count} {grade}")),
    )
}

impl<'a> Matrix<'a> {
    pub fn of(
        run: &'a Run,
        findings: &'a Findings,
        holes: &'a Holes,
        remarks: &Remarks,
        language: Language,
    ) -> Self {
        let rules: Vec<_> = CATALOGUE
            .rules
            .par_iter()
            .map(|rule| RuleVerdict::of(rule, run, findings, language))
            .collect();
        let those = |is_wanted: &dyn Fn(&Rule) -> bool| {
            CATALOGUE
                .rules
                .iter()
                .zip(&rules)
                .filter(|(rule, _)| is_wanted(rule))
                .map(|(_, verdict)| verdict)
                .collect::<Vec<_>>()
        };
        let branch_row = |row: &'static Row| {
            let remark = remarks.get(&row.id).cloned().unwrap_or_default();
            BranchRow::of(
                row,
                &those(&|rule| rule.area == row.id),
                run,
                remark,
                language,
            )
        };
        // Equivalence is with the client, so our own models have no part in it.
        let equivalence_row = |row: &'static Row| {
            EquivalenceRow::of(
                row,
                &those(&|rule| {
                    rule.evidence == Evidence::Captured && rule.dimensions.contains(&row.id)
                }),
                language,
            )
        };
        let mut sources = BTreeMap::<_, usize>::new();
        run.outcomes
            .iter()
            .filter_map(|outcome| outcome.provenance.as_ref())
            .for_each(|source| *sources.entry(source).or_default() += 1);
        Self {
            language,
            subject: &run.subject,
            profile: &run.profile,
            accepted: &run.accepted,
            goldens: sources
                .into_iter()
                .map(|(provenance, count)| Source { provenance, count })
                .collect(),
            totals: Grade::iter()
                .map(|grade| (grade, count(&those(&|_| true), grade)))
                .collect(),
            summary: run.counts(),
            diagnosis: &findings.diagnosis.mistakes,
            branch_matrix: CATALOGUE.areas.iter().map(branch_row).collect(),
            equivalence_matrix: CATALOGUE.dimensions.iter().map(equivalence_row).collect(),
            holes,
            cases: run.outcomes.iter().map(Into::into).collect(),
            rules,
        }
    }

    /// What was judged and how, as pairs of a label and a text.
    pub fn terms(&self) -> Vec<(&'static str, String)> {
        let language = self.language;
        let sources =
            self.goldens
                .iter()
                .map(|Source { provenance, count }| match &*provenance.source {
                    "" => format!("{count} {}", provenance.kind),
                    source => format!("{count} {} ({source})", provenance.kind),
                });
        let cases = language.list(
            self.summary
                .iter()
                .map(|(status, count)| format!("{count} {status}")),
        );
        let accepted = self.accepted.iter().map(|accepted| {
            (
                language.pick("Accepted", "已接受的偏差"),
                format!("{}: {}", accepted.mistake, accepted.reason),
            )
        });
        let terms = [
            (
                language.pick("Subject", "当前端"),
                self.subject.name.clone(),
            ),
            (
                language.pick("Profile", "比较模式"),
                self.profile.to_string(),
            ),
            (language.pick("Goldens", "基准记录"), language.list(sources)),
            (
                language.pick("Cases", "用例"),
                format!("{}: {cases}", self.cases.len()),
            ),
            (
                language.pick("Rules", "规则"),
                format!(
                    "{}: {}",
                    self.rules.len(),
                    tally(self.totals.clone(), language)
                ),
            ),
        ];
        terms.into_iter().chain(accepted).collect()
    }

    /// What the goldens do not cover, a sentence each.
    pub fn gaps(&self) -> Vec<String> {
        let language = self.language;
        let listed = |label: &str, items: Vec<String>| {
            (!items.is_empty()).then(|| format!("{label}{}", language.list(items)))
        };
        let branches = listed(
            language.pick(
                "Branches that no golden of the client reaches: ",
                "客户端基准记录未到达的分支：",
            ),
            self.holes
                .branches
                .iter()
                .map(ToString::to_string)
                .collect(),
        );
        let mistakes = listed(
            language.pick(
                "Known mistakes that no golden of the client shows: ",
                "客户端基准记录无法发现的已知错误：",
            ),
            self.holes
                .mistakes
                .iter()
                .map(ToString::to_string)
                .collect(),
        );
        [Some(language.stand_ins().into()), branches, mistakes]
            .into_iter()
            .flatten()
            .collect()
    }
}

impl BranchRow {
    fn of(
        row: &'static Row,
        rules: &[&RuleVerdict],
        run: &Run,
        remark: RowRemark,
        language: Language,
    ) -> Self {
        let (verdict, says) = (grade(rules), row.says.get(language));
        let client = match rules
            .iter()
            .all(|rule| rule.evidence == Evidence::Specified)
        {
            true => format!("({}) {says}", language.evidence(Evidence::Specified)),
            false => says.into(),
        };
        let (scenario, subject) = (
            row.name.get(language),
            Self::subjects_cell(verdict, rules, run, language),
        );
        let passing = count(rules, Grade::Pass);
        Self {
            id: &row.id,
            scenario,
            client,
            subject,
            verdict,
            passing,
            rules: rules.iter().map(|rule| rule.id).collect(),
            remark,
        }
    }

    fn subjects_cell(
        verdict: Grade,
        rules: &[&RuleVerdict],
        run: &Run,
        language: Language,
    ) -> String {
        let mistakes = |grade| {
            let of_grade = rules
                .iter()
                .filter(move |rule| rule.verdict == grade)
                .flat_map(|rule| &rule.mistakes);
            let words = |mistake: &Mistake| {
                language.pick(
                    format!("{mistake}: {}. ", mistake.about().did),
                    format!("已知错误 {mistake}。"),
                )
            };
            of_grade.map(words).collect::<String>()
        };
        let limits = language.list(
            BTreeSet::from_iter(rules.iter().flat_map(|rule| &rule.limits))
                .into_iter()
                .map(|limit| language.limit(limit)),
        );
        let cases = cases_of(rules);
        let cell = match verdict {
            Grade::Fail if !mistakes(Grade::Fail).is_empty() => mistakes(Grade::Fail),
            Grade::Fail => {
                // A case that was written for a rule says more than random play does.
                let ids: BTreeSet<_> = rules.iter().flat_map(|rule| &rule.cases_failing).collect();
                let failing = run
                    .outcomes
                    .iter()
                    .filter(|outcome| ids.contains(&outcome.id));
                let simplest = failing
                    .min_by_key(|outcome| outcome.case.as_ref().map(|file| file.case.steps.len()));
                simplest
                    .and_then(|outcome| {
                        Some(language.divergence(&outcome.id, &outcome.difference()?.first))
                    })
                    .unwrap_or_default()
            }
            Grade::Pass => language.pick(
                format!("The same, in every branch; {cases} cases reach it."),
                format!("所有分支一致；共 {cases} 个用例涉及。"),
            ),
            Grade::Accepted => mistakes(Grade::Accepted),
            Grade::Partial => {
                mistakes(Grade::Accepted)
                    + &language.pick(
                        format!("The same as far as seen: {limits}."),
                        format!("已检查的部分一致：{limits}。"),
                    )
            }
            Grade::NotTested | Grade::Blocked => language.pick(
                format!("Not seen: {limits}."),
                format!("未能检查：{limits}。"),
            ),
        };
        cell.trim_end().into()
    }
}

impl EquivalenceRow {
    fn of(row: &'static Row, rules: &[&RuleVerdict], language: Language) -> Self {
        let (grades, cases) = (
            tally(
                Grade::iter().map(|grade| (grade, count(rules, grade))),
                language,
            ),
            cases_of(rules),
        );
        let failing = language.list(
            rules
                .iter()
                .filter(|rule| rule.verdict == Grade::Fail)
                .map(|rule| rule.id),
        );
        let failing = if failing.is_empty() {
            failing
        } else {
            format!(" ({failing})")
        };
        let (total, limit) = (rules.len(), row.says.get(language));
        let evidence = language.pick(
            format!("{total} rules in {cases} cases: {grades}{failing}. {limit}"),
            format!("{total} 条规则，{cases} 个用例：{grades}{failing}。{limit}"),
        );
        let (verdict, passing) = (grade(rules), count(rules, Grade::Pass));
        Self {
            id: &row.id,
            item: row.name.get(language),
            verdict,
            passing,
            evidence,
            rules: rules.iter().map(|rule| rule.id).collect(),
        }
    }
}
