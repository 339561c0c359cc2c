//! Running a case on the engine to learn which branches could have made each of its causes, and
//! how often each branch ran with no doubt on its inputs.

use foldhash::HashMap;
use m2parity_engine::{ActorId, Branch, Branches, Name, Observer, Record};

use super::causes::{Causes, owner, victims};
use super::influence::Influence;
use super::symptom::{Symptom, distinct_symptoms};
use super::topic::{Topic, Topics};
use crate::Result;
use crate::format::trace::Line;
use crate::judge::compare::{Difference, Shape};
use crate::subject::engine::Performance;

#[derive(Clone, Copy, Debug)]
pub struct Suspect {
    pub branch: Branch,
    /// How many ticks before the symptom it last ran. Within the slack that counts as 0.
    pub age: u32,
    /// Whether it ran for the symptom's actor or victim, and not for a third.
    pub is_own: bool,
}

/// How often a branch had the chance to disturb a topic.
#[derive(Clone, Copy, Debug, Default)]
pub struct Chances {
    /// In how many ticks it ran for an actor.
    pub runs: u32,
    /// For how many actors it ran at all.
    pub actors: u32,
}

/// What the engine's run of one case says.
#[derive(Clone, Default)]
pub struct Testimony {
    pub reached: Branches,
    /// The topics of all differences, causes or not.
    pub differing: Topics,
    pub symptoms: Vec<Symptom>,
    pub chances: Vec<(Branch, Topic, Chances)>,
}

#[derive(Clone, Copy, Default)]
struct Runs {
    count: u32,
    last_tick: u32,
}

/// The branches that ran for one actor and its horse.
struct Log {
    actor: Name,
    ran: Branches,
    /// By the branch's index.
    runs: Vec<Runs>,
    /// The ticks at whose end a topic's chances are counted, the latest first.
    closings: Vec<(u32, Topic)>,
    /// What loaded the resources that it uses in this tick, and those of the tick before.
    loaded: [Branches; 2],
}

impl Log {
    fn note(&mut self, branch: Branch, tick: u32) {
        let runs = &mut self.runs[branch.index()];
        if runs.count == 0 || runs.last_tick != tick {
            runs.count += 1;
            runs.last_tick = tick;
            self.ran.insert(branch);
        }
    }
}

struct Listener<'a> {
    causes: &'a Causes,
    /// By the branch's index.
    influences: &'a [Influence],
    tick: u32,
    logs: Vec<Log>,
    places: HashMap<Name, usize>,
    last_place: usize,
    /// The branches behind the next record that describes a resource.
    describing: Branches,
    described: Vec<(String, Branches)>,
    chances: HashMap<(Branch, Topic), Chances>,
}

impl Observer for Listener<'_> {
    fn rule(&mut self, actor: Option<&str>, branch: Branch) {
        let tick = self.tick;
        match actor {
            Some(actor) => self.log(actor).note(branch, tick),
            None => self.describing.insert(branch),
        }
    }

    fn loaded_by(&mut self, actor: Option<&str>, branches: &Branches) {
        match actor {
            Some(actor) => self.log(actor).loaded[0].insert_all(branches),
            None => self.describing.insert_all(branches),
        }
    }

    fn record(&mut self, _: Option<&str>, record: &Record) {
        let name = match record {
            Record::MotionFile { file, .. } => (*file).into(),
            Record::Race { race, .. } | Record::Slot { race, .. } => race.to_string(),
            _ => return,
        };
        let branches = std::mem::take(&mut self.describing);
        match self.described.last_mut() {
            Some((last, known)) if *last == name => known.insert_all(&branches),
            _ => self.described.push((name, branches)),
        }
    }
}

impl Listener<'_> {
    #[inline]
    fn log(&mut self, actor: &str) -> &mut Log {
        let is_last = |log: &Log| *log.actor == *actor;
        if !self.logs.get(self.last_place).is_some_and(is_last) {
            self.last_place = self.place_of(ActorId::parse(actor).declared);
        }
        &mut self.logs[self.last_place]
    }

    fn place_of(&mut self, actor: &str) -> usize {
        if let Some(&place) = self.places.get(actor) {
            return place;
        }
        let topics = Topics::ALL.iter();
        let closings = topics.map(|topic| (self.causes.doubted_from(actor, topic), topic));
        let mut closings: Vec<_> = closings.filter(|&(tick, _)| tick >= self.tick).collect();
        closings.sort_unstable_by(|a, b| b.cmp(a));
        self.places.insert(actor.into(), self.logs.len());
        self.logs.push(Log {
            actor: actor.into(),
            ran: Branches::NONE,
            runs: vec![Runs::default(); Branch::COUNT],
            closings,
            loaded: [Branches::NONE; 2],
        });
        self.logs.len() - 1
    }

    /// Taking a resource into use counts as running the branches that loaded it.
    fn note_new_resources(&mut self) {
        for log in &mut self.logs {
            let [loaded, before] = log.loaded;
            if loaded != before {
                for branch in loaded.iter().filter(|&branch| !before.contains(branch)) {
                    log.note(branch, self.tick);
                }
            }
            log.loaded = [Branches::NONE, loaded];
        }
    }

    /// Counts the chances of each topic on which doubt falls no later than `tick`.
    fn close_topics(&mut self, tick: u32) {
        for log in &mut self.logs {
            let mut closing = Topics::default();
            while let Some((_, topic)) = log.closings.pop_if(|(from, _)| *from <= tick) {
                closing.insert(topic);
            }
            if closing.is_empty() {
                continue;
            }
            for branch in log.ran.iter() {
                let topics = self.influences[branch.index()].all().iter();
                for topic in topics.filter(|&topic| closing.contains(topic)) {
                    let chances = self.chances.entry((branch, topic)).or_default();
                    chances.runs += log.runs[branch.index()].count;
                    chances.actors += 1;
                }
            }
        }
    }

    /// The branches that have run so far and have a say in the topic.
    fn suspects(&self, difference: &Difference, topic: Topic, since: u32) -> Vec<Suspect> {
        let has_a_say = |branch: &Branch| self.influences[branch.index()].all().contains(topic);
        if topic == Topic::Resource {
            let branches = self.branches_describing(difference);
            let suspect = |branch| Suspect {
                branch,
                age: 0,
                is_own: true,
            };
            return branches.iter().filter(has_a_say).map(suspect).collect();
        }
        let victims = victims(difference);
        let mut suspects = Vec::new();
        for log in &self.logs {
            let is_own = *log.actor == *owner(difference) || victims.contains(&log.actor);
            suspects.extend(log.ran.iter().filter(has_a_say).map(|branch| Suspect {
                branch,
                age: since.saturating_sub(log.runs[branch.index()].last_tick),
                is_own,
            }));
        }
        suspects
    }

    fn branches_describing(&self, difference: &Difference) -> Branches {
        let name = difference
            .record()
            .and_then(Line::resource)
            .unwrap_or_default();
        let found = self
            .described
            .iter()
            .find(|(described, _)| *described == name);
        found.map(|&(_, branches)| branches).unwrap_or_default()
    }
}

/// The tick at whose end a symptom's suspects are taken, and the first in which they count as
/// having run just then. What the subject did early, the engine's rules did in the later tick.
fn moments(difference: &Difference, slack: u32) -> Vec<(u32, u32)> {
    let around = |tick: u32| (tick + slack, tick.saturating_sub(slack));
    match difference.shape {
        Shape::Early(ticks) => vec![around(difference.tick), around(difference.tick + ticks)],
        _ => vec![around(difference.tick)],
    }
}

impl Testimony {
    pub fn of(
        mut performance: Performance,
        differences: &[Difference],
        causes: &Causes,
        influences: &[Influence],
        slack: u32,
    ) -> Result<Self> {
        let mut symptoms = distinct_symptoms(differences, causes);
        let mut due = Vec::new();
        for (index, symptom) in symptoms.iter().enumerate() {
            let moments = moments(&symptom.difference, slack).into_iter();
            due.extend(moments.map(|(tick, since)| (tick, since, index)));
        }
        due.sort_unstable_by(|a, b| b.cmp(a));

        let mut listener = Listener {
            causes,
            influences,
            tick: 0,
            logs: Vec::new(),
            places: HashMap::default(),
            last_place: 0,
            describing: Branches::NONE,
            described: Vec::new(),
            chances: HashMap::default(),
        };
        loop {
            let has_run = performance.tick(&mut listener)?;
            let now = if has_run { listener.tick } else { u32::MAX };
            listener.note_new_resources();
            while let Some((_, since, index)) = due.pop_if(|(tick, ..)| *tick <= now) {
                let symptom = &mut symptoms[index];
                if let Some(topic) = symptom.topic {
                    let found = listener.suspects(&symptom.difference, topic, since);
                    symptom.add_suspects(found, since > symptom.difference.tick);
                }
            }
            listener.close_topics(now);
            if !has_run {
                return Ok(listener.into_testimony(symptoms, differences));
            }
            listener.tick += 1;
        }
    }
}

impl Listener<'_> {
    fn into_testimony(mut self, symptoms: Vec<Symptom>, differences: &[Difference]) -> Testimony {
        let mut reached = Branches::NONE;
        self.logs
            .iter()
            .for_each(|log| reached.insert_all(&log.ran));
        for (_, branches) in &self.described {
            reached.insert_all(branches);
            for branch in branches.iter() {
                let chances = self.chances.entry((branch, Topic::Resource)).or_default();
                chances.runs += 1;
                chances.actors += 1;
            }
        }
        let chances = self.chances.into_iter();
        Testimony {
            reached,
            differing: differences.iter().filter_map(Topic::of).collect(),
            symptoms,
            chances: chances
                .map(|((branch, topic), it)| (branch, topic, it))
                .collect(),
        }
    }
}

impl Symptom {
    /// Keeps the latest run of each branch, for the symptom's own actors and for the others.
    fn add_suspects(&mut self, mut found: Vec<Suspect>, is_afterwards: bool) {
        if is_afterwards {
            found.retain(|suspect| suspect.age == 0);
        }
        self.suspects.extend(found);
        (self.suspects).sort_unstable_by_key(|it| (it.branch, it.is_own, it.age));
        self.suspects.dedup_by_key(|it| (it.branch, it.is_own));
    }
}
