//! A search in a checkpoint. The notes are the cap on a game's length, or `null`. The body is lists of words: the
//! openers' bounds, each game of the finished tree, an empty list, and each entry of the memo's largest sets.
//!
//! Every bound of an opener or in the memo is true by itself, so they are saved while the search runs on. A search
//! that starts from them finds what was finished in the memo, and is soon back where it was.

use std::io::{self, Read, Write};
use std::sync::mpsc::{self, RecvTimeoutError};

use deosil_base::{Checkpoint, Error, Result};

use super::memo::Memo;
use super::openers::{OpenerBound, OpenerBounds};
use crate::tree::Tree;

/// Beyond this, the smallest sets are left out, as the quickest to work out again. It trades the size of the file and
/// the time of each save against the time to resume.
const MOST_MEMO_BYTES: usize = 256 << 20;

/// What an earlier run saved.
#[derive(Default)]
pub(crate) struct Saved {
    /// The cap in its search. For the shortest longest game, all lower caps are impossible.
    pub(crate) max_guesses: Option<usize>,
    pub(super) openers: OpenerBounds,
    /// The best tree, if the search had ended.
    pub(crate) tree: Option<Tree>,
    /// The memo's entries, still to be read.
    memo: Option<Box<dyn Read + Send>>,
}

impl Saved {
    pub(crate) fn open(checkpoint: Option<&dyn Checkpoint>) -> Result<Self> {
        let Some(mut record) = checkpoint.and_then(Checkpoint::open) else { return Ok(Self::default()) };
        let words = read_list(&mut record.body)
            .ok_or_else(|| Error::new("the checkpoint is not that of a strategy"))?;
        let mut openers = Vec::new();
        for &[opener, least, is_exact] in words.as_chunks().0 {
            openers.push(OpenerBound { opener, least, is_exact: is_exact == 1 });
        }
        let mut games = Vec::new();
        while let Some(game) = read_list(&mut record.body)
            && !game.is_empty()
        {
            games.push(game);
        }
        Ok(Self {
            max_guesses: record.notes.parse().ok(),
            openers: OpenerBounds::new(openers),
            tree: (!games.is_empty()).then(|| Tree::new(games)),
            memo: Some(record.body),
        })
    }

    /// What cannot be read is only worked out again.
    pub(super) fn fill(&mut self, memo: &Memo) {
        if let Some(mut body) = self.memo.take() {
            while let Some(entry) = read_list(&mut body) {
                memo.restore(&entry);
            }
        }
    }
}

/// A list is its length and then its words, each of 32 bits, little-endian.
fn read_list(input: &mut dyn Read) -> Option<Vec<u32>> {
    let mut word = || {
        let mut bytes = [0; 4];
        input.read_exact(&mut bytes).ok().map(|()| u32::from_le_bytes(bytes))
    };
    (0..word()?).map(|_| word()).collect()
}

fn write_list(out: &mut dyn Write, words: &[u32]) -> io::Result<()> {
    let bytes: Vec<[u8; 4]> =
        std::iter::once(&(words.len() as u32)).chain(words).map(|word| word.to_le_bytes()).collect();
    out.write_all(bytes.as_flattened())
}

pub(super) struct CheckpointWriter<'a> {
    pub(super) checkpoint: &'a dyn Checkpoint,
    pub(super) max_guesses: Option<usize>,
    pub(super) openers: &'a OpenerBounds,
}

impl CheckpointWriter<'_> {
    /// Does `work`, and meanwhile saves whenever that is due.
    pub(super) fn save_during<T>(&self, memo: &Memo, work: impl FnOnce() -> T) -> T {
        std::thread::scope(|scope| {
            // Nothing is sent. The sender is dropped when the work ends, which wakes the saving thread.
            let (_is_working, has_ended) = mpsc::channel::<()>();
            // If the system gives no thread, the saves at the end of the work must do.
            let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
                while has_ended.recv_timeout(self.checkpoint.due_in()) == Err(RecvTimeoutError::Timeout) {
                    self.save(Some(memo), None);
                }
            });
            work()
        })
    }

    pub(super) fn save(&self, memo: Option<&Memo>, tree: Option<&Tree>) {
        let words = |bound: &OpenerBound| [bound.opener, bound.least, bound.is_exact.into()];
        let openers: Vec<u32> = self.openers.lock().iter().flat_map(words).collect();
        let notes = self.max_guesses.map_or("null".to_owned(), |most| most.to_string());
        self.checkpoint.save(&notes, &mut |out| {
            write_list(out, &openers)?;
            if let Some(tree) = tree {
                for game in &tree.games {
                    write_list(out, game)?;
                }
            }
            write_list(out, &[])?;
            if let Some(memo) = memo {
                memo.each_largest(MOST_MEMO_BYTES, |entry| write_list(out, entry))?;
            }
            Ok(())
        });
    }
}
