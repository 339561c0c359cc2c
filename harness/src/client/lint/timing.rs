//! What a motion's own times rule out, at speed 1 and with the client's ticks of 17 and 16 ms.

use m2parity_engine::Motion;
use m2parity_engine::resource::{Attack, ComboWindow, Group, Length, Looping, MotionData, frames};

use super::Sheet;
use super::races::Use;
use crate::format::lint_code::Code;
use crate::words::{Phrase, phrase};

const LONGEST_TICK: f32 = 0.017;
const SHORTEST_TICK: f32 = 0.016;
/// What an actor's clock may lose to rounding in one motion.
const DRIFT: f32 = 0.0001;
/// `MotionDuration` is written with six decimals; less than this is rounding.
const ROUNDING: f32 = 0.001;

/// How the slots that hold a file end it. Of several, the one that lets the most fire counts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    /// Its frames wrap (event.wrap).
    Wraps,
    #[default]
    Stops,
    /// Its frames run on while it keeps its last pose (end.hold), or while the actor is dead.
    RunsOn,
}

impl Ending {
    pub fn of(motion: Motion) -> Self {
        match motion {
            Motion::WAIT | Motion::WALK | Motion::RUN => Self::Wraps,
            Motion::INTRO_SELECTED | Motion::INTRO_NOT_SELECTED => Self::RunsOn,
            _ if motion.is_down() || motion.is_dying() => Self::RunsOn,
            _ => Self::Stops,
        }
    }
}

pub struct Timing {
    length: Length,
    /// The most that elapsed can be: an end is noticed only after that tick's hits and frames
    /// (tick.order).
    latest: f32,
    last_frame: i32,
}

impl Timing {
    /// Nothing for a missing clip, which is a finding of its own.
    pub fn new(data: &MotionData, length: Length, ending: Ending) -> Option<Self> {
        let seconds = (length != Length::Missing).then(|| length.seconds())?;
        let latest = if ending == Ending::Stops {
            seconds + LONGEST_TICK
        } else {
            f32::INFINITY
        };
        let last_frame = match ending {
            Ending::RunsOn => i32::MAX,
            // event.attack-clock
            _ if data.is_attack() => ((latest * 60.0) as i32).saturating_sub(1),
            // A rewind can set the frame beyond the wrap, and it fires before it is wrapped.
            Ending::Wraps => (frames(seconds).max(1) - 1)
                .max(data.looping.map_or(0, |it| (it.start * 60.0) as i32)),
            // event.tick-clock: a frame for each tick up to the first that begins after the end.
            Ending::Stops => {
                let (span, pair) = (seconds + DRIFT, SHORTEST_TICK + LONGEST_TICK);
                let in_last_pair = if span % pair < SHORTEST_TICK {
                    1.0
                } else {
                    2.0
                };
                ((span / pair).floor() * 2.0 + in_last_pair) as i32
            }
        };
        Some(Self {
            length,
            latest,
            last_frame,
        })
    }

    fn ends(&self) -> Phrase {
        let seconds = format!("{:.3}", self.length.seconds());
        match self.length {
            Length::StandIn(_) => phrase!("lint.ends-by-stand-in", seconds),
            _ => phrase!("lint.ends", seconds),
        }
    }

    /// Says when the motion ends, if that is before this time.
    fn ends_before(&self, time: f32) -> Option<Phrase> {
        (time >= self.latest).then(|| self.ends())
    }

    pub fn check_cue(&self, sheet: &mut Sheet, offset: usize, what: Phrase, frame: i32) {
        let last = self.last_frame;
        if frame < 0 {
            sheet.add(
                Code::LateEvent,
                offset,
                phrase!("lint.early-cue", what, frame),
            );
        } else if frame > last {
            let message = phrase!("lint.late-cue", what, frame, last, ends = self.ends());
            sheet.add(Code::LateEvent, offset, message);
        }
    }

    fn check_samples(&self, sheet: &mut Sheet, attack: &Attack) {
        for window in &attack.windows {
            let count = window.samples.len();
            let late = window
                .samples
                .iter()
                .filter(|it| it.time > self.latest)
                .count();
            if late > 0 {
                let message = phrase!("lint.late-samples", late, count, ends = self.ends());
                sheet.add(Code::LateSamples, window.offset, message);
            }
        }
    }

    fn check_duration(&self, sheet: &mut Sheet, root: Group, stated: f32) {
        if let Length::Clip(seconds) = self.length
            && (seconds - stated).abs() > ROUNDING
        {
            let offset = root.entry("MotionDuration").map_or(0, |entry| entry.offset);
            let (stated, seconds) = (format!("{stated:.3}"), format!("{seconds:.3}"));
            sheet.add(
                Code::Duration,
                offset,
                phrase!("lint.duration", stated, seconds),
            );
        }
    }
}

pub fn check(
    sheet: &mut Sheet,
    root: Group,
    data: &MotionData,
    timing: Option<&Timing>,
    used: Use,
) {
    if let Some(looping) = data.looping {
        check_loop(
            sheet,
            offset_of(root, "LoopData", "LoopEndTime"),
            looping,
            timing,
        );
    }
    // The last step of a chain closes its window on purpose.
    if let Some(window) = data.combo
        && (used.leads_on || !used.ends_combo)
    {
        let offset = offset_of(root, "ComboInputData", "DirectInputTime");
        check_combo(sheet, offset, window, timing);
    }
    if let Some(attack) = &data.attack
        && !data.is_attack()
        && attack
            .windows
            .iter()
            .any(|window| !window.samples.is_empty())
    {
        let offset = offset_of(root, "AttackingData", "MotionType");
        let message = phrase!("lint.untested-sweep", number = attack.motion_type);
        sheet.add(Code::UntestedSweep, offset, message);
    }
    let Some(timing) = timing else { return };
    if let Some(attack) = data.attack.as_ref().filter(|_| data.is_attack()) {
        timing.check_samples(sheet, attack);
    }
    for event in &data.events {
        let what = phrase!("lint.the-event", kind = event.kind());
        timing.check_cue(sheet, event.offset, what, event.frame);
    }
    timing.check_duration(sheet, root, data.duration);
}

/// Of a key in the last top-level group of a name, which is the one in force.
fn offset_of(root: Group, group: &str, key: &str) -> usize {
    let named = root.children().filter(|child| child.is_named(group));
    let group = named.last().unwrap_or(root);
    group
        .entry(key)
        .map_or(group.offset(), |entry| entry.offset)
}

fn check_loop(sheet: &mut Sheet, offset: usize, looping: Looping, timing: Option<&Timing>) {
    let Looping { start, end, .. } = looping;
    if start > end {
        sheet.add(
            Code::LoopOrder,
            offset,
            phrase!("lint.loop-order", start, end),
        );
    } else if let Some(ends) = timing.and_then(|timing| timing.ends_before(end)) {
        sheet.add(Code::LateLoop, offset, phrase!("lint.late-loop", end, ends));
    }
}

fn check_combo(sheet: &mut Sheet, offset: usize, window: ComboWindow, timing: Option<&Timing>) {
    let (early, direct, limit) = (window.pre_input, window.direct_input, window.input_limit);
    if early > direct || direct > limit {
        let message = phrase!("lint.combo-order", early, direct, limit);
        sheet.add(Code::ComboOrder, offset, message);
    }
    if let Some(ends) = timing.and_then(|timing| timing.ends_before(direct)) {
        sheet.add(
            Code::LateCombo,
            offset,
            phrase!("lint.late-combo", direct, ends),
        );
    }
}
