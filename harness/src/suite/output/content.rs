//! Telling our own results from the user's other files.

use bstr::ByteSlice;

/// What an [`Output`](super::Output) holds.
#[derive(Clone, Copy, Debug, strum::Display)]
pub enum Content {
    #[strum(to_string = "a JUnit report")]
    Junit,
    #[strum(to_string = "a log")]
    Log,
    #[strum(to_string = "a page")]
    Page,
    #[strum(to_string = "a trace")]
    Trace,
    /// Of `check` or `matrix`.
    #[strum(to_string = "a JSON report")]
    JsonReport,
    #[strum(to_string = "a matrix")]
    TextMatrix,
    #[strum(to_string = "a matrix in Markdown")]
    MarkdownMatrix,
    /// Of `compare`.
    #[strum(to_string = "a list of changes")]
    Changes,
    #[strum(to_string = "a schema")]
    Schema,
    #[strum(to_string = "an exported case")]
    ExportedCase,
}

impl Content {
    /// How much of a file's beginning is enough to tell.
    pub(super) const HEAD_BYTES: u64 = 1 << 20;

    /// Whether a file that begins so is one that we wrote.
    pub(super) fn begins(self, head: &[u8]) -> bool {
        let opens = |text: &str| head.starts_with_str(text);
        let has = |text: &str| head.contains_str(text);
        let line_has = |index: usize, text: &str| {
            let line = head.lines().nth(index);
            line.is_some_and(|line| line.contains_str(text))
        };
        match self {
            Self::Junit => opens("<?xml") && line_has(1, "<testsuites name=\"m2parity\""),
            Self::Log => {
                let after_number = head.trim_start_with(|digit| digit.is_ascii_digit());
                after_number.len() < head.len() && matches!(after_number, [b'<' | b'>', b' ', ..])
            }
            Self::Page => opens("<!doctype html>") && has("<body data-words="),
            Self::Trace => {
                let opens_with_record = opens("{\"tick\":") && line_has(0, "\"type\":");
                opens_with_record || opens("{\"type\":\"end\",\"ticks\":")
            }
            Self::JsonReport => opens("{") && has("\"subject\": {") && has("\"aids\": ["),
            Self::TextMatrix => has("\n╭─") && has("│ 40250"),
            Self::MarkdownMatrix => {
                opens("# ") && line_has(0, "40250") && line_has(2, "`m2parity matrix`")
            }
            Self::Changes => opens("## Motion parity: ") || opens("## 动作一致性："),
            Self::Schema => {
                let titles = ["Case", "TraceLine", "Message", "Config"];
                let has_title = |title| has(&format!("\"title\": \"{title}\""));
                opens("{") && has("json-schema.org") && titles.into_iter().any(has_title)
            }
            Self::ExportedCase => opens("{\"type\":\"case\","),
        }
    }
}
