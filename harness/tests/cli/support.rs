//! Running the binary in a scratch folder.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_m2parity");

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// An empty folder, in which the binary uses its built-in suite until `cases/` is written.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With copies of these core cases and their goldens. They use the built-in lab pack.
    pub fn with_cases(ids: &[&str]) -> Self {
        let sandbox = Self::new();
        for file in ids
            .iter()
            .flat_map(|id| [format!("cases/{id}.yaml"), format!("golden/{id}.jsonl")])
        {
            sandbox.write(&file, fs::read(repository(&file)).unwrap());
        }
        sandbox
    }

    /// With a copy of a folder that the first release wrote.
    pub fn from_first_release(folder: &str) -> Self {
        let (sandbox, top) = (
            Self::new(),
            repository("harness/tests/first_release").join(folder),
        );
        let mut paths = vec![top.clone()];
        while let Some(path) = paths.pop() {
            match fs::read_dir(&path) {
                Ok(entries) => paths.extend(entries.map(|entry| entry.unwrap().path())),
                Err(_) => {
                    let name = path.strip_prefix(&top).unwrap().to_str().unwrap();
                    sandbox.write(name, fs::read(&path).unwrap());
                }
            }
        }
        sandbox
    }

    /// Makes the goldens that were copied count as the client's.
    pub fn copy_manifest(&self) -> &Self {
        let file = "golden/manifest.json";
        self.write(file, fs::read(repository(file)).unwrap())
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> &Self {
        m2parity::internals::output::write(&self.path(path), contents).unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Replaces the first occurrence, which must exist.
    pub fn edit(&self, path: &str, old: &str, new: &str) -> &Self {
        let text = self.read(path);
        assert!(text.contains(old), "{path} lacks {old}");
        self.write(path, text.replacen(old, new, 1))
    }

    /// The binary is on its `PATH`, so `m2parity serve` works as a subject.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let inherited = env::var_os("PATH").unwrap_or_default();
        let folders = [Path::new(BINARY).parent().unwrap().into()]
            .into_iter()
            .chain(env::split_paths(&inherited));
        let mut command = Command::new(BINARY);
        command
            .args(arguments)
            .current_dir(self.0.path())
            .env("PATH", env::join_paths(folders).unwrap());
        command
            .env_remove("GITHUB_ACTIONS")
            .env_remove("GITHUB_WORKSPACE")
            .env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(&mut self.command(arguments))
    }
}

pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self {
            status: output.status.code(),
            stdout,
            stderr,
        }
    }

    /// Both streams, with Windows' paths spelt as everywhere else.
    pub fn text(&self) -> String {
        let text = format!("{}{}", self.stdout, self.stderr);
        if cfg!(windows) {
            with_slashes_in_paths(&text)
        } else {
            text
        }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.text());
        self
    }

    #[track_caller]
    pub fn says(self, part: &str) -> Self {
        assert!(
            self.text().contains(part),
            "expected `{part}` in:\n{}",
            self.text()
        );
        self
    }

    #[track_caller]
    pub fn never_says(self, part: &str) -> Self {
        assert!(
            !self.text().contains(part),
            "did not expect `{part}` in:\n{}",
            self.text()
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error} in:\n{}", self.text()))
    }

    /// One case of a `check --format json`.
    #[track_caller]
    pub fn case(&self, id: &str) -> Value {
        self.json()["cases"]
            .as_array()
            .unwrap()
            .iter()
            .find(|case| case["id"] == id)
            .unwrap()
            .clone()
    }
}

/// A backslash is taken for a path's if it stands between two names, and begins no escape.
fn with_slashes_in_paths(text: &str) -> String {
    let is_name = |letter: char| letter.is_alphanumeric() || "._-".contains(letter);
    let mut result = String::new();
    for (index, part) in text.split('\\').enumerate() {
        if index > 0 {
            let name = part.split(|letter| !is_name(letter)).next().unwrap();
            let is_escape = matches!(name, "" | "n" | "r" | "t")
                || part.starts_with('_')
                || part.starts_with("u{");
            let is_in_path = result.ends_with(is_name) && !is_escape;
            result.push(if is_in_path { '/' } else { '\\' });
        }
        result += part;
    }
    result
}

#[test]
fn only_the_backslashes_of_paths_become_slashes() {
    let text = r#"cases\hit\new.yaml:3: "a\"b\u{1b}c\n" \| x\_"#;
    let expected = r#"cases/hit/new.yaml:3: "a\"b\u{1b}c\n" \| x\_"#;
    assert_eq!(with_slashes_in_paths(text), expected);
}
