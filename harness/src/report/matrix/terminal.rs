//! The report for a terminal. A table has one narrow column and one wide, so no word is broken.

use tabled::builder::Builder;
use tabled::settings::{Color, Style};

use super::{BranchRow, EquivalenceRow, Headings, Matrix};
use crate::explain::verdict::Grade;
use crate::report::style::{BAD, STRONG, paint, plain, wrap};
use crate::report::terminal::findings::{MARGIN, some_of};
use crate::report::terminal::wrapped;
use crate::words::{Language, say};

/// In columns. With the borders, a table takes 100.
const BRANCH_WIDTHS: [usize; 2] = [17, 76];
const EQUIVALENCE_WIDTHS: [usize; 2] = [28, 65];
const NAMED_CASES: usize = 6;

/// The paragraphs of both cells.
struct TableRow {
    verdict: Grade,
    cells: [Vec<String>; 2],
}

pub fn render(matrix: &Matrix) -> String {
    let (language, headings) = (matrix.language, Headings::new(matrix.language));
    let title = |title: &str| format!("\n{}\n", paint(STRONG, title));
    let paragraph = |margin, text: &str| wrapped(Default::default(), margin, text);

    let mut text = wrapped(STRONG, "", &matrix.state);
    for (label, term) in matrix.terms() {
        text += &paragraph("", &labelled(&label, &term, language));
    }
    if !matrix.findings.is_empty() {
        text += &title(&headings.findings);
    }
    for (rank, finding) in (1..).zip(&matrix.findings) {
        let cases = say!(language, "finding.cases", n = finding.cases.len());
        text += &format!("{rank}. {}  {cases}\n", paint(BAD, &finding.heading));
        text += &paragraph(MARGIN, &finding.did);
        text += &paragraph(MARGIN, &finding.next_step);
    }
    if !matrix.errors.is_empty() {
        text += &title(&headings.errors);
    }
    for error in &matrix.errors {
        text += &wrapped(BAD, "", some_of(&error.cases, NAMED_CASES, language));
        text += &paragraph(MARGIN, error.cause);
    }

    text += &title(&headings.branches);
    text += &table(
        BRANCH_WIDTHS,
        matrix
            .branch_matrix
            .iter()
            .map(|row| branch_row(row, &headings, language)),
    );
    for line in &matrix.unsupported_levels {
        text += &paragraph("", line);
    }
    text += &title(&headings.equivalence);
    text += &table(
        EQUIVALENCE_WIDTHS,
        matrix.equivalence_matrix.iter().map(equivalence_row),
    );
    text += &title(&headings.gaps);
    for gap in matrix.gaps() {
        text += &paragraph("", &gap);
    }
    text
}

fn labelled(label: &str, text: &str, language: Language) -> String {
    say!(language, "matrix.labelled", label, text)
}

fn branch_row(row: &BranchRow, headings: &Headings, language: Language) -> TableRow {
    let [_, client, subject, verdict, next_step] = &headings.branch_columns;
    let (functions, more) = row.named_functions(language);
    let mut paragraphs = vec![labelled(client, &row.client, language)];
    paragraphs.extend(
        functions
            .iter()
            .map(|it| format!("  {} ({})", it.function, it.file)),
    );
    paragraphs.extend(more.map(|more| format!("  {more}")));
    paragraphs.push(labelled(subject, &row.subject, language));
    paragraphs.extend(row.remark.note.iter().map(|note| format!("  {note}")));
    paragraphs.extend(row.links.iter().map(|source| match source.url {
        Some(_) => format!("  {}", source.text),
        None => format!("  {} {}", source.text, headings.not_found),
    }));
    paragraphs.push(labelled(verdict, &row.counts.join("; "), language));
    paragraphs.extend(
        row.next_step
            .iter()
            .map(|step| labelled(next_step, step, language)),
    );
    TableRow {
        verdict: row.verdict,
        cells: [first_cell(row.scenario, row.verdict), paragraphs],
    }
}

fn equivalence_row(row: &EquivalenceRow) -> TableRow {
    let paragraphs = row.counts.iter().chain([&row.evidence]).cloned();
    TableRow {
        verdict: row.verdict,
        cells: [first_cell(row.item, row.verdict), paragraphs.collect()],
    }
}

fn first_cell(name: &str, verdict: Grade) -> Vec<String> {
    vec![name.into(), verdict.to_string()]
}

fn table(widths: [usize; 2], rows: impl Iterator<Item = TableRow>) -> String {
    let mut builder = Builder::new();
    let mut colours = Vec::new();
    for TableRow { verdict, cells } in rows {
        builder.push_record(cells.iter().zip(widths).map(|(paragraphs, width)| {
            let lines = paragraphs.iter().flat_map(|text| wrap(&plain(text), width));
            Vec::from_iter(lines).join("\n")
        }));
        colours.push(match verdict {
            Grade::Pass => Color::FG_GREEN,
            Grade::Fail => Color::FG_RED,
            Grade::NotTested => Color::FG_BRIGHT_BLACK,
            Grade::Accepted | Grade::Partial | Grade::Blocked | Grade::Suspect => Color::FG_YELLOW,
        });
    }
    let mut table = builder.build();
    table.with(Style::modern_rounded());
    for (row, colour) in colours.into_iter().enumerate() {
        table.modify((row, 0), colour);
    }
    format!("{table}\n")
}
