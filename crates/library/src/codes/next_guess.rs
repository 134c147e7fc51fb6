//! The guess that is advised, and its wording.

use std::time::Duration;

use deosil_base::wording::grouped;
use deosil_codes::{Advice, Rule};
use serde::{Serialize, Serializer};

use crate::job::Job;

/// How many candidates or classes are listed, unless all are asked for.
pub(super) const SHOWN: usize = 20;
const SHOWN_OF_A_CLASS: usize = 6;
/// A player does not notice a wait as short as this.
const DEFAULT_PATIENCE: Duration = Duration::from_secs(1);

/// A guess, and what follows from it.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct NextGuess {
    /// The guess.
    pub next: String,
    /// How it was chosen: [`Rule::Total`] is proved best. `None`, which the JSON calls `tree`, if by a given tree.
    #[serde(serialize_with = "rule_or_tree")]
    #[serialize_always]
    pub rule: Option<Rule>,
    /// Whether the rule was applied to only some of the guesses, for want of time.
    pub sampled: bool,
    /// The guesses that it takes on average, itself included. `None` if there was no time to play it out.
    pub expected: Option<f64>,
    /// The guesses that it then takes at most.
    pub worst: Option<usize>,
    /// With a limit on the guesses, its chance to win in time. Lost games do not count for `expected` and `worst`.
    pub win_chance: Option<f64>,
    /// What all this assumes of the secret, in words. `None` if it may be any code.
    pub basis: Option<String>,
    /// What it splits the candidates into, the likeliest class first.
    pub classes: Vec<Class>,
    /// Whether it could be the secret.
    #[serde(skip)]
    pub is_candidate: bool,
}

/// The candidates that give one reply.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Class {
    /// The reply.
    pub reply: String,
    /// Their number.
    pub size: usize,
    /// They themselves: the likeliest first, and then in rising order.
    #[serde(skip)]
    pub candidates: Vec<String>,
    /// With the embedded list, the rarer words that give it too. The JSON has their number.
    #[serde(rename = "unlisted_size", serialize_with = "length", skip_serializing_if = "Vec::is_empty")]
    pub unlisted: Vec<String>,
}

fn rule_or_tree<S: Serializer>(rule: &Option<Rule>, serializer: S) -> Result<S::Ok, S::Error> {
    match rule {
        Some(rule) => serializer.collect_str(rule),
        None => serializer.serialize_str("tree"),
    }
}

fn length<S: Serializer>(words: &[String], serializer: S) -> Result<S::Ok, S::Error> {
    words.len().serialize(serializer)
}

/// A chance below 1 is rounded down, so that it never reads as certain.
pub(super) fn percent(chance: f64) -> String {
    format!("{}%", (chance * 10_000.0 + 1e-9).floor().min(9999.0) / 100.0)
}

/// How long the best guess is sought before a greedy one must do. A quarter of a time limit is kept for that.
pub(super) fn patience(job: &Job<'_>) -> Duration {
    job.time.map_or(DEFAULT_PATIENCE, |time| time / 4 * 3)
}

/// The first `shown` of `count` words, and how many more there are.
pub(super) fn some_of(words: &[String], shown: usize, count: usize) -> String {
    let shown = shown.min(words.len());
    let text = words[..shown].join(" ");
    if count > shown { format!("{text} and {} more", grouped(count - shown)) } else { text }
}

impl NextGuess {
    pub(super) fn new(advice: Advice, basis: Option<String>) -> Self {
        let class = |class: deosil_codes::Class| Class {
            reply: class.reply,
            size: class.candidates.len(),
            candidates: class.candidates,
            unlisted: class.unlisted,
        };
        Self {
            next: advice.guess,
            rule: advice.rule,
            sampled: advice.is_sampled,
            expected: advice.expected,
            worst: advice.worst,
            win_chance: advice.win_chance,
            basis: basis.map(|basis| {
                if advice.rule.is_some() { basis } else { "the answer is one of the tree's".to_owned() }
            }),
            classes: advice.classes.into_iter().map(class).collect(),
            is_candidate: advice.is_candidate,
        }
    }

    pub(super) fn is_proved(&self) -> bool {
        self.rule == Some(Rule::Total)
    }

    pub(super) fn recommendation(&self) -> String {
        let method = match self.rule {
            Some(Rule::Total) => "proved best".to_owned(),
            Some(Rule::Lookahead) => {
                "the best of the guesses that were played out, and not proved best".to_owned()
            }
            Some(rule) if self.sampled => format!("by the {rule} rule among a sample of the guesses"),
            Some(rule) => format!("by the {rule} rule; there was no time or room to prove the best"),
            None => "as the tree says".to_owned(),
        };
        let mut text = match &self.basis {
            Some(basis) if self.is_proved() => format!("Guess {}, {method} if {basis}.\n", self.next),
            Some(basis) => format!("Guess {}, {method}.\nThis assumes that {basis}.\n", self.next),
            None => format!("Guess {}, {method}.\n", self.next),
        };
        let risk = self.win_chance.filter(|&chance| chance < 1.0);
        match (risk, self.expected.zip(self.worst)) {
            (Some(chance), Some((expected, _))) => {
                let chance = percent(chance);
                text += &format!(
                    "It wins in time in {chance} of games, which take {expected:.3} more guesses on average, counting this one.\n"
                );
            }
            (None, Some((expected, worst))) => {
                text += &format!(
                    "Counting this one, the guesses to go are {expected:.3} on average, and at most {worst}.\n"
                );
            }
            (_, None) => {}
        }
        if !self.is_candidate {
            text +=
                "It cannot be the secret. It is chosen for how well its reply tells the candidates apart.\n";
        }
        text
    }

    pub(super) fn class_table(&self, lists_all: bool) -> String {
        let most_classes = if lists_all { usize::MAX } else { SHOWN };
        let most_candidates = if lists_all { usize::MAX } else { SHOWN_OF_A_CLASS };
        let width = self.classes.iter().map(|class| class.reply.len()).max().unwrap_or(0).max("reply".len());
        let mut text = format!("\n{:<width$}    left\n", "reply");
        for class in self.classes.iter().take(most_classes) {
            let size = class.size + class.unlisted.len();
            let words =
                class.candidates.iter().cloned().chain(class.unlisted.iter().map(|word| format!("({word})")));
            let words: Vec<String> = words.take(most_candidates).collect();
            text += &format!(
                "{:<width$}  {:>6}  {}\n",
                class.reply,
                grouped(size),
                some_of(&words, most_candidates, size)
            );
        }
        let others = self.classes.iter().skip(most_classes);
        if let Some(largest) = others.clone().map(|class| class.size + class.unlisted.len()).max() {
            text += &format!("and {} more, each of at most {largest}\n", others.count());
        }
        text
    }
}
