//! A solve's events as JSON.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{CompactFormatter, Formatter};

use super::event::SolveEvent;
use super::report::SolveReport;

/// Writes events as the command does: one object a line, one for each position.
///
/// A list can be longer than memory, so it is the object's first field, and each solution is written as it comes.
#[derive(Debug, Default)]
pub struct JsonWriter {
    is_in_list: bool,
    has_solution: bool,
}

impl JsonWriter {
    /// Writes the next event.
    ///
    /// # Errors
    ///
    /// Those of `out`.
    pub fn write(&mut self, event: SolveEvent<'_>, out: &mut impl Write) -> io::Result<()> {
        match event {
            SolveEvent::Heading(_) => Ok(()),
            SolveEvent::Solution(moves, _) => self.solution(moves, out),
            SolveEvent::Report(report) if report.count.is_some() => self.end_list(report, out),
            SolveEvent::Report(report) => {
                serde_json::to_writer(&mut *out, report)?;
                writeln!(out)
            }
        }
    }

    fn begin_list(&mut self, out: &mut impl Write) -> io::Result<()> {
        if !self.is_in_list {
            self.is_in_list = true;
            CompactFormatter.begin_object(out)?;
            key("solutions", true, out)?;
            CompactFormatter.begin_array(out)?;
        }
        Ok(())
    }

    fn solution(&mut self, moves: &[String], out: &mut impl Write) -> io::Result<()> {
        self.begin_list(out)?;
        CompactFormatter.begin_array_value(out, !self.has_solution)?;
        self.has_solution = true;
        value(moves, out)
    }

    fn end_list(&mut self, report: &SolveReport, out: &mut impl Write) -> io::Result<()> {
        self.begin_list(out)?;
        CompactFormatter.end_array(out)?;
        let fields = serde_json::to_value(report)?;
        for (name, field) in fields.as_object().into_iter().flatten() {
            key(name, false, out)?;
            value(field, out)?;
        }
        CompactFormatter.end_object(out)?;
        *self = Self::default();
        writeln!(out)
    }
}

fn key(name: &str, is_first: bool, out: &mut impl Write) -> io::Result<()> {
    CompactFormatter.begin_object_key(out, is_first)?;
    value(name, out)?;
    CompactFormatter.begin_object_value(out)
}

fn value(value: &(impl Serialize + ?Sized), out: &mut impl Write) -> io::Result<()> {
    Ok(serde_json::to_writer(out, value)?)
}
