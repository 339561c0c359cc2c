//! The `[lint]` table of the config.

use std::path::Path;

use m2parity_engine::resource::normalise;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::format::lint_code::Code;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "LintSettings")]
pub struct Settings {
    /// Codes that are not reported anywhere.
    pub allow: Vec<Code>,
    /// Codes that are not reported in some files.
    pub allow_in: Vec<Allowance>,
    /// The mounts that must have every motion of their riders.
    pub horses: Vec<u32>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Allowance {
    pub code: Code,
    /// A file or a folder: any run of whole names in its path within the pack, in any letter case.
    pub path: String,
}

impl Settings {
    pub fn allows(&self, code: Code, file: &Path) -> bool {
        let names = |path: &str| {
            format!(
                "/{}/",
                normalise(path).trim_start_matches("d:/").trim_matches('/')
            )
        };
        let covers = |it: &Allowance| {
            it.code == code && names(&file.to_string_lossy()).contains(&names(&it.path))
        };
        self.allow.contains(&code) || self.allow_in.iter().any(covers)
    }
}
