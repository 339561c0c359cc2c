use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use super::Language::{En, ZhCn};
use super::catalogue::{ENTRIES, add_table};
use super::phrase::next_placeholder;
use super::{Phrase, phrase};

/// Topics whose keys are made from ids, or that the page takes whole. Their users test them.
const LOOKED_UP: [&str; 6] = [
    "lint-code.",
    "area.",
    "dimension.",
    "mistake.",
    "page.",
    "rule.",
];

fn placeholders(mut text: &str) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    while let Some((_, placeholder, after)) = next_placeholder(text) {
        names.extend(placeholder.split(':').next());
        text = after;
    }
    names
}

/// The harness's code, without comments and without the macros' own definitions.
fn code_under(path: &Path) -> String {
    if path.is_dir() {
        let entries = fs::read_dir(path).unwrap();
        return entries
            .map(|entry| code_under(&entry.unwrap().path()))
            .collect();
    }
    let is_code = path.extension().is_some_and(|ending| ending == "rs");
    if !is_code || path.ends_with("words/phrase.rs") || path.ends_with("words/tests.rs") {
        return String::new();
    }
    let text = fs::read_to_string(path).unwrap();
    text.lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .collect()
}

/// A macro's arguments, from just after its opening bracket.
fn arguments(code: &str) -> Vec<&str> {
    let mut arguments = Vec::new();
    let (mut start, mut depth, mut is_quoted) = (0, 0, false);
    for (index, character) in code.char_indices() {
        match character {
            '"' if !code[..index].ends_with('\\') => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' if depth > 0 => depth -= 1,
            ',' | ')' if depth == 0 => {
                arguments.push(code[start..index].trim());
                start = index + 1;
                if character == ')' {
                    break;
                }
            }
            _ => {}
        }
    }
    arguments.retain(|argument| !argument.is_empty());
    arguments
}

/// The key and the names of the arguments, for each use of either macro.
fn uses(code: &str) -> Vec<(&str, BTreeSet<&str>)> {
    let mut uses = Vec::new();
    for (opening, key_place) in [("phrase!(", 0), ("say!(", 1)] {
        for (index, _) in code.match_indices(opening) {
            let arguments = arguments(&code[index + opening.len()..]);
            let names = arguments[key_place + 1..]
                .iter()
                .map(|argument| argument.split('=').next().unwrap().trim());
            uses.push((arguments[key_place].trim_matches('"'), names.collect()));
        }
    }
    uses
}

#[test]
fn neither_language_lacks_a_key() {
    for (key, entry) in ENTRIES.iter() {
        assert!(!entry.text(En).is_empty(), "{key} has no English");
        assert!(!entry.text(ZhCn).is_empty(), "{key} has no Chinese");
        let is_sentence = entry.text(En).ends_with('.');
        assert!(
            !is_sentence || !entry.text(ZhCn).is_ascii(),
            "{key} is not translated"
        );
    }
    let lacking = toml::from_str(r#"title = ["English only"]"#).unwrap();
    let refusal = add_table("page", lacking, &mut BTreeMap::new()).unwrap_err();
    assert_eq!(refusal, "`page.title` needs an English and a Chinese text");
}

#[test]
fn the_code_and_the_catalogue_have_the_same_keys_and_placeholders() {
    let code = code_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("harness/src"));
    let uses = uses(&code);
    for (key, names) in &uses {
        let wanted = &placeholders(En.text(key)) | &placeholders(ZhCn.text(key));
        assert_eq!(*names, wanted, "the arguments of {key}");
    }
    for key in ENTRIES.keys() {
        let is_looked_up = LOOKED_UP.iter().any(|topic| key.starts_with(topic));
        assert!(
            is_looked_up || uses.iter().any(|(used, _)| used == key),
            "nothing says {key}"
        );
    }
}

#[test]
fn placeholders_take_numbers_plurals_and_other_phrases() {
    let filled = |count: u32, language| {
        let phrase: Phrase = phrase!("", count, what = phrase!("common.nothing"));
        phrase.fill("{count} {count:case gives|cases give} {what}", language)
    };
    assert_eq!(filled(1, En), "1 case gives nothing");
    assert_eq!(filled(0, En), "0 cases give nothing");
    assert_eq!(filled(2, ZhCn), "2 cases give 无");
}

#[test]
fn braces_in_an_argument_stay_text() {
    let phrase = phrase!("", title = "{tick}", tick = 3);
    assert_eq!(phrase.fill("{title} at {tick}", En), "{tick} at 3");
}
