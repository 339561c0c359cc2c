//! The matrices kept in a repository, one Markdown file per subject and language.

use std::path::{Path, PathBuf};

use super::Matrix;
use crate::Result;
use crate::format::files;
use crate::suite::output::{Content, Output};
use crate::words::Language;

pub struct Stored {
    pub file: PathBuf,
    text: String,
}

impl Stored {
    /// The file is named after the subject, whose name cannot lead out of the folder.
    pub fn of(matrix: &Matrix, folder: &Path) -> Self {
        let words = matrix
            .subject
            .name
            .split(|character: char| !character.is_alphanumeric())
            .filter(|word| !word.is_empty());
        let name: String = words
            .collect::<Vec<_>>()
            .join("-")
            .to_lowercase()
            .chars()
            .take(60)
            .collect();
        let ending = if matrix.language == Language::En {
            "md".into()
        } else {
            format!("{}.md", matrix.language)
        };
        let file = folder.join(format!(
            "{}.{ending}",
            if name.is_empty() { "subject" } else { &name }
        ));
        Self {
            file,
            text: super::markdown::render(matrix),
        }
    }

    pub fn write(&self) -> Result<()> {
        Output::claim(&self.file, Content::MarkdownMatrix)?.write(&self.text)
    }

    /// Whatever its line ends.
    pub fn is_current(&self) -> bool {
        files::read_text(&self.file).is_ok_and(|stored| stored.lines().eq(self.text.lines()))
    }
}
