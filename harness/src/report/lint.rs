//! The findings of `lint`, for a terminal and as JSON.

use std::collections::HashMap;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use bstr::ByteSlice;
use m2parity_engine::resource::text::decode;
use m2parity_engine::resource::{MAX_FILE_BYTES, Pack};
use serde::Serialize;
use strum::IntoEnumIterator;

use super::style::{BAD, STRONG, WARN, paint, plain};
use crate::client::lint::{Finding, Report};
use crate::client::{RaceCounts, with_slashes};
use crate::format::json;
use crate::format::lint_code::{Code, Severity};
use crate::words::{Language, phrase, say};

/// More findings than this are summarised.
const FEW: usize = 10;
/// How many findings of one code a summary names.
const EXAMPLES: usize = 2;
/// How much of a line a snippet shows.
const SNIPPET_BYTES: usize = 200;

#[derive(Serialize)]
struct About {
    code: Code,
    severity: Severity,
    consequence: &'static str,
    fix: &'static str,
}

impl About {
    fn new(code: Code, language: Language) -> Self {
        Self {
            code,
            severity: code.severity(),
            consequence: code.consequence(language),
            fix: code.fix(language),
        }
    }
}

fn name_of(severity: Severity, language: Language) -> String {
    match severity {
        Severity::Error => say!(language, "lint.report.error"),
        Severity::Warning => say!(language, "lint.report.warning"),
        Severity::Note => say!(language, "lint.report.note"),
    }
}

fn heading(code: Code, language: Language) -> String {
    let style = match code.severity() {
        Severity::Error => BAD,
        Severity::Warning => WARN,
        Severity::Note => STRONG,
    };
    paint(
        style,
        format!("{}[{code}]", name_of(code.severity(), language)),
    )
}

pub fn codes(language: Language) -> String {
    let mut text = String::new();
    for code in Code::iter() {
        let (consequence, fix) = (code.consequence(language), code.fix(language));
        text += &format!("{}\n  {consequence}\n  {fix}\n", heading(code, language));
    }
    text
}

pub fn codes_as_json(language: Language) -> String {
    json::to_pretty(&Vec::from_iter(
        Code::iter().map(|code| About::new(code, language)),
    ))
}

pub fn json(report: &Report, language: Language) -> String {
    #[derive(Serialize)]
    struct Explained {
        #[serde(flatten)]
        about: About,
        file: String,
        line: Option<u32>,
        message: String,
    }
    let findings = report.findings.iter().map(|finding| Explained {
        about: About::new(finding.code, language),
        file: with_slashes(&finding.file),
        line: finding.line,
        message: finding.message.words(language),
    });
    json::to_pretty(&serde_json::json!({
        "version": 1,
        "motion_files": report.files.motions,
        "models": report.files.models,
        "motion_lists": report.files.motion_lists,
        "races": report.races.loaded,
        "player_races": report.races.players,
        "failed_races": report.races.failed,
        "races_not_shipped": report.races.not_shipped,
        "errors": report.count(Severity::Error),
        "warnings": report.count(Severity::Warning),
        "notes": report.count(Severity::Note),
        "allowed": report.allowed,
        "defines": report.defines,
        "findings": Vec::from_iter(findings),
    }))
}

pub fn text(report: &Report, pack: &Pack, in_full: bool, language: Language) -> String {
    let mut text = String::new();
    if in_full || report.findings.len() <= FEW {
        let mut files = HashMap::new();
        for finding in &report.findings {
            let line = finding.line.and_then(|line| {
                let lines = files.entry(&finding.file);
                lines
                    .or_insert_with(|| lines_of(finding, pack))
                    .get(line as usize - 1)
            });
            text += &(snippet(finding, line, language) + "\n\n");
        }
    } else {
        for same_code in report.findings.chunk_by(|a, b| a.code == b.code) {
            text += &summary(same_code, pack, language);
        }
        text += &format!("\n{}\n", say!(language, "lint.report.see-more"));
    }
    if let Some(defines) = &report.defines {
        let table = Vec::from_iter(defines.lines().map(plain)).join("\n");
        text += &format!("{}\n\n{table}\n\n", say!(language, "lint.report.paste"));
    }
    text + &totals(report, language)
}

/// What was found, and what was covered.
fn totals(report: &Report, language: Language) -> String {
    let [errors, warnings, notes] =
        [Severity::Error, Severity::Warning, Severity::Note].map(|it| report.count(it));
    let mut counts = phrase!("lint.report.counts", errors, warnings, notes);
    if report.allowed > 0 {
        counts = phrase!("lint.report.allowed", counts, allowed = report.allowed);
    }
    let files = phrase!(
        "lint.report.files",
        motions = report.files.motions,
        models = report.files.models,
        lists = report.files.motion_lists,
    );
    let RaceCounts {
        loaded,
        players,
        failed,
        not_shipped,
    } = report.races;
    let mut races = phrase!("lint.report.races", loaded, players, failed);
    if not_shipped > 0 {
        races = phrase!("lint.report.races-not-shipped", races, not_shipped);
    }
    [counts, files, races]
        .map(|line| line.words(language) + "\n")
        .concat()
}

fn summary(findings: &[Finding], pack: &Pack, language: Language) -> String {
    let (code, count) = (findings[0].code, findings.len());
    let consequence = code.consequence(language);
    let mut text = format!("{} x{count}: {consequence}\n", heading(code, language));
    // Leaving out just one would save nothing.
    let shown = if count == EXAMPLES + 1 {
        count
    } else {
        EXAMPLES
    };
    for finding in findings.iter().take(shown) {
        let place = match (with_slashes(finding.file_in(pack)), finding.line) {
            (file, _) if file.is_empty() => String::new(),
            (file, Some(line)) => format!("{file}:{line}: "),
            (file, None) => format!("{file}: "),
        };
        text += &format!("    {}\n", plain(place + &finding.message.words(language)));
    }
    text
}

/// As an editor counts them, and safe to print.
fn lines_of(finding: &Finding, pack: &Pack) -> Vec<String> {
    let read = pack.files().read(finding.file_in(pack), MAX_FILE_BYTES);
    let bytes = read.unwrap_or_default();
    let shown = |line: &[u8]| {
        let text = decode(&line[..line.len().min(SNIPPET_BYTES)]);
        plain(text.trim_end().replace('\t', "    "))
    };
    let line_end = if bytes.contains(&b'\n') { "\n" } else { "\r" };
    bytes.split_str(line_end).map(shown).collect()
}

fn snippet(finding: &Finding, line: Option<&String>, language: Language) -> String {
    let (code, path) = (finding.code, plain(with_slashes(&finding.file)));
    let level = match code.severity() {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let title = level
        .with_name(name_of(code.severity(), language))
        .primary_title(plain(finding.message.words(language)))
        .id(code.to_string());
    let group = match line.zip(finding.line) {
        Some((line, number)) => {
            let text = line.len() - line.trim_start().len()..line.len();
            let source = Snippet::source(if line.is_empty() { " " } else { line })
                .path(path)
                .line_start(number as usize)
                .annotation(AnnotationKind::Primary.span(text));
            title.element(source)
        }
        None => title.element(Origin::path(path)),
    };
    let note = Level::NOTE.with_name(name_of(Severity::Note, language));
    let help = Level::HELP.with_name(say!(language, "lint.report.help"));
    let group = group
        .element(note.message(code.consequence(language)))
        .element(help.message(code.fix(language)));
    Renderer::styled().render(&[group])
}
