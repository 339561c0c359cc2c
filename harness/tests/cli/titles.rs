//! The titles of the built-in cases, in Chinese.

use m2parity::internals::{Language, Suite};

use crate::support::Sandbox;

#[test]
fn no_built_in_case_lacks_a_chinese_title() {
    let suite = Suite::built_in(Default::default()).unwrap();
    for id in suite.ids() {
        let title = suite.case(id).unwrap().case.title;
        assert_ne!(Language::ZhCn.title(&title), title, "{id}");
        assert_eq!(Language::En.title(&title), title);
    }
}

#[test]
fn a_users_own_title_stays_as_it_is() {
    let sandbox = Sandbox::with_cases(&["hit/front", "hit/back"]);
    sandbox.write(
        "cases/play/007.yaml",
        include_str!("../../../cases/play/007.yaml"),
    );
    sandbox.edit("cases/hit/front.yaml", "A hit from the front", "Mine");
    sandbox
        .run(&["list", "--lang", "zh-CN"])
        .exits(0)
        .says("hit/back   来自背后的命中")
        .says("hit/front  Mine plays DAMAGE")
        .says("play/007   随机对局 007");
}
