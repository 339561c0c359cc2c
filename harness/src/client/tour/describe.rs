//! The cases that only describe resources.

use std::collections::BTreeMap;

use m2parity_engine::Action;

use super::NAME;
use crate::format::case::{Case, Step};

const FILES_PER_CASE: usize = 200;
/// Keeps a case's path within what Windows allows.
const NAME_BYTES: usize = 60;

fn case(title: String, actions: impl Iterator<Item = Action>) -> Case {
    Case {
        steps: actions.map(|action| Step::new(0, None, action)).collect(),
        ..Case::new(title, NAME, 1)
    }
}

/// Cases with their ids, folder by folder.
pub fn files(paths: &[String]) -> Vec<(String, Case)> {
    let mut folders = BTreeMap::<String, Vec<&String>>::new();
    for path in paths {
        let folder = path
            .trim_start_matches("d:/ymir work/")
            .rsplit_once('/')
            .map_or("top", |(folder, _)| folder);
        let name = folder.chars().map(|it| {
            if it.is_ascii_alphanumeric() || it == '_' {
                it
            } else {
                '-'
            }
        });
        folders
            .entry(name.take(NAME_BYTES).collect())
            .or_default()
            .push(path);
    }
    let mut cases = Vec::new();
    for (name, paths) in folders {
        for (paths, part) in paths.chunks(FILES_PER_CASE).zip(1..) {
            let actions = paths
                .iter()
                .map(|&file| Action::DescribeMotion { file: file.clone() });
            cases.push((
                format!("files/{name}-{part}"),
                case(format!("The motion files of {name}, part {part}"), actions),
            ));
        }
    }
    cases
}

pub fn races(numbers: &[u32]) -> Case {
    let others = if numbers.len() > 1 {
        format!(" and {} like it", numbers.len() - 1)
    } else {
        String::new()
    };
    case(
        format!("Race {}{others}", numbers[0]),
        numbers.iter().map(|&race| Action::DescribeRace { race }),
    )
}
