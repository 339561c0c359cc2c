//! Annotations for GitHub Actions, as workflow commands.

use std::path::Path;

use super::{Report, failure};
use crate::gate::Shift;

/// GitHub shows no more errors than this for one step.
const SHOWN: usize = 10;

fn data(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

/// The path from the top of the repository, by which GitHub finds a file.
fn in_repository(file: &Path) -> Option<String> {
    let file = dunce::canonicalize(file).ok()?;
    let workspace = std::env::var_os("GITHUB_WORKSPACE").unwrap_or(".".into());
    let workspace = dunce::canonicalize(workspace).ok()?;
    // The checkout may be in a folder of the workspace, and may have submodules.
    let folders = file.ancestors().filter(|it| it.starts_with(&workspace));
    let checkout = folders.filter(|folder| folder.join(".git").exists()).last();
    let path = file.strip_prefix(checkout.unwrap_or(&workspace)).ok()?;
    Some(Vec::from_iter(path.iter().map(|part| part.to_string_lossy())).join("/"))
}

pub fn render(report: &Report) -> String {
    let cases = report
        .run
        .outcomes
        .iter()
        .filter(|outcome| report.is_news(outcome))
        .filter_map(|outcome| {
            let (file, line, message) = match (outcome.error(), outcome.failure(), &outcome.case) {
                (Some(error), ..) => (error.file.as_ref(), error.line, error.cause.clone()),
                (_, Some(difference), Some(case)) => {
                    let line = failure::leading_steps(case, &difference.first)
                        .last()
                        .and_then(|&step| failure::line_of_step(case, step));
                    (
                        Some(&case.path),
                        difference.line.or(line),
                        difference.first.to_string(),
                    )
                }
                _ => return None,
            };
            let place = file
                .and_then(|file| in_repository(file))
                .map(|file| format!("file={},line={},", property(&file), line.unwrap_or(1)));
            Some(format!(
                "::error {}title={}::{}\n",
                place.unwrap_or_default(),
                property(&outcome.id),
                data(&message)
            ))
        });
    let findings = report.gate.iter().flat_map(|gate| &gate.changes);
    let others = findings
        .filter(|finding| {
            finding.shift.fails_the_gate()
                && (finding.shift > Shift::Changed || finding.id.is_none())
        })
        .map(|finding| {
            format!(
                "::error title={}::{}\n",
                property(finding.id.as_deref().unwrap_or("gate")),
                data(&format!(
                    "{}: {}",
                    finding.shift,
                    finding.why.words(report.language)
                ))
            )
        });
    cases.chain(others).take(SHOWN).collect()
}
