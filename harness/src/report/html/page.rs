//! Filling the templates.

use std::collections::BTreeMap;
use std::io::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, Value, context};
use rayon::prelude::*;

use super::{Viewing, timeline};
use crate::format::catalogue::Evidence;
use crate::format::greeting::Greeting;
use crate::format::json;
use crate::judge::{Outcome, Run};
use crate::report::markdown::is_linkable;
use crate::report::matrix::{Headings, Matrix, limits_in_words};
use crate::suite::Suite;
use crate::words::{Language, say};

macro_rules! embedded {
    ($folder:literal: $($name:literal),*) => {
        [$(($name, include_str!(concat!($folder, "/", $name)))),*]
    };
}

const TEMPLATES: &[(&str, &str)] = &embedded!("templates": "page.html", "report.html", "case.html");
const STYLES: &[(&str, &str)] = &embedded!("web": "page.css", "timeline.css");
const MODULES: &[(&str, &str)] = &embedded!("web":
    "main.js", "dom.js", "data.js", "report.js", "case.js", "timeline.js", "lane.js", "inspector.js"
);

/// Both matrices and every case. The run must have kept its traces.
pub fn report(matrix: &Matrix, run: &Run, suite: &Suite) -> String {
    let language = matrix.language;
    let places: BTreeMap<_, _> = run
        .outcomes
        .iter()
        .map(|outcome| &outcome.id)
        .zip(0..)
        .collect();
    let numbered =
        |ids: &[String]| json::to_string(&Vec::<usize>::from_iter(ids.iter().map(|id| places[id])));
    let rules = matrix.rules.iter().map(|rule| {
        let is_specified = rule.evidence == Evidence::Specified;
        let details = context! {
            rule => Serde(rule),
            limits => limits_in_words(&rule.limits, language),
            evidence => is_specified.then(|| say!(language, "matrix.specified")),
            reaching => numbered(&rule.cases),
            failing => numbered(&rule.cases_failing),
        };
        (rule.id, details)
    });
    let report = context! {
        matrix => Serde(matrix),
        rules => BTreeMap::from_iter(rules),
        terms => Serde(matrix.terms()),
        gaps => matrix.gaps(),
        headings => Serde(Headings::new(language)),
    };
    render(
        "report.html",
        report,
        &run.subject,
        &run.outcomes,
        suite,
        language,
    )
}

/// One case's timeline.
pub fn view(Viewing { subject, outcome }: &Viewing, suite: &Suite, language: Language) -> String {
    render(
        "page.html",
        context! {},
        subject,
        std::slice::from_ref(outcome),
        suite,
        language,
    )
}

fn render(
    template: &str,
    own: Value,
    subject: &Greeting,
    outcomes: &[Outcome],
    suite: &Suite,
    language: Language,
) -> String {
    let timelines: Vec<_> = outcomes
        .par_iter()
        .map(|outcome| (&outcome.id, packed(&timeline::json(outcome, suite))))
        .collect();
    let words = language.topic("page");
    // An import map lets the script stay in modules, with no bundler, inside one file.
    let imports = BTreeMap::from_iter(MODULES.iter().map(|(name, source)| {
        (
            format!("page/{name}"),
            format!(
                "data:text/javascript;base64,{}",
                BASE64_STANDARD.encode(source)
            ),
        )
    }));
    let context = context! {
        language => language.to_string(),
        subject => &subject.name,
        is_engine => subject.is_engine(),
        words => Serde(&words),
        words_json => json::to_string(&words),
        style => String::from_iter(STYLES.iter().map(|&(_, source)| source)),
        imports => json::to_string(&imports),
        timelines => Serde(timelines),
        ..own
    };
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    environment.add_test("linkable", is_linkable);
    let added = TEMPLATES
        .iter()
        .try_for_each(|(name, source)| environment.add_template(name, source));
    added
        .and_then(|()| environment.get_template(template)?.render(context))
        .expect("our templates fit their data")
}

fn packed(json: &[u8]) -> String {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    let compressed = encoder.write_all(json).and_then(|()| encoder.finish());
    BASE64_STANDARD.encode(compressed.expect("a vector takes any number of bytes"))
}
