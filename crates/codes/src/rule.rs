//! The rules by which a strategy is chosen.

use std::fmt;
use std::str::FromStr;

use deosil_base::wording::{listed, quoted};
use deosil_base::{Error, Result};

/// What a strategy aims for. It prints and parses as its name in lower case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// The least total, exactly.
    #[default]
    Total,
    /// The shortest longest game, exactly.
    Worst,
    /// Greedy: the smallest largest class.
    Knuth,
    /// Greedy: the most classes.
    Parts,
    /// Greedy: the smallest expected class.
    Size,
    /// Greedy: the most information.
    Entropy,
    /// A small total, without a proof: the most promising guesses are played out, and small sets are solved exactly.
    Lookahead,
}

impl Rule {
    const ALL: [Self; 7] =
        [Self::Total, Self::Worst, Self::Knuth, Self::Parts, Self::Size, Self::Entropy, Self::Lookahead];
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let rule = Self::ALL.into_iter().find(|rule| rule.to_string().eq_ignore_ascii_case(name));
        rule.ok_or_else(|| {
            Error::new(format!("there is no rule {}", quoted(name)))
                .with_help(format!("the rules are {}", listed(Self::ALL)))
        })
    }
}
