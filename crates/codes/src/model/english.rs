//! The embedded English words, and how likely each is to be an answer. `data/README.md` says where they come from.

use deosil_base::Allowance;

use super::Game;
use super::weights::Weights;
use super::words::Entry;

const LENGTH: usize = 5;
/// Setters avoid plurals and past tenses, so those are so many times less likely.
const INFLECTED_ONE_IN: u64 = 100;

/// The words under one heading.
struct Group {
    kind: &'static str,
    /// The least of SCOWL's sizes that has them.
    size: u32,
    is_inflected: bool,
    words: &'static str,
}

impl Group {
    fn all() -> impl Iterator<Item = Self> {
        include_str!("../../data/words.txt").split('#').filter_map(|group| {
            let (heading, words) = group.split_once('\n')?;
            let mut heading = heading.split_whitespace();
            let (kind, size) = (heading.next()?, heading.next()?.parse().ok()?);
            Some(Self { kind, size, is_inflected: heading.next().is_some(), words })
        })
    }

    fn is_common(&self) -> bool {
        self.kind == "common"
    }

    fn weight(&self) -> u64 {
        let weight = match self.size {
            _ if self.is_common() => 1000,
            ..=40 => 500,
            41..=50 => 250,
            51..=60 => 100,
            61..=70 => 20,
            _ => 4,
        };
        if self.is_inflected { (weight / INFLECTED_ONE_IN).max(1) } else { weight }
    }

    fn entries(&self, is_secret: bool) -> impl Iterator<Item = Entry> + use<> {
        let weight = self.weight();
        self.words.split_whitespace().map(move |word| Entry { word: word.to_owned(), is_secret, weight })
    }
}

fn game_of(entries: &[Entry], decimals: Option<u32>) -> Game {
    Game::of_words(entries, LENGTH, decimals, &Allowance::default()).expect("the embedded list is valid")
}

impl Game {
    /// Wordle's rules, with five-letter English words from SCOWL. The common ones are the secrets, all equally likely.
    pub fn english_words() -> Self {
        let groups = Group::all().filter(|group| group.kind != "spelling");
        game_of(&groups.flat_map(|group| group.entries(group.is_common())).collect::<Vec<Entry>>(), None)
    }

    /// The same for advice in a real game: every known word may be the secret, and a rarer one is less likely.
    ///
    /// The secrets of [`Game::english_words`] remain the listed answers, so a tree for that game serves this one.
    pub fn known_english_words() -> Self {
        let entries: Vec<Entry> = Group::all().flat_map(|group| group.entries(true)).collect();
        let mut game = game_of(&entries, Some(Weights::WHOLE));
        let common = Group::all().filter(Group::is_common).flat_map(|group| group.words.split_whitespace());
        let mut common: Vec<_> = common.filter_map(|word| game.code(word).ok()).collect();
        common.sort_unstable();
        game.common = Some(common);
        game
    }
}
