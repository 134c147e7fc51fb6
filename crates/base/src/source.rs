//! Text intake: the one place where bytes become text.
//!
//! Readers pass plain `&str` slices of the text around. A slice's address says where it stands, so an
//! error can point at any word without a span being carried beside it.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use encoding_rs::mem::decode_latin1;
use encoding_rs::{UTF_16BE, UTF_16LE};

use crate::wording::quoted;
use crate::{Error, Place, Result};

/// How much of a long line an error shows on each side of the fault.
const EXCERPT_MARGIN: usize = 60;

/// A named text whose lines end in `\n`.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
}

impl Source {
    /// The most bytes that [`Source::decode`] accepts.
    pub const MAX_BYTES: usize = 64 << 20;

    /// Wraps text that is already decoded, such as an argument.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let mut text: String = text.into();
        if text.contains('\r') {
            text = with_plain_line_ends(text);
        }
        if text.contains('\u{feff}') {
            text.retain(|c| c != '\u{feff}');
        }
        Self { name: name.into(), text }
    }

    /// Decodes UTF-8 or UTF-16, with or without a byte-order mark. A line that is not UTF-8 is Latin-1.
    ///
    /// # Errors
    ///
    /// If the bytes are no text, or more than [`Source::MAX_BYTES`].
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Result<Self> {
        Self::from_bytes(name, bytes[..bytes.len().min(Self::MAX_BYTES + 1)].to_vec())
    }

    /// As [`Source::decode`], but UTF-8 is not copied.
    ///
    /// # Errors
    ///
    /// As [`Source::decode`].
    pub fn from_bytes(name: impl Into<String>, bytes: Vec<u8>) -> Result<Self> {
        let name: String = name.into();
        if bytes.len() > Self::MAX_BYTES {
            return Err(Error::limit(format!(
                "{name} is larger than the limit of {} MiB",
                Self::MAX_BYTES >> 20
            )));
        }
        match text_of(bytes) {
            Some(text) if !text.contains('\0') => Ok(Self::new(name, text)),
            _ => Err(Error::new(format!("{name} is not a text file")).with_help("save it as UTF-8 text")),
        }
    }

    /// The most memory that [`Source::from_bytes`] takes, with the bytes themselves.
    pub fn bytes_to_decode(bytes: &[u8]) -> usize {
        let is_wide = bytes.iter().take(2).any(|byte| matches!(byte, 0 | 0xfe | 0xff));
        // A byte of Latin-1 can become two, which are copied once more. Two of UTF-16 can become three.
        let copies = match (is_wide, str::from_utf8(bytes)) {
            (true, _) => 3,
            (false, Ok(_)) => 1,
            (false, Err(_)) => 5,
        };
        bytes.len() * copies
    }

    /// The name of the file or argument.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// An error that points at `part`, a slice of [`Source::text`]. For any other string it points at the
    /// first place where the text spells the same, or else at the end.
    pub fn error(&self, part: &str, message: impl Into<String>) -> Error {
        self.locate(part, Error::new(message))
    }

    /// An error that points just past the last word.
    pub fn error_at_end(&self, message: impl Into<String>) -> Error {
        let end = self.text.trim_end().len();
        self.error(&self.text[end..end], message)
    }

    /// Makes `error` point at `part`, as [`Source::error`] does.
    pub fn locate(&self, part: &str, error: Error) -> Error {
        let text = self.text.as_str();
        let start = self.offset(part);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |newline| start + newline);
        let boundary = |at: usize| (0..=at.min(line_end)).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
        let end = boundary(start + part.len().min(EXCERPT_MARGIN));
        let from = boundary(start.saturating_sub(EXCERPT_MARGIN).max(line_start));
        error.placed(Place {
            file: self.name.clone(),
            line: self.line_of(part),
            excerpt: text[from..boundary(end + EXCERPT_MARGIN)].to_owned(),
            span: start - from..end - from,
        })
    }

    /// Reads `word` as a whole number within `range`. Errors call it `what`, such as "the count".
    ///
    /// # Errors
    ///
    /// If it is no whole number, or lies outside the range. Above the range, the kind is [`Limit`](crate::ErrorKind::Limit).
    pub fn number(&self, word: &str, what: &str, range: RangeInclusive<usize>) -> Result<usize> {
        if word.is_empty() || !word.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(
                self.error(word, format!("expected a whole number for {what}, found {}", quoted(word)))
            );
        }
        let shown = || format!("{what}, {},", quoted(word));
        let error = match word.parse::<usize>() {
            Ok(number) if range.contains(&number) => return Ok(number),
            Ok(number) if number < *range.start() => {
                Error::new(format!("{} must be at least {}", shown(), range.start()))
            }
            _ => Error::limit(format!("{} is beyond the limit of {}", shown(), range.end())),
        };
        Err(self.locate(word, error))
    }

    fn line_of(&self, part: &str) -> usize {
        1 + self.text[..self.offset(part)].bytes().filter(|&byte| byte == b'\n').count()
    }

    fn offset(&self, part: &str) -> usize {
        let offset = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        if self.text.is_char_boundary(offset) {
            return offset;
        }
        self.text.find(part).unwrap_or(self.text.trim_end().len())
    }
}

/// In place, since a file may take most of the memory that is allowed.
fn with_plain_line_ends(text: String) -> String {
    let mut bytes = text.into_bytes();
    let mut follows_return = false;
    bytes.retain_mut(|byte| {
        let is_second_half = follows_return && *byte == b'\n';
        follows_return = *byte == b'\r';
        if follows_return {
            *byte = b'\n';
        }
        !is_second_half
    });
    String::from_utf8(bytes).expect("only ASCII was changed")
}

/// `None` for broken UTF-16.
///
/// Released versions read UTF-16 that has no byte-order mark, and Latin-1 lines within UTF-8. No crate makes just
/// those choices, so they are made here, and the decoding itself is `encoding_rs`'s.
fn text_of(bytes: Vec<u8>) -> Option<String> {
    let utf16 = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=0xff, 0, ..] => UTF_16LE,
        [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => UTF_16BE,
        _ => {
            let bytes = match String::from_utf8(bytes) {
                Ok(text) => return Some(text),
                Err(error) => error.into_bytes(),
            };
            let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
            let lines = bytes.split_inclusive(|&byte| byte == b'\n');
            let decode = |line| str::from_utf8(line).map_or_else(|_| decode_latin1(line), Cow::Borrowed);
            return Some(lines.map(decode).collect());
        }
    };
    utf16.decode_without_bom_handling_and_without_replacement(&bytes).map(|text| {
        let mut text = text.into_owned();
        text.shrink_to_fit();
        text
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let wide =
            |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect::<Vec<u8>>();
        for bytes in [
            "a é\nb\n".into(),
            "\u{feff}a é\r\nb\r\n".into(),
            b"a \xe9\rb\r".to_vec(),
            wide("\u{feff}a é\r\nb\n", u16::to_le_bytes),
            wide("\u{feff}a é\nb\n", u16::to_be_bytes),
            b"\xef\xbb\xbfa \xe9\nb\n".to_vec(),
            wide("a é\nb\n", u16::to_le_bytes),
            wide("a é\nb\n", u16::to_be_bytes),
        ] {
            assert_eq!(Source::decode("f", &bytes).unwrap().text(), "a é\nb\n", "{bytes:?}");
        }
    }

    #[test]
    fn binary_files_are_refused() {
        for bytes in [&b"PK\x03\x04\0\0"[..], b"\xff\xfea"] {
            assert_eq!(Source::decode("f", bytes).unwrap_err().message(), "f is not a text file");
        }
    }

    #[test]
    fn an_error_points_at_its_own_copy_of_a_word() {
        let source = Source::new("f", "x y\nz x\n");
        let error = source.error(source.text().split_whitespace().last().unwrap(), "bad");
        let place = error.place().unwrap();
        assert_eq!((place.line, place.excerpt.as_str(), place.span.clone()), (2, "z x", 2..3));
    }

    #[test]
    fn long_lines_are_cut_between_characters() {
        let source = Source::new("f", format!("{0} bad {0}", "€".repeat(999)));
        let error = source.error("bad", "bad");
        let place = error.place().unwrap();
        assert!(place.excerpt.len() < 200);
        assert_eq!(&place.excerpt[place.span.clone()], "bad");
    }

    #[test]
    fn numbers_beyond_their_range_name_the_limit() {
        let source = Source::new("f", "99999999999999999999999");
        let error = source.number(source.text(), "n", 1..=5).unwrap_err();
        assert!(error.message().contains("limit of 5"));
        assert_eq!(error.kind(), crate::ErrorKind::Limit);
        assert_eq!(source.number("0", "n", 1..=5).unwrap_err().kind(), crate::ErrorKind::Invalid);
    }
}
