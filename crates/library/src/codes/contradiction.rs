//! Clues that nothing fits, and which of them may be wrong.

use deosil_base::wording::{grouped, listed};
use deosil_codes::{Clue, Deduction};
use serde::Serialize;
use serde_with::{DisplayFromStr, serde_as};

use super::game::{GameChoice, GameKind};
use super::next_guess::{SHOWN, some_of};

const SHOWN_REPAIRS: usize = 6;

/// Why no secret fits the clues. Clues count from 1.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Contradiction {
    /// In words.
    pub reason: String,
    /// Clues that cannot all hold. None of them is needless.
    pub conflict: Vec<usize>,
    /// If just one reply is wrong, it is that of one of these clues.
    pub suspects: Vec<usize>,
    /// The replies that they could have had.
    pub repairs: Vec<Repair>,
    /// Words that fit and may be guessed, but are not among the answers.
    pub unlisted: Vec<String>,
    #[serde(skip)]
    clues: Vec<Clue>,
    /// Which secrets were tried, unless they were all codes.
    #[serde(skip)]
    secrets: Option<&'static str>,
}

/// Another reply for one clue, with which some secret fits.
#[serde_as]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Repair {
    /// The clue.
    pub clue: usize,
    /// The other reply.
    pub reply: String,
    /// The secrets that then fit.
    #[serde_as(as = "DisplayFromStr")]
    pub count: usize,
}

impl Contradiction {
    pub(super) fn new(deduction: Deduction, clues: &[Clue], game: &GameChoice) -> Self {
        let has_list = game.kind == GameKind::Words || game.answers.is_some();
        let secrets = has_list.then_some(if game.is_embedded() {
            "the words that deosil knows"
        } else {
            "the listed answers"
        });
        let reason = match &deduction.conflict[..] {
            [only] => format!("no secret gives clue {only}"),
            both @ [_, _] => format!("clues {} cannot both hold", listed(both)),
            several => format!("clues {} cannot all hold", listed(several)),
        };
        let suspects = deduction.suspects.iter().map(|suspect| suspect.clue).collect();
        let mut repairs = Vec::new();
        for suspect in &deduction.suspects {
            for (reply, count) in suspect.repairs.iter().cloned() {
                repairs.push(Repair { clue: suspect.clue, reply, count });
            }
        }
        let Deduction { conflict, unlisted, .. } = deduction;
        Self { reason, conflict, suspects, repairs, unlisted, clues: clues.to_vec(), secrets }
    }

    pub(super) fn text(&self) -> String {
        let mut text = match self.secrets {
            Some(secrets) => format!("{}, if the secret is among {secrets}.\n", self.reason),
            None => format!("{}.\n", self.reason),
        };
        if !self.unlisted.is_empty() {
            let words = some_of(&self.unlisted, SHOWN, self.unlisted.len());
            text += &format!("No listed answer fits, but among the allowed guesses these do: {words}\n");
        }
        if self.suspects.is_empty() {
            return text + "No single change of a reply repairs that.\n";
        }
        text += "If just one reply is wrong, it is one of these:\n";
        for repairs in self.repairs.chunk_by(|a, b| a.clue == b.clue) {
            let shown = repairs.iter().take(SHOWN_REPAIRS);
            let mut replies: Vec<String> =
                shown.map(|repair| format!("{} ({} left)", repair.reply, grouped(repair.count))).collect();
            if repairs.len() > SHOWN_REPAIRS {
                replies.push(format!("{} more", repairs.len() - SHOWN_REPAIRS));
            }
            let number = repairs[0].clue;
            text +=
                &format!("  clue {number}, {}, could be {}\n", self.clues[number - 1], replies.join(" or "));
        }
        text
    }
}
