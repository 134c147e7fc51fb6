//! What counts as a letter of a word, in any alphabet.

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

/// A word in lower case, with each accent joined to its letter in one standard way.
pub(super) fn standard(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    // The dot of a Turkish capital is no accent, and a Greek sigma is one letter wherever it stands.
    word.nfc()
        .map(|c| match c {
            'İ' => 'i',
            'ς' => 'σ',
            _ => c,
        })
        .flat_map(char::to_lowercase)
        .nfc()
        .collect()
}

/// A standard word as it is written: a Greek sigma has another shape at the end.
pub(super) fn written(word: String) -> String {
    word.strip_suffix('σ').map(|start| format!("{start}ς")).unwrap_or(word)
}

/// The letters of a standard word. ASCII is split by bytes, which is quicker than looking for graphemes.
pub(super) fn split(word: &str) -> impl Iterator<Item = &str> {
    let (plain, other) = if word.is_ascii() { (word, "") } else { ("", word) };
    (0..plain.len()).map(|at| &plain[at..=at]).chain(other.graphemes(true))
}

/// A letter without its accents. The marks of other scripts, such as Devanagari's vowels, stay.
pub(super) fn folded(letter: &str) -> String {
    let is_accent = |c: &char| ('\u{300}'..='\u{36f}').contains(c);
    let plain: String = letter.nfd().filter(|c| !is_accent(c)).nfc().collect();
    if plain.is_empty() { letter.to_owned() } else { plain }
}
