//! A race or a motion as the client resolves it, in tables.

use m2parity_engine::resource::{
    Attack, KnownClip, Length, MotionData, Pack, Race, frames, pick_chances,
};
use m2parity_engine::{Key, Vec3};
use tabled::builder::Builder;
use tabled::settings::Style;

use super::style::{STRONG, paint, plain};
use crate::format::json;
use crate::words::counted;
use crate::{Kind, Result};

/// Nothing for a table without rows.
fn table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let mut builder = Builder::new();
    builder.push_record(header);
    rows.into_iter()
        .for_each(|row| builder.push_record(row.map(plain)));
    if builder.count_records() == 1 {
        return String::new();
    }
    let text = builder.build().with(Style::psql()).to_string();
    text.lines()
        .fold("\n".into(), |table, line| table + line.trim_end() + "\n")
}

fn describe(length: Length) -> String {
    match length {
        Length::Clip(seconds) => format!("{seconds:.3} s"),
        Length::StandIn(seconds) => format!("{seconds:.3} s (stand-in)"),
        Length::Missing => "0 s (no clip)".into(),
    }
}

/// How far a motion carries an actor over the ground, and how fast at speed 1.
fn travel_and_speed(pack: &Pack, data: &MotionData) -> Result<[String; 2]> {
    let clip = pack.clip(data)?.unwrap_or_default();
    let distance = clip.travel.map_or(0.0, |travel| travel.flat().length());
    if distance < 0.5 || clip.length == 0.0 {
        return Ok(Default::default());
    }
    let speed = format!("{:.0} cm/s", distance / clip.length);
    Ok([
        format!("{distance:.0} cm{}", travel_basis(pack, data)?),
        speed,
    ])
}

fn travel_basis(pack: &Pack, data: &MotionData) -> Result<&'static str> {
    Ok(match pack.known_clip(&data.clip)? {
        Some(KnownClip::Whole(_) | KnownClip::Missing) => "",
        Some(KnownClip::LengthOnly(_)) | None => " (stand-in)",
    })
}

fn describe_travel(pack: &Pack, data: &MotionData) -> Result<String> {
    let basis = travel_basis(pack, data)?;
    let Some(Vec3 { x, y, z }) = pack.clip(data)?.and_then(|clip| clip.travel) else {
        return Ok(format!("none{basis}"));
    };
    let [_, speed] = travel_and_speed(pack, data)?;
    let text = format!("{x:.2} {y:.2} {z:.2}{basis}, {speed}");
    Ok(text.trim_end_matches(", ").into())
}

pub fn race(pack: &Pack, race: &Race) -> Result<String> {
    let mut slots = Vec::new();
    for slot in race.slots() {
        for (index, (variant, chance)) in slot.iter().zip(pick_chances(slot)).enumerate() {
            let [travel, speed] = travel_and_speed(pack, &variant.data)?;
            slots.push([
                variant.key.to_string(),
                index.to_string(),
                variant.weight.to_string(),
                format!("{chance}%"),
                describe(pack.length(&variant.data)?),
                travel,
                speed,
                variant.data.file.to_string(),
            ]);
        }
    }
    let normal = race
        .normal_attacks
        .iter()
        .map(|(mode, motion)| [mode.to_string(), "normal".into(), motion.to_string()]);
    let combos = race.combos.iter().map(|((mode, combo_type), steps)| {
        let steps: Vec<_> = steps.iter().map(ToString::to_string).collect();
        [
            mode.to_string(),
            format!("combo type {combo_type}"),
            steps.join(" > "),
        ]
    });
    let dropped = race.dropped.iter().map(|dropped| {
        [
            dropped.file.clone(),
            format!("{}:{}", dropped.origin.file, dropped.origin.line),
        ]
    });
    Ok(format!(
        "{}: {}, {}, {}, {}\n{}{}{}",
        paint(STRONG, format!("race {}", race.number)),
        counted(race.modes.len(), "mode"),
        counted(race.slots().count(), "slot"),
        counted(race.model.body.len(), "body sphere"),
        counted(race.model.defending.len(), "defending sphere"),
        table(
            [
                "slot", "variant", "weight", "chance", "length", "travel", "speed", "file"
            ],
            slots
        ),
        table(["mode", "attack", "motions"], normal.chain(combos)),
        table(
            ["not loaded (see `m2parity lint`)", "registered at"],
            dropped
        ),
    ))
}

/// Every variant of the slot that a request for `key` uses.
pub fn motion(pack: &Pack, race: &Race, key: Key) -> Result<String> {
    let slot = race.resolve(key);
    let Some(first) = slot.first() else {
        let lack = if race.modes.contains(&key.mode) {
            key.to_string()
        } else {
            format!("mode {}", key.mode)
        };
        return Err(Kind::Usage.error(format!(
            "race {} has no {lack}; leave it out to list the slots",
            race.number
        )));
    };
    let mut parts =
        Vec::from_iter((first.key != key).then(|| format!("{key} falls back to {}\n", first.key)));
    for (index, (variant, chance)) in slot.iter().zip(pick_chances(slot)).enumerate() {
        let (data, length) = (&*variant.data, pack.length(&variant.data)?);
        let clock = if data.is_attack() {
            "follow the actor's clock"
        } else {
            "advance once per tick"
        };
        let facts = [
            ("file", data.file.to_string()),
            ("clip", data.clip.clone()),
            (
                "length",
                format!(
                    "{}; MotionDuration is {:.3} s",
                    describe(length),
                    data.duration
                ),
            ),
            ("travel", describe_travel(pack, data)?),
            (
                "frames",
                format!("{}, which {clock}", frames(length.seconds())),
            ),
        ];
        let optional = [
            data.accumulation.map(|by| ("accumulation", fields(&by))),
            data.looping.map(|looping| ("loop", fields(&looping))),
            data.combo.map(|combo| ("combo", fields(&combo))),
            data.attack.as_ref().map(|it| {
                (
                    "attack",
                    format!("motion_type {}, {}", it.motion_type, fields(&it.damage)),
                )
            }),
        ];
        let title = paint(STRONG, format!("{} variant {index}", variant.key));
        let mut part = format!("{title}: weight {}, chance {chance}%\n", variant.weight);
        for (name, fact) in facts.into_iter().chain(optional.into_iter().flatten()) {
            part += &format!("  {name:<13}{}\n", plain(fact));
        }
        parts.push(part + &data.attack.as_ref().map(windows).unwrap_or_default() + &cues(data));
    }
    Ok(parts.join("\n"))
}

/// Named as `describe_motion` names them.
fn fields(value: &impl serde::Serialize) -> String {
    match json::to_value(value) {
        serde_json::Value::Object(fields) => {
            Vec::from_iter(fields.iter().map(|(name, value)| format!("{name} {value}"))).join(", ")
        }
        other => other.to_string(),
    }
}

fn windows(attack: &Attack) -> String {
    let rows = attack.windows.iter().enumerate().map(|(index, window)| {
        let swept = window.samples.first().zip(window.samples.last());
        [
            index.to_string(),
            window.samples.len().to_string(),
            swept.map_or("never".into(), |(first, last)| {
                format!("{:.3} to {:.3} s", first.time, last.time)
            }),
            format!("{:.3} to {:.3} s", window.start, window.end),
            window.bone.clone(),
        ]
    });
    table(
        [
            "hit window",
            "samples",
            "sweeps",
            "declared (unused)",
            "bone",
        ],
        rows,
    )
}

/// Events and sounds in the order in which they fire (event.order).
fn cues(data: &MotionData) -> String {
    let events = data.events.iter().map(|it| {
        (
            it.frame,
            format!("{:.3} s", it.time),
            it.kind().to_string(),
            fields(&it.effect),
        )
    });
    let sounds = data.sounds.iter().map(|sound| {
        (
            sound.frame,
            String::new(),
            "sound script".into(),
            sound.file.clone(),
        )
    });
    let mut cues: Vec<_> = events.chain(sounds).collect();
    cues.sort_by_key(|&(frame, ..)| frame);
    let rows = cues
        .into_iter()
        .map(|(frame, time, kind, details)| [frame.to_string(), time, kind, details]);
    table(["frame", "time", "event", "details"], rows)
}
