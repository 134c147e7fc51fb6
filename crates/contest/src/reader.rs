//! Reads judge input word by word, as contestants' programs do.

use std::ops::RangeInclusive;
use std::str::SplitWhitespace;

use deosil_base::wording::{listed, quoted};
use deosil_base::{Allowance, Result, Source};

/// It trades a prompt refusal against reading the clock.
const WORDS_A_CHECK: usize = 4096;

pub(crate) struct Reader<'a> {
    pub(crate) source: &'a Source,
    allowance: &'a Allowance,
    words_read: usize,
    words: SplitWhitespace<'a>,
    /// The word read last.
    pub(crate) last: &'a str,
    /// The innermost list being read: its declared count as written, and what it counts.
    list: Option<(&'a str, &'static str)>,
}

/// A count that the input declares. It is never used to allocate.
#[derive(Clone, Copy)]
pub(crate) struct Count<'a> {
    value: usize,
    written: &'a str,
    what: &'static str,
}

impl<'a> Reader<'a> {
    /// Runs `read`, and refuses any text that it leaves.
    pub(crate) fn whole<T>(
        source: &'a Source,
        allowance: &'a Allowance,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut reader = Self {
            source,
            allowance,
            words_read: 0,
            words: source.text().split_whitespace(),
            last: "",
            list: None,
        };
        let value = read(&mut reader)?;
        match reader.words.next() {
            Some(extra) => Err(source
                .error(extra, format!("{} stands after the end of the input", quoted(extra)))
                .with_help("remove it, or raise the declared count")),
            None => Ok(value),
        }
    }

    /// Asks for room for an output of so many `bytes`, and for the two copies of it that are made to print it.
    pub(crate) fn afford_output(&self, bytes: usize) -> Result<()> {
        self.allowance.afford("writing the output", 3 * bytes)
    }

    pub(crate) fn word(&mut self, what: &str) -> Result<&'a str> {
        self.words_read += 1;
        if self.words_read.is_multiple_of(WORDS_A_CHECK) {
            self.allowance.check_time(&format!("reading {}", self.source.name()))?;
        }
        self.last = self.words.next().ok_or_else(|| match self.list {
            Some((count, list)) => self.source.error(
                count,
                format!("{list} is declared as {count}, but the input ends early, without {what}"),
            ),
            None => self.source.error_at_end(format!("the input ends without {what}")),
        })?;
        Ok(self.last)
    }

    pub(crate) fn number(&mut self, what: &str, range: RangeInclusive<usize>) -> Result<usize> {
        self.source.number(self.word(what)?, what, range)
    }

    pub(crate) fn count(&mut self, what: &'static str, range: RangeInclusive<usize>) -> Result<Count<'a>> {
        Ok(Count { value: self.number(what, range)?, written: self.last, what })
    }

    /// Calls `item` `count` times. If the input ends meanwhile, the error points at the count.
    pub(crate) fn repeat(
        &mut self,
        count: Count<'a>,
        mut item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let outer = self.list.replace((count.written, count.what));
        for _ in 0..count.value {
            item(self)?;
        }
        self.list = outer;
        Ok(())
    }

    /// The index of the next word among `choices`, in either letter case.
    pub(crate) fn choice(&mut self, what: &str, choices: &[&str]) -> Result<usize> {
        let word = self.word(what)?;
        choices.iter().position(|choice| choice.eq_ignore_ascii_case(word)).ok_or_else(|| {
            self.source
                .error(word, format!("expected {what}, found {}", quoted(word)))
                .with_help(format!("the choices are {}; the input holds no comments", listed(choices)))
        })
    }
}
