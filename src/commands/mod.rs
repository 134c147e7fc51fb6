//! The flags of each verb, and the request that they make.

pub(crate) mod cache;
mod codes;
mod contest;
mod dice;
pub(crate) mod manuals;
pub(crate) mod merge;
mod regions;
mod twisty;

use clap::Subcommand;
use deosil::Result;

use crate::session::Session;

/// Some of the commands.
pub(crate) trait Commands: Subcommand {
    fn run(self, session: &mut Session) -> Result<()>;
}

/// The families of puzzles. They come in two halves, so that a browser need load only one.
#[derive(Subcommand)]
pub(crate) enum Family {
    #[command(flatten)]
    Twisty(TwistyFamily),
    #[command(flatten)]
    Other(OtherFamily),
}

#[derive(Subcommand)]
pub(crate) enum TwistyFamily {
    /// Interlocking rings, cubes, and any permutation puzzle that a file describes
    #[command(subcommand)]
    Twisty(twisty::Verb),
}

#[derive(Subcommand)]
pub(crate) enum OtherFamily {
    /// Bulls and Cows, Mastermind and Wordle
    #[command(subcommand)]
    Codes(codes::Verb),
    /// Letter dice
    #[command(subcommand)]
    Dice(dice::Verb),
    /// Divide a map into connected parts
    #[command(subcommand)]
    Regions(regions::Verb),
    /// Five classic judge problems, in their exact formats
    #[command(subcommand)]
    Contest(contest::Verb),
}

impl Commands for Family {
    fn run(self, session: &mut Session) -> Result<()> {
        match self {
            Self::Twisty(family) => family.run(session),
            Self::Other(family) => family.run(session),
        }
    }
}

impl Commands for TwistyFamily {
    fn run(self, session: &mut Session) -> Result<()> {
        let Self::Twisty(verb) = self;
        verb.run(session)
    }
}

impl Commands for OtherFamily {
    fn run(self, session: &mut Session) -> Result<()> {
        match self {
            Self::Codes(verb) => verb.run(session),
            Self::Dice(verb) => verb.run(session),
            Self::Regions(verb) => verb.run(session),
            Self::Contest(verb) => verb.run(session),
        }
    }
}
