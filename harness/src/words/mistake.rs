//! Known mistakes in words.

use m2parity_engine::Mistake;

use super::{Language, say};

/// The texts of `catalogue/mistake.toml`.
pub trait MistakeWords: Copy {
    /// What a port that makes it does, as a clause.
    fn did(self, language: Language) -> &'static str;

    /// What the port should do, as an imperative clause.
    fn instead(self, language: Language) -> &'static str;

    /// Both, as two sentences.
    fn advice(self, language: Language) -> String {
        let (did, instead) = (self.did(language), self.instead(language));
        say!(language, "mistakes.advice", did, instead)
    }
}

impl MistakeWords for Mistake {
    fn did(self, language: Language) -> &'static str {
        language.text(&format!("mistake.{self}.did"))
    }

    fn instead(self, language: Language) -> &'static str {
        language.text(&format!("mistake.{self}.instead"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_mistake_has_both_texts_in_both_languages_and_no_text_is_spare() {
        for &mistake in Mistake::ALL {
            for text in [Mistake::did, Mistake::instead] {
                assert!(!text(mistake, Language::En).ends_with('.'), "{mistake}");
                assert!(!text(mistake, Language::ZhCn).is_ascii(), "{mistake}");
            }
        }
        assert_eq!(Language::En.topic("mistake").len(), 2 * Mistake::ALL.len());
    }
}
