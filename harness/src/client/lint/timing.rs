//! What a motion's own times rule out, at speed 1 and with the client's ticks of 17 and 16 ms.

use m2parity_engine::Motion;
use m2parity_engine::resource::{Attack, Group, Length, MotionData, frames};

use super::Sheet;
use crate::format::lint_code::Code;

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
                ((span / pair).floor() * 2.0
                    + if span % pair < SHORTEST_TICK {
                        1.0
                    } else {
                        2.0
                    }) as i32
            }
        };
        Some(Self {
            length,
            latest,
            last_frame,
        })
    }

    fn end(&self) -> String {
        let basis = if matches!(self.length, Length::StandIn(_)) {
            ", if its clip lasts MotionDuration"
        } else {
            ""
        };
        format!("the motion ends at {:.3} s{basis}", self.length.seconds())
    }

    pub fn check_cue(&self, sheet: &mut Sheet, offset: usize, what: &str, frame: i32) {
        if frame < 0 {
            sheet.add(
                Code::LateEvent,
                offset,
                format!("{what} is at frame {frame}, before the motion starts"),
            );
        } else if frame > self.last_frame {
            let message = format!(
                "{what} is at frame {frame}, and the last is {}: {}",
                self.last_frame,
                self.end()
            );
            sheet.add(Code::LateEvent, offset, message);
        }
    }

    fn check_samples(&self, sheet: &mut Sheet, attack: &Attack) {
        for window in &attack.windows {
            let late = window
                .samples
                .iter()
                .filter(|sample| sample.time > self.latest)
                .count();
            if late > 0 {
                let message = format!(
                    "{late} of {} hit samples come too late: {}",
                    window.samples.len(),
                    self.end()
                );
                sheet.add(Code::LateSamples, window.offset, message);
            }
        }
    }
}

pub fn check(sheet: &mut Sheet, root: Group, data: &MotionData, timing: Option<&Timing>) {
    // The last group of a name is the one in force.
    let place = |group: &str, key: &str| {
        let group = root
            .children()
            .filter(|child| child.is_named(group))
            .last()
            .unwrap_or(root);
        group
            .entry(key)
            .map_or(group.offset(), |entry| entry.offset)
    };
    let too_late = |time: f32| {
        timing
            .filter(|timing| time >= timing.latest)
            .map(Timing::end)
    };
    if let Some(looping) = data.looping {
        let (offset, start, end) = (place("LoopData", "LoopEndTime"), looping.start, looping.end);
        if start > end {
            sheet.add(
                Code::LoopOrder,
                offset,
                format!("the loop starts at {start} s and ends at {end} s"),
            );
        } else if let Some(over) = too_late(end) {
            sheet.add(
                Code::LateLoop,
                offset,
                format!("the loop ends at {end} s, but {over}"),
            );
        }
    }
    if let Some(combo) = data.combo {
        let offset = place("ComboInputData", "DirectInputTime");
        let [early, direct, limit] = [combo.pre_input, combo.direct_input, combo.input_limit];
        if early > direct || direct > limit {
            sheet.add(
                Code::ComboOrder,
                offset,
                format!("the input times are {early}, {direct} and {limit} s"),
            );
        }
        if let Some(over) = too_late(direct) {
            sheet.add(
                Code::LateCombo,
                offset,
                format!("the combo can advance after {direct} s, but {over}"),
            );
        }
    }
    if let Some(attack) = &data.attack {
        if data.is_attack() {
            timing.inspect(|timing| timing.check_samples(sheet, attack));
        } else if attack
            .windows
            .iter()
            .any(|window| !window.samples.is_empty())
        {
            let message = format!(
                "there are hit samples, but `MotionType` is {} and no event is a splash",
                attack.motion_type
            );
            sheet.add(
                Code::UntestedSweep,
                place("AttackingData", "MotionType"),
                message,
            );
        }
    }
    let Some(timing) = timing else { return };
    for event in &data.events {
        timing.check_cue(
            sheet,
            event.offset,
            &format!("the {} event", event.kind()),
            event.frame,
        );
    }
    if let Length::Clip(seconds) = timing.length
        && (seconds - data.duration).abs() > ROUNDING
    {
        let message = format!(
            "`MotionDuration` is {:.3} s, and the clip lasts {seconds:.3} s",
            data.duration
        );
        sheet.add(
            Code::Duration,
            root.entry("MotionDuration").map_or(0, |entry| entry.offset),
            message,
        );
    }
}
