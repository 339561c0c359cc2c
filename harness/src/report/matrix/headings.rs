//! The titles and labels that every form of the report shares.

use serde::Serialize;

use crate::words::{Language, say};

#[derive(Serialize)]
pub struct Headings {
    pub title: String,
    pub findings: String,
    pub errors: String,
    pub branches: String,
    pub equivalence: String,
    pub gaps: String,
    pub branch_columns: [String; 5],
    pub equivalence_columns: [String; 3],
    pub rule_columns: [String; 4],
    pub rule: String,
    pub in_the_client: String,
    pub next_step: String,
    pub not_found: String,
}

impl Headings {
    pub fn new(language: Language) -> Self {
        let rule = say!(language, "matrix.column.rule");
        let verdict = say!(language, "matrix.column.verdict");
        let next_step = say!(language, "matrix.column.next_step");
        Self {
            title: say!(language, "page.title"),
            findings: say!(language, "matrix.title.findings"),
            errors: say!(language, "matrix.title.errors"),
            branches: say!(language, "matrix.title.branches"),
            equivalence: say!(language, "matrix.title.equivalence"),
            gaps: say!(language, "matrix.title.gaps"),
            branch_columns: [
                say!(language, "matrix.column.scenario"),
                "40250".into(),
                say!(language, "matrix.column.subject"),
                verdict.clone(),
                next_step.clone(),
            ],
            equivalence_columns: [
                say!(language, "matrix.column.item"),
                say!(language, "matrix.column.status"),
                say!(language, "matrix.column.evidence"),
            ],
            rule_columns: [
                rule.clone(),
                "40250".into(),
                verdict,
                say!(language, "matrix.column.evidence_only"),
            ],
            rule,
            in_the_client: say!(language, "matrix.in_the_client"),
            next_step,
            not_found: say!(language, "matrix.not_found"),
        }
    }
}
