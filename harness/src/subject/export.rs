//! Cases as files, for a port that cannot hold a conversation.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rayon::prelude::*;

use super::Job;
use super::recorded::GREETING_FILE;
use crate::format::greeting::{Aid, Capabilities, Greeting};
use crate::format::manifest::Reads;
use crate::format::protocol::{Hello, Request};
use crate::format::{files, json};
use crate::suite::{Selection, Suite, output};
use crate::{Kind, Result};

/// Writes `cases/ID.json`, `assets/NAME/`, `index.json` and `traces/hello.json`, and gives the
/// number of cases.
pub fn export(
    suite: &Suite,
    selection: &Selection,
    aids: &BTreeSet<Aid>,
    folder: &Path,
) -> Result<usize> {
    let capabilities = Capabilities {
        aids: aids.iter().copied().chain([Aid::Pack]).collect(),
        ..Capabilities::traces_only()
    };
    let mut cases: Vec<_> = suite
        .select(selection)?
        .into_par_iter()
        .map(|id| suite.case(id))
        .collect::<Result<_>>()?;
    cases.retain(|file| capabilities.obstacle(&file.case).is_none());

    let is_earlier_export = folder.join("traces").join(GREETING_FILE).exists();
    if let Some(taken) = ["index.json", "assets"]
        .map(|name| folder.join(name))
        .iter()
        .find(|path| path.exists() && !is_earlier_export)
    {
        return Err(Kind::Usage
            .error("this is not from an earlier export; export to a folder of its own")
            .in_file(taken));
    }

    let mut by_pack = BTreeMap::<_, Vec<_>>::new();
    cases
        .iter()
        .for_each(|file| by_pack.entry(&file.case.assets).or_default().push(file));
    for (name, cases) in by_pack {
        let (assets, place) = (suite.assets(cases[0])?, format!("assets/{name}"));
        assets.extract(
            Reads::of(&assets.pack, cases.iter().map(|file| &file.case))?.values(),
            &folder.join(&place),
        )?;
        cases.into_par_iter().try_for_each(|case| {
            let mut assignment = Job {
                case,
                assets: &assets,
            }
            .assignment(&(aids - &[Aid::Pack].into()))?;
            (assignment.pack, assignment.defines) =
                (Some(place.clone().into()), assets.defines.clone());
            output::write(
                &folder.join(format!("cases/{}.json", case.id)),
                json::to_string(&Request::Case(&assignment)) + "\n",
            )
        })?;
    }
    output::write(
        &folder.join("index.json"),
        json::to_pretty(&Vec::from_iter(cases.iter().map(|file| &file.id))),
    )?;

    // The user edits the greeting, so a second export keeps it, apart from the aids.
    let file = folder.join("traces").join(GREETING_FILE);
    let mut hello = match file.exists() {
        true => Hello::parse(&files::read_text(&file)?).map_err(|error| error.in_file(&file))?,
        false => Hello::new(Greeting {
            name: "recorded traces".into(),
            capabilities: capabilities.clone(),
        }),
    };
    hello.greeting.capabilities.aids = capabilities.aids;
    output::write(&file, json::to_pretty(&hello))?;
    Ok(cases.len())
}
