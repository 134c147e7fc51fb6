//! `contest statement`.

use deosil_base::Status;
use deosil_contest::Problem;
use serde::Serialize;

use crate::report::{Outcome, Report};

/// The columns of a handout, which fit a terminal and a printed page.
const LINE_WIDTH: usize = 78;

/// Gives a problem as a handout.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StatementRequest {
    /// The problem.
    pub problem: Problem,
}

/// The answer to a [`StatementRequest`]. Its text is the handout, in Markdown that also reads well as it stands.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct StatementReport {
    /// Always `Exact`.
    pub status: Status,
    /// The problem's name.
    pub title: String,
    /// Where it comes from.
    pub source: String,
    /// Its rules, formats and limits: see [`Statement::text`](deosil_contest::Statement::text).
    pub statement: String,
    /// Its samples.
    pub samples: Vec<Sample>,
}

/// An input, and a right output for it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Sample {
    /// The input.
    pub input: String,
    /// The output.
    pub output: String,
}

impl StatementRequest {
    /// Asks for this problem's.
    pub fn new(problem: Problem) -> Self {
        Self { problem }
    }

    /// Gives it.
    pub fn run(&self) -> StatementReport {
        let statement = self.problem.statement();
        StatementReport {
            status: Status::Exact,
            title: statement.title.to_owned(),
            source: statement.source.to_owned(),
            statement: statement.text.to_owned(),
            samples: statement.samples.into_iter().map(|(input, output)| Sample { input, output }).collect(),
        }
    }
}

impl Report for StatementReport {
    fn outcome(&self) -> Outcome {
        Outcome::Success
    }

    fn styled_text(&self) -> String {
        let mut blocks = vec![format!("# {}", self.title)];
        for paragraph in self.statement.trim_end().split("\n\n") {
            blocks.push(match paragraph.chars().next() {
                Some('#') => format!("#{paragraph}"),
                Some(' ') => paragraph.to_owned(),
                _ => textwrap::fill(paragraph, LINE_WIDTH),
            });
        }
        let indented = |text: &str| textwrap::indent(text.trim_end(), "    ");
        for (number, Sample { input, output }) in (1..).zip(&self.samples) {
            let (input, output) = (indented(input), indented(output));
            blocks.push(format!("## Sample {number}\n\nInput:\n\n{input}\n\nOutput:\n\n{output}"));
        }
        let credit = format!("This problem comes from {}, and is retold here in other words.", self.source);
        blocks.push(textwrap::fill(&credit, LINE_WIDTH));
        blocks.join("\n\n") + "\n"
    }
}
