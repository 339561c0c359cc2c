//! Reading an .msa file.

use super::failure::MAX_EVENTS;
use super::keys::lacks;
use super::motion::{
    Attack, ComboWindow, Damage, Event, EventEffect, HitWindow, Looping, MotionData, Sample, frames,
};
use super::text::{self, Document};
use super::{Cause, Failure, Group, Reading};
use crate::vocabulary::rule::rule;
use crate::{Mistake, Vec3};

impl MotionData {
    /// Reads an .msa as the client does, without its sound script and its projectiles.
    pub fn parse(source: &[u8]) -> Result<Self, Failure> {
        Reading::default().msa(source)
    }
}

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
        if entry.values.len() == 3 {
            rule!(self, "msa.accumulation:read");
        } else {
            rule!(self, "msa.accumulation:fails");
        }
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
            cancel: self.or_zero(group, "LoopCancelEnable"),
            start: self.required(group, "LoopStartTime")?,
            end: self.required(group, "LoopEndTime")?,
        })
    }

    fn damage(&mut self, group: Group) -> Result<Damage, Failure> {
        Ok(Damage {
            attack_type: self.or_zero(group, "AttackType"),
            hit_type: self.required(group, "HittingType")?,
            stiffen: self.required(group, "StiffenTime")?,
            invisible: self.required(group, "InvisibleTime")?,
            force: self.required(group, "ExternalForce")?,
            hit_limit: self.or_zero(group, "HitLimitCount"),
        })
    }

    fn attack(&mut self, group: Group) -> Result<Attack, Failure> {
        let count = self.count(group, "HitDataCount")?;
        match count {
            Some(_) => rule!(self, "msa.attack:windows"),
            None => rule!(self, "msa.attack:flat"),
        }
        let damage = self.damage(group)?;
        let motion_type = self
            .optional(group, "MotionType")
            .or_else(|| self.optional(group, "AttackingType"));
        let motion_type = motion_type.ok_or_else(|| lacks(group, "MotionType"))?;
        let windows = match count {
            None => vec![self.window(group)?],
            Some(count) => self.windows(group, count)?,
        };
        Ok(Attack {
            damage,
            motion_type,
            windows,
        })
    }

    fn windows(&mut self, attack: Group, declared: usize) -> Result<Vec<HitWindow>, Failure> {
        let found = attack.children().len();
        if found < declared {
            let cause = Cause::TooFewWindows { declared, found };
            return Err(Failure::rejected(attack.offset(), cause));
        }
        let windows = attack.children().take(declared);
        windows.map(|window| self.window(window)).collect()
    }

    fn window(&mut self, group: Group) -> Result<HitWindow, Failure> {
        Ok(HitWindow {
            start: self.required(group, "AttackingStartTime")?,
            end: self.required(group, "AttackingEndTime")?,
            bone: self.or_zero(group, "AttackingBone"),
            samples: samples(group)?,
            offset: group.offset(),
        })
    }

    /// Nothing for a group that the client ignores.
    fn events(&mut self, group: Group) -> Result<Option<Vec<Event>>, Failure> {
        let Some(count) = self.count(group, "MotionEventDataCount")? else {
            rule!(self, "msa.events:no-count");
            return Ok(None);
        };
        rule!(self, "msa.events:counted");
        let mut events = Vec::new();
        let numbered = group.numbered_children("Event", count);
        for (number, event) in numbered.into_iter().enumerate() {
            if number == MAX_EVENTS {
                return Err(Failure::undefined(group.offset(), Cause::TooManyEvents));
            }
            let event = event.ok_or_else(|| lacks(group, &format!("Group Event{number:02}")))?;
            events.extend(self.event(event)?);
        }
        Ok(Some(events))
    }

    fn event(&mut self, group: Group) -> Result<Option<Event>, Failure> {
        let offset = group.offset();
        let event_type = self.required(group, "MotionEventType")?;
        let effect = self.event_effect(group, event_type);
        let Some(effect) = effect.map_err(Failure::into_undefined)? else {
            rule!(self, "msa.events:unknown-type");
            if self.makes(Mistake::UnknownEventSkipped) {
                return Ok(None);
            }
            return Err(Failure::rejected(
                offset,
                Cause::UnknownEventType(event_type),
            ));
        };
        let time: f32 = self.required(group, "StartingTime")?;
        if time < 0.0 {
            return Err(Failure::undefined(offset, Cause::NegativeTime));
        }
        Ok(Some(Event {
            time,
            frame: self.event_frame(time),
            effect,
            offset,
        }))
    }

    /// event.frame
    fn event_frame(&self, time: f32) -> i32 {
        if self.makes(Mistake::RoundedEventFrame) {
            return (time * 60.0 + 0.5) as i32;
        }
        frames(time)
    }

    /// Nothing for a type that the client does not know.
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
                independent: self.or_zero(group, "IndependentFlag"),
                following: self.or_zero(group, "FollowingEnable"),
            },
            2 => EventEffect::Shake {
                seconds: self.required(group, "DuringTime")?,
                power: self.required(group, "Power")?,
                range: self.or_zero(group, "AffectingRange"),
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
                following: self.or_zero(group, "FollowingEnable"),
                fishing: self.or_zero(group, "FishingEffectFlag"),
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
        return Err(Failure::undefined(entry.offset, Cause::PartialSample));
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
