//! A pack's `clips.yaml`: the length and travel of clips whose files are absent or unreadable.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use m2parity_engine::Vec3;
use m2parity_engine::resource::{Clip, ClipList, KnownClip, normalise};
use serde::Deserialize;
use serde::de::{self, value::MapAccessDeserializer};

use super::json;
use super::yaml::{self, Segment};
use crate::{Kind, Result};

pub const FILE: &str = "clips.yaml";

const HEADER: &str = "# Each clip's length in seconds and its travel; null is a missing clip.\n";

/// The clips that a list's text gives, by normalised path.
pub fn parse(text: &str, file: &Path) -> Result<ClipList> {
    let listed: Option<yaml::Pairs<String, Listed>> = yaml::parse(text, file)?;
    let mut clips = ClipList::new();
    for (path, Listed(clip)) in listed.into_iter().flat_map(|pairs| pairs.0) {
        let earlier = clips.insert(normalise(&path), clip);
        let is_repeated = earlier.is_some_and(|earlier| earlier != clip);
        let repeated = is_repeated.then_some("is listed twice, with different values");
        if let Some(cause) = flaw_of(clip).or(repeated) {
            let error = Kind::Resource.error(format!("`{path}` {cause}"));
            let line = yaml::line_of(text, &[Segment::Key(&path)]);
            return Err(error.in_file(file).at_line(line));
        }
    }
    Ok(clips)
}

fn flaw_of(clip: KnownClip) -> Option<&'static str> {
    let length = clip.length()?;
    if !length.is_finite() || length < 0.0 {
        return Some("needs a length in seconds, 0 or more");
    }
    if let KnownClip::Whole(clip) = clip
        && let Some(travel) = clip.travel
        && !<[f32; 3]>::from(travel).into_iter().all(f32::is_finite)
    {
        return Some("needs a travel of three finite numbers, or null");
    }
    None
}

/// What follows a clip's path on its line.
pub fn spell(clip: KnownClip) -> String {
    match clip {
        KnownClip::Missing => "null".into(),
        KnownClip::LengthOnly(length) => length.to_string(),
        KnownClip::Whole(Clip { length, travel }) => {
            format!("{{ length: {length}, travel: {} }}", spell_travel(travel))
        }
    }
}

pub fn spell_travel(travel: Option<Vec3>) -> String {
    // Adding 0 turns -0 into 0, which YAML would read as an integer.
    match travel.map(|travel| travel.map(|coordinate| coordinate + 0.0)) {
        Some(Vec3 { x, y, z }) => format!("[{x}, {y}, {z}]"),
        None => "null".into(),
    }
}

/// The text of a new list.
pub fn to_yaml(clips: &BTreeMap<String, KnownClip>) -> String {
    edit(HEADER, clips)
}

/// A list's text with these clips changed or added, and all else as it was, comments included.
pub fn with_changes(
    text: &str,
    changes: &BTreeMap<String, KnownClip>,
    file: &Path,
) -> Result<String> {
    let mut wanted = parse(text, file)?;
    wanted.extend(changes.clone());
    let edited = edit(text, changes);
    if parse(&edited, file).is_ok_and(|listed| listed == wanted) {
        return Ok(edited);
    }
    // The list is not written a clip to a line, as with JSON.
    if !text.contains('#') {
        return Ok(to_yaml(&wanted.into_iter().collect()));
    }
    let cause = "this list cannot be changed without losing its comments; \
                 write each clip on a line of its own, without anchors";
    Err(Kind::Resource.error(cause).in_file(file))
}

fn edit(text: &str, changes: &BTreeMap<String, KnownClip>) -> String {
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut to_add = changes.clone();
    let mut lines = Vec::new();
    let (mut key_indent, mut is_in_old_value) = (None, false);
    for line in text.lines() {
        let content = line.trim_start();
        let indent = &line[..line.len() - content.len()];
        if content.is_empty() || content.starts_with(['#', '%']) || content.starts_with("---") {
            lines.push(line.to_owned());
        } else if indent.len() <= key_indent.get_or_insert(indent).len() {
            let changed = split_key(line).and_then(|(path, key, value)| {
                let clip = changes.get(&path)?;
                to_add.remove(&path);
                Some(format!("{key}: {}{}", spell(*clip), comment_in(value)))
            });
            is_in_old_value = changed.is_some();
            lines.push(changed.unwrap_or_else(|| line.to_owned()));
        } else if !is_in_old_value {
            lines.push(line.to_owned());
        } else if line.contains('#') {
            lines.push(comment_in(line).to_owned());
        }
    }
    let indent = key_indent.unwrap_or_default();
    for (path, clip) in to_add {
        let path = json::to_string(&path);
        lines.push(format!("{indent}{path}: {}", spell(clip)));
    }
    lines.join(line_end) + line_end
}

/// The clip that a line lists, its key as the line spells it, and the rest after the colon.
fn split_key(line: &str) -> Option<(String, &str, &str)> {
    line.match_indices(':').find_map(|(colon, _)| {
        let (key, rest) = (&line[..colon], &line[colon + 1..]);
        if !rest.is_empty() && !rest.starts_with([' ', '\t']) {
            return None;
        }
        let path: String = yaml::parse(key, Path::new(FILE)).ok()?;
        Some((normalise(&path), key, rest))
    })
}

/// A value's comment with the space before it. No value holds text, so any `#` starts one.
fn comment_in(value: &str) -> &str {
    let before = value.split('#').next().unwrap_or(value);
    if before.len() == value.len() {
        return "";
    }
    &value[before.trim_end().len()..]
}

struct Listed(KnownClip);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LengthAndTravel {
    length: f32,
    // Naming the function makes the key required, where serde would take its absence for null.
    #[serde(deserialize_with = "Option::deserialize")]
    travel: Option<Vec3>,
}

impl<'de> Deserialize<'de> for Listed {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ListedVisitor).map(Self)
    }
}

struct ListedVisitor;

impl<'de> de::Visitor<'de> for ListedVisitor {
    type Value = KnownClip;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a length in seconds, `{ length: 0.6, travel: [0, -300, 0] }` or null")
    }

    fn visit_unit<E>(self) -> Result<KnownClip, E> {
        Ok(KnownClip::Missing)
    }

    fn visit_f64<E>(self, seconds: f64) -> Result<KnownClip, E> {
        Ok(KnownClip::LengthOnly(seconds as f32))
    }

    fn visit_u64<E>(self, seconds: u64) -> Result<KnownClip, E> {
        Ok(KnownClip::LengthOnly(seconds as f32))
    }

    fn visit_i64<E>(self, seconds: i64) -> Result<KnownClip, E> {
        Ok(KnownClip::LengthOnly(seconds as f32))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<KnownClip, A::Error> {
        let LengthAndTravel { length, travel } =
            LengthAndTravel::deserialize(MapAccessDeserializer::new(map))?;
        Ok(KnownClip::Whole(Clip { length, travel }))
    }
}
