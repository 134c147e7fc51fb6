//! Each problem as a handout. The words and the samples are this project's own.

use deosil_base::Source;

use crate::Problem;

/// A problem's rules, for those who are to solve it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Statement {
    /// The name that its setters gave it.
    pub title: &'static str,
    /// Where it comes from.
    pub source: &'static str,
    /// Paragraphs, with an empty line between them. One that begins with `# ` is a heading, and one that begins with a
    /// space is a drawing.
    pub text: &'static str,
    /// Each sample's input, and a right output for it.
    pub samples: Vec<(String, String)>,
}

impl Problem {
    /// Its handout.
    pub fn statement(self) -> Statement {
        let (title, source) = match self {
            Self::Rings => ("Colour Is The Key", "the LSU high-school programming contest"),
            Self::Ship => ("Sinking Ship", "Codeforces, problem 63A"),
            Self::Settlers => ("Settlers' Training", "Codeforces, problem 63B"),
            Self::Bulls => ("Bulls and Cows", "Codeforces, problem 63C"),
            Self::Island => ("Dividing Island", "Codeforces, problem 63D"),
        };
        let text = match self {
            Self::Rings => include_str!("../statements/rings.txt"),
            Self::Ship => include_str!("../statements/ship.txt"),
            Self::Settlers => include_str!("../statements/settlers.txt"),
            Self::Bulls => include_str!("../statements/bulls.txt"),
            Self::Island => include_str!("../statements/island.txt"),
        };
        let solved = |input: String| {
            let output = self.solve(&Source::new("a sample", &input)).expect("every sample is valid");
            (input, output)
        };
        Statement { title, source, text, samples: self.sample_inputs().into_iter().map(solved).collect() }
    }

    fn sample_inputs(self) -> Vec<String> {
        let inputs: &[&str] = match self {
            Self::Rings => {
                let gems = "red red red blue blue blue green green green yellow yellow yellow purple purple";
                return vec![format!("1\n{}\n2\nL D\nR W\n", gems.replace(' ', "\n"))];
            }
            Self::Ship => &["5\nMara captain\nOtto man\nPip child\nWhiskers rat\nIda woman\n"],
            Self::Settlers => &["4 5\n1 2 2 4\n", "2 3\n3 3\n"],
            Self::Bulls => &["3\n7420 2 2\n7402 1 3\n0428 3 0\n", "1\n7420 2 2\n", "2\n0427 3 0\n7420 0 0\n"],
            Self::Island => &["3 2 2 3 3\n4 5 3\n"],
        };
        inputs.iter().map(|&input| input.to_owned()).collect()
    }
}
