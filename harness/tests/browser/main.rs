//! The page in headless Chromium.
//! Each trial writes a page, and its namesake in scenarios.js checks it from inside.

mod chromium;
#[allow(dead_code, reason = "shared with the tests of the commands")]
#[path = "../cli/support.rs"]
mod support;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

use self::support::Sandbox;

const EXTRA_LOOP: &str = "m2parity serve --mistake extra-loop";
/// As in scenarios.js.
const MARKUP: &str = "</script><img src=x onerror=alert(1)> &amp; \"{{ 7 }}";

fn view(sandbox: Sandbox, arguments: &[&str], status: i32) -> Sandbox {
    sandbox
        .run(&[&["view", "--out", "page.html"], arguments].concat())
        .exits(status);
    sandbox
}

fn divergence() -> Sandbox {
    view(Sandbox::new(), &["loop/count", "--subject", EXTRA_LOOP], 1)
}

fn matrices() -> Sandbox {
    let sandbox = Sandbox::with_cases(&["hit/front", "loop/count"]);
    sandbox
        .run(&["matrix", "--html", "page.html", "--subject", EXTRA_LOOP])
        .exits(1);
    sandbox
}

/// In a title, an actor's name, a subject's state, a note and a source.
fn markup() -> Sandbox {
    let (sandbox, text) = (Sandbox::new(), serde_json::to_string(MARKUP).unwrap());
    let trace = |motion: &str| {
        let state = format!(r#"{{"tick":0,"actor":{text},"type":"state","motion":{motion}}}"#);
        state + "\n{\"type\":\"end\",\"ticks\":1}\n"
    };
    let sources = r#"["javascript:alert(1)", "src/loop.gd"]"#;
    sandbox
        .write(
            "cases/a&b #1.yaml",
            format!("title: {text}\nassets: lab\nticks: 1\nactors: [{{ id: hero, race: 0 }}]"),
        )
        .write("golden/a&b #1.jsonl", trace("null"))
        .write("mine/a&b #1.jsonl", trace(&text))
        .write(
            "m2parity.toml",
            format!("[rows.loops]\nnote = {text}\nsources = {sources}"),
        );
    sandbox
        .run(&["matrix", "--html", "page.html", "--traces", "mine"])
        .exits(1);
    sandbox
}

/// Two peers' views of each actor, in turn, and records that the format does not have.
fn peers() -> Sandbox {
    let sandbox = Sandbox::with_cases(&["hit/front"]);
    let mut trace = String::from(
        "{\"tick\":0,\"actor\":\"ann:hero\",\"type\":\"correction\"}\n\
         {\"tick\":0,\"actor\":\"bob:hero\",\"type\":\"novelty\"}\n",
    );
    for line in sandbox.read("golden/hit/front.jsonl").lines() {
        let peers = if line.contains("\"actor\"") {
            &["ann", "bob"][..]
        } else {
            &[""]
        };
        trace.extend(
            peers
                .iter()
                .map(|peer| line.replace("\"actor\":\"", &format!("\"actor\":\"{peer}:")) + "\n"),
        );
    }
    sandbox
        .write("golden/hit/front.jsonl", &trace)
        .write("mine/hit/front.jsonl", &trace);
    view(sandbox, &["hit/front", "--traces", "mine"], 0)
}

fn crowd() -> Sandbox {
    let actors =
        String::from_iter((0..200).map(|index| format!("  - {{ id: a{index}, race: 101 }}\n")));
    let sandbox = Sandbox::new();
    sandbox.write(
        "crowd.yaml",
        format!("title: Crowd\nassets: lab\nticks: 300\nactors:\n{actors}"),
    );
    view(sandbox, &["crowd.yaml"], 0)
}

fn main() -> ExitCode {
    let scenarios = [
        ("divergence", divergence as fn() -> Sandbox),
        ("keyboard", divergence),
        ("matrices", matrices),
        ("markup", markup),
        ("peers", peers),
        ("crowd", crowd),
    ];
    let trials = scenarios.map(|(name, write_page)| {
        let browser = chromium::find();
        let is_missing = browser.is_none();
        Trial::test(name, move || {
            chromium::play(
                &browser.ok_or("Chromium is not on PATH")?,
                &write_page(),
                name,
            )
        })
        .with_ignored_flag(is_missing)
    });
    libtest_mimic::run(&Arguments::from_args(), trials.into()).exit_code()
}
