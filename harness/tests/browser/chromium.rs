//! Running a scenario inside a page, and reading its answer from the browser's console.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use libtest_mimic::Failed;

use crate::support::Sandbox;

const PATIENCE: Duration = Duration::from_secs(120);
const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run \
                     --disable-background-networking \
    --disable-component-update --disable-sync --enable-logging=stderr --window-size=1400,900";

pub fn find() -> Option<PathBuf> {
    let names = ["chromium", "chromium-browser", "google-chrome", "chrome"];
    let path = env::var_os("PATH")?;
    let files = env::split_paths(&path).flat_map(|folder| names.map(|name| folder.join(name)));
    files
        .map(|file| file.with_extension(env::consts::EXE_EXTENSION))
        .find(|file| file.is_file())
}

/// Plays it in the sandbox's page.html.
pub fn play(browser: &Path, sandbox: &Sandbox, scenario: &str) -> Result<(), Failed> {
    let script = format!(
        "{}\nawait play({scenario:?});",
        include_str!("scenarios.js").replace("</", "<\\/")
    );
    sandbox.edit(
        "page.html",
        "</body>",
        &format!("<script type=\"module\">{script}</script></body>"),
    );

    let mut command = Command::new(browser);
    command.args(FLAGS.split_whitespace()).arg(format!(
        "--user-data-dir={}",
        sandbox.path("profile").display()
    ));
    // Chromium refuses to start as root with its sandbox on.
    // A file that we made is owned by whoever we are.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&sandbox.path("page.html").metadata()?) == 0 {
        command.arg("--no-sandbox");
    }
    let mut child = command
        .arg(sandbox.path("page.html"))
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()?;

    let (log, (sender, receiver)) = (
        BufReader::new(child.stderr.take().unwrap()),
        mpsc::channel(),
    );
    thread::spawn(move || {
        let mut before = String::new();
        let mut lines = log
            .lines()
            .map_while(Result::ok)
            .inspect(|line| before += &format!("{line}\n"));
        // The page itself logs nothing, so an uncaught error or a blocked request is an answer too.
        let answer = lines.find(|line| line.contains(":CONSOLE"));
        sender.send(answer.unwrap_or(before))
    });
    let answer = receiver.recv_timeout(PATIENCE);
    child.kill().and_then(|()| child.wait())?;
    match answer? {
        answer if answer.contains("\"scenario passed\"") => Ok(()),
        answer => Err(answer.into()),
    }
}
