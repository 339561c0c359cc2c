use m2parity_engine::{Mistake, UnknownName};

use super::options::JudgeOptions;
use super::print;
use crate::explain::verdict::RuleVerdict;
use crate::explain::{Findings, coverage};
use crate::format::catalogue::CATALOGUE;
use crate::report::Exit;
use crate::report::terminal::explanation::Explanation;
use crate::suite::Selection;
use crate::words::Language;
use crate::{Kind, Result};

/// Say all that is known of a rule, a known mistake or a case, and what your port does there
#[derive(clap::Args)]
#[command(after_help = "Examples:
  m2parity explain queue.push
  m2parity explain extra-loop
  m2parity explain hit/front --lang zh-CN")]
pub struct Arguments {
    /// A rule's id, a known mistake's name or a case's id
    what: String,
    /// [default: the config's, else en]
    #[arg(long, value_enum)]
    lang: Option<Language>,
    #[command(flatten)]
    judge: JudgeOptions,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        let (config, suite) = self.judge.suite.open()?;
        let rule = CATALOGUE.rules.iter().find(|rule| rule.id == self.what);
        let mistake = self.what.parse::<Mistake>().ok();
        let ids = suite.ids();
        let case = ids.iter().position(|id| *id == self.what);
        if rule.is_none() && mistake.is_none() && case.is_none() {
            let rules = CATALOGUE.rules.iter().map(|rule| &*rule.id);
            let mistakes = Mistake::ALL.iter().map(|mistake| mistake.about().name);
            let names = rules.chain(mistakes).chain(ids);
            let unknown = UnknownName::among("rule, mistake or case", &self.what, names);
            return Err(Kind::Usage.error(unknown));
        }

        // Blame rests on the cases that agree too, so the whole suite runs.
        let run = self
            .judge
            .run(&config, &suite, &Selection::default(), None)?;
        run.ensure_sound()?;
        let findings = Findings::of(&run, &suite);
        let language = self.lang.unwrap_or(config.lang);
        let explanation = Explanation {
            run: &run,
            findings: &findings,
            language,
        };
        if let Some(rule) = rule {
            let reached = coverage::measure(&run, &findings, &suite);
            print(
                explanation.of_rule(&RuleVerdict::of(rule, &run, &findings, &reached, language)),
            )?;
        } else if let Some(mistake) = mistake {
            print(explanation.of_mistake(mistake))?;
        } else if let Some(index) = case {
            print(explanation.of_case(index))?;
        }
        Ok(Exit::Agree)
    }
}
