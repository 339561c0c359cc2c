//! Recordings of clients with one known mistake each.

use std::collections::BTreeMap;
use std::fs;
use std::num::NonZero;
use std::path::PathBuf;

use m2parity::compare::Strictness;
use m2parity::engine::Mistake;
use m2parity::internals::{Check, Findings, Recorded, Selection, Suite};
use m2parity::subject::{Engine, Greeting, Job, Subject};
use m2parity::trace::Trace;
use serde_json::{Value, json};

use crate::support::{Sandbox, repository};

struct Recording {
    mistake: Mistake,
    folder: PathBuf,
    ticks: BTreeMap<String, u64>,
}

fn recordings() -> Vec<Recording> {
    let folders = fs::read_dir(repository("harness/tests/faulty"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let read = |folder: PathBuf| {
        let expected = fs::read_to_string(folder.join("expected.tsv")).unwrap();
        let ticks = expected
            .lines()
            .map(|line| line.split_once('\t').unwrap())
            .map(|(id, tick)| (id.into(), tick.parse().unwrap()));
        Recording {
            mistake: folder
                .file_name()
                .unwrap()
                .to_str()
                .unwrap()
                .parse()
                .unwrap(),
            ticks: ticks.collect(),
            folder,
        }
    };
    let recordings: Vec<_> = folders.filter(|folder| folder.is_dir()).map(read).collect();
    assert_eq!(recordings.len(), 15);
    recordings
}

fn check(recording: &Recording, profile: &str) -> Value {
    Sandbox::new()
        .run(&[
            "check",
            "--traces",
            recording.folder.to_str().unwrap(),
            "--profile",
            profile,
            "--format",
            "json",
        ])
        .exits(1)
        .json()
}

#[test]
fn check_fails_exactly_the_recorded_cases_and_names_the_mistake() {
    for recording in recordings() {
        let report = check(&recording, "exact");
        let judged = report["cases"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|case| case["status"] != "unsupported");
        let ticks: BTreeMap<_, _> = judged
            .map(|case| {
                (
                    case["id"].as_str().unwrap().to_owned(),
                    case["tick"].as_u64().unwrap(),
                )
            })
            .collect();
        assert_eq!(ticks, recording.ticks, "{}", recording.mistake);
        assert_eq!(report["diagnosis"], json!([recording.mistake]));
    }
}

#[test]
fn diff_reports_the_recorded_tick() {
    let sandbox = Sandbox::new();
    for Recording { folder, ticks, .. } in recordings() {
        for (id, tick) in ticks {
            let actual = ["jsonl", "jsonl.gz"]
                .map(|ending| folder.join(format!("{id}.{ending}")))
                .into_iter()
                .find(|path| path.exists());
            let [golden, actual] = [repository(&format!("golden/{id}.jsonl")), actual.unwrap()]
                .map(|path| path.to_str().unwrap().to_owned());
            assert_eq!(
                sandbox
                    .run(&["diff", &golden, &actual, "--format", "json"])
                    .exits(1)
                    .json()["tick"],
                tick,
                "{actual}"
            );
        }
    }
}

#[test]
fn gameplay_forgives_a_wide_clock_and_nothing_else() {
    for recording in recordings() {
        let forgiven = recording.mistake == Mistake::WideClock;
        let folder = recording.folder.to_str().unwrap();
        let check = ["check", "--traces", folder, "--profile", "gameplay"];
        Sandbox::new()
            .run(&check)
            .exits(if forgiven { 0 } else { 1 });
    }
}

/// A recording laid over the goldens, for which the engine stands in.
struct Overlay(Recorded, Engine);

impl Subject for Overlay {
    fn greeting(&self) -> &Greeting {
        self.0.greeting()
    }

    fn run(&mut self, job: Job) -> m2parity::Result<Option<Trace>> {
        self.0
            .run(job)?
            .map_or_else(|| self.1.run(job), |trace| Ok(Some(trace)))
    }
}

#[test]
fn with_no_mistake_known_the_first_finding_mostly_names_the_broken_rule() {
    let mut missed = Vec::new();

    let suite = Suite::built_in(Default::default()).unwrap();
    for Recording {
        mistake, folder, ..
    } in recordings()
    {
        let launch = || {
            Ok(Box::new(Overlay(
                Recorded::open(&folder)?,
                Engine::new(Default::default()),
            )) as Box<dyn Subject>)
        };
        let run = Check::new(&suite, Strictness::Exact)
            .run(&Selection::default(), &launch, NonZero::new(2).unwrap())
            .unwrap();
        let findings = Findings::knowing(Default::default(), &run, &suite).ranked;
        let blamed = Vec::from_iter(findings.iter().map(|it| (&it.rules, it.is_confident())));
        if !findings[0].rules.contains(&mistake.about().rule) {
            missed.push(format!("{mistake}: {blamed:?}"));
        }
        let confident = blamed.iter().filter(|(_, is_confident)| *is_confident);
        assert!(confident.count() <= 2, "{mistake}: {blamed:?}");
    }
    println!("{missed:#?}");
    assert!(missed.len() <= 2, "{missed:#?}");
}
