//! Solving and judging each problem, and making its inputs.

use std::str::FromStr;

use deosil_base::wording::quoted;
use deosil_base::{Allowance, Error, Result, Source};
use fastrand::Rng;

use crate::judge::Verdict;
use crate::reader::Reader;
use crate::{bulls, island, judge, rings, settlers, ship};

/// A judge problem. It parses from its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// Colour Is The Key, from the LSU high-school programming contest.
    Rings,
    /// Sinking Ship, Codeforces 63A.
    Ship,
    /// Settlers' Training, Codeforces 63B.
    Settlers,
    /// Bulls and Cows, Codeforces 63C.
    Bulls,
    /// Dividing Island, Codeforces 63D.
    Island,
}

impl FromStr for Problem {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.to_ascii_lowercase().as_str() {
            "rings" => Ok(Self::Rings),
            "ship" => Ok(Self::Ship),
            "settlers" => Ok(Self::Settlers),
            "bulls" => Ok(Self::Bulls),
            "island" => Ok(Self::Island),
            _ => Err(Error::new(format!("there is no problem {}", quoted(name)))
                .with_help("the problems are rings, ship, settlers, bulls and island")),
        }
    }
}

impl Problem {
    /// The judge's output for `input`.
    ///
    /// # Errors
    ///
    /// If `input` is not in the problem's format. If a number in it is above its range, the kind is
    /// [`Limit`](deosil_base::ErrorKind::Limit).
    pub fn solve(self, input: &Source) -> Result<String> {
        self.solve_within(input, &Allowance::default())
    }

    /// As [`Problem::solve`], within limits.
    ///
    /// # Errors
    ///
    /// The same, and [`Limit`](deosil_base::ErrorKind::Limit) beyond the `allowance`.
    pub fn solve_within(self, input: &Source, allowance: &Allowance) -> Result<String> {
        Reader::whole(input, allowance, |reader| match self {
            Self::Rings => rings::solve(reader),
            Self::Ship => ship::solve(reader),
            Self::Settlers => settlers::solve(reader),
            Self::Bulls => bulls::solve(reader),
            Self::Island => island::solve(reader),
        })
    }

    /// Judges someone's `output`.
    ///
    /// # Errors
    ///
    /// If `input` is bad, as for [`Problem::solve`]. A bad `output` is no error, but [`Verdict::Wrong`].
    pub fn check(self, input: &Source, output: &Source) -> Result<Verdict> {
        self.check_within(input, output, &Allowance::default())
    }

    /// As [`Problem::check`], within limits.
    ///
    /// # Errors
    ///
    /// The same, and [`Limit`](deosil_base::ErrorKind::Limit) beyond the `allowance`.
    pub fn check_within(self, input: &Source, output: &Source, allowance: &Allowance) -> Result<Verdict> {
        let result = match self {
            Self::Island => Reader::whole(input, allowance, island::Island::read)?.judge(output),
            _ => judge::compare(&self.solve_within(input, allowance)?, output),
        };
        Ok(result.map_or_else(Verdict::Wrong, |()| Verdict::Accepted))
    }

    /// An endless supply of valid inputs: the edge cases, then random ones.
    pub fn inputs(self, seed: u64) -> impl Iterator<Item = String> {
        let mut rng = Rng::with_seed(seed);
        let (edge_cases, random): (Vec<String>, fn(&mut Rng) -> String) = match self {
            Self::Rings => (rings::edge_cases(&mut rng), rings::random),
            Self::Ship => (ship::edge_cases(&mut rng), ship::random),
            Self::Settlers => (settlers::edge_cases(), settlers::random),
            Self::Bulls => (bulls::edge_cases(&mut rng), bulls::random),
            Self::Island => (island::edge_cases(&mut rng), island::random),
        };
        edge_cases.into_iter().chain(std::iter::repeat_with(move || random(&mut rng)))
    }
}
