//! The stretches of ticks in which an actor has a window open, a motion queued or its clock
//! stopped.

use m2parity_engine::resource::{EventEffect, MotionData};
use m2parity_engine::{Field, Value};
use serde::Serialize;
use strum::EnumCount;

use crate::format::trace::{ActorState, Line};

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
            self.set(
                Kind::Splash,
                line.tick,
                self.splash_end.map(|_| String::new()),
            );
        }
    }

    /// Takes the state at the end of a tick.
    /// Inputs and hits are judged on that clock in the next tick, which lasts `dt`.
    pub fn state(&mut self, tick: u32, state: &ActorState, data: Option<&MotionData>, dt: f32) {
        let when = |holds: bool| holds.then(String::new);
        self.set(
            Kind::HitStop,
            tick,
            when(state.number(Field::HitStop) > Some(0.0)),
        );
        let queued = match state.get(Field::Queue) {
            Some(Value::Queue(queue)) if !queue.is_empty() => Some(
                Vec::from_iter(
                    queue
                        .iter()
                        .take(8)
                        .map(|entry| entry.motion.motion.to_string()),
                )
                .join(", "),
            ),
            _ => None,
        };
        self.set(Kind::Queue, tick, queued);

        self.time = state.number(Field::Time);
        self.splash_end = self.splash_end.filter(|&end| self.time < Some(end));
        self.set(Kind::Splash, tick + 1, when(self.splash_end.is_some()));

        let elapsed =
            || Some((self.time? - state.number(Field::Start)?) * state.number(Field::Speed)?);
        let playing = elapsed().zip(data);
        let combo = playing.and_then(|(elapsed, data)| match data.combo? {
            window if elapsed > window.input_limit => None,
            window if elapsed > window.direct_input => Some(Kind::Combo),
            window => (elapsed > window.pre_input).then_some(Kind::Buffer),
        });
        for kind in [Kind::Buffer, Kind::Combo] {
            self.set(kind, tick + 1, when(combo == Some(kind)));
        }
        self.set(
            Kind::Sweep,
            tick + 1,
            when(playing.is_some_and(|(elapsed, data)| sweeps(data, elapsed, dt))),
        );
    }

    pub fn close(&mut self, tick: u32) {
        for index in self.open.iter_mut().filter_map(Option::take) {
            self.list[index].to = Some(tick);
        }
    }
}

/// The client goes by a window's samples, not by its own start and end (`hit.sweep`).
fn sweeps(data: &MotionData, elapsed: f32, dt: f32) -> bool {
    let windows = data.attack.iter().flat_map(|attack| &attack.windows);
    let mut spans = windows.filter_map(|window| window.samples.first().zip(window.samples.last()));
    data.is_attack()
        && spans.any(|(first, last)| first.time <= elapsed && elapsed - dt <= last.time)
}
