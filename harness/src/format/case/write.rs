//! A case as YAML that reads like one written by hand.

use m2parity_engine::Action;
use serde::Deserialize;
use serde_json::Value;

use super::{Case, Step};
use crate::format::{json, yaml};

impl Step {
    /// On one line, without the arguments that have their default.
    pub fn to_yaml(&self) -> String {
        let mut step = json::to_value(self);
        let mut action = json::to_value(&self.action);
        for key in action
            .as_object()
            .map(|map| map.keys().cloned().collect::<Vec<_>>())
            .unwrap_or_default()
        {
            let mut without = action.clone();
            remove(&mut without, &key);
            if Action::deserialize(&without).is_ok_and(|read| read == self.action) {
                remove(&mut step, &key);
                action = without;
            }
        }
        yaml::inline(&step)
    }
}

fn remove(object: &mut Value, key: &str) {
    object.as_object_mut().map(|map| map.shift_remove(key));
}

impl Case {
    /// Leaves out what has its default.
    pub fn to_yaml(&self) -> String {
        let (case, defaults) = (json::to_value(self), json::to_value(&Self::new("", "", 0)));
        let mut text = String::new();
        for (key, value) in case
            .as_object()
            .into_iter()
            .flatten()
            .filter(|&(key, value)| key == "title" || *value != defaults[key])
        {
            let items: Vec<_> = match value {
                _ if key == "steps" => self.steps.iter().map(Step::to_yaml).collect(),
                Value::Array(items) if items.iter().all(Value::is_object) => {
                    items.iter().map(yaml::inline).collect()
                }
                _ => {
                    text += &format!("{key}: {}\n", yaml::inline(value));
                    continue;
                }
            };
            text += &format!("{key}:\n");
            text.extend(items.iter().map(|item| format!("  - {item}\n")));
        }
        text
    }
}
