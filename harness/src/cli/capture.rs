use clap::builder::NonEmptyStringValueParser;

use super::options::{SelectionOptions, SubjectOptions, SuiteOptions};
use super::{note, print};
use crate::format::manifest::{Provenance, SourceKind};
use crate::judge::capture::Capture;
use crate::report::style::{STRONG, paint};
use crate::report::{Exit, failure};
use crate::words::Language;
use crate::words::counted;
use crate::{Kind, Result};

/// Record goldens for new cases from a subject, such as your own build of the client
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  m2parity capture --subject ./client-harness --kind client \
                  --source \"our 40250 fork, commit 1a2b3c\""
)]
pub struct Arguments {
    #[command(flatten)]
    selection: SelectionOptions,
    /// What the subject is. Our own engine is always recorded as `engine`
    #[arg(long)]
    kind: Claim,
    /// Where the subject comes from, in your words
    #[arg(long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new())]
    source: String,
    /// Replace goldens that exist
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    subject: SubjectOptions,
    #[command(flatten)]
    suite: SuiteOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Claim {
    /// The client's own code: the only evidence about the client
    Client,
    Port,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let ((config, suite), selection) = (self.suite.open()?, self.selection.selection());
        let kind = match self.kind {
            Claim::Client => SourceKind::Client,
            Claim::Port => SourceKind::Port,
        };
        let (chosen, again) = (
            self.subject.choose(&config)?,
            self.force || !selection.filters.is_empty(),
        );
        let claimed = Provenance {
            kind,
            source: self.source,
        };
        let capture = Capture::record(
            &suite,
            &selection,
            again,
            &|| chosen.launch(),
            self.subject.jobs(&config),
            claimed,
        )?;

        let replaced: Vec<_> = capture
            .recordings
            .iter()
            .filter_map(|recording| Some((&recording.case.id, recording.replaces.as_ref()?)))
            .collect();
        for (id, difference) in &replaced {
            let how = difference
                .as_ref()
                .map_or("  the new trace agrees with it\n".into(), |it| {
                    failure::first_difference(it, Language::En)
                });
            print(format!(
                "{} has a golden of kind {}\n{how}",
                paint(STRONG, id),
                suite.provenance(id).kind
            ))?;
        }
        if !replaced.is_empty() && !self.force {
            return Err(Kind::Usage.error(format!(
                "nothing was written: replacing {} takes --force",
                counted(replaced.len(), "golden")
            )));
        }
        capture.store()?;
        if capture.provenance.kind != kind {
            note(
                "the subject is our own engine, so these goldens are no evidence about the client",
            );
        }
        print(format!(
            "recorded {} of kind {}\n",
            counted(capture.recordings.len(), "golden"),
            capture.provenance.kind
        ))
        .map(|()| Exit::Agree)
    }
}
