//! Rewriting a TOML file that users edit, without losing their comments.

use toml_edit::{Array, DocumentMut, Item, TableLike, TomlError, Value};
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

/// The old text, changed only where the new one has other values. A comment whose place has gone
/// moves to the end.
pub fn rewrite_keeping(old: &str, new: &str) -> Result<String, TomlError> {
    let mut document: DocumentMut = old.parse()?;
    merge_tables(
        document.as_table_mut(),
        new.parse::<DocumentMut>()?.as_table(),
    );
    let mut text = document.to_string();
    let mut kept = comments(&text);
    for comment in comments(old) {
        match kept.iter().position(|other| *other == comment) {
            Some(index) => _ = kept.remove(index),
            None => text += &format!("{comment}\n"),
        }
    }
    Ok(text)
}

fn comments(text: &str) -> Vec<String> {
    let source = Source::new(text);
    let comments = source
        .lex()
        .filter(|token| token.kind() == TokenKind::Comment);
    let spelt = comments.map(|token| text[token.span().start()..token.span().end()].trim_end());
    spelt.map(Into::into).collect()
}

fn merge_tables(old: &mut dyn TableLike, new: &dyn TableLike) {
    let gone = old.iter().map(|(key, _)| key.to_owned());
    for key in Vec::from_iter(gone.filter(|key| !new.contains_key(key))) {
        old.remove(&key);
    }
    for (key, item) in new.iter() {
        match (old.get_mut(key), new.key(key)) {
            (Some(known), _) => merge_items(known, item),
            (None, Some(key)) => _ = old.entry_format(key).or_insert(item.clone()),
            (None, None) => {}
        }
    }
}

fn merge_items(old: &mut Item, new: &Item) {
    match (&mut *old, new) {
        (Item::Value(old), Item::Value(new)) => merge_values(old, new),
        (Item::Table(table), _) if let Some(new) = new.as_table_like() => {
            let length = table.len();
            merge_tables(table, new);
            // Shards add their cases in any order.
            if table.len() > length {
                table.sort_values();
            }
        }
        _ => *old = new.clone(),
    }
}

fn merge_values(old: &mut Value, new: &Value) {
    match (&mut *old, new) {
        (old, new) if are_equal(old, new) => {}
        (Value::Array(old), Value::Array(new)) if new.iter().all(Value::is_str) => {
            merge_lists(old, new);
        }
        (old, new) => {
            let decor = old.decor().clone();
            *old = new.clone();
            *old.decor_mut() = decor;
        }
    }
}

fn merge_lists(old: &mut Array, new: &Array) {
    old.retain(|item| new.iter().any(|other| are_equal(item, other)));
    for item in new {
        if !old.iter().any(|other| are_equal(item, other)) {
            old.push_formatted(item.clone());
        }
    }
}

fn are_equal(a: &Value, b: &Value) -> bool {
    let parsed = |value: &Value| {
        value
            .clone()
            .decorated("", "")
            .to_string()
            .parse::<toml::Value>()
            .ok()
    };
    parsed(a) == parsed(b)
}
