//! The cases that play motions. Each is written while it runs, since only the engine knows what a
//! roll will pick and when a motion will end.

use std::collections::HashSet;
use std::sync::Arc;

use m2parity_engine::resource::{MotionData, Pack, Race, Variant, pick_chances};
use m2parity_engine::{
    Action, Aim, Key, Mistakes, Mode, Motion, Name, Observer, Record, Spawn, Vec3, World,
};

use super::NAME;
use crate::format::case::{Case, Entrance, Step};
use crate::{Kind, Result};

const HERO: &str = "hero";
/// In front of the hero, within the reach of a sword.
const VICTIM_AT: Vec3 = Vec3::new(0.0, -120.0, 0.0);
/// No scene waits longer for one motion, or for one combo.
const LONGEST_SECONDS: f32 = 60.0;
/// What hit-stop may add to a motion.
const SLACK_SECONDS: f32 = 0.5;
/// A variant that one roll in 100 picks comes up long before this.
const MOST_ROLLS: usize = 5_000;
/// Short enough to fall into any real combo window.
const TICKS_PER_PRESS: u32 = 3;

#[derive(Clone)]
pub enum Scene {
    Motion {
        motion: Motion,
        variant: u32,
        data: Arc<MotionData>,
    },
    Combo {
        combo_type: i32,
        steps: Vec<Option<Arc<MotionData>>>,
    },
}

impl Scene {
    /// One for each file that a roll can pick, and the number of files that none can.
    pub fn of_slot(slot: &[Variant]) -> (Vec<Self>, usize) {
        let mut files = HashSet::new();
        let picked = slot
            .iter()
            .zip(pick_chances(slot))
            .zip(0..)
            .filter(|((_, chance), _)| *chance > 0);
        let scenes = picked
            .filter(|((it, _), _)| files.insert(&it.data.file))
            .map(|((it, _), variant)| Self::Motion {
                motion: it.key.motion,
                variant,
                data: it.data.clone(),
            })
            .collect();
        (
            scenes,
            slot.iter()
                .filter(|variant| files.insert(&variant.data.file))
                .count(),
        )
    }

    pub fn of_combo(race: &Race, mode: Mode, combo_type: i32, steps: &[Motion]) -> Self {
        let data = |&motion| {
            race.resolve(Key { mode, motion })
                .first()
                .map(|variant| variant.data.clone())
        };
        Self::Combo {
            combo_type,
            steps: steps.iter().map(data).collect(),
        }
    }
}

/// What the hero has done since this was last reset.
#[derive(Default)]
struct Watch {
    picked: u32,
    attacks: usize,
    /// It has started another motion, or holds its last pose.
    has_moved_on: bool,
}

impl Observer for Watch {
    fn record(&mut self, actor: Option<&str>, record: &Record) {
        match *record {
            _ if actor != Some(HERO) => {}
            Record::Pick { variant, .. } => self.picked = variant,
            Record::Play { motion, .. } => {
                self.has_moved_on = true;
                self.attacks += usize::from(!motion.motion.is_waiting());
            }
            Record::Hold { .. } => self.has_moved_on = true,
            _ => {}
        }
    }
}

/// A case in the making. A tick is always open, and `case.ticks` is its number.
struct Director {
    case: Case,
    world: World,
    watch: Watch,
}

/// A case in which a race plays each scene in one mode, each time against a fresh victim.
pub fn direct(
    pack: &Arc<Pack>,
    title: String,
    (race, mode): (u32, Mode),
    victim: u32,
    scenes: &[Scene],
) -> Result<Case> {
    let case = Case::new(title, NAME, 0);
    let world = World::new(pack.clone(), case.settings(Mistakes::NONE));
    let mut director = Director {
        case,
        world,
        watch: Watch::default(),
    };
    director.open_tick();
    director.spawn(Spawn {
        main: true,
        team: 0,
        mode,
        ..Spawn::new(HERO, race)
    })?;
    for (scene, number) in scenes.iter().zip(1..) {
        let id = Name::from(format!("victim-{number}"));
        director.spawn(Spawn {
            team: 1,
            at: VICTIM_AT,
            facing: 180.0,
            ..Spawn::new(id.clone(), victim)
        })?;
        director.step(HERO, Action::Place { at: Vec3::ZERO })?;
        director.step(
            HERO,
            Action::SetTarget {
                target: Aim::Actor(id.clone()),
            },
        )?;
        match scene {
            Scene::Motion {
                motion,
                variant,
                data,
            } => director.motion(*motion, *variant, data)?,
            Scene::Combo { combo_type, steps } => director.combo(*combo_type, steps)?,
        }
        director.step(&id, Action::Despawn {})?;
        director.next_tick()?;
    }
    Ok(director.case)
}

fn ticks(seconds: f32) -> u32 {
    (seconds.clamp(0.0, LONGEST_SECONDS) * 61.0) as u32 + 1
}

impl Director {
    fn open_tick(&mut self) {
        self.world
            .begin_tick(self.case.deltas[self.case.ticks as usize % self.case.deltas.len()]);
    }

    fn next_tick(&mut self) -> Result<()> {
        self.world.end_tick(&mut self.watch)?;
        self.case.ticks += 1;
        self.open_tick();
        Ok(())
    }

    fn spawn(&mut self, actor: Spawn) -> Result<()> {
        self.world.spawn(&actor, &mut self.watch)?;
        self.case.actors.push(Entrance {
            tick: self.case.ticks,
            ..actor.into()
        });
        Ok(())
    }

    fn step(&mut self, actor: &str, action: Action) -> Result<()> {
        self.world.apply(Some(actor), &action, &mut self.watch)?;
        self.case
            .steps
            .push(Step::new(self.case.ticks, Some(actor.into()), action));
        Ok(())
    }

    /// The most that a motion should take, with two rounds of an endless loop.
    fn seconds(&self, data: &MotionData) -> Result<f32> {
        let repeats = data.looping.map_or(0.0, |it| {
            let rounds = if it.count == -1 {
                2
            } else {
                it.count.max(1) - 1
            };
            rounds as f32 * (it.end - it.start).max(0.0)
        });
        Ok(self.world.pack().length(data)?.seconds() + repeats + SLACK_SECONDS)
    }

    fn play_out(&mut self, seconds: f32) -> Result<()> {
        self.watch.has_moved_on = false;
        let last = self.case.ticks + ticks(seconds);
        while self.case.ticks < last && !self.watch.has_moved_on {
            self.next_tick()?;
        }
        Ok(())
    }

    fn motion(&mut self, motion: Motion, variant: u32, data: &MotionData) -> Result<()> {
        let skill = if motion.is_skill() {
            u32::from(motion.0 - Motion::skill(0).0)
        } else {
            0
        };
        let start = match motion.is_moving() || motion == Motion::WAIT {
            true => Action::InterceptLoop { motion, blend: 0.1 },
            false => Action::InterceptOnce {
                motion,
                blend: 0.1,
                speed: 1.0,
                skill,
            },
        };
        for _ in 0..MOST_ROLLS {
            self.watch = Watch::default();
            self.step(HERO, start.clone())?;
            if self.watch.picked == variant {
                return self.play_out(self.seconds(data)?);
            }
        }
        Err(Kind::Resource
            .error(format!("{MOST_ROLLS} rolls did not pick this variant"))
            .in_file(&*data.file))
    }

    /// Presses the attack key until the last step has started.
    fn combo(&mut self, combo_type: i32, steps: &[Option<Arc<MotionData>>]) -> Result<()> {
        let seconds = steps
            .iter()
            .flatten()
            .map(|data| self.seconds(data))
            .sum::<Result<f32>>()?;
        self.step(
            HERO,
            Action::InterceptLoop {
                motion: Motion::WAIT,
                blend: 0.1,
            },
        )?;
        self.step(HERO, Action::SetComboType { value: combo_type })?;
        self.watch = Watch::default();
        let (first, press) = (self.case.ticks, Action::ComboInput { facing: 0.0 });
        let mut presses = Step {
            every: Some(TICKS_PER_PRESS),
            ..Step::new(first, Some(HERO.into()), press)
        };
        for tick in first..first + ticks(seconds) {
            if (tick - first).is_multiple_of(TICKS_PER_PRESS) {
                self.world
                    .apply(Some(HERO), &presses.action, &mut self.watch)?;
                presses.until = Some(tick);
            }
            self.next_tick()?;
            if self.watch.attacks >= steps.len() {
                break;
            }
        }
        self.case.steps.push(presses);
        self.play_out(seconds)
    }
}
