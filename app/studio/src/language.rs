//! The interface's languages. The code speaks English, and `data/chinese.toml` says the same in Chinese.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
    sync::LazyLock,
};

/// The gap in a phrase that is translated in its turn. What fills any other, such as a file's name, stays as it is.
const WORDS: &str = "words";
/// The gap that takes no more than one word.
const NUMBER: &str = "number";
/// How many phrases may lie one in another.
const DEEPEST: u32 = 4;

static CHINESE: LazyLock<Phrasebook> = LazyLock::new(|| Phrasebook::new(include_str!("../data/chinese.toml")));

/// A language of the interface. Events are always in English.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    /// `en`.
    #[default]
    English,
    /// `zh`, in simplified characters.
    Chinese,
}

impl Language {
    /// The one that a tag such as `zh`, `zh-Hans` or `en_GB.UTF-8` names.
    pub(crate) fn from_tag(tag: &str) -> Option<Self> {
        let language = tag.trim().split(['-', '_', '.']).next()?;
        [Self::English, Self::Chinese].into_iter().find(|it| it.tag().eq_ignore_ascii_case(language))
    }

    /// `en` or `zh`.
    pub(crate) fn tag(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Chinese => "zh",
        }
    }

    /// The first of the system's languages that there is an interface in, or else English.
    pub(crate) fn of_system() -> Self {
        sys_locale::get_locales().find_map(|tag| Self::from_tag(&tag)).unwrap_or_default()
    }

    /// Some of the interface's English, in this language. What the phrasebook lacks stays in English.
    ///
    /// ```
    /// use moodroom_studio::Language::Chinese;
    ///
    /// assert_eq!(Chinese.translate("take the red brush"), "拿起红色画笔");
    /// assert_eq!(Chinese.translate("exported to red"), "已导出到 red");
    /// ```
    pub fn translate(self, english: &str) -> String {
        match self {
            Self::English => english.into(),
            Self::Chinese => CHINESE.translate(english, DEEPEST),
        }
    }
}

/// Its English is in lower case.
struct Phrasebook {
    whole: HashMap<String, String>,
    /// Those with the most words of their own come first.
    gapped: Vec<Gapped>,
}

struct Gapped {
    opening: String,
    /// Each gap's name, and the words after it.
    gaps: Vec<(String, String)>,
    translation: String,
}

impl Phrasebook {
    fn new(text: &str) -> Self {
        let phrases: BTreeMap<String, String> = toml::from_str(text).expect("the phrasebook is tested");
        let phrases = phrases.into_iter().map(|(english, translation)| (english.to_ascii_lowercase(), translation));
        let (gapped, whole): (Vec<_>, Vec<_>) = phrases.partition(|(english, _)| english.contains('{'));
        let mut gapped: Vec<_> = gapped.into_iter().map(Gapped::new).collect();
        gapped.sort_by_key(|it| Reverse(it.opening.len() + it.gaps.iter().map(|gap| gap.1.len()).sum::<usize>()));
        Self { whole: whole.into_iter().collect(), gapped }
    }

    fn translate(&self, english: &str, depth: u32) -> String {
        let lowered = english.to_ascii_lowercase();
        let fill = |phrase: &Gapped| {
            let fillings = phrase.fillings(english, &lowered)?;
            let (opening, gaps) = split(&phrase.translation);
            let filled = gaps.map(|(name, after)| match fillings.get(name).copied().unwrap_or_default() {
                words if name == WORDS && depth > 0 => self.translate(words, depth - 1) + after,
                text => format!("{text}{after}"),
            });
            Some(opening.to_owned() + &filled.collect::<String>())
        };
        let translation = self.whole.get(&lowered).cloned().or_else(|| self.gapped.iter().find_map(fill));
        translation.unwrap_or_else(|| english.into())
    }
}

impl Gapped {
    fn new((english, translation): (String, String)) -> Self {
        let (opening, gaps) = split(&english);
        let gaps = gaps.map(|(name, after)| (name.into(), after.into())).collect();
        Self { opening: opening.into(), gaps, translation }
    }

    /// What `text` has in each gap, if it is this phrase. `lowered` has the same bytes but for their case.
    fn fillings<'a>(&self, text: &'a str, lowered: &str) -> Option<HashMap<&str, &'a str>> {
        let (mut rest, mut fillings) = (lowered.strip_prefix(&self.opening)?, HashMap::new());
        for (index, (name, after)) in self.gaps.iter().enumerate() {
            let is_last = index + 1 == self.gaps.len();
            let length = if is_last { rest.strip_suffix(after)?.len() } else { rest.find(after)? };
            if name == NUMBER && rest[..length].contains(' ') {
                return None;
            }
            fillings.insert(name.as_str(), &text[text.len() - rest.len()..][..length]);
            rest = &rest[length + after.len()..];
        }
        Some(fillings)
    }
}

/// The words before the first gap; then each gap's name, and the words after it.
fn split(phrase: &str) -> (&str, impl Iterator<Item = (&str, &str)>) {
    let mut parts = phrase.split('{');
    (parts.next().unwrap_or_default(), parts.filter_map(|part| part.split_once('}')))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn each_phrase_keeps_its_gaps_and_is_found_by_its_own_english() {
        let phrases: BTreeMap<String, String> = toml::from_str(include_str!("../data/chinese.toml")).unwrap();
        let names = |phrase| split(phrase).1.map(|(name, _)| name).collect::<BTreeSet<_>>();
        for (english, chinese) in &phrases {
            assert_eq!(names(english), names(chinese), "{english}");
            assert_eq!(&Language::Chinese.translate(english), chinese, "{english}");
        }
    }

    #[test]
    fn users_text_stays_as_it_is() {
        let translate = |text| Language::Chinese.translate(text);
        assert_eq!(translate("Exported to İ{words}/Red"), "已导出到 İ{words}/Red");
        assert_eq!(translate("this is no track"), "this is no track");
    }

    #[test]
    fn a_prompt_is_translated_whole() {
        assert_eq!(Language::Chinese.translate("to take the deep blue brush"), "拿起深蓝色画笔");
        assert_eq!(Language::Chinese.translate("to play the next track"), "播放下一首");
    }

    #[test]
    fn a_locale_names_its_language() {
        let languages = ["zh", "ZH-Hans-CN", "zh_TW.UTF-8", "en_GB", "zu", "C", ""].map(Language::from_tag);
        let (chinese, english) = (Some(Language::Chinese), Some(Language::English));
        assert_eq!(languages, [chinese, chinese, chinese, english, None, None, None]);
    }
}
