//! The timelines of a page, each compressed as soon as it can be, so that its traces can go.

use std::collections::HashMap;
use std::io::Write;
use std::sync::Mutex;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use minijinja::HtmlEscape;
use rayon::prelude::*;

use super::causes::Explained;
use super::timeline;
use crate::Result;
use crate::explain::Findings;
use crate::format::status::Status;
use crate::judge::{Outcome, Run};
use crate::suite::{Kept, Spool, Suite};
use crate::words::Language;

/// More than the tags around one timeline take, apart from its id.
const TAG_BYTES: usize = 80;

pub struct Timelines<'s> {
    suite: &'s Suite,
    language: Language,
    /// Of the cases that agree, by id.
    early: Mutex<HashMap<String, Kept>>,
    /// Without one, they wait in memory.
    spool: Option<Spool>,
}

/// The timeline of any other case has to wait for the findings, or has no trace of the subject.
fn agrees(outcome: &Outcome) -> bool {
    matches!(outcome.verdict.status(), Status::Pass | Status::Partial)
}

impl<'s> Timelines<'s> {
    pub fn new(suite: &'s Suite, language: Language) -> Self {
        Self {
            suite,
            language,
            early: Mutex::default(),
            spool: Spool::new().ok(),
        }
    }

    /// Takes an outcome while it still has its traces.
    pub fn witness(&self, outcome: &Outcome) {
        if agrees(outcome) {
            let packed = self.pack(outcome, &Explained::default());
            self.early().insert(outcome.id.clone(), packed);
        }
    }

    /// Adds a script element for each of the run's cases.
    pub(super) fn append_to(
        &self,
        page: &mut String,
        run: &Run,
        findings: &Findings,
    ) -> Result<()> {
        let finish = |index: usize| {
            let outcome = &run.outcomes[index];
            // A fault that came to light later has made an error of what agreed.
            let early = self.early().remove(&outcome.id).filter(|_| agrees(outcome));
            early.unwrap_or_else(|| self.pack(outcome, &Explained::of(index, run, findings)))
        };
        let packed: Vec<_> = (0..run.outcomes.len())
            .into_par_iter()
            .map(finish)
            .collect();
        let ids = Vec::from_iter(run.outcomes.iter().map(|it| HtmlEscape(&it.id).to_string()));
        // A page that had to grow would be in memory twice.
        let sizes = packed.iter().zip(&ids);
        page.reserve(
            sizes
                .map(|(it, id)| it.length() * 4 / 3 + id.len() + TAG_BYTES)
                .sum(),
        );
        for (packed, id) in packed.iter().zip(ids) {
            *page += &format!("<script type=\"application/gzip\" data-case=\"{id}\">");
            BASE64_STANDARD.encode_string(packed.bytes()?, page);
            *page += "</script>\n";
        }
        Ok(())
    }

    fn early(&self) -> std::sync::MutexGuard<'_, HashMap<String, Kept>> {
        self.early.lock().expect("nothing panics under this lock")
    }

    fn pack(&self, outcome: &Outcome, explained: &Explained) -> Kept {
        let json = timeline::json(outcome, explained, self.suite, self.language);
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        let packed = encoder
            .write_all(json.as_bytes())
            .and_then(|()| encoder.finish());
        let packed = packed.expect("a vector takes any number of bytes");
        let spooled = self.spool.as_ref().and_then(|it| it.keep(&packed).ok());
        spooled.unwrap_or(Kept::InMemory(packed))
    }
}
