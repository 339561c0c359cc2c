//! One world on its way to one peer.

use std::collections::{BTreeMap, BTreeSet};

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::link::{Edit, Extras, Frame, run_tick};
use m2parity_engine::{Action, Fault, Name, World};

#[derive(Default)]
pub(crate) struct Feed {
    copy: Copy,
    /// The actors that the peer has, as it was last told of them.
    told: BTreeMap<Name, Extras>,
}

/// What the peer will have once it has had every frame so far.
#[derive(Default)]
enum Copy {
    #[default]
    Nothing,
    /// The same as the authority.
    Whole,
    /// This world, which lacks some actors.
    Part(Box<World>),
}

impl Feed {
    /// The frame of the tick that has just run, if the peer needs one. `visible` gives the extras
    /// of what it may see.
    pub fn frame<'t>(
        &mut self,
        world: &World,
        (milliseconds, all_edits): (u32, &[Edit]),
        visible: impl Fn(&Name) -> Option<&'t Extras>,
    ) -> Result<Option<Frame>, Fault> {
        let edits = self.followable(all_edits, |actor| visible(actor).is_some());
        // sync.local: what the peer may not see is taken out before anything is sent.
        let mut part = None;
        for hidden in world.actors().filter(|actor| visible(actor).is_none()) {
            part.get_or_insert_with(|| world.clone()).apply(
                Some(hidden),
                &Action::Despawn {},
                &mut (),
            )?;
        }
        let seen = part.as_ref().unwrap_or(world);
        let follows = match &mut self.copy {
            Copy::Nothing => false,
            Copy::Whole => part.is_none() && edits.len() == all_edits.len(),
            Copy::Part(copy) => {
                run_tick(copy, milliseconds, &edits, &mut ()).is_ok() && **copy == *seen
            }
        };
        // sync.late-join and sync.view
        let snapshot = (!follows).then(|| BASE64_STANDARD.encode(seen.snapshot()).into());

        self.told.retain(|actor, _| seen.contains(actor));
        let current = seen
            .actors()
            .filter_map(|actor| Some((actor, visible(actor)?)));
        let changed = current.filter(|&(actor, extras)| self.told.get(actor) != Some(extras));
        let extras: Vec<_> = changed
            .map(|(actor, extras)| (actor.clone(), extras.clone()))
            .collect();
        self.told.extend(extras.iter().cloned());
        self.copy = part.map_or(Copy::Whole, |part| Copy::Part(part.into()));
        Ok(Some(Frame {
            edits,
            snapshot,
            extras,
        })
        .filter(|frame| *frame != Frame::default()))
    }

    /// The edits that name only actors which the peer has by then.
    fn followable(&self, edits: &[Edit], is_visible: impl Fn(&Name) -> bool) -> Vec<Edit> {
        let mut spawned = BTreeSet::new();
        let is_followable = |edit: &&Edit| match edit {
            Edit::Spawn(spawn) => {
                let is_sent = is_visible(&spawn.id);
                spawned.extend(is_sent.then(|| spawn.id.clone()));
                is_sent
            }
            Edit::Step { actor, action } => {
                let mut named = [actor]
                    .into_iter()
                    .chain(action.other_actor().map(|(_, other)| other));
                named.all(|actor| self.told.contains_key(actor) || spawned.contains(actor))
            }
        };
        edits.iter().filter(is_followable).cloned().collect()
    }
}
