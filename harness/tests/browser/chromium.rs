//! Running a scenario inside a page, over the browser's DevTools pipe. The scenario can ask the
//! browser for what a script cannot do: real key presses, a window's size and a colour scheme.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{env, thread};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use libtest_mimic::Failed;
use serde_json::{Value, json};
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(120);
const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --remote-debugging-pipe";
/// The pipe is the descriptors 3 and 4, which a shell can set up and safe Rust cannot.
const WITH_PIPE: &str = r#"exec "$0" "$@" 3<&0 4>&1 >/dev/null 2>&1"#;

pub fn find() -> Option<PathBuf> {
    let names = ["chromium", "chromium-browser", "google-chrome", "chrome"];
    let path = env::var_os("PATH").filter(|_| cfg!(unix))?;
    let mut files = env::split_paths(&path).flat_map(|folder| names.map(|name| folder.join(name)));
    files.find(|file| file.is_file())
}

/// `place` is what follows the `#` of the page's address.
pub fn play(browser: &Path, page: &Path, place: &str, scenario: &str) -> Result<(), Failed> {
    let mut tab = Tab::open(browser)?;
    for domain in ["Page", "Runtime", "Log"] {
        tab.call(&format!("{domain}.enable"), json!({}))?;
    }
    tab.call("Runtime.addBinding", json!({ "name": "askBrowser" }))?;
    tab.call(
        "Emulation.setFocusEmulationEnabled",
        json!({ "enabled": true }),
    )?;
    let size = json!({ "width": 1400, "height": 800, "deviceScaleFactor": 1, "mobile": false });
    tab.call("Emulation.setDeviceMetricsOverride", size)?;
    tab.send(
        "Page.navigate",
        json!({ "url": format!("file://{}#{place}", page.display()) }),
    )?;
    while tab.receive()?["method"] != "Page.loadEventFired" {}

    let expression = format!(
        "import({:?}).then((it) => it.play({scenario:?}))",
        scenarios()
    );
    let played = tab.send(
        "Runtime.evaluate",
        json!({ "expression": expression, "awaitPromise": true }),
    )?;
    loop {
        let message = tab.receive()?;
        if message["id"] == played {
            return match &message["result"]["exceptionDetails"]["exception"]["description"] {
                Value::String(error) => Err(error.lines().next().unwrap_or_default().into()),
                _ if message["result"]["result"]["value"] == "passed" => Ok(()),
                _ => Err(message.into()),
            };
        }
        if let Some(request) = message["params"]["payload"].as_str() {
            let (method, parameters): (String, Value) = serde_json::from_str(request)?;
            tab.call(&method, parameters)?;
            tab.send(
                "Runtime.evaluate",
                json!({ "expression": "dispatchEvent(new Event('answer'))" }),
            )?;
        }
    }
}

/// The address of scenarios.js as a module. The page may load nothing but such addresses.
fn scenarios() -> String {
    let address = |source: &str| {
        format!(
            "data:text/javascript;base64,{}",
            BASE64_STANDARD.encode(source)
        )
    };
    let source = include_str!("scenarios.js")
        .replace("./reader.js", &address(include_str!("reader.js")))
        .replace("./contrast.js", &address(include_str!("contrast.js")));
    address(&source)
}

struct Tab {
    browser: Child,
    messages: Receiver<Value>,
    session: Option<Value>,
    sent: u32,
    _profile: TempDir,
}

impl Tab {
    fn open(browser: &Path) -> Result<Self, Failed> {
        let profile = TempDir::new()?;
        let mut command = Command::new("sh");
        command
            .args(["-c", WITH_PIPE])
            .arg(browser)
            .args(FLAGS.split_whitespace());
        command.arg(format!("--user-data-dir={}", profile.path().display()));
        // Chromium refuses to start as root with its sandbox on. We own a folder that we made.
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::uid(&profile.path().metadata()?) == 0 {
            command.arg("--no-sandbox");
        }
        let mut browser = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let pipe = BufReader::new(browser.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        thread::spawn(move || {
            let mut texts = pipe.split(0).map_while(Result::ok);
            texts.try_for_each(|text| sender.send(serde_json::from_slice(&text).unwrap()))
        });
        let mut tab = Self {
            browser,
            messages,
            session: None,
            sent: 0,
            _profile: profile,
        };
        let target = tab.call("Target.createTarget", json!({ "url": "about:blank" }))?;
        let attach = json!({ "targetId": target["targetId"], "flatten": true });
        tab.session = Some(tab.call("Target.attachToTarget", attach)?["sessionId"].take());
        Ok(tab)
    }

    /// Gives the id that its answer will have.
    fn send(&mut self, method: &str, parameters: Value) -> Result<u32, Failed> {
        self.sent += 1;
        let mut message = json!({ "id": self.sent, "method": method, "params": parameters });
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        let pipe = self.browser.stdin.as_mut().unwrap();
        pipe.write_all(format!("{message}\0").as_bytes())?;
        Ok(self.sent)
    }

    /// The page logs nothing, so an uncaught error or a blocked request fails the scenario.
    fn receive(&mut self) -> Result<Value, Failed> {
        let message = self.messages.recv_timeout(PATIENCE)?;
        let is_logged_error = message["params"]["entry"]["level"] == "error";
        let is_thrown = message["method"] == "Runtime.exceptionThrown";
        if is_logged_error || is_thrown || message["error"].is_object() {
            return Err(format!("{:.2000}", message.to_string()).into());
        }
        Ok(message)
    }

    fn call(&mut self, method: &str, parameters: Value) -> Result<Value, Failed> {
        let id = self.send(method, parameters)?;
        loop {
            let mut message = self.receive()?;
            if message["id"] == id {
                return Ok(message["result"].take());
            }
        }
    }
}

impl Drop for Tab {
    fn drop(&mut self) {
        _ = self.browser.kill();
        _ = self.browser.wait();
    }
}
