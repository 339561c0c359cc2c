//! The report as Markdown.

use super::{BranchRow, EquivalenceRow, Headings, Matrix, RuleRow};
use crate::format::manual::ClientFunction;
use crate::report::finding::WordedFinding;
use crate::report::markdown::{escape, link, prose, table};
use crate::report::terminal::findings::some_of;
use crate::words::{Language, say};

const NAMED_CASES: usize = 3;
const NAMED_ERRORS: usize = 20;
/// A line break within a table's cell.
const BREAK: &str = "<br>";

pub fn render(matrix: &Matrix) -> String {
    let (language, headings) = (matrix.language, Headings::new(matrix.language));
    let mut text = format!("# {}\n\n", headings.title);
    text += "<!-- `m2parity matrix` -->\n\n";
    text += &format!(
        "**{}** {}\n\n",
        say!(language, "matrix.in_short"),
        escape(&matrix.state)
    );
    for (label, term) in matrix.terms() {
        text += &format!("- **{label}:** {}\n", escape(term));
    }

    if !matrix.findings.is_empty() {
        text += &format!("\n## {}\n", headings.findings);
    }
    for (rank, finding) in (1..).zip(&matrix.findings) {
        text += &finding_section(rank, finding, &headings, language);
    }
    if !matrix.errors.is_empty() {
        text += &format!("\n## {}\n\n", headings.errors);
    }
    for error in &matrix.errors {
        let cases = some_of(&error.cases, NAMED_ERRORS, language);
        text += &format!("- **ERROR** {}: {}\n", escape(cases), escape(error.cause));
    }

    text += &format!("\n## {}\n\n", headings.branches);
    let rows = matrix.branch_matrix.iter();
    let rows = rows.map(|row| branch_cells(row, &headings, language));
    text += &table(columns(&headings.branch_columns), rows);
    for line in &matrix.unsupported_levels {
        text += &format!("\n{}\n", prose(line));
    }
    text += "\n";
    for row in &matrix.branch_matrix {
        let rules = matrix.rules_of(row);
        let rules = rules.iter().map(|rule| rule_cells(rule, language));
        let rules = table(columns(&headings.rule_columns), rules);
        let summary = format!("{}: {}", row.scenario, row.verdict);
        text += &format!("<details><summary>{summary}</summary>\n\n{rules}\n</details>\n");
    }

    text += &format!("\n## {}\n\n", headings.equivalence);
    let rows = matrix.equivalence_matrix.iter().map(equivalence_cells);
    text += &table(columns(&headings.equivalence_columns), rows);

    text += &format!("\n## {}\n\n", headings.gaps);
    for gap in matrix.gaps() {
        text += &format!("- {}\n", escape(gap));
    }
    text
}

fn columns<const N: usize>(headings: &[String; N]) -> [&str; N] {
    headings.each_ref().map(String::as_str)
}

fn function_in_file(ClientFunction { function, file }: &ClientFunction) -> String {
    format!("`{function}` ({})", escape(file))
}

fn finding_section(
    rank: usize,
    finding: &WordedFinding,
    headings: &Headings,
    language: Language,
) -> String {
    let cases = say!(language, "finding.cases", n = finding.cases.len());
    let heading = say!(
        language,
        "matrix.aside",
        text = &finding.heading,
        aside = cases
    );
    let mut text = format!("\n### {rank}. {heading}\n\n");
    let [_, _, subject, ..] = &headings.branch_columns;
    let remark = finding.remark.as_deref().map(prose);
    let did = language.sentences([escape(&finding.did)].into_iter().chain(remark));
    let items = [
        (subject, did),
        (&headings.rule, prose(&finding.rule)),
        (
            &headings.in_the_client,
            language.list(finding.client.iter().map(function_in_file)),
        ),
        (&headings.next_step, prose(&finding.next_step)),
    ];
    for (label, item) in items.iter().filter(|(_, item)| !item.is_empty()) {
        text += &format!("- **{label}:** {item}\n");
    }
    text
}

fn branch_cells(row: &BranchRow, headings: &Headings, language: Language) -> [String; 5] {
    let (functions, more) = row.named_functions(language);
    let mut client = vec![escape(&row.client)];
    client.extend(functions.iter().map(function_in_file).chain(more));
    let mut subject = vec![escape(&row.subject)];
    subject.extend(row.remark.note.iter().map(escape));
    subject.extend(row.links.iter().map(|source| match &source.url {
        Some(url) => link(&source.text, url),
        None => format!("{} {}", escape(&source.text), headings.not_found),
    }));
    [
        escape(row.scenario),
        client.join(BREAK),
        subject.join(BREAK),
        format!("**{}**{BREAK}{}", row.verdict, row.counts.join(BREAK)),
        row.next_step.as_deref().map(prose).unwrap_or_default(),
    ]
}

fn equivalence_cells(row: &EquivalenceRow) -> [String; 3] {
    [
        escape(row.item),
        format!("**{}**{BREAK}{}", row.verdict, row.counts.join(BREAK)),
        escape(&row.evidence),
    ]
}

fn rule_cells(rule: &RuleRow, language: Language) -> [String; 4] {
    let mut client = vec![prose(&rule.statement)];
    client.extend(rule.functions.iter().map(function_in_file));
    let mut verdict = vec![rule.verdict.to_string(), rule.limits.clone()];
    let mut evidence = rule.evidence.clone();
    evidence.push(escape(some_of(rule.examples, NAMED_CASES, language)));
    for lines in [&mut verdict, &mut evidence] {
        lines.retain(|line| !line.is_empty());
    }
    [
        format!("`{}`", rule.id),
        client.join(BREAK),
        verdict.join(BREAK),
        evidence.join(BREAK),
    ]
}
