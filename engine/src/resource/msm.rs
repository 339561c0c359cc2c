//! Reading a race's model file (race.model).

use std::ops::{Deref, Range};

use super::group::Group;
use super::text::{self, Document};
use super::{Cause, Failure, Reading, normalise};
use crate::vocabulary::rule::rule;
use crate::{Mistake, Sphere};

// Values of `AttachingDataType`.
const SPHERES: i32 = 1;
const EFFECT: i32 = 2;
const OBJECT: i32 = 3;

// Values of `CollisionType`.
const BODY: i32 = 1;
const DEFENDING: i32 = 3;

/// Entries of `ShapeData` or `HairData` with higher numbers are not looked for.
const MAX_LOOKS: usize = 100_000;

/// What an .msm holds, apart from looks.
#[derive(Clone, Debug)]
pub struct Model {
    /// `BaseModelFileName`, normalised.
    pub base_model: String,
    /// `MotionListFileName`, normalised.
    pub motion_list: String,
    /// The spheres that others bump into.
    pub body: Spheres,
    /// The spheres that attacks hit.
    pub defending: Spheres,
    /// The byte offset of the shape or hair entry that hides `AttachingData`, if one does.
    pub hidden_by: Option<usize>,
}

impl Default for Model {
    fn default() -> Self {
        Self {
            base_model: String::new(),
            motion_list: "motlist.txt".into(),
            body: Spheres::default(),
            defending: Spheres::default(),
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

/// Spheres in groups, one group per `AttachingData` entry. As a slice, all of them in file order.
#[derive(Clone, Debug, Default)]
pub struct Spheres {
    all: Vec<Sphere>,
    groups: Vec<Range<usize>>,
    reach: f32,
}

impl Spheres {
    /// The groups in file order. One may be empty.
    pub fn groups(&self) -> impl ExactSizeIterator<Item = &[Sphere]> {
        self.groups.iter().map(|group| &self.all[group.clone()])
    }

    /// Where each group lies among all the spheres.
    pub fn group_ranges(&self) -> &[Range<usize>] {
        &self.groups
    }

    /// How far they reach from the model's position, over the ground.
    pub fn reach(&self) -> f32 {
        self.reach
    }

    fn add_group(&mut self, spheres: &[Sphere]) {
        let first = self.all.len();
        self.all.extend(spheres);
        self.groups.push(first..self.all.len());
        for sphere in spheres {
            let reach = sphere.at.flat().length() + sphere.radius.abs();
            self.reach = self.reach.max(reach);
        }
    }
}

impl Deref for Spheres {
    type Target = [Sphere];

    fn deref(&self) -> &[Sphere] {
        &self.all
    }
}

impl Reading {
    pub(super) fn msm(&mut self, source: &[u8]) -> Result<Model, Failure> {
        let document = Document::read(source, self)?;
        if let Some(offset) = document.unbalanced_at() {
            return Err(Failure::rejected(offset, Cause::Unbalanced));
        }
        let root = document.root();
        check_smoke(root)?;

        let mut model = Model::default();
        if let Some(path) = self.optional::<String>(root, "BaseModelFileName") {
            model.base_model = normalise(&path);
        }
        if let Some(path) = self.optional::<String>(root, "MotionListFileName") {
            model.motion_list = normalise(&path);
        }
        if let Some(look) = self.incomplete_look(root) {
            rule!(self, "race.model:hidden-spheres");
            model.hidden_by = Some(look.offset());
            return Ok(model);
        }
        rule!(self, "race.model:plain");
        if let Some(attachments) = root.child("AttachingData") {
            for attachment in self.counted(attachments, "AttachingDataCount", "AttachingData")? {
                self.attach(attachment, &mut model)?;
            }
        }
        Ok(model)
    }

    /// The first shape or hair entry that lacks something, which hides `AttachingData`.
    fn incomplete_look<'a>(&mut self, root: Group<'a>) -> Option<Group<'a>> {
        let is_whole_shape = |shape: &Group| {
            shape.has("ShapeIndex") && (shape.has("Model") || shape.has("Local_Model"))
        };
        let shapes = self.looks(root, "ShapeData");
        let hair = self.looks(root, "HairData");
        let shape = shapes.into_iter().find(|shape| !is_whole_shape(shape));
        shape.or_else(|| hair.into_iter().find(|hair| !hair.has("HairIndex")))
    }

    /// The entries of `ShapeData` or `HairData` that the client reads.
    fn looks<'a>(&mut self, root: Group<'a>, name: &str) -> Vec<Group<'a>> {
        let Some(group) = root.child(name) else {
            return Vec::new();
        };
        if group.entry("PathName").is_none() {
            return Vec::new();
        }
        // Modded clients declare far more entries than they have, which does no harm.
        let declared: i32 = self.or_zero(group, &format!("{name}Count"));
        let count = MAX_LOOKS.min(declared.cast_unsigned() as usize);
        let entries = group.numbered_children(name, count);
        entries.into_iter().flatten().collect()
    }

    fn attach(&mut self, attachment: Group, model: &mut Model) -> Result<(), Failure> {
        let attachment_type: i32 = self.required(attachment, "AttachingDataType")?;
        for key in ["isAttaching", "AttachingModelIndex", "AttachingBoneName"] {
            self.required::<String>(attachment, key)?;
        }
        match attachment_type {
            SPHERES => {
                let (collision_type, spheres) = self.spheres(attachment)?;
                if collision_type == BODY {
                    model.body.add_group(&spheres);
                }
                if self.makes(Mistake::EverySphereDefends) {
                    model.defending.add_group(&spheres);
                    return Ok(());
                }
                if collision_type == DEFENDING {
                    model.defending.add_group(&spheres);
                }
            }
            EFFECT => _ = self.path(attachment, "EffectScriptName")?,
            OBJECT => _ = self.path(attachment, "ObjectScriptName")?,
            _ => {}
        }
        Ok(())
    }
}

fn check_smoke(root: Group) -> Result<(), Failure> {
    let Some(smoke) = root.entry("SmokeFileName") else {
        return Ok(());
    };
    let (pairs, unpaired) = smoke.values.as_chunks::<2>();
    let has_level = |[level, _]: &[&[u8]; 2]| (0..=3).contains(&text::integer_prefix(level).0);
    if unpaired.is_empty() && pairs.iter().all(has_level) {
        return Ok(());
    }
    Err(Failure::rejected(smoke.offset, Cause::MalformedSmoke))
}
