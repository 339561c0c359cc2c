//! The matrices' own phrases, in both languages. Ids and verdicts stay ASCII.

use crate::explain::verdict::Limit;
use crate::format::catalogue::Evidence;
use crate::judge::compare::Divergence;
use crate::words::Language;

impl Language {
    pub fn pick<T>(self, english: T, chinese: T) -> T {
        if self == Self::En { english } else { chinese }
    }

    pub fn branch_columns(self) -> [&'static str; 4] {
        self.pick(
            ["Scenario", "40250", "Subject", "Verdict"],
            ["场景", "40250", "当前端", "结论"],
        )
    }

    pub fn equivalence_columns(self) -> [&'static str; 3] {
        self.pick(
            ["Item", "Status", "Evidence and limits"],
            ["项目", "状态", "证据/限制"],
        )
    }

    pub fn rule_columns(self) -> [&'static str; 5] {
        self.pick(
            ["Rule", "Statement", "Verdict", "Branches", "Cases"],
            ["规则", "说明", "结论", "分支", "用例"],
        )
    }

    pub fn titles(self) -> [&'static str; 3] {
        self.pick(
            [
                "Branch matrix",
                "Equivalence matrix",
                "What the goldens do not cover",
            ],
            ["分支矩阵", "等价性矩阵", "基准记录未覆盖的内容"],
        )
    }

    pub fn stand_ins(self) -> &'static str {
        self.pick(
            "The client's goldens have no skeletal animation or root motion, no renderer, audio or projectile flight, \
             and no map, network or input. They come from its code run headless, not from the Windows executable.",
            "客户端的基准记录不包含骨骼动画和根运动、渲染、音频、投射物飞行，也不包含地图、网络和输入。\
             它们来自无界面运行的客户端代码，而非 Windows 可执行文件。",
        )
    }

    pub fn evidence(self, evidence: Evidence) -> &'static str {
        match evidence {
            Evidence::Captured => self.pick("captured", "已捕获"),
            Evidence::Specified => self.pick(
                "specified: our own model, not the client's",
                "规定：我们自己的模型，并非客户端行为",
            ),
        }
    }

    pub fn limit(self, limit: &Limit) -> &'static str {
        match limit {
            Limit::Aided => self.pick("answered by an aid", "由辅助数据代答"),
            Limit::Unreported => self.pick("records or state not reported", "未报告相关记录或状态"),
            Limit::Unreached => self.pick("not reached by any case", "没有用例到达"),
            Limit::Unsupported => self.pick("cases unsupported", "用例不受支持"),
            Limit::Diverged => self.pick("cases diverge earlier", "用例在此之前已出现分歧"),
            Limit::NotTheClient => {
                self.pick("no golden from the client", "没有来自客户端的基准记录")
            }
        }
    }

    pub fn divergence(self, case: &str, first: &Divergence) -> String {
        let shown = |side: &Option<String>| {
            let text = side.as_deref().unwrap_or(self.pick("nothing", "无"));
            text.char_indices()
                .nth(90)
                .map_or(text.into(), |(end, _)| format!("{}…", &text[..end]))
        };
        let (expected, actual, Divergence { tick, what, .. }) =
            (shown(&first.expected), shown(&first.actual), first);
        let what = first
            .actor
            .as_ref()
            .map_or(what.clone(), |actor| format!("{actor} {what}"));
        self.pick(
            format!("In {case}, tick {tick}: {what} is {actual}, not {expected}."),
            format!("{case} 第 {tick} 个 tick：{what} 为 {actual}，应为 {expected}。"),
        )
    }

    pub fn list<T: AsRef<str>>(self, items: impl IntoIterator<Item = T>) -> String {
        items
            .into_iter()
            .map(|item| item.as_ref().to_owned())
            .collect::<Vec<_>>()
            .join(self.pick(", ", "，"))
    }
}
