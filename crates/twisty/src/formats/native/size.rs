//! What a TOML text will take once it is parsed. The parser builds its whole tree in one go, at up to a hundred times
//! the size of the text, so the tokens are counted first.

use deosil_base::{Error, Result, Source};
use toml_parser::lexer::TokenKind;

/// Enough for the most goals that a puzzle may have, each on a line of its own.
const MAX_TOKENS: usize = 4_200_000;
const MAX_VALUES: usize = 1_100_000;
/// Keys, tables and lists. The most sets, moves and bandages together need half of these.
const MAX_STRUCTURES: usize = 50_000;

const BYTES_A_TOKEN: usize = 48;
const BYTES_A_VALUE: usize = 160;
const BYTES_A_STRUCTURE: usize = 1200;
/// A value may be unescaped, and a label is then stored twice.
const COPIES_OF_A_VALUE: usize = 3;

/// The memory for the text and its tree.
pub(super) fn bytes_to_parse(source: &Source) -> Result<usize> {
    let text = source.text();
    let mut bytes = text.len();
    let (mut values, mut structures) = (0, 0);
    for (tokens, token) in toml_parser::Source::new(text).lex().enumerate() {
        bytes += BYTES_A_TOKEN;
        match token.kind() {
            TokenKind::Equals => structures += 1,
            TokenKind::Dot | TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                structures += 1;
                bytes += BYTES_A_STRUCTURE;
            }
            kind if kind == TokenKind::Atom || kind.encoding().is_some() => {
                values += 1;
                bytes += BYTES_A_VALUE + COPIES_OF_A_VALUE * token.span().len();
            }
            _ => {}
        }
        let passed = if structures > MAX_STRUCTURES {
            format!("{MAX_STRUCTURES} keys, tables and lists")
        } else if values > MAX_VALUES {
            format!("{MAX_VALUES} values")
        } else if tokens > MAX_TOKENS {
            format!("{MAX_TOKENS} TOML tokens")
        } else {
            continue;
        };
        let at = text.get(token.span().start()..token.span().end()).unwrap_or_default();
        return Err(source.locate(at, Error::limit(format!("the file goes beyond the limit of {passed}"))));
    }
    Ok(bytes)
}
