//! All that a run says of one rule, mistake or case.

use m2parity_engine::Mistake;

use super::findings::{self, Length, MARGIN};
use super::{errors, omissions, wrapped};
use crate::explain::causes::Causes;
use crate::explain::verdict::RuleVerdict;
use crate::explain::{Finding, Findings};
use crate::format::manual::{ClientFunction, Passage};
use crate::judge::{Outcome, Run};
use crate::report::difference::in_words;
use crate::report::finding::{WordedFinding, rule_in_words};
use crate::report::matrix::limits_in_words;
use crate::report::style::{FAINT, STRONG, paint, plain};
use crate::report::{failure, unsupported};
use crate::words::{Language, MistakeWords, say};

/// The most causes of one case that are listed.
const SHOWN_CAUSES: usize = 12;

pub struct Explanation<'a> {
    pub run: &'a Run,
    pub findings: &'a Findings,
    pub language: Language,
}

impl Explanation<'_> {
    pub fn of_rule(&self, verdict: &RuleVerdict) -> String {
        let (rule, language) = (verdict.id, self.language);
        let mut lines = vec![rule_in_words(rule, language)];
        let page = Passage::of(rule).map(|passage| passage.page);
        lines.extend(page.map(|page| say!(language, "finding.explain.page", page)));
        let functions = ClientFunction::all_of(rule);
        if !functions.is_empty() {
            lines.push(findings::client_functions(&functions, language));
        }
        if !verdict.pinned_by.is_empty() {
            let cases = language.list(&verdict.pinned_by);
            lines.push(say!(language, "finding.explain.pinned_by", cases));
        }
        let mistakes = Mistake::ALL.iter().filter(|it| it.about().rule == rule);
        let mistakes = language.list(mistakes);
        if !mistakes.is_empty() {
            lines.push(say!(language, "finding.explain.mistakes", mistakes));
        }
        let limits = limits_in_words(&verdict.limits, language);
        lines.push(
            match (
                verdict.verdict,
                limits.is_empty() || !verdict.cases_failing.is_empty(),
            ) {
                (verdict, true) => say!(language, "finding.explain.verdict", verdict),
                (verdict, false) => {
                    say!(language, "finding.explain.verdict_because", verdict, limits)
                }
            },
        );
        section(rule, &lines) + &self.findings_in_full(|finding| finding.rules.contains(&rule))
    }

    pub fn of_mistake(&self, mistake: Mistake) -> String {
        let (rule, language) = (mistake.about().rule, self.language);

        let found = self.findings_in_full(|finding| finding.mistake() == Some(mistake));
        if !found.is_empty() {
            return found.trim_start_matches('\n').into();
        }
        let accepted = self.run.accepted.iter().find(|it| it.mistake == mistake);
        let lines = [
            mistake.advice(language),
            format!("{rule}: {}", rule_in_words(rule, language)),
            match accepted {
                Some(it) => say!(language, "finding.explain.accepted", reason = &it.reason),
                None => say!(language, "finding.explain.not_made"),
            },
        ];
        section(mistake.about().name, &lines)
    }

    /// By its index among the run's outcomes.
    pub fn of_case(&self, index: usize) -> String {
        let (outcome, language) = (&self.run.outcomes[index], self.language);
        if outcome.error().is_some() {
            return errors([outcome].into_iter());
        }
        let Some(failure) = outcome.failure() else {
            let heading = format!("{}  {}", outcome.id, outcome.verdict.status());
            let alone = std::slice::from_ref(outcome);
            return section(&heading, &[language.title(outcome.title()).into()])
                + &unsupported::render(alone, language)
                + &omissions(alone, language);
        };
        let mut text = failure::in_full(outcome, &failure.first, language) + &self.causes(outcome);
        let touching = self.numbered().filter(|(_, it)| it.cases.contains(&index));
        let heading = |finding| WordedFinding::of(finding, self.run, language).heading;
        let findings =
            language.list(touching.map(|(number, it)| format!("{number}. {}", heading(it))));
        if !findings.is_empty() {
            text += &wrapped(
                STRONG,
                "  ",
                say!(language, "finding.explain.findings", findings),
            );
        }
        text
    }

    fn causes(&self, outcome: &Outcome) -> String {
        let language = self.language;
        let causes = Causes::of(outcome, &self.run.profile);
        let differences = outcome.failure().map_or(&[][..], |it| &it.differences);
        if causes.indices.is_empty() {
            return String::new();
        }
        let mut text = format!("  {}\n", say!(language, "finding.explain.causes"));
        for &index in causes.indices.iter().take(SHOWN_CAUSES) {
            let (tick, did) = (
                differences[index].tick,
                in_words(&differences[index], language),
            );
            text += &wrapped(
                Default::default(),
                "    ",
                say!(language, "finding.explain.cause", tick, did),
            );
        }
        match differences.len() - causes.indices.len().min(SHOWN_CAUSES) {
            0 => text,
            n => {
                text + &wrapped(
                    FAINT,
                    "    ",
                    say!(language, "finding.explain.consequences", n),
                )
            }
        }
    }

    fn numbered(&self) -> impl Iterator<Item = (usize, &Finding)> {
        (1..).zip(&self.findings.ranked)
    }

    fn findings_in_full(&self, is_wanted: impl Fn(&Finding) -> bool) -> String {
        let mut text = String::new();
        for (number, finding) in self.numbered().filter(|(_, finding)| is_wanted(finding)) {
            let worded = WordedFinding::of(finding, self.run, self.language);
            let simplest = &self.run.outcomes[finding.simplest];
            text += &format!(
                "\n{}\n{}",
                findings::render(number, &worded, Length::Whole, self.language),
                failure::in_full(simplest, &finding.difference, self.language)
            );
        }
        text
    }
}

fn section(heading: &str, lines: &[String]) -> String {
    let lines = lines
        .iter()
        .map(|line| wrapped(Default::default(), MARGIN, line));
    format!(
        "{}\n{}",
        paint(STRONG, plain(heading)),
        String::from_iter(lines)
    )
}
