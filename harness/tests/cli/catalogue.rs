//! The catalogue, the docs, the engine and the cases' labels say the same.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use m2parity::engine::{Branch, Mistake, Mistakes};
use m2parity::internals::coverage::reached_by;
use m2parity::internals::{CATALOGUE, Language, Suite};

use crate::support::repository;

fn ids() -> BTreeSet<&'static str> {
    CATALOGUE.rules.iter().map(|rule| &*rule.id).collect()
}

fn text_under(folder: &Path, is_wanted: &dyn Fn(&Path) -> bool) -> String {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let text = |path: &Path| {
        if path.is_dir() {
            text_under(path, is_wanted)
        } else if is_wanted(path) {
            fs::read_to_string(path).unwrap()
        } else {
            String::new()
        }
    };
    paths.map(|path| text(&path)).collect()
}

#[test]
fn the_docs_define_each_rule_of_the_catalogue_and_no_other() {
    let docs = text_under(&repository("docs"), &|path| {
        path.extension().is_some_and(|extension| extension == "md")
    });
    let is_id = |word: &&str| {
        word.split('.').filter(|part| !part.is_empty()).count() == 2
            && word
                .chars()
                .all(|c| c.is_ascii_lowercase() || ".-".contains(c))
    };
    assert_eq!(BTreeSet::from_iter(docs.split("**").filter(is_id)), ids());
    assert_eq!(ids().len(), CATALOGUE.rules.len(), "an id is listed twice");
}

#[test]
fn each_rule_has_its_rows_and_both_statements() {
    for rule in &CATALOGUE.rules {
        assert!(CATALOGUE.areas.contains(&rule.area), "{}", rule.id);
        assert!(
            rule.dimensions
                .iter()
                .all(|id| CATALOGUE.dimensions.contains(id)),
            "{}",
            rule.id
        );
        assert!(
            !rule.says(Language::En).is_empty() && !rule.says(Language::ZhCn).is_ascii(),
            "{}",
            rule.id
        );
    }
}

#[test]
fn the_engine_reports_every_rule_of_the_client_and_uses_every_branch_and_mistake() {
    let reported = BTreeSet::from_iter(
        Branch::all()
            .filter(|branch| !branch.is_declined())
            .map(Branch::rule),
    );
    let captured = CATALOGUE
        .rules
        .iter()
        .filter(|rule| rule.evidence == Default::default());
    assert!(
        reported.is_subset(&ids())
            && reported.is_superset(&captured.map(|rule| &*rule.id).collect())
    );

    let code = text_under(&repository("engine/src"), &|path| {
        !path.ends_with("rule.rs")
            && !path.ends_with("branches.rs")
            && !path.ends_with("mistake.rs")
    });
    for branch in Branch::all() {
        assert!(
            code.contains(&format!("\"{}\"", branch.name())),
            "nothing reaches {branch:?}"
        );
    }
    for &mistake in Mistake::ALL {
        assert!(
            reported.contains(mistake.about().rule)
                && code.contains(&format!("Mistake::{mistake:?})")),
            "{mistake}"
        );
    }
}

#[test]
fn each_label_is_a_rule_that_its_case_reaches() {
    let suite = Suite::built_in(Default::default()).unwrap();
    let mut wrong = BTreeMap::<_, Vec<_>>::new();
    for file in suite
        .ids()
        .into_iter()
        .map(|id| suite.case(id).unwrap())
        .filter(|file| !file.case.rules.is_empty())
    {
        assert!(
            file.case.rules.iter().all(|label| ids().contains(&**label)),
            "{}",
            file.id
        );
        // The other rules are not the engine's to reach.
        let labels = file
            .case
            .rules
            .iter()
            .filter(|label| Branch::all().any(|branch| branch.rule() == *label));
        for label in labels {
            let reached = reached_by(
                &file,
                suite.assets(&file).unwrap().pack.clone(),
                Mistakes::NONE,
            )
            .unwrap();
            if !reached
                .iter()
                .any(|branch| branch.rule() == label && !branch.is_declined())
            {
                wrong
                    .entry(file.id.clone())
                    .or_default()
                    .push(label.clone());
            }
        }
    }
    assert_eq!(wrong, CATALOGUE.wrong_labels);
}

#[test]
fn the_words_have_each_rule_and_row_and_no_other() {
    let keys = |topic| BTreeSet::from_iter(Language::En.topic(topic).into_keys());
    assert_eq!(keys("rule"), ids());
    for (topic, rows) in [
        ("area", &CATALOGUE.areas),
        ("dimension", &CATALOGUE.dimensions),
    ] {
        let wanted: Vec<_> = rows
            .iter()
            .flat_map(|id| [format!("{id}.name"), format!("{id}.says")])
            .collect();
        assert_eq!(keys(topic), wanted.iter().map(String::as_str).collect());
    }
}
