//! Findings for a terminal and as JSON.

use std::collections::HashMap;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use bstr::ByteSlice;
use m2parity_engine::resource::text::decode;
use m2parity_engine::resource::{MAX_FILE_BYTES, Pack};
use serde::Serialize;
use strum::IntoEnumIterator;

use super::style::{BAD, STRONG, WARN, paint, plain};
use crate::client::lint::{Finding, Report};
use crate::format::lint_code::{About, Code, Severity};
use crate::words::counted;

/// More findings than this are summarised.
const FEW: usize = 10;
/// How many findings of one code a summary names.
const EXAMPLES: usize = 2;
/// How much of a line a snippet shows.
const SNIPPET_BYTES: usize = 200;

fn heading(About { code, severity, .. }: About) -> String {
    let style = match severity {
        Severity::Error => BAD,
        Severity::Warning => WARN,
        Severity::Note => STRONG,
    };
    paint(style, format!("{severity}[{code}]"))
}

pub fn codes() -> String {
    Code::iter()
        .map(Code::about)
        .map(|it| format!("{}\n  {}\n  {}\n", heading(it), it.consequence, it.fix))
        .collect()
}

pub fn codes_as_json() -> String {
    crate::format::json::to_pretty(&Vec::from_iter(Code::iter().map(Code::about)))
}

pub fn json(report: &Report) -> String {
    #[derive(Serialize)]
    struct Explained<'a> {
        #[serde(flatten)]
        about: About,
        file: std::borrow::Cow<'a, str>,
        line: Option<u32>,
        message: &'a str,
    }
    let findings = report.findings.iter().map(
        |Finding {
             code,
             file,
             line,
             message,
         }| Explained {
            about: code.about(),
            file: file.to_string_lossy(),
            line: *line,
            message,
        },
    );
    crate::format::json::to_pretty(&serde_json::json!({
        "version": 1,
        "motion_files": report.motion_files,
        "races": report.races,
        "errors": report.count(Severity::Error),
        "warnings": report.count(Severity::Warning),
        "notes": report.count(Severity::Note),
        "allowed": report.allowed,
        "findings": Vec::from_iter(findings),
    }))
}

pub fn text(report: &Report, pack: &Pack, in_full: bool) -> String {
    let mut text = String::new();
    if in_full || report.findings.len() <= FEW {
        let mut files = HashMap::new();
        for finding in &report.findings {
            let line = finding.line.and_then(|line| {
                files
                    .entry(&finding.file)
                    .or_insert_with(|| lines_of(finding, pack))
                    .get(line as usize - 1)
            });
            text += &(snippet(finding, line) + "\n\n");
        }
    } else {
        text.extend(
            report
                .findings
                .chunk_by(|a, b| a.code == b.code)
                .map(|same| summary(same, pack)),
        );
        text += "\nAdd --code CODE or --all for each finding with its source and its fix.\n";
    }
    let [errors, warnings, notes] = [Severity::Error, Severity::Warning, Severity::Note]
        .map(|it| counted(report.count(it), &it.to_string()));
    let allowed = if report.allowed > 0 {
        format!("; {} allowed", report.allowed)
    } else {
        String::new()
    };
    let (files, races) = (
        counted(report.motion_files, "motion file"),
        counted(report.races, "race"),
    );
    text + &format!("{errors}, {warnings} and {notes} in {files} and {races}{allowed}\n")
}

fn summary(findings: &[Finding], pack: &Pack) -> String {
    let about = findings[0].code.about();
    let shown = if findings.len() == EXAMPLES + 1 {
        findings.len()
    } else {
        EXAMPLES
    };
    let examples = findings.iter().take(shown).map(|finding| {
        let line = finding
            .line
            .map(|line| format!(":{line}"))
            .unwrap_or_default();
        let place = format!("{}{line}: ", finding.file_in(pack).display());
        format!(
            "    {}{}\n",
            plain(place.trim_start_matches(": ")),
            plain(&finding.message)
        )
    });
    format!(
        "{} x{}: {}\n{}",
        heading(about),
        findings.len(),
        about.consequence,
        String::from_iter(examples)
    )
}

/// As an editor counts them, and safe to print.
fn lines_of(finding: &Finding, pack: &Pack) -> Vec<String> {
    let bytes = pack
        .files()
        .read(finding.file_in(pack), MAX_FILE_BYTES)
        .unwrap_or_default();
    let shown = |line: &[u8]| {
        plain(
            decode(&line[..line.len().min(SNIPPET_BYTES)])
                .trim_end()
                .replace('\t', "    "),
        )
    };
    bytes
        .split_str(if bytes.contains(&b'\n') { "\n" } else { "\r" })
        .map(shown)
        .collect()
}

fn snippet(finding: &Finding, line: Option<&String>) -> String {
    let (about, path) = (finding.code.about(), plain(finding.file.display()));
    let level = match about.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let title = level
        .primary_title(plain(&finding.message))
        .id(about.code.to_string());
    let group = match line.zip(finding.line) {
        Some((line, number)) => {
            let span =
                AnnotationKind::Primary.span(line.len() - line.trim_start().len()..line.len());
            let source = if line.is_empty() { " " } else { line };
            title.element(
                Snippet::source(source)
                    .path(path)
                    .line_start(number as usize)
                    .annotation(span),
            )
        }
        None => title.element(Origin::path(path)),
    };
    let group = group
        .element(Level::NOTE.message(about.consequence))
        .element(Level::HELP.message(about.fix));
    Renderer::styled().render(&[group])
}
