//! Refusing a stated record or state that no trace could have. With `count: 0` it would always
//! hold, and otherwise it would blame the port. What a trace can have is read off the schemas.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use m2parity_engine::{Field, Key, Mode, Motion, Record, State, UnknownName};
use m2parity_replication::News;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value};

use crate::format::case::scenario::{Answered, Command};

/// One way for an object to look: the schema of each of its keys.
type Form = BTreeMap<String, Value>;

static RECORDS: LazyLock<Vec<Form>> = LazyLock::new(|| {
    let mut answers = forms_of::<Answered>();
    let commands = forms_of::<Command>().into_iter();
    let commands = Vec::from_iter(commands.map(|command| command["do"].clone()));
    answers[0].insert("do".into(), serde_json::json!({ "anyOf": commands }));
    [forms_of::<Record>(), forms_of::<News>(), answers].concat()
});

static STATE: LazyLock<Form> = LazyLock::new(|| forms_of::<State>().remove(0));

pub(super) fn check_record(record: &Map<String, Value>) -> Result<(), String> {
    let Some(kind) = record.get("type") else {
        return Err("`record` needs a `type`".into());
    };
    let all_types = RECORDS.iter().map(|form| &form["type"]);
    check_value("record type", "type", kind, all_types.collect())?;
    let is_of_type = |form: &&Form| fits(&form["type"], kind);
    let forms: Vec<_> = RECORDS.iter().filter(is_of_type).collect();
    for (key, value) in record {
        let schemas: Vec<_> = forms.iter().filter_map(|form| form.get(key)).collect();
        if schemas.is_empty() {
            let known = forms.iter().flat_map(|form| form.keys());
            return Err(UnknownName::among("record field", key, known).to_string());
        }
        check_value("value", key, value, schemas)?;
    }
    if !forms.iter().any(|form| has_all(form, record)) {
        return Err(format!("no record of type {kind} has all of these at once"));
    }
    Ok(())
}

pub(super) fn check_state(field: Field, value: &Value) -> Result<(), String> {
    let key: &str = field.into();
    check_value("value", key, value, vec![&STATE[key]])
}

/// The value has to fit one of the schemas.
fn check_value(
    what: &'static str,
    key: &str,
    value: &Value,
    schemas: Vec<&Value>,
) -> Result<(), String> {
    let choices: Vec<_> = schemas.into_iter().flat_map(choices_in).collect();
    let words: Vec<_> = choices.iter().flat_map(|choice| words_of(choice)).collect();
    if choices.iter().any(|choice| fits(choice, value)) {
        return check_spelling(key, value, !words.is_empty());
    }
    if let (Some(text), false) = (value.as_str(), words.is_empty()) {
        return Err(format!(
            "`{key}`: {}",
            UnknownName::among(what, text, words)
        ));
    }
    let mut wanted = Vec::from_iter(choices.into_iter().flat_map(describe));
    wanted.sort_unstable();
    wanted.dedup();
    Err(format!(
        "`{key}` is never {value}; write {}",
        wanted.join(", or ")
    ))
}

/// A case may spell these in ways that a trace does not.
fn check_spelling(key: &str, value: &Value, is_word: bool) -> Result<(), String> {
    let text = value.as_str().unwrap_or_default();
    let form = match key {
        _ if value.is_null() => return Ok(()),
        "mode" if Mode::from_trace(text).is_none() => "a mode's name, such as GENERAL",
        "motion" if is_word && Motion::from_trace(text).is_none() => "a name, such as SKILL_1",
        "motion" if !is_word && Key::from_trace(text).is_none() => "a key, such as GENERAL/WAIT",
        "file" if text.contains(|it: char| it == '\\' || it.is_ascii_uppercase()) => {
            "a path in lower case, with `/`"
        }
        _ => return Ok(()),
    };
    Err(format!("`{key}` is never {value}; write {form}"))
}

fn forms_of<T: JsonSchema>() -> Vec<Form> {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    forms_in(
        settings
            .into_generator()
            .into_root_schema_for::<T>()
            .as_value(),
    )
}

/// A schema's own keys, together with those of each of its alternatives.
fn forms_in(schema: &Value) -> Vec<Form> {
    let own = schema["properties"]
        .as_object()
        .cloned()
        .unwrap_or_default();
    let mut forms: Vec<Form> = alternatives(schema).flat_map(forms_in).collect();
    if forms.is_empty() {
        forms.push(Form::new());
    }
    for form in &mut forms {
        form.extend(own.clone());
    }
    forms
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn alternatives(schema: &Value) -> impl Iterator<Item = &Value> {
    items(&schema["oneOf"]).chain(items(&schema["anyOf"]))
}

/// The schemas without alternatives that it comes down to.
fn choices_in(schema: &Value) -> Vec<&Value> {
    let choices: Vec<_> = alternatives(schema).flat_map(choices_in).collect();
    if choices.is_empty() {
        vec![schema]
    } else {
        choices
    }
}

fn words_of(choice: &Value) -> Vec<&str> {
    let listed = items(&choice["enum"]).chain([&choice["const"]]);
    listed.filter_map(Value::as_str).collect()
}

fn types_of(choice: &Value) -> Vec<&str> {
    let listed = items(&choice["type"]).chain([&choice["type"]]);
    listed.filter_map(Value::as_str).collect()
}

fn has_all(form: &Form, object: &Map<String, Value>) -> bool {
    let has = |(key, value)| form.get(key).is_some_and(|schema| fits(schema, value));
    object.iter().all(has)
}

fn fits(schema: &Value, value: &Value) -> bool {
    let choices = choices_in(schema);
    choices.iter().any(|choice| fits_choice(choice, value))
}

fn fits_choice(choice: &Value, value: &Value) -> bool {
    let (words, types) = (words_of(choice), types_of(choice));
    match value {
        Value::Null => types.contains(&"null"),
        Value::Bool(_) => types.contains(&"boolean"),
        Value::Number(number) => {
            let number = number.as_f64().unwrap_or_default();
            let least = choice["minimum"].as_f64().unwrap_or(f64::MIN);
            let is_whole = number.fract() == 0.0 && number >= least;
            types.contains(&"number") || types.contains(&"integer") && is_whole
        }
        Value::String(text) if !words.is_empty() => words.contains(&text.as_str()),
        // A mode or a motion without a name is its number, as text.
        Value::String(text) if types.contains(&"integer") => {
            types.contains(&"string") && text.parse::<u16>().is_ok()
        }
        Value::String(_) => types.contains(&"string"),
        Value::Array(list) => {
            let length = choice["maxItems"].as_u64().unwrap_or(list.len() as u64);
            let item = |index: usize| choice["prefixItems"].get(index).unwrap_or(&choice["items"]);
            let all_fit = list
                .iter()
                .enumerate()
                .all(|(index, it)| fits(item(index), it));
            types.contains(&"array") && list.len() as u64 == length && all_fit
        }
        // Inside a record, an object is compared whole.
        Value::Object(object) => {
            let mut required = items(&choice["required"]).filter_map(Value::as_str);
            let fits_key = |(key, value): (&String, &Value)| {
                let schema = choice["properties"].get(key);
                schema.is_none_or(|schema| fits(schema, value))
            };
            types.contains(&"object")
                && required.all(|key| object.contains_key(key))
                && object.iter().all(fits_key)
        }
    }
}

fn describe(choice: &Value) -> Vec<&'static str> {
    if !words_of(choice).is_empty() {
        return vec!["a name"];
    }
    let in_words = |name| match name {
        "null" => "null",
        "boolean" => "true or false, without quotes",
        "integer" => "a whole number",
        "number" => "a number",
        "string" => "text",
        "array" if choice["maxItems"] == 3 => "a point, [x, y, z]",
        _ => "all of it as a trace has it",
    };
    types_of(choice).into_iter().map(in_words).collect()
}
