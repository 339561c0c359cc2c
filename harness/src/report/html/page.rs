//! Filling the templates.

use std::collections::{BTreeMap, HashMap};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use m2parity_engine::Mistake;
use minijinja::value::Serde;
use minijinja::{Environment, HtmlEscape, UndefinedBehavior, Value, context};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

use super::Timelines;
use crate::Result;
use crate::explain::Findings;
use crate::format::{catalogue, json};
use crate::judge::Run;
use crate::report::finding::WordedFinding;
use crate::report::markdown::code_spans;
use crate::report::matrix::{Headings, Matrix};
use crate::words::{Language, say};

macro_rules! embedded {
    ($folder:literal: $($name:literal),*) => {
        [$(($name, include_str!(concat!($folder, "/", $name)))),*]
    };
}

const TEMPLATES: &[(&str, &str)] =
    &embedded!("templates": "page.html", "report.html", "case.html", "parts.html");
const STYLES: &[(&str, &str)] = &embedded!("web":
    "page.css", "report.css", "case.css", "timeline.css", "marks.css"
);
const MODULES: &[(&str, &str)] = &embedded!("web":
    "main.js", "dom.js", "data.js", "report.js", "case.js", "causes.js", "controls.js",
    "timeline.js", "rows.js", "lane.js", "marks.js", "inspector.js", "values.js", "map.js",
    "places.js"
);

/// What is escaped in a case's id within an address.
const IN_AN_ID: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'_')
    .remove(b'.');

/// What the filter knows of a rule. Its cases are places in the list of cases.
#[derive(Serialize)]
struct RuleIndex {
    mistakes: Vec<Mistake>,
    failing: Vec<usize>,
    testing: Vec<usize>,
}

fn rule_indices(matrix: &Matrix) -> BTreeMap<&'static str, RuleIndex> {
    let ids = matrix.run.outcomes.iter().map(|outcome| &outcome.id);
    let places: HashMap<_, _> = ids.zip(0..).collect();
    let placed = |ids: &[String]| ids.iter().map(|id| places[id]).collect();
    let mut indices = BTreeMap::new();
    for rule in &matrix.rules {
        let mistakes = Mistake::ALL.iter().copied();
        let index = RuleIndex {
            mistakes: mistakes.filter(|it| it.about().rule == rule.id).collect(),
            failing: placed(&rule.cases_failing),
            testing: placed(rule.tested_by()),
        };
        indices.insert(rule.id, index);
    }
    indices
}

/// The findings, both matrices and every case.
pub fn report(matrix: &Matrix, findings: &Findings, timelines: &Timelines) -> Result<String> {
    let (run, language) = (matrix.run, matrix.language);
    let rows = matrix.branch_matrix.iter().map(|row| {
        let (functions, more_functions) = row.named_functions(language);
        let rules = matrix.rules_of(row);
        context! {
            row => Serde(row),
            functions => Serde(functions),
            more_functions,
            rules => Serde(rules),
        }
    });
    let cases = run.outcomes.iter().map(|outcome| {
        let (id, status) = (&outcome.id, outcome.verdict.status().to_string());
        context! { id, status, title => &*language.title(outcome.title()) }
    });
    let verdicts = matrix
        .rules
        .iter()
        .map(|it| (it.id, it.verdict.to_string()));
    let report = context! {
        state => &matrix.state,
        terms => Serde(matrix.terms()),
        totals => Serde(matrix.rules_in_scope().counts()),
        errors => Serde(&matrix.errors),
        rows => Vec::from_iter(rows),
        unsupported_levels => Serde(&matrix.unsupported_levels),
        equivalence => Serde(&matrix.equivalence_matrix),
        verdicts => Serde(BTreeMap::from_iter(verdicts)),
        gaps => matrix.gaps(),
        cases => Vec::from_iter(cases),
        rule_indices => json::to_string(&rule_indices(matrix)),
    };
    render("report.html", report, run, findings, timelines, language)
}

/// The one case of a run.
pub fn view(
    run: &Run,
    findings: &Findings,
    timelines: &Timelines,
    language: Language,
) -> Result<String> {
    render("page.html", context! {}, run, findings, timelines, language)
}

fn render(
    template: &str,
    own: Value,
    run: &Run,
    findings: &Findings,
    timelines: &Timelines,
    language: Language,
) -> Result<String> {
    let words = language.topic("page");
    // An import map lets the script stay in modules, with no bundler, inside one file.
    let imports = MODULES.iter().map(|(name, source)| {
        let source = BASE64_STANDARD.encode(source);
        (
            format!("page/{name}"),
            format!("data:text/javascript;base64,{source}"),
        )
    });
    let context = context! {
        language => language.to_string(),
        subject => &run.subject.name,
        is_engine => run.subject.is_engine(),
        findings => Serde(WordedFinding::all(&findings.ranked, run, language)),
        headings => Serde(Headings::new(language)),
        words => Serde(&words),
        words_json => json::to_string(&words),
        style => String::from_iter(STYLES.iter().map(|&(_, source)| source)),
        imports => json::to_string(&BTreeMap::from_iter(imports)),
        ..own
    };
    let rendered = environment(language).and_then(|it| it.get_template(template)?.render(context));
    let mut page = rendered.expect("our templates fit their data") + "\n";
    // They come last and pass by the templates, since they are nearly all of the page.
    timelines.append_to(&mut page, run, findings)?;
    Ok(page + "</body>\n</html>\n")
}

fn environment(language: Language) -> Result<Environment<'static>, minijinja::Error> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    environment.add_filter("prose", prose);
    environment.add_filter("in_address", |id: &str| {
        utf8_percent_encode(id, IN_AN_ID).to_string()
    });
    environment.add_filter("cases", move |n: usize| say!(language, "finding.cases", n));
    environment.add_filter("rules", move |n: usize| {
        say!(language, "matrix.count.only_rules", n)
    });
    environment.add_filter("summary", move |id: &str| {
        catalogue::rule(id).says(language)
    });
    for (name, source) in TEMPLATES {
        environment.add_template(name, source)?;
    }
    Ok(environment)
}

/// One of our own sentences, in which backticks mark code.
fn prose(text: &str) -> Value {
    let parts = code_spans(text)
        .into_iter()
        .map(|(part, is_code)| match is_code {
            true => format!("<code>{}</code>", HtmlEscape(part)),
            false => HtmlEscape(part).to_string(),
        });
    Value::from_safe_string(parts.collect())
}
