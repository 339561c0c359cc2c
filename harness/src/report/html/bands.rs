//! The stretches of ticks in which an actor has a window open, a motion queued or its clock
//! stopped.

use m2parity_engine::resource::{EventEffect, MotionData};
use m2parity_engine::{Field, Value};
use serde::Serialize;
use strum::EnumCount;

use crate::format::trace::{ActorState, Line};

/// In seconds: more than floats lose in a subtraction, and less than any tick.
const ROUNDING: f32 = 1e-5;

/// In seconds.
#[derive(Clone, Copy)]
pub struct TickLengths {
    pub this: f32,
    pub next: f32,
}

#[derive(Clone, Copy, PartialEq, Serialize, EnumCount)]
#[serde(rename_all = "snake_case")]
enum Kind {
    /// Combo input is buffered.
    Buffer,
    /// Combo input advances at once.
    Combo,
    Sweep,
    Splash,
    HitStop,
    Queue,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Band {
    kind: Kind,
    from: u32,
    /// The first tick after it. Nothing if the trace ends first.
    to: Option<u32>,
    label: String,
}

/// One actor's bands so far.
#[derive(Default)]
pub struct Bands {
    pub list: Vec<Band>,
    open: [Option<usize>; Kind::COUNT],
    /// The actor's clock at the end of the last tick, and when its splash ends by that clock.
    time: Option<f32>,
    splash_end: Option<f32>,
    hit_stop_left: f32,
}

impl Bands {
    fn set(&mut self, kind: Kind, tick: u32, label: Option<String>) {
        let open = &mut self.open[kind as usize];
        if open.map(|index| &self.list[index].label) == label.as_ref() {
            return;
        }
        if let Some(index) = open.take() {
            self.list[index].to = Some(tick);
        }
        if let Some(label) = label {
            *open = Some(self.list.len());
            self.list.push(Band {
                kind,
                from: tick,
                to: None,
                label,
            });
        }
    }

    /// For a band without a label.
    fn set_open(&mut self, kind: Kind, tick: u32, is_open: bool) {
        self.set(kind, tick, is_open.then(String::new));
    }

    /// Takes an `event` record, before the state of its tick.
    pub fn event(&mut self, line: &Line, data: &MotionData) {
        let fields = line.fields();
        let is_splash = fields.get("kind").is_some_and(|kind| kind == "splash");
        let index = fields
            .get("index")
            .and_then(serde_json::Value::as_f64)
            .filter(|_| is_splash);
        let event = index.and_then(|index| data.events.get(index as usize));
        if let Some(&EventEffect::Splash { seconds, .. }) = event.map(|event| &event.effect) {
            self.splash_end = self.time.map(|time| time + seconds);
            self.set_open(Kind::Splash, line.tick, self.splash_end.is_some());
        }
    }

    /// A hit-stop is labelled with its whole length, of which its first tick has used some.
    fn hit_stop(&mut self, tick: u32, seconds_left: f32, lengths: TickLengths) {
        let is_new = seconds_left > (self.hit_stop_left - lengths.this).max(0.0) + ROUNDING;
        if is_new || seconds_left <= 0.0 {
            self.set(Kind::HitStop, tick, None);
        }
        if is_new {
            let milliseconds = ((seconds_left + lengths.this) * 1000.0).round();
            self.set(Kind::HitStop, tick, Some(format!("{milliseconds} ms")));
        }
        self.hit_stop_left = seconds_left;
    }

    /// Takes the state at the end of a tick.
    /// Inputs and hits are judged on that clock in the next tick.
    pub fn state(
        &mut self,
        tick: u32,
        state: &ActorState,
        data: Option<&MotionData>,
        lengths: TickLengths,
    ) {
        self.hit_stop(tick, state.number(Field::HitStop).unwrap_or(0.0), lengths);
        self.set(Kind::Queue, tick, queue_label(state));

        self.time = state.number(Field::Time);
        self.splash_end = self.splash_end.filter(|&end| self.time < Some(end));
        self.set_open(Kind::Splash, tick + 1, self.splash_end.is_some());

        let playing = data.zip(elapsed(state));
        let combo = playing.and_then(|(data, elapsed)| combo_window(data, elapsed));
        for kind in [Kind::Buffer, Kind::Combo] {
            self.set_open(kind, tick + 1, combo == Some(kind));
        }
        let is_sweeping =
            playing.is_some_and(|(data, elapsed)| sweeps(data, elapsed, lengths.next));
        self.set_open(Kind::Sweep, tick + 1, is_sweeping);
    }

    pub fn close(&mut self, tick: u32) {
        for index in self.open.iter_mut().filter_map(Option::take) {
            self.list[index].to = Some(tick);
        }
    }
}

/// The first few queued motions, if there are any.
fn queue_label(state: &ActorState) -> Option<String> {
    let Some(Value::Queue(queue)) = state.get(Field::Queue) else {
        return None;
    };
    let motions = queue.iter().take(8).map(|entry| entry.motion.motion);
    let names: Vec<_> = motions.map(|motion| motion.to_string()).collect();
    (!names.is_empty()).then(|| names.join(", "))
}

/// The seconds of its motion that an actor has played.
fn elapsed(state: &ActorState) -> Option<f32> {
    let since_start = state.number(Field::Time)? - state.number(Field::Start)?;
    Some(since_start * state.number(Field::Speed)?)
}

fn combo_window(data: &MotionData, elapsed: f32) -> Option<Kind> {
    let window = data.combo?;
    if elapsed > window.input_limit {
        None
    } else if elapsed > window.direct_input {
        Some(Kind::Combo)
    } else if elapsed > window.pre_input {
        Some(Kind::Buffer)
    } else {
        None
    }
}

/// The client goes by a window's samples, not by its own start and end (`hit.sweep`).
fn sweeps(data: &MotionData, elapsed: f32, dt: f32) -> bool {
    let windows = data.attack.iter().flat_map(|attack| &attack.windows);
    let mut spans = windows.filter_map(|window| window.samples.first().zip(window.samples.last()));
    data.is_attack()
        && spans.any(|(first, last)| first.time <= elapsed && elapsed - dt <= last.time)
}
