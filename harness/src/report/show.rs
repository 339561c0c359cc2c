//! A race or a motion as the client resolves it, in tables.

use m2parity_engine::resource::{
    Attack, Dropped, KnownClip, Length, MotionData, Pack, Race, SlotLookup, frames, pick_chances,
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
    let counts = [
        counted(race.modes.len(), "mode"),
        counted(race.slots().count(), "slot"),
        counted(race.model.body.len(), "body sphere"),
        counted(race.model.defending.len(), "defending sphere"),
    ];
    let name = paint(STRONG, format!("race {}", race.number));
    let heading = format!("{name}: {}\n", counts.join(", "));
    Ok(heading + &slots(pack, race)? + &attacks(race) + &dropped(race))
}

fn slots(pack: &Pack, race: &Race) -> Result<String> {
    let mut rows = Vec::new();
    for slot in race.slots() {
        for (index, (variant, chance)) in slot.iter().zip(pick_chances(slot)).enumerate() {
            let [travel, speed] = travel_and_speed(pack, &variant.data)?;
            rows.push([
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
    let header = [
        "slot", "variant", "weight", "chance", "length", "travel", "speed", "file",
    ];
    Ok(table(header, rows))
}

fn attacks(race: &Race) -> String {
    let mut rows = Vec::new();
    for (mode, motion) in &race.normal_attacks {
        rows.push([mode.to_string(), "normal".into(), motion.to_string()]);
    }
    for ((mode, combo_type), steps) in &race.combos {
        let chain = Vec::from_iter(steps.iter().map(ToString::to_string)).join(" > ");
        rows.push([mode.to_string(), format!("combo type {combo_type}"), chain]);
    }
    table(["mode", "attack", "motions"], rows)
}

fn dropped(race: &Race) -> String {
    let mut rows = Vec::new();
    for Dropped { file, origin, .. } in &race.dropped {
        rows.push([file.clone(), format!("{}:{}", origin.file, origin.line)]);
    }
    table(["not loaded (see `m2parity lint`)", "registered at"], rows)
}

/// Every variant of the slot that a request for `key` uses.
pub fn motion(pack: &Pack, race: &Race, key: Key) -> Result<String> {
    let lacks = |what: String| {
        let number = race.number;
        Kind::Usage.error(format!(
            "race {number} has no {what}; leave it out to list the slots"
        ))
    };
    let (mut parts, slot) = (Vec::new(), race.resolve(key));
    match race.look_up(key) {
        SlotLookup::Own(_) => {}
        SlotLookup::Parent(found) => parts.push(format!("{key} falls back to {found}\n")),
        SlotLookup::UnregisteredMode => return Err(lacks(format!("mode {}", key.mode))),
        SlotLookup::Missing => return Err(lacks(key.to_string())),
    }
    for (index, (variant, chance)) in slot.iter().zip(pick_chances(slot)).enumerate() {
        let title = paint(STRONG, format!("{} variant {index}", variant.key));
        let mut part = format!("{title}: weight {}, chance {chance}%\n", variant.weight);
        for (name, fact) in facts(pack, &variant.data)? {
            part += &format!("  {name:<13}{}\n", plain(fact));
        }
        if let Some(attack) = &variant.data.attack {
            part += &windows(attack);
        }
        parts.push(part + &cues(&variant.data));
    }
    Ok(parts.join("\n"))
}

fn facts(pack: &Pack, data: &MotionData) -> Result<Vec<(&'static str, String)>> {
    let length = pack.length(data)?;
    let lasts = format!(
        "{}; MotionDuration is {:.3} s",
        describe(length),
        data.duration
    );
    let frames = frames(length.seconds());
    let clock = if data.is_attack() {
        "follow the actor's clock"
    } else {
        "advance once per tick"
    };
    let mut facts = vec![
        ("file", data.file.to_string()),
        ("clip", data.clip.clone()),
        ("length", lasts),
        ("travel", describe_travel(pack, data)?),
        ("frames", format!("{frames}, which {clock}")),
    ];
    facts.extend(data.accumulation.map(|by| ("accumulation", fields(&by))));
    facts.extend(data.looping.map(|looping| ("loop", fields(&looping))));
    facts.extend(data.combo.map(|combo| ("combo", fields(&combo))));
    if let Some(attack) = &data.attack {
        let fact = format!(
            "motion_type {}, {}",
            attack.motion_type,
            fields(&attack.damage)
        );
        facts.push(("attack", fact));
    }
    Ok(facts)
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
    let mut cues = Vec::new();
    for event in &data.events {
        let time = format!("{:.3} s", event.time);
        cues.push((
            event.frame,
            time,
            event.kind().to_string(),
            fields(&event.effect),
        ));
    }
    for sound in &data.sounds {
        let kind = "sound script".into();
        cues.push((sound.frame, String::new(), kind, sound.file.clone()));
    }
    cues.sort_by_key(|&(frame, ..)| frame);
    let rows = cues
        .into_iter()
        .map(|(frame, time, kind, details)| [frame.to_string(), time, kind, details]);
    table(["frame", "time", "event", "details"], rows)
}
