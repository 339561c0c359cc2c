//! What a difference is about, and what else it can disturb.

use m2parity_engine::{Field, Key, RecordType, Value};
use serde::Deserialize;
use strum::{EnumCount, EnumIter, IntoEnumIterator};

use crate::judge::compare::{Comparison, Difference, Reading, Shape, Signal};

/// One thing that rules decide, in whichever signals it shows.
///
/// Of two that differ in one tick and could each have disturbed the other, the first is the cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Deserialize, EnumCount, EnumIter)]
#[serde(rename_all = "snake_case")]
#[rustfmt::skip]
pub enum Topic {
    /// How a file or a race is described.
    Resource,
    /// Whether the actor is there at all.
    Presence,
    Mode,
    Hit,
    Impact,
    /// Where `sync` says that the pushed will land.
    Landing,
    Rewind,
    /// The mode of the slot that a motion is taken from.
    Key,
    /// Which motion starts, and when.
    Start,
    Roll,
    Variant,
    Speed,
    HitStop,
    Clock,
    Dead,
    Skill,
    /// When a motion is over, and whether its pose is held.
    End,
    Queue,
    Loops,
    Combo,
    Target,
    Frame,
    Event,
    Facing,
    At,
    Fly,
    Gates,
    Visibility,
    Trail,
    /// The frame that an event or a sound belongs to, whenever that is fired.
    Cue,
    Blend,
    Sound,
    Effect,
    Shake,
    Notify,
    Send,
    Result,
}

impl Topic {
    /// Nothing for a difference that no rule of the client could have made.
    pub fn of(difference: &Difference) -> Option<Self> {
        match difference.signal {
            Signal::State(Field::Time | Field::Motion | Field::At)
                if matches!(difference.shape, Shape::Missing | Shape::Extra) =>
            {
                Some(Self::Presence)
            }
            _ if differs_only_in_mode(difference) => Some(Self::Key),
            _ if is_sync(difference) => Some(Self::Landing),
            Signal::State(field) => Some(Self::of_field(field)),
            Signal::Record(kind) => Some(Self::of_record(kind?, difference.wrong_field())),
            Signal::Ticks | Signal::Claim(_) => None,
        }
    }

    fn of_field(field: Field) -> Self {
        match field {
            Field::Time => Self::Clock,
            Field::Mode => Self::Mode,
            Field::Motion | Field::Play | Field::Start => Self::Start,
            Field::Variant => Self::Variant,
            Field::Frame => Self::Frame,
            Field::Frames | Field::End => Self::End,
            Field::Speed => Self::Speed,
            Field::Loops => Self::Loops,
            Field::Skill => Self::Skill,
            Field::Queue => Self::Queue,
            Field::Combo | Field::Buffered | Field::BufferedNext => Self::Combo,
            Field::HitStop => Self::HitStop,
            Field::Hidden | Field::Alpha => Self::Visibility,
            Field::Trail => Self::Trail,
            Field::Dead => Self::Dead,
            Field::Locked | Field::CanMove | Field::CanAttack => Self::Gates,
            Field::Target | Field::TargetsQueued => Self::Target,
            Field::At => Self::At,
            Field::Facing => Self::Facing,
        }
    }

    fn of_record(kind: RecordType, wrong_field: Option<&str>) -> Self {
        use RecordType as Record;
        match (kind, wrong_field) {
            (Record::Pick | Record::Play, Some("variant")) => Self::Variant,
            (Record::Event | Record::Sound, Some("frame")) => Self::Cue,
            (Record::Play, Some("blend")) => Self::Blend,
            (Record::Play, Some("speed")) => Self::Speed,
            (Record::Play, _) | (Record::Pick, Some("motion")) => Self::Start,
            (Record::Pick, _) => Self::Roll,
            (Record::Hold, _) => Self::End,
            (Record::Rewind, _) => Self::Rewind,
            (Record::Event, _) => Self::Event,
            (Record::Effect | Record::EffectEnd, _) => Self::Effect,
            (Record::Fly, _) => Self::Fly,
            (Record::Shake, _) => Self::Shake,
            (Record::Sound, _) => Self::Sound,
            (Record::Hit, _) => Self::Hit,
            (Record::Notify, _) => Self::Notify,
            (Record::Result, _) => Self::Result,
            (Record::Despawn, _) => Self::Presence,
            (Record::Race | Record::Slot | Record::MotionFile, _) => Self::Resource,
            (Record::Send, _) => Self::Send,
            (Record::Impact, _) => Self::Impact,
        }
    }

    /// The topics that go wrong next, on the same actor, when this one is wrong.
    pub fn feeds(self) -> Topics {
        use Topic::*;
        let fed: &[Self] = match self {
            Presence => &[Start, Hit, Target],
            Mode => &[Key, Start, Combo],
            Hit | Impact => &[Start, HitStop, Send],
            Rewind | Speed | HitStop | Clock => &[Start, Rewind, Frame, Event, Hit, Combo],
            Key | Start | Variant => &[Start, End, Frame, Event, Sound],
            Landing => &[At, Start],
            Roll => &[Roll, Variant],
            Dead | Gates => &[Start, Hit, Result, Send],
            Skill => &[Hit, Fly, Notify, Send],
            End => &[End, Start, Key, Roll, Queue, Frame, Target, Notify, Send],
            Queue => &[Queue, Start, Key, Roll, Rewind, End, Notify, Send],
            Loops => &[Loops, Rewind],
            Combo => &[Combo, Start, Key, Roll, Facing, Notify, Send, Result],
            Target => &[Target, Rewind, Effect, Fly, At, Facing, Notify, Send],
            Frame => &[
                Frame, Event, Sound, Effect, Shake, Fly, Visibility, Hit, At, Facing, Notify, Send,
            ],
            Event => &[
                Sound, Effect, Shake, Fly, Visibility, Hit, At, Facing, Notify, Send,
            ],
            At | Facing => &[At, Facing, Hit, Effect, Fly, Shake, Sound, Notify],
            Fly => &[Impact, Notify, Send],
            Visibility => &[Visibility, Presence],
            Cue => &[Event, Sound],
            Blend => &[At],
            Sound => &[Sound],
            Send => &[Send],
            Resource | Trail | Effect | Shake | Notify | Result => &[],
        };
        fed.iter().copied().collect()
    }
}

fn is_sync(difference: &Difference) -> bool {
    let form = || difference.record()?.form();
    difference.signal == Signal::Record(Some(RecordType::Send)) && form().as_deref() == Some("sync")
}

fn differs_only_in_mode(difference: &Difference) -> bool {
    let keys = match (&difference.shape, &difference.expected, &difference.actual) {
        (_, Some(Reading::State(Value::Key(a))), Some(Reading::State(Value::Key(b)))) => {
            [Some(*a), Some(*b)]
        }
        (Shape::WrongField(mismatch), ..) if mismatch.field == "motion" => {
            [&mismatch.expected, &mismatch.actual]
                .map(|side| side.as_ref()?.as_str()?.parse::<Key>().ok())
        }
        _ => return false,
    };
    let is_slot = difference.signal == Signal::Record(Some(RecordType::Slot));
    matches!(keys, [Some(a), Some(b)] if a.motion == b.motion && !is_slot)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(from = "Vec<Topic>")]
pub struct Topics(u64);

const _: () = assert!(Topic::COUNT <= u64::BITS as usize);

impl Topics {
    pub const ALL: Self = Self(u64::MAX);

    /// Those that show in something that is compared.
    pub fn seen_by(comparison: &Comparison) -> Self {
        let fields = comparison
            .fields
            .iter()
            .map(|&field| Topic::of_field(field));
        let mut seen: Self = fields.collect();
        for &kind in &comparison.records {
            seen.insert(Topic::of_record(kind, None));
            for field in ["variant", "blend", "speed", "frame"] {
                if !comparison.omitted.contains(&(kind, field.into())) {
                    seen.insert(Topic::of_record(kind, Some(field)));
                }
            }
        }
        if seen.contains(Topic::Send) {
            seen.insert(Topic::Landing);
        }
        if seen.contains(Topic::Start) {
            seen.insert(Topic::Key);
            seen.insert(Topic::Presence);
        }
        seen
    }

    pub fn contains(self, topic: Topic) -> bool {
        self.0 & 1 << topic as u32 != 0
    }

    pub fn insert(&mut self, topic: Topic) {
        self.0 |= 1 << topic as u32;
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Topic> {
        Topic::iter().filter(move |&topic| self.contains(topic))
    }
}

impl FromIterator<Topic> for Topics {
    fn from_iter<I: IntoIterator<Item = Topic>>(topics: I) -> Self {
        let mut set = Self::default();
        topics.into_iter().for_each(|topic| set.insert(topic));
        set
    }
}

impl From<Vec<Topic>> for Topics {
    fn from(topics: Vec<Topic>) -> Self {
        topics.into_iter().collect()
    }
}
