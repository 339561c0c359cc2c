//! The matrices for a terminal and as Markdown.

use tabled::builder::Builder;
use tabled::settings::object::Columns;
use tabled::settings::{Color, Style, Width};

use super::{BranchRow, Matrix};
use crate::explain::verdict::{Grade, RuleVerdict};
use crate::format::catalogue::Evidence;
use crate::report::markdown::{self, escape};
use crate::report::style::{STRONG, paint, plain};

/// How many of a rule's cases its row names.
const NAMED_CASES: usize = 3;

fn with_count(verdict: Grade, passing: usize, rules: &[&str]) -> String {
    format!("{verdict} {passing}/{}", rules.len())
}

/// `widths` is how far each column may grow before it wraps.
fn boxed<const N: usize>(
    header: [&str; N],
    widths: [usize; N],
    verdict_column: usize,
    rows: Vec<(Grade, [String; N])>,
) -> String {
    let mut builder = Builder::from_iter(rows.iter().map(|(_, cells)| cells.iter().map(plain)));
    builder.insert_record(0, header);
    let mut table = builder.build();
    table.with(Style::modern_rounded());
    for (column, width) in widths.into_iter().enumerate() {
        table.modify(Columns::one(column), Width::wrap(width).keep_words(true));
    }
    for (row, (verdict, _)) in rows.iter().enumerate() {
        let colour = match verdict {
            Grade::Pass => Color::FG_GREEN,
            Grade::Fail => Color::FG_RED,
            Grade::NotTested => Color::FG_BRIGHT_BLACK,
            Grade::Accepted | Grade::Partial | Grade::Blocked => Color::FG_YELLOW,
        };
        table.modify((row + 1, verdict_column), colour);
    }
    table.to_string()
}

fn subjects_cell(row: &BranchRow, text: fn(&str) -> String, source: fn(&str) -> String) -> String {
    let remarks = row
        .remark
        .note
        .iter()
        .map(|note| text(note))
        .chain(row.remark.sources.iter().map(|link| source(link)));
    [text(&row.subject)]
        .into_iter()
        .chain(remarks)
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn terminal(matrix: &Matrix) -> String {
    let (language, [branch_title, equivalence_title, gaps_title]) = (
        matrix.language,
        matrix.language.titles().map(|title| paint(STRONG, title)),
    );
    let branch_rows = matrix.branch_matrix.iter().map(|row| {
        let subject = subjects_cell(row, str::to_owned, str::to_owned);
        (
            row.verdict,
            [
                row.scenario.into(),
                row.client.clone(),
                subject,
                with_count(row.verdict, row.passing, &row.rules),
            ],
        )
    });
    let equivalence_rows = (matrix.equivalence_matrix.iter()).map(|row| {
        (
            row.verdict,
            [
                row.item.into(),
                with_count(row.verdict, row.passing, &row.rules),
                row.evidence.clone(),
            ],
        )
    });
    let branches = boxed(
        language.branch_columns(),
        [18, 34, 34, 16],
        3,
        branch_rows.collect(),
    );
    let equivalence = boxed(
        language.equivalence_columns(),
        [28, 16, 61],
        1,
        equivalence_rows.collect(),
    );
    let gaps: String = matrix
        .gaps()
        .iter()
        .map(|gap| format!("- {gap}\n"))
        .collect();
    let terms: String = matrix
        .terms()
        .iter()
        .map(|(label, text)| format!("{}: {}\n", paint(STRONG, label), plain(text)))
        .collect();
    format!(
        "{branch_title}\n{branches}\n\n{equivalence_title}\n{equivalence}\n\n{gaps_title}\n{gaps}\n{terms}"
    )
}

fn rule_cells(rule: &RuleVerdict, matrix: &Matrix) -> [String; 5] {
    let language = matrix.language;
    let statement = match rule.evidence {
        Evidence::Captured => rule.statement.into(),
        Evidence::Specified => format!("{} ({})", rule.statement, language.evidence(rule.evidence)),
    };
    let limits = language.list(
        rule.limits
            .iter()
            .filter(|_| rule.verdict != Grade::Fail)
            .map(|limit| language.limit(limit)),
    );
    let named = if rule.cases_failing.is_empty() {
        &rule.cases
    } else {
        &rule.cases_failing
    };
    let names = named
        .iter()
        .take(NAMED_CASES)
        .map(escape)
        .chain((named.len() > NAMED_CASES).then(|| "…".into()));
    [
        format!("`{}`", rule.id),
        escape(statement),
        if limits.is_empty() {
            rule.verdict.to_string()
        } else {
            format!("{} ({limits})", rule.verdict)
        },
        format!("{}/{}", rule.branches_agreeing, rule.branches),
        format!(
            "{}/{} {}",
            rule.cases_agreeing,
            rule.cases.len(),
            language.list(names)
        ),
    ]
}

pub fn markdown(matrix: &Matrix) -> String {
    let (language, [branch_title, equivalence_title, gaps_title]) =
        (matrix.language, matrix.language.titles());
    let terms: String = matrix
        .terms()
        .iter()
        .map(|(label, text)| format!("- **{label}:** {}\n", escape(text)))
        .collect();
    let branch_rows = matrix.branch_matrix.iter().map(|row| {
        let subject = subjects_cell(row, |text| escape(text), markdown::link);
        [
            escape(row.scenario),
            escape(&row.client),
            subject,
            with_count(row.verdict, row.passing, &row.rules),
        ]
    });
    let equivalence_rows = (matrix.equivalence_matrix.iter()).map(|row| {
        [
            escape(row.item),
            with_count(row.verdict, row.passing, &row.rules),
            escape(&row.evidence),
        ]
    });
    let details = matrix.branch_matrix.iter().map(|row| {
        let rules = matrix
            .rules
            .iter()
            .filter(|rule| rule.area == row.id)
            .map(|rule| rule_cells(rule, matrix));
        let table = markdown::table(language.rule_columns(), rules);
        format!(
            "<details><summary>{}: {}</summary>\n\n{table}\n</details>\n",
            row.scenario, row.verdict
        )
    });
    let notice = language.pick(
        "Written by `m2parity matrix`. A verdict's count is the rules that pass; a rule's counts are the branches and cases seen to agree.",
        "由 `m2parity matrix` 生成。结论后的数字是通过的规则数；规则的数字是已确认一致的分支数和用例数。",
    );
    let gaps: String = matrix
        .gaps()
        .iter()
        .map(|gap| format!("- {}\n", escape(gap)))
        .collect();
    format!(
        "# {}\n\n{notice}\n\n{terms}\n## {branch_title}\n\n{}\n{}\n## {equivalence_title}\n\n{}\n## {gaps_title}\n\n{gaps}",
        language.pick("Motion parity with 40250", "与 40250 的动作一致性"),
        markdown::table(language.branch_columns(), branch_rows),
        details.collect::<String>(),
        markdown::table(language.equivalence_columns(), equivalence_rows),
    )
}
