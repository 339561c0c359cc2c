//! The matrices for a terminal and as Markdown.

use tabled::builder::Builder;
use tabled::settings::object::Columns;
use tabled::settings::{Color, Style, Width};

use super::{BranchRow, EquivalenceRow, Headings, Matrix, limits_in_words};
use crate::explain::verdict::{Grade, RuleVerdict};
use crate::format::catalogue::Evidence;
use crate::report::markdown::{self, escape};
use crate::report::style::{STRONG, paint, plain};
use crate::words::{Language, say};

/// How many of a rule's cases its row names.
const NAMED_CASES: usize = 3;

/// How a form of the matrices writes text and links.
#[derive(Clone, Copy)]
struct Markup {
    text: fn(&str) -> String,
    link: fn(&str) -> String,
}

const TERMINAL: Markup = Markup {
    text: |text| plain(text),
    link: |link| plain(link),
};
const MARKDOWN: Markup = Markup {
    text: |text| escape(text),
    link: markdown::link,
};

fn verdict_cell(verdict: Grade, passing: usize, rules: &[&str]) -> String {
    format!("{verdict} {passing}/{}", rules.len())
}

fn branch_cells(row: &BranchRow, Markup { text, link }: Markup) -> [String; 4] {
    let mut subject = vec![text(&row.subject)];
    subject.extend(row.remark.note.as_deref().map(text));
    subject.extend(row.remark.sources.iter().map(|source| link(source)));
    [
        text(row.scenario),
        text(&row.client),
        subject.join(" "),
        verdict_cell(row.verdict, row.passing, &row.rules),
    ]
}

fn equivalence_cells(row: &EquivalenceRow, Markup { text, .. }: Markup) -> [String; 3] {
    [
        text(row.item),
        verdict_cell(row.verdict, row.passing, &row.rules),
        text(&row.evidence),
    ]
}

/// `widths` is how far each column may grow before it wraps.
fn boxed_table<const N: usize>(
    header: [String; N],
    widths: [usize; N],
    verdict_column: usize,
    rows: impl Iterator<Item = (Grade, [String; N])>,
) -> String {
    let (verdicts, cells): (Vec<_>, Vec<_>) = rows.unzip();
    let mut builder = Builder::from_iter(cells);
    builder.insert_record(0, header);
    let mut table = builder.build();
    table.with(Style::modern_rounded());
    for (column, width) in widths.into_iter().enumerate() {
        table.modify(Columns::one(column), Width::wrap(width).keep_words(true));
    }
    for (row, verdict) in verdicts.into_iter().enumerate() {
        let colour = match verdict {
            Grade::Pass => Color::FG_GREEN,
            Grade::Fail => Color::FG_RED,
            Grade::NotTested => Color::FG_BRIGHT_BLACK,
            Grade::Suspect | Grade::Accepted | Grade::Partial | Grade::Blocked => Color::FG_YELLOW,
        };
        table.modify((row + 1, verdict_column), colour);
    }
    table.to_string()
}

pub fn terminal(matrix: &Matrix) -> String {
    let headings = Headings::new(matrix.language);
    let title = |title: String| paint(STRONG, title) + "\n";

    let rows = matrix.branch_matrix.iter();
    let rows = rows.map(|row| (row.verdict, branch_cells(row, TERMINAL)));
    let mut text = title(headings.branch_title);
    text += &boxed_table(headings.branch_columns, [18, 34, 34, 16], 3, rows);
    text += "\n\n";

    let rows = matrix.equivalence_matrix.iter();
    let rows = rows.map(|row| (row.verdict, equivalence_cells(row, TERMINAL)));
    text += &title(headings.equivalence_title);
    text += &boxed_table(headings.equivalence_columns, [28, 16, 61], 1, rows);
    text += "\n\n";

    text += &title(headings.gaps_title);
    for gap in matrix.gaps() {
        text += &format!("- {gap}\n");
    }
    text += "\n";
    for (label, term) in matrix.terms() {
        text += &format!("{}: {}\n", paint(STRONG, label), plain(term));
    }
    text
}

pub fn markdown(matrix: &Matrix) -> String {
    let language = matrix.language;
    let headings = Headings::new(language);

    let mut text = format!("# {}\n\n", say!(language, "page.title"));
    text += &format!("{}\n\n", say!(language, "matrix.notice"));
    for (label, term) in matrix.terms() {
        text += &format!("- **{label}:** {}\n", escape(term));
    }

    let rows = matrix.branch_matrix.iter();
    let rows = rows.map(|row| branch_cells(row, MARKDOWN));
    text += &format!("\n## {}\n\n", headings.branch_title);
    text += &markdown::table(columns(&headings.branch_columns), rows);
    text += "\n";
    for row in &matrix.branch_matrix {
        let rules = matrix.rules.iter().filter(|rule| rule.area == row.id);
        let rows = rules.map(|rule| rule_cells(rule, language));
        let table = markdown::table(columns(&headings.rule_columns), rows);
        let summary = format!("{}: {}", row.scenario, row.verdict);
        text += &format!("<details><summary>{summary}</summary>\n\n{table}\n</details>\n");
    }

    let rows = matrix.equivalence_matrix.iter();
    let rows = rows.map(|row| equivalence_cells(row, MARKDOWN));
    text += &format!("\n## {}\n\n", headings.equivalence_title);
    text += &markdown::table(columns(&headings.equivalence_columns), rows);

    text += &format!("\n## {}\n\n", headings.gaps_title);
    for gap in matrix.gaps() {
        text += &format!("- {}\n", escape(gap));
    }
    text
}

fn columns<const N: usize>(headings: &[String; N]) -> [&str; N] {
    headings.each_ref().map(String::as_str)
}

fn rule_cells(rule: &RuleVerdict, language: Language) -> [String; 5] {
    let mut statement = rule.statement.to_owned();
    if rule.evidence == Evidence::Specified {
        statement += &format!(" ({})", say!(language, "matrix.specified"));
    }
    let mut verdict = rule.verdict.to_string();
    if rule.verdict != Grade::Fail && !rule.limits.is_empty() {
        verdict += &format!(" ({})", limits_in_words(&rule.limits, language));
    }
    let cases = if rule.cases_failing.is_empty() {
        &rule.cases
    } else {
        &rule.cases_failing
    };
    let mut names: Vec<_> = cases.iter().take(NAMED_CASES).map(escape).collect();
    if cases.len() > NAMED_CASES {
        names.push("…".into());
    }
    let names = language.list(names);
    [
        format!("`{}`", rule.id),
        escape(statement),
        verdict,
        format!("{}/{}", rule.branches_agreeing, rule.branches),
        format!("{}/{} {names}", rule.cases_agreeing, rule.cases.len()),
    ]
}
