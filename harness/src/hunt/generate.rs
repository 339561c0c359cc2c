//! Random cases: new ones, and variations of those that reached something rare.

use std::collections::HashMap;
use std::sync::Arc;

use m2parity_engine::resource::{Pack, Race};
use m2parity_engine::{
    Action, Aim, Generator, Kind, Mistakes, Mode, Motion, Name, Rectangle, Spawn, Vec3, Verb,
};
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand_pcg::Pcg64;
use strum::IntoEnumIterator;

use crate::Result;
use crate::format::case::{Case, Entrance, Step};
use crate::format::greeting::{Capabilities, Feature};

/// A pack may have hundreds of races; a hunt loads this many, the players' first.
const RACES: usize = 32;
const MAX_TICKS: u32 = 400;
/// Variations of variations would otherwise grow for as long as a hunt lasts.
const MAX_STEPS: usize = 24;

pub struct Author {
    pub random: Pcg64,
    assets: String,
    races: Vec<Arc<Race>>,
    verbs: Vec<Verb>,
    horses: bool,
    root_motion: bool,
}

/// How often a step is chosen. Those that start motions do the most.
fn weight(verb: Verb) -> usize {
    use Verb::*;
    match verb {
        DescribeRace | DescribeMotion => 0,
        InterceptOnce | ComboInput | UseSkill => 8,
        PushOnce | Combo | Attack | AttackInput | Move | SetTarget | AddTarget => 3,
        _ => 1,
    }
}

impl Author {
    pub fn new(
        mut random: Pcg64,
        pack: &Pack,
        assets: &str,
        capabilities: &Capabilities,
    ) -> Result<Self> {
        let (players, others): (Vec<_>, Vec<_>) = pack
            .race_numbers()?
            .into_iter()
            .partition(|&race| race < Kind::PLAYER_RACES);
        let mut races = Vec::new();
        for &number in players
            .iter()
            .chain(others.sample(&mut random, others.len()))
        {
            // A race on which the client is undefined is for `lint` to explain.
            let race = pack
                .race(number, Mistakes::NONE)
                .ok()
                .and_then(|lookup| lookup.race.clone());
            races.extend(race.filter(|race| !race.variants.is_empty()));
            if races.len() == RACES {
                break;
            }
        }
        if races.is_empty() {
            return Err(crate::Kind::Usage.error("the pack has no race with motions to hunt with"));
        }
        let verbs = capabilities
            .steps
            .iter()
            .filter(|verb| verb.level() == m2parity_engine::Level::Actor)
            .flat_map(|&verb| std::iter::repeat_n(verb, weight(verb)))
            .collect();
        let [horses, root_motion] = [Feature::Horses, Feature::RootMotion]
            .map(|feature| capabilities.features.contains(&feature));
        Ok(Self {
            random,
            assets: assets.into(),
            races,
            verbs,
            horses,
            root_motion,
        })
    }

    fn one_of<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.random_range(0..choices.len())].clone()
    }

    fn chance(&mut self, probability: f64) -> bool {
        self.random.random_bool(probability)
    }

    /// Steady, 30 Hz, 144 Hz, jittered or hitching.
    fn deltas(&mut self) -> Vec<u32> {
        match self.random.random_range(0..6) {
            0 | 1 => vec![17, 16],
            2 => vec![33, 33, 34],
            3 => vec![7],
            4 => (0..7).map(|_| self.random.random_range(8..30)).collect(),
            _ => (0..11)
                .map(|index| {
                    if index == 5 {
                        self.random.random_range(80..400)
                    } else {
                        16
                    }
                })
                .collect(),
        }
    }

    fn point(&mut self) -> Vec3 {
        let spread = self.one_of(&[120, 120, 120, 250, 600, 6000]);
        let mut axis = || self.random.random_range(-spread..=spread) as f32;
        Vec3::new(axis(), axis(), 0.0)
    }

    fn facing(&mut self) -> f32 {
        if self.chance(0.5) {
            self.one_of(&[0.0, 90.0, 180.0, 270.0])
        } else {
            self.random.random_range(-40..400) as f32
        }
    }

    /// The more motions a race has, the more there is to find in it.
    fn race(&mut self) -> Arc<Race> {
        self.races
            .choose_weighted(&mut self.random, |race| race.variants.len())
            .unwrap_or(&self.races[0])
            .clone()
    }

    fn mode(&mut self, race: &Race) -> Mode {
        let registered = race
            .modes
            .iter()
            .copied()
            .choose(&mut self.random)
            .filter(|_| self.chance(0.9));
        registered.unwrap_or_else(|| Mode(self.random.random_range(1..=16)))
    }

    fn actor(&mut self, number: usize) -> Entrance {
        let race = self.race();
        let mut actor = Spawn {
            at: self.point(),
            facing: self.facing(),
            ..Spawn::new(format!("a{number}"), race.number)
        };
        actor.mode = if self.chance(0.4) {
            Mode::GENERAL
        } else {
            self.mode(&race)
        };
        actor.kind = Kind::iter()
            .choose(&mut self.random)
            .filter(|_| self.chance(0.1))
            .unwrap_or(actor.kind);
        (actor.team, actor.main) = (number as i32 % 2, number == 0 && self.chance(0.7));
        actor.age = if self.chance(0.05) {
            self.one_of(&[100.0, 36_000.0])
        } else {
            0.0
        };
        if self.horses && actor.mode >= Mode::HORSE && self.chance(0.8) {
            actor.horse = Some(self.race().number);
        }
        actor.into()
    }

    /// Mostly one that the actor has, and now and then any.
    fn motion(&mut self, actor: &Spawn, is_wanted: fn(Motion) -> bool) -> Option<Motion> {
        let race = self
            .races
            .iter()
            .find(|race| race.number == actor.race)
            .cloned();
        let keys = race
            .iter()
            .flat_map(|race| race.slots())
            .map(|slot| slot[0].key);
        let own = keys
            .filter(|key| is_wanted(key.motion) && [actor.mode, Mode::GENERAL].contains(&key.mode))
            .map(|key| key.motion);
        let own = own.choose(&mut self.random).filter(|_| self.chance(0.95));
        own.or_else(|| {
            (1..60)
                .map(Motion)
                .filter(|&motion| is_wanted(motion))
                .choose(&mut self.random)
        })
    }

    fn action(&mut self, verb: Verb, actor: &Spawn, other: Name) -> Option<Action> {
        use Action::*;
        let (blend, speed) = (
            self.one_of(&[0.1, 0.1, 0.0, 0.05, 0.3]),
            self.one_of(&[1.0, 1.0, 1.0, 0.5, 0.8, 1.25, 2.0]),
        );
        let (facing, at, value) = (self.facing(), self.point(), self.chance(0.6));
        let (skill, any) = (self.one_of(&[0, 3, 137]), |_| true);
        let target = if self.chance(0.6) {
            Aim::Actor(other.clone())
        } else {
            Aim::Point(at)
        };
        Some(match verb {
            Verb::SetLoop => SetLoop {
                motion: self.motion(actor, any)?,
                blend,
                speed,
            },
            Verb::InterceptOnce => InterceptOnce {
                motion: self.motion(actor, any)?,
                blend,
                speed,
                skill,
            },
            Verb::InterceptLoop => InterceptLoop {
                motion: self.motion(actor, any)?,
                blend,
            },
            Verb::PushOnce => PushOnce {
                motion: self.motion(actor, any)?,
                blend,
                speed,
            },
            Verb::PushLoop => PushLoop {
                motion: self.motion(actor, any)?,
                blend,
                speed,
            },
            Verb::SetMode => SetMode {
                mode: Mode(self.random.random_range(1..=16)),
            },
            Verb::Move => Move {},
            Verb::Stop => Stop { blend },
            Verb::Stun => Stun {},
            Verb::Die => Die {},
            Verb::Revive => Revive {},
            Verb::Shot => Shot {},
            Verb::ClearTargets => ClearTargets {},
            Verb::Despawn => Despawn {},
            Verb::SetLoopCount => SetLoopCount {
                value: self.random.random_range(-1..4),
            },
            Verb::SetComboType => SetComboType {
                value: self.random.random_range(0..4),
            },
            Verb::SetMoveSpeed => SetMoveSpeed { value: speed },
            Verb::SetAttackSpeed => SetAttackSpeed { value: speed },
            Verb::SetReach => SetReach { value: speed },
            Verb::SetWalking => SetWalking { value },
            Verb::SetFaint => SetFaint { value },
            Verb::SetParalysis => SetParalysis { value },
            Verb::SetSleep => SetSleep { value },
            Verb::SetResistFall => SetResistFall { value },
            Verb::AttackInput => AttackInput { facing },
            Verb::Attack => Attack { facing },
            Verb::ComboInput => ComboInput { facing },
            Verb::Combo => Combo {
                motion: self.motion(actor, Motion::is_attack)?,
                facing,
            },
            Verb::UseSkill => UseSkill {
                motion: self.motion(actor, Motion::is_skill)?,
                skill,
                loops: self.one_of(&[0, 0, 2]),
                moving: self.chance(0.2),
            },
            Verb::KnockBack => KnockBack {
                to: [at.x as i32, at.y as i32],
            },
            Verb::SetOwner => SetOwner { owner: other },
            Verb::SetTarget => SetTarget { target },
            Verb::AddTarget => AddTarget { target },
            Verb::LookAt => LookAt { facing },
            Verb::SetFacing => SetFacing { facing },
            Verb::Place => Place { at },
            Verb::SetFishingSpot => SetFishingSpot { at },
            Verb::Fade => Fade {
                alpha: self.one_of(&[0.0, 0.5, 1.0]),
                seconds: blend * 3.0,
            },
            Verb::HitStop => HitStop { seconds: blend },
            _ => return None,
        })
    }

    fn step(&mut self, case: &Case) -> Option<Step> {
        let verb = *self.verbs.choose(&mut self.random)?;
        let (actor, other) = (
            &case.actors.choose(&mut self.random)?.actor,
            &case.actors.choose(&mut self.random)?.actor,
        );
        // Steps close together interact the most.
        let near = case
            .steps
            .choose(&mut self.random)
            .map(|step| step.tick)
            .filter(|_| self.chance(0.5));
        let tick = near
            .map(|tick| tick + self.one_of(&[0, 0, 1, 5, 15, 30]))
            .unwrap_or_else(|| self.random.random_range(0..=case.ticks / 2));
        let mut step = Step::new(
            tick,
            Some(actor.id.clone()),
            self.action(verb, actor, other.id.clone())?,
        );
        if matches!(verb, Verb::ComboInput | Verb::AttackInput) && self.chance(0.5) {
            (step.until, step.every) =
                (Some(case.ticks - 1), Some(self.random.random_range(1..20)));
        }
        Some(step)
    }

    pub fn fresh(&mut self) -> Case {
        let mut case = Case::new("", self.assets.clone(), self.random.random_range(40..200));
        (case.seed, case.deltas) = (
            self.random.random_range(1..=Generator::MAX_SEED),
            self.deltas(),
        );
        case.root_motion = self.root_motion && self.chance(0.1);
        case.actors = (0..self.one_of(&[1, 2, 2, 3, 4]))
            .map(|number| self.actor(number))
            .collect();
        for _ in 0..self.random.random_range(1..16) {
            case.steps.extend(self.step(&case));
        }
        mended(case)
    }

    pub fn variation(&mut self, of: &Case) -> Case {
        let mut case = Case {
            ticks: of.ticks.min(MAX_TICKS),
            ..played_part(of)
        };
        for _ in 0..self.random.random_range(1..4) {
            let (step, actor) = (
                self.random.random_range(0..case.steps.len().max(1)),
                self.random.random_range(0..case.actors.len().max(1)),
            );
            let nudge = Vec3::new(
                self.random.random_range(-40..=40) as f32,
                self.random.random_range(-40..=40) as f32,
                0.0,
            );
            match self.random.random_range(0..10) {
                0 => case.deltas = self.deltas(),
                1 => case.seed = self.random.random_range(0..=Generator::MAX_SEED),
                2 if step < case.steps.len() => _ = case.steps.remove(step),
                3 if step < case.steps.len() => {
                    case.steps[step].tick = case.steps[step]
                        .tick
                        .saturating_add_signed(self.random.random_range(-8..=8))
                }
                4 if actor < case.actors.len() => {
                    case.actors[actor].actor.at = case.actors[actor].actor.at + nudge
                }
                5 if case.blocked.is_empty() && self.chance(0.3) => {
                    let Vec3 { x, y, .. } = self.point();
                    case.blocked.push(Rectangle([x, y, x + 200.0, y + 200.0]));
                }
                _ if case.steps.len() >= MAX_STEPS => {
                    _ = case.steps.remove(step.min(case.steps.len() - 1))
                }
                _ => case.steps.extend(self.step(&case)),
            }
        }
        mended(case)
    }
}

/// What a case has the subject do, without what it says of that.
pub fn played_part(case: &Case) -> Case {
    let Case {
        assets,
        level,
        seed,
        deltas,
        ticks,
        blocked,
        root_motion,
        actors,
        steps,
        ..
    } = case.clone();
    Case {
        level,
        seed,
        deltas,
        blocked,
        root_motion,
        actors,
        steps,
        ..Case::new("", assets, ticks)
    }
}

/// Puts the steps in order, and drops or shortens those that would fall outside the case or an
/// actor's stay.
pub fn mended(mut case: Case) -> Case {
    case.actors.retain(|entrance| entrance.tick < case.ticks);
    case.steps.sort_by_key(|step| step.tick);
    // Each actor's spawn, and the tick of its despawn or of the case's end.
    let mut stays: HashMap<_, _> = case
        .actors
        .iter()
        .map(|entrance| (entrance.actor.id.clone(), entrance.tick..case.ticks))
        .collect();
    case.steps.retain_mut(|step| {
        match step
            .actor
            .as_ref()
            .and_then(|actor| stays.get_mut(actor))
            .filter(|_| step.action.verb() == Verb::Despawn)
        {
            Some(stay) if stay.end == case.ticks && stay.contains(&step.tick) => {
                (stay.end, step.until, step.every) = (step.tick, None, None);
                true
            }
            other => other.is_none(),
        }
    });
    case.steps.retain_mut(|step| {
        let names = step
            .actor
            .iter()
            .chain(step.action.other_actor().map(|(_, name)| name));
        let Some(stays) = names
            .map(|name| stays.get(name).cloned())
            .chain([Some(0..case.ticks)])
            .collect::<Option<Vec<_>>>()
        else {
            return false;
        };
        let end = stays.iter().map(|stay| stay.end).min().unwrap_or(0);
        step.until = step
            .until
            .map(|until| until.min(end.saturating_sub(1)))
            .filter(|&until| until > step.tick);
        step.every = step.until.and(step.every);
        step.action.verb() == Verb::Despawn || stays.iter().all(|stay| stay.contains(&step.tick))
    });
    case
}
