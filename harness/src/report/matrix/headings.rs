//! The titles and column headings that every form of the matrices shares.

use serde::Serialize;

use crate::words::{Language, say};

#[derive(Serialize)]
pub struct Headings {
    pub branch_title: String,
    pub branch_columns: [String; 4],
    pub equivalence_title: String,
    pub equivalence_columns: [String; 3],
    pub rule_columns: [String; 5],
    pub gaps_title: String,
}

impl Headings {
    pub fn new(language: Language) -> Self {
        Self {
            branch_title: say!(language, "matrix.title.branches"),
            branch_columns: [
                say!(language, "matrix.column.scenario"),
                "40250".into(),
                say!(language, "matrix.column.subject"),
                say!(language, "matrix.column.verdict"),
            ],
            equivalence_title: say!(language, "matrix.title.equivalence"),
            equivalence_columns: [
                say!(language, "matrix.column.item"),
                say!(language, "matrix.column.status"),
                say!(language, "matrix.column.evidence"),
            ],
            rule_columns: [
                say!(language, "matrix.column.rule"),
                say!(language, "matrix.column.statement"),
                say!(language, "matrix.column.verdict"),
                say!(language, "matrix.column.branches"),
                say!(language, "matrix.column.cases"),
            ],
            gaps_title: say!(language, "matrix.title.gaps"),
        }
    }
}
