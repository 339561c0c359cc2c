//! Reading an .msa file.

use super::group::{Group, lacks};
use super::motion::{
    Attack, ComboWindow, Damage, Event, EventEffect, HitWindow, Looping, MotionData, Sample, frames,
};
use super::text::{self, Document};
use super::{Failure, Reading};
use crate::rule::rule;
use crate::{Mistake, Vec3};

const MAX_EVENTS: usize = 256;

impl Reading {
    pub(super) fn msa(&mut self, source: &[u8]) -> Result<MotionData, Failure> {
        let document = Document::read(source, self)?;
        let root = document.root();
        rule!(self, "msa.header");
        let mut data = MotionData {
            clip: self.path(root, "MotionFileName")?,
            duration: self.required(root, "MotionDuration")?,
            accumulation: self.accumulation(root)?,
            ..MotionData::default()
        };
        for group in root.children() {
            if group.is_named("ComboInputData") {
                data.combo = Some(self.combo(group)?);
            } else if group.is_named("LoopData") {
                data.looping = Some(self.looping(group)?);
            } else if group.is_named("AttackingData") {
                data.attack = Some(self.attack(group)?);
            } else if group.is_named("MotionEventData") {
                data.events = self.events(group)?.unwrap_or(data.events);
            }
        }
        Ok(data)
    }

    fn accumulation(&mut self, root: Group) -> Result<Option<Vec3>, Failure> {
        let Some(entry) = root.entry("Accumulation") else {
            return Ok(None);
        };
        rule!(
            self,
            if entry.values.len() == 3 {
                "msa.accumulation:read"
            } else {
                "msa.accumulation:fails"
            }
        );
        if self.makes(Mistake::LenientAccumulation) {
            return Ok(self.optional(root, "Accumulation"));
        }
        self.required(root, "Accumulation").map(Some)
    }

    fn combo(&mut self, group: Group) -> Result<ComboWindow, Failure> {
        rule!(self, "msa.combo");
        Ok(ComboWindow {
            pre_input: self.required(group, "PreInputTime")?,
            direct_input: self.required(group, "DirectInputTime")?,
            input_limit: self.required(group, "InputLimitTime")?,
        })
    }

    fn looping(&mut self, group: Group) -> Result<Looping, Failure> {
        rule!(self, "msa.loop");
        Ok(Looping {
            count: self.optional(group, "MotionLoopCount").unwrap_or(-1),
            cancel: self.optional(group, "LoopCancelEnable").unwrap_or(false),
            start: self.required(group, "LoopStartTime")?,
            end: self.required(group, "LoopEndTime")?,
        })
    }

    fn damage(&mut self, group: Group) -> Result<Damage, Failure> {
        Ok(Damage {
            attack_type: self.optional(group, "AttackType").unwrap_or(0),
            hit_type: self.required(group, "HittingType")?,
            stiffen: self.required(group, "StiffenTime")?,
            invisible: self.required(group, "InvisibleTime")?,
            force: self.required(group, "ExternalForce")?,
            hit_limit: self.optional(group, "HitLimitCount").unwrap_or(0),
        })
    }

    fn attack(&mut self, group: Group) -> Result<Attack, Failure> {
        let count = self.count(group, "HitDataCount")?;
        rule!(
            self,
            if count.is_some() {
                "msa.attack:windows"
            } else {
                "msa.attack:flat"
            }
        );
        let damage = self.damage(group)?;
        let motion_type = self
            .optional(group, "MotionType")
            .or_else(|| self.optional(group, "AttackingType"));
        let motion_type = motion_type.ok_or_else(|| lacks(group, "MotionType"))?;
        let windows = match count {
            None => vec![self.window(group)?],
            Some(count) if group.children().len() < count => {
                let cause = format!(
                    "`HitDataCount` is {count}, but {} groups follow",
                    group.children().len()
                );
                return Err(Failure::rejected(group.offset(), cause));
            }
            Some(count) => group
                .children()
                .take(count)
                .map(|window| self.window(window))
                .collect::<Result<_, _>>()?,
        };
        Ok(Attack {
            damage,
            motion_type,
            windows,
        })
    }

    fn window(&mut self, group: Group) -> Result<HitWindow, Failure> {
        Ok(HitWindow {
            start: self.required(group, "AttackingStartTime")?,
            end: self.required(group, "AttackingEndTime")?,
            bone: self.optional(group, "AttackingBone").unwrap_or_default(),
            samples: samples(group)?,
            offset: group.offset(),
        })
    }

    /// Nothing for a group that the client ignores.
    fn events(&mut self, group: Group) -> Result<Option<Vec<Event>>, Failure> {
        let count = self.count(group, "MotionEventDataCount")?;
        rule!(
            self,
            if count.is_some() {
                "msa.events:counted"
            } else {
                "msa.events:no-count"
            }
        );
        let Some(count) = count else { return Ok(None) };
        let mut events = Vec::new();
        for (number, event) in group
            .numbered_children("Event", count)
            .into_iter()
            .enumerate()
        {
            if number == MAX_EVENTS {
                return Err(Failure::undefined(
                    group.offset(),
                    format!("a motion has at most {MAX_EVENTS} events"),
                ));
            }
            events.extend(
                self.event(event.ok_or_else(|| lacks(group, &format!("Group Event{number:02}")))?)?,
            );
        }
        Ok(Some(events))
    }

    fn event(&mut self, group: Group) -> Result<Option<Event>, Failure> {
        let event_type = self.required(group, "MotionEventType")?;
        let Some(effect) = self
            .event_effect(group, event_type)
            .map_err(Failure::into_undefined)?
        else {
            rule!(self, "msa.events:unknown-type");
            if self.makes(Mistake::UnknownEventSkipped) {
                return Ok(None);
            }
            let cause = format!(
                "`MotionEventType` {event_type} is not one that 40250 knows (1, 2 and 4 to 10)"
            );
            return Err(Failure::rejected(group.offset(), cause));
        };
        let time: f32 = self.required(group, "StartingTime")?;
        if time < 0.0 {
            return Err(Failure::undefined(
                group.offset(),
                "`StartingTime` is negative",
            ));
        }
        let nearest = (time * 60.0 + 0.5) as i32;
        let frame = if self.makes(Mistake::RoundedEventFrame) {
            nearest
        } else {
            frames(time)
        };
        Ok(Some(Event {
            time,
            frame,
            effect,
            offset: group.offset(),
        }))
    }

    fn event_effect(
        &mut self,
        group: Group,
        event_type: i32,
    ) -> Result<Option<EventEffect>, Failure> {
        Ok(Some(match event_type {
            1 => EventEffect::Effect {
                attaching: self.required(group, "AttachingEnable")?,
                bone: self.required(group, "AttachingBoneName")?,
                file: self.path(group, "EffectFileName")?.into(),
                offset: self.required(group, "EffectPosition")?,
                independent: self.optional(group, "IndependentFlag").unwrap_or(false),
                following: self.optional(group, "FollowingEnable").unwrap_or(false),
            },
            2 => EventEffect::Shake {
                seconds: self.required(group, "DuringTime")?,
                power: self.required(group, "Power")?,
                range: self.optional(group, "AffectingRange").unwrap_or(0),
            },
            4 => EventEffect::Splash {
                seconds: self.required(group, "DuringTime")?,
                send: self.optional(group, "EnableHitProcess").unwrap_or(true),
                damage: self.damage(group)?,
                spheres: self.spheres(group)?.1,
            },
            5 => EventEffect::Sound {
                file: self.path(group, "SoundFileName")?.into(),
            },
            6 => EventEffect::Fly {
                attaching: self.required(group, "AttachingEnable")?,
                bone: self.required(group, "AttachingBoneName")?,
                file: self.path(group, "FlyFileName")?.into(),
                offset: self.required(group, "FlyPosition")?,
                projectile: None,
            },
            7 => EventEffect::Show {},
            8 => EventEffect::Hide {},
            9 => EventEffect::Warp {},
            10 => EventEffect::TargetEffect {
                file: self.path(group, "EffectFileName")?.into(),
                offset: self.required(group, "EffectPosition")?,
                following: self.optional(group, "FollowingEnable").unwrap_or(false),
                fishing: self.optional(group, "FishingEffectFlag").unwrap_or(false),
            },
            _ => return Ok(None),
        }))
    }
}

fn samples(window: Group) -> Result<Vec<Sample>, Failure> {
    let Some(entry) = window.entry("HitPosition") else {
        return Ok(Vec::new());
    };
    let (rows, partial) = entry.values.as_chunks::<7>();
    if !partial.is_empty() {
        return Err(Failure::undefined(
            entry.offset,
            "`HitPosition` ends in a partial sample; each has seven numbers",
        ));
    }
    let sample = |row: &[&[u8]; 7]| {
        let [time, x0, y0, z0, x1, y1, z1] = row.map(|token| text::float_prefix(token).0);
        Sample {
            time,
            base: Vec3::new(x0, y0, z0),
            tip: Vec3::new(x1, y1, z1),
        }
    };
    // Reversed, so that of two samples with one time the later is the one kept.
    let mut samples: Vec<_> = rows.iter().rev().map(sample).collect();
    samples.sort_by(|a, b| (a.time + 0.0).total_cmp(&(b.time + 0.0)));
    samples.dedup_by_key(|sample| sample.time);
    Ok(samples)
}
