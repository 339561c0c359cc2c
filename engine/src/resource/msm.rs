//! Reading a race's model file (race.model).

use super::group::Group;
use super::text::{self, Document};
use super::{Failure, Reading, normalise};
use crate::rule::rule;
use crate::{Mistake, Sphere};

const DEFENDING: i32 = 3;
/// Entries of `ShapeData` or `HairData` with higher numbers are not looked for.
const MAX_LOOKS: usize = 100_000;

#[derive(Clone, Debug)]
pub struct Model {
    pub base_model: String,
    pub motion_list: String,
    pub defending: Vec<Sphere>,
    /// The byte offset of the shape or hair entry that hides `AttachingData`, if one does.
    pub hidden_by: Option<usize>,
}

impl Default for Model {
    fn default() -> Self {
        Self {
            base_model: String::new(),
            motion_list: "motlist.txt".into(),
            defending: Vec::new(),
            hidden_by: None,
        }
    }
}

impl Model {
    /// Reads an .msm as the client does.
    pub fn parse(source: &[u8]) -> Result<Self, Failure> {
        Reading::default().msm(source)
    }
}

impl Reading {
    pub(super) fn msm(&mut self, source: &[u8]) -> Result<Model, Failure> {
        let document = Document::read(source, self)?;
        if let Some(offset) = document.unbalanced_at() {
            return Err(Failure::rejected(
                offset,
                "a group ends here with its braces unbalanced",
            ));
        }
        let root = document.root();
        check_smoke(root)?;
        let mut model = Model::default();
        let mut path = |key| {
            self.optional::<String>(root, key)
                .map(|path| normalise(&path))
        };
        model.base_model = path("BaseModelFileName").unwrap_or(model.base_model);
        model.motion_list = path("MotionListFileName").unwrap_or(model.motion_list);

        let has = |entry: Group, key| {
            entry
                .entry(key)
                .is_some_and(|entry| !entry.values.is_empty())
        };
        let whole_shape =
            |entry| has(entry, "ShapeIndex") && (has(entry, "Model") || has(entry, "Local_Model"));
        let shapes = self
            .looks(root, "ShapeData")?
            .into_iter()
            .filter(|&entry| !whole_shape(entry));
        let hair = self
            .looks(root, "HairData")?
            .into_iter()
            .filter(|&entry| !has(entry, "HairIndex"));
        model.hidden_by = shapes.chain(hair).next().map(Group::offset);

        rule!(
            self,
            if model.hidden_by.is_some() {
                "race.model:hidden-spheres"
            } else {
                "race.model:plain"
            }
        );
        if let Some(attachments) = root
            .child("AttachingData")
            .filter(|_| model.hidden_by.is_none())
        {
            for attachment in self.counted(attachments, "AttachingDataCount", "AttachingData")? {
                model.defending.extend(self.defending_spheres(attachment)?);
            }
        }
        Ok(model)
    }

    /// The entries of `ShapeData` or `HairData` that the client reads.
    fn looks<'a>(&mut self, root: Group<'a>, name: &str) -> Result<Vec<Group<'a>>, Failure> {
        let Some(group) = root
            .child(name)
            .filter(|group| group.entry("PathName").is_some())
        else {
            return Ok(Vec::new());
        };
        // Modded clients declare far more entries than they have, which does no harm.
        let count = self
            .optional::<i32>(group, &format!("{name}Count"))
            .unwrap_or(0)
            .cast_unsigned() as usize;
        Ok(group
            .numbered_children(name, count.min(MAX_LOOKS))
            .into_iter()
            .flatten()
            .collect())
    }

    fn defending_spheres(&mut self, attachment: Group) -> Result<Vec<Sphere>, Failure> {
        let attachment_type: i32 = self.required(attachment, "AttachingDataType")?;
        for key in ["isAttaching", "AttachingModelIndex", "AttachingBoneName"] {
            self.required::<String>(attachment, key)?;
        }
        match attachment_type {
            1 => {
                let (collision_type, spheres) = self.spheres(attachment)?;
                if collision_type == DEFENDING || self.makes(Mistake::EverySphereDefends) {
                    return Ok(spheres);
                }
            }
            2 => _ = self.path(attachment, "EffectScriptName")?,
            3 => _ = self.path(attachment, "ObjectScriptName")?,
            _ => {}
        }
        Ok(Vec::new())
    }
}

fn check_smoke(root: Group) -> Result<(), Failure> {
    let Some(smoke) = root.entry("SmokeFileName") else {
        return Ok(());
    };
    let (pairs, rest) = smoke.values.as_chunks::<2>();
    match rest.is_empty()
        && pairs
            .iter()
            .all(|[level, _]| (0..=3).contains(&text::integer_prefix(level).0))
    {
        true => Ok(()),
        false => Err(Failure::rejected(
            smoke.offset,
            "`SmokeFileName` must hold pairs whose first value is 0 to 3",
        )),
    }
}
