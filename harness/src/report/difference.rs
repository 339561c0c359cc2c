//! A difference in plain words, such as "hero starts GENERAL/WAIT 6 ticks late".

use m2parity_engine::{Field, RecordType};

use crate::format::json;
use crate::format::trace::Line;
use crate::judge::compare::{Claim, Difference, Mismatch, Reading, Shape, Signal};
use crate::words::{Language, Phrase, phrase, say};

/// The most of a value that a sentence shows.
const VALUE_CHARS: usize = 90;

/// Without its tick, a capital or a full stop.
pub fn in_words(difference: &Difference, language: Language) -> String {
    let sentence = match (&difference.signal, difference.record()) {
        (_, Some(record)) => of_record(difference, record, language),
        (Signal::State(field), _) => of_state(difference, *field, language),
        (Signal::Ticks, _) => {
            let [expected, actual] = values(difference, language);
            phrase!("difference.ticks", expected, actual)
        }
        (Signal::Claim(claim), _) => of_claim(difference, claim.name(), language),
        (Signal::Record(_), _) => {
            of_claim(difference, phrase!("difference.claim.record"), language)
        }
    };
    sentence.words(language)
}

fn values(difference: &Difference, language: Language) -> [String; 2] {
    difference.sides().map(|side| match side {
        None => say!(language, "common.nothing"),
        Some(value) => {
            let value = value.replace('"', "");
            match value.char_indices().nth(VALUE_CHARS) {
                Some((end, _)) => format!("{}…", &value[..end]),
                None => value,
            }
        }
    })
}

fn of_state(difference: &Difference, field: Field, language: Language) -> Phrase {
    let actor = difference.actor.as_deref().unwrap_or_default();
    let [expected, actual] = values(difference, language);
    match difference.shape {
        Shape::Missing => phrase!("difference.state.missing", actor, field),
        Shape::Extra => phrase!("difference.state.extra", actor, field),
        Shape::Late(n) => phrase!("difference.state.late", actor, field, expected, n),
        Shape::Early(n) => phrase!("difference.state.early", actor, field, actual, n),
        _ => phrase!("difference.state.wrong", actor, field, expected, actual),
    }
}

fn of_record(difference: &Difference, record: &Line, language: Language) -> Phrase {
    let (actor, does) = (actor_of(record, language), what_it_does(record));
    let subjects = match &difference.actual {
        Some(Reading::Record(line)) => line,
        _ => record,
    };
    match &difference.shape {
        Shape::Missing => phrase!("difference.missing", actor, does),
        Shape::Extra => phrase!("difference.extra", actor, does),
        Shape::Late(n) => phrase!("difference.late", actor, does, n),
        Shape::Early(n) => phrase!("difference.early", actor, does, n),
        Shape::Swapped => {
            let (other, other_does) = (actor_of(subjects, language), what_it_does(subjects));
            phrase!("difference.swapped", actor, does, other, other_does)
        }
        Shape::WrongValue => phrase!("difference.unreadable", actor),
        Shape::WrongField(mismatch) => {
            let [expected, actual] = values(difference, language);
            let subject_does = what_it_does(subjects);
            if subject_does != does && is_named_in(&does, mismatch) {
                return phrase!("difference.replaced", actor, does = subject_does, expected);
            }
            let field = format!("{}{}", mismatch.field, mismatch.within);
            phrase!(
                "difference.wrong_field",
                actor,
                does,
                field,
                expected,
                actual
            )
        }
    }
}

fn is_named_in(does: &Phrase, mismatch: &Mismatch) -> bool {
    does.arguments
        .iter()
        .any(|(name, _)| *name == mismatch.field)
}

fn actor_of(record: &Line, language: Language) -> String {
    match record
        .fields()
        .get("actor")
        .and_then(|actor| actor.as_str())
    {
        Some(actor) => actor.into(),
        None => say!(language, "difference.port"),
    }
}

fn what_it_does(record: &Line) -> Phrase {
    let fields = record.fields();
    let field = |name| match fields.get(name) {
        Some(serde_json::Value::String(text)) => text.clone(),
        other => json::to_string(&other.and_then(|it| it.as_f64()).map(|it| it as f32)),
    };
    let Some(kind) = record.kind else {
        return phrase!("difference.does.unknown", kind = field("type"));
    };
    let (motion, file) = (field("motion"), field("file"));
    match kind {
        RecordType::Pick => phrase!("difference.does.pick", motion),
        RecordType::Play => phrase!("difference.does.play", motion),
        RecordType::Hold => phrase!("difference.does.hold"),
        RecordType::Rewind => phrase!("difference.does.rewind"),
        RecordType::Event => {
            phrase!(
                "difference.does.event",
                kind = field("kind"),
                index = field("index")
            )
        }
        RecordType::Effect => phrase!("difference.does.effect", file),
        RecordType::EffectEnd => phrase!("difference.does.effect_end", file),
        RecordType::Fly => phrase!("difference.does.fly", file),
        RecordType::Shake => phrase!("difference.does.shake"),
        RecordType::Sound => phrase!("difference.does.sound", file),
        RecordType::Hit => phrase!("difference.does.hit", victim = field("victim")),
        RecordType::Notify => phrase!("difference.does.notify", what = field("what")),
        RecordType::Result => phrase!("difference.does.result", step = field("do")),
        RecordType::Despawn => phrase!("difference.does.despawn"),
        RecordType::Race => phrase!("difference.does.race", race = field("race")),
        RecordType::Slot => phrase!("difference.does.slot", race = field("race"), motion),
        RecordType::MotionFile => phrase!("difference.does.motion_file", file),
        RecordType::Send if fields.contains_key("func") => {
            phrase!("difference.does.send_move", func = field("func"))
        }
        RecordType::Send => phrase!("difference.does.send", packet = field("packet")),
        RecordType::Impact => phrase!("difference.does.impact", file),
    }
}

fn of_claim(difference: &Difference, claim: Phrase, language: Language) -> Phrase {
    let claim = match &difference.actor {
        Some(actor) => phrase!("difference.claim.of_actor", actor, claim),
        None => claim,
    };
    let [expected, actual] = values(difference, language);
    phrase!("difference.claim.unmet", claim, expected, actual)
}

impl Claim {
    fn name(&self) -> Phrase {
        match self {
            Self::Actor => phrase!("difference.claim.actor"),
            Self::NormalisedTime => phrase!("difference.claim.normalised_time"),
            Self::Count(record) => {
                phrase!("difference.claim.count", record = json::to_string(record))
            }
            Self::Entries(motion) => phrase!("difference.claim.entries", motion),
            Self::Entry(motion) => phrase!("difference.claim.entry", motion),
            Self::Exit(motion) => phrase!("difference.claim.exit", motion),
            Self::Worlds => phrase!("difference.claim.worlds"),
            Self::Actors => phrase!("difference.claim.actors"),
            Self::Vars => phrase!("difference.claim.vars"),
            Self::Shown => phrase!("difference.claim.shown"),
            Self::Hook(hook) => phrase!("difference.claim.hook", hook),
        }
    }
}
