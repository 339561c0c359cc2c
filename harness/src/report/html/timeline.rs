//! All that the page knows about one case. web/types.d.ts is the script's side of this.

use std::borrow::Cow;

use m2parity_engine::{Level, Rectangle};
use serde::Serialize;

use super::causes::{Cause, Explained};
use super::identities::Identities;
use super::lanes::{self, Lane};
use crate::format::json;
use crate::format::manifest::SourceKind;
use crate::format::status::Status;
use crate::format::trace::Trace;
use crate::judge::{Outcome, Verdict};
use crate::report::terminal::unseen_in_words;
use crate::suite::Suite;
use crate::words::{Language, say};

/// Where the upper of the two traces came from.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Origin {
    /// The golden was changed by accepted deviations, so our engine stood in for it.
    Deviating,
    /// There is no golden, and the case is judged by its `expect:`.
    Stated,
    NoGolden,
    /// A rollback failed, and is shown against the subject's own first run.
    FirstRun,
    #[serde(untagged)]
    Golden(SourceKind),
}

impl Origin {
    fn of(outcome: &Outcome) -> Self {
        let mut cases = outcome.case.iter();
        match &outcome.provenance {
            _ if outcome.is_breach() => Self::FirstRun,
            _ if outcome.deviates && outcome.traces.is_some() => Self::Deviating,
            Some(provenance) => Self::Golden(provenance.kind),
            None if cases.any(|file| !file.case.expect.is_empty()) => Self::Stated,
            None => Self::NoGolden,
        }
    }

    fn shows_expected(self, outcome: &Outcome) -> bool {
        match self {
            Self::Golden(_) | Self::Deviating | Self::FirstRun => true,
            // What was expected is only a copy of the subject's trace.
            Self::Stated => false,
            // It is our engine's, which adds nothing where the subject agrees.
            Self::NoGolden => outcome.failure().is_some(),
        }
    }
}

#[derive(Serialize)]
struct Timeline<'a> {
    id: &'a str,
    title: Cow<'a, str>,
    status: Status,
    remark: Option<String>,
    origin: Origin,
    source: Option<Cow<'a, str>>,
    yaml: &'a str,
    ticks: u32,
    deltas: &'a [u32],
    has_golden: bool,
    has_subject: bool,
    is_game: bool,
    /// Nothing unless clips carry the actors.
    map: Option<Ground<'a>>,
    causes: Vec<Cause<'a>>,
    lanes: Vec<Lane<'a>>,
}

#[derive(Serialize)]
struct Ground<'a> {
    blocked: &'a [Rectangle],
}

/// The timeline as JSON. A case that the subject did not run still shows its golden.
pub fn json(outcome: &Outcome, explained: &Explained, suite: &Suite, language: Language) -> String {
    let origin = Origin::of(outcome);
    let file = outcome.case.as_ref();
    let case = file.map(|file| &file.case);
    // Whatever fails here is the outcome's own error, which the page shows.
    let playable = file.and_then(|file| Some((file, suite.assets(file).ok()?)));
    let stored = match (&playable, &outcome.traces) {
        (Some((file, assets)), None) => {
            suite
                .golden(file, assets)
                .ok()
                .flatten()
                .and_then(|golden| {
                    golden
                        .trace
                        .read(|ticks| Trace::collect_if_small(ticks))
                        .ok()?
                })
        }
        _ => None,
    };
    let traces = match &outcome.traces {
        Some(traces) => [
            origin.shows_expected(outcome).then(|| traces.expected()),
            Some(traces.actual()),
        ],
        None => [stored.map(Cow::Owned), None],
    };
    let traces = traces.each_ref().map(Option::as_deref);

    let lanes = playable.as_ref().map(|(file, assets)| {
        lanes::all(
            traces,
            &explained.differences,
            &file.case,
            &Identities::new(&file.case, &assets.pack),
        )
    });
    let provenance = outcome.provenance.as_ref();
    let shown_provenance = provenance.filter(|_| matches!(origin, Origin::Golden(_)));
    json::to_string(&Timeline {
        id: &outcome.id,
        title: language.title(outcome.title()),
        status: outcome.verdict.status(),
        remark: remark(&outcome.verdict, language),
        origin,
        source: shown_provenance.map(|provenance| language.title(&provenance.source)),
        yaml: file.map_or("", |file| &file.text),
        ticks: traces
            .iter()
            .flatten()
            .map(|it| it.ticks)
            .max()
            .unwrap_or(0),
        deltas: case.map_or(&[], |case| &case.deltas),
        has_golden: traces[0].is_some(),
        has_subject: traces[1].is_some(),
        is_game: case.is_some_and(|case| case.level == Level::Game),
        map: case.filter(|case| case.travels()).map(|case| Ground {
            blocked: &case.blocked,
        }),
        causes: explained
            .told
            .iter()
            .map(|told| Cause::of(told, language))
            .collect(),
        lanes: lanes.unwrap_or_default(),
    })
}

/// Why a case was judged in part, or not at all.
fn remark(verdict: &Verdict, language: Language) -> Option<String> {
    match verdict {
        Verdict::Pass => None,
        Verdict::Fail(failure) => failure.note.clone(),
        Verdict::Error(error) => Some(error.to_string()),
        Verdict::Unsupported(lacks) => {
            let lacks = language.list(lacks.all().iter().map(|it| it.phrase().words(language)));
            Some(say!(language, "page.lacks", lacks))
        }
        Verdict::Partial(omitted) => {
            let omitted = unseen_in_words(omitted.iter(), language);
            Some(say!(language, "page.not_compared", omitted))
        }
    }
}
