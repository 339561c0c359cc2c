//! The page in headless Chromium.
//! Each trial opens a page, and its namesake in scenarios.js uses it as a reader would.

mod chromium;
#[allow(dead_code, reason = "shared with the tests of the commands")]
#[path = "../cli/support.rs"]
mod support;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

use self::support::Sandbox;

/// As in scenarios.js.
const MARKUP: &str = "</script><img src=x onerror=alert(1)> &amp; \"{{ 7 }}";

/// The report of a port that is wrong in several ways at once, at both levels.
fn report(language: &str) -> Sandbox {
    let sandbox = Sandbox::with_cases(&[
        "combo/buffered",
        "event/effects",
        "flight/arrow",
        "hit/front",
        "loop/count",
        "loop/speed",
        "remote/wait",
        "splash/lingers",
        "walk/wall",
    ]);
    let port = "m2parity serve --mistake extra-loop,effect-not-turned,root-ignores-heading";
    let arguments = [
        "matrix",
        "--html",
        "page.html",
        "--lang",
        language,
        "--subject",
        port,
    ];
    sandbox.copy_manifest().run(&arguments).exits(1);
    sandbox
}

fn english() -> Sandbox {
    report("en")
}

fn chinese() -> Sandbox {
    report("zh-CN")
}

fn view(sandbox: Sandbox, arguments: &[&str], status: i32) -> Sandbox {
    let arguments = [&["view", "--out", "page.html"], arguments].concat();
    sandbox.run(&arguments).exits(status);
    sandbox
}

fn extra_loop() -> Sandbox {
    let port = "m2parity serve --mistake extra-loop";
    view(Sandbox::new(), &["loop/count", "--subject", port], 1)
}

/// In a title, an actor's name, a subject's state, a note and a source.
fn markup() -> Sandbox {
    let (sandbox, text) = (Sandbox::new(), serde_json::to_string(MARKUP).unwrap());
    let trace = |motion: &str| {
        let state = format!(r#"{{"tick":0,"actor":{text},"type":"state","motion":{motion}}}"#);
        state + "\n{\"type\":\"end\",\"ticks\":1}\n"
    };
    let case = format!("title: {text}\nassets: lab\nticks: 1\nactors: [{{ id: hero, race: 0 }}]");
    let sources = r#"["javascript:alert(1)", "src/a loop.gd:7"]"#;
    sandbox
        .write("cases/a&b #1.yaml", case)
        .write("golden/a&b #1.jsonl", trace("null"))
        .write("mine/a&b #1.jsonl", trace(&text))
        .write("src/a loop.gd", "")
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
        for peer in peers {
            trace += &line.replace("\"actor\":\"", &format!("\"actor\":\"{peer}:"));
            trace += "\n";
        }
    }
    sandbox
        .write("golden/hit/front.jsonl", &trace)
        .write("mine/hit/front.jsonl", &trace);
    view(sandbox, &["hit/front", "--traces", "mine"], 0)
}

fn crowd() -> Sandbox {
    let actors = (0..200).map(|index| format!("  - {{ id: a{index}, race: 101 }}\n"));
    let actors = String::from_iter(actors);
    let sandbox = Sandbox::new();
    sandbox.write(
        "crowd.yaml",
        format!("title: Crowd\nassets: lab\nticks: 300\nactors:\n{actors}"),
    );
    view(sandbox, &["crowd.yaml"], 0)
}

fn main() -> ExitCode {
    // A scenario, its page, and the place at which that is opened.
    let scenarios = [
        ("findings_come_first", english as fn() -> Sandbox, ""),
        ("cause_is_in_view", english, "case=event/effects"),
        (
            "link_restores_the_view",
            english,
            "case=loop/count&tick=20&from=10&to=29",
        ),
        ("filter", english, ""),
        ("hit_stop_has_its_length", english, "case=hit/front"),
        ("keyboard_alone", english, ""),
        ("narrow_light_and_dark", english, ""),
        ("map", english, "case=remote/wait"),
        ("packets", english, "case=walk/wall"),
        ("chinese", chinese, ""),
        ("timeline", extra_loop, ""),
        ("markup", markup, ""),
        ("peers", peers, ""),
        ("crowd", crowd, ""),
    ];
    let trials = scenarios.map(|(name, write_page, place)| {
        let browser = chromium::find();
        let is_missing = browser.is_none();
        let trial = Trial::test(name, move || {
            let browser = browser.ok_or("Chromium is not on PATH")?;
            chromium::play(&browser, &write_page().path("page.html"), place, name)
        });
        trial.with_ignored_flag(is_missing)
    });
    libtest_mimic::run(&Arguments::from_args(), trials.into()).exit_code()
}
