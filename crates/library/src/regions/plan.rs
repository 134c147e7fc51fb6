//! The plan that a division starts from, and the moves that mend it.

use deosil_base::wording::{counted, grouped, listed, printable, quoted};
use deosil_base::{Error, Result, Status};
use deosil_regions::{Assignment, Map};

use crate::input::Input;
use crate::job::Job;

const SHOWN_MOVES: usize = 20;
/// A cell's part in the plan, and in the request.
const BYTES_A_CELL: usize = 32;

/// It must have as many parts as are `wanted`, if that is stated.
pub(super) fn read(file: &Input, map: &Map, wanted: Option<usize>, job: &Job<'_>) -> Result<Assignment> {
    let source = job.files.read(file)?;
    let plan = Assignment::read_within(map, &source, None, &job.allowance())?.without_empty_parts();
    job.allowance().hold("keeping the plan", map.cells() * BYTES_A_CELL)?;
    job.note_all(&plan.notes);
    let (name, parts) = (source.name(), plan.labels.len());
    if parts == 0 {
        return Err(Error::new(format!("{name} gives no cell a part")));
    }
    if let Some(wanted) = wanted.filter(|&wanted| wanted != parts) {
        return Err(Error::new(format!("{name} has {}, not {wanted}", counted(parts, "part")))
            .with_help("a plan that is mended keeps its parts"));
    }
    if let Err(homeless) = plan.complete(map) {
        job.note(&format!("{name}: {homeless}, and each such cell counts as moved"));
    }
    Ok(plan)
}

/// The number of cells that moved, and a line for each of the first.
pub(super) fn moves(map: &Map, plan: &Assignment, assignment: &[usize]) -> (usize, String) {
    let moved = || (0..map.cells()).filter(|&cell| plan.parts[cell] != Some(assignment[cell]));
    let name = |part: usize| printable(&plan.labels[part]);
    let line = |cell: usize| {
        let from = plan.parts[cell].map(|part| format!(" from {}", name(part))).unwrap_or_default();
        format!("  {}{from} to {}\n", map.describe(cell), name(assignment[cell]))
    };
    (moved().count(), moved().take(SHOWN_MOVES).map(line).collect())
}

/// The engine's messages call the parts by their numbers.
pub(super) fn numbering(labels: &[String]) -> String {
    let part = |(number, label): (usize, &String)| format!("part {number} is {}", quoted(label));
    listed(labels.iter().enumerate().take(SHOWN_MOVES).map(part))
}

pub(super) fn in_words(moved: usize, status: Status, lines: &str) -> String {
    if moved == 0 {
        return "No cell had to move.\n".to_owned();
    }
    let claim = if status == Status::Exact { "proved" } else { "not proved" };
    let more = match moved.saturating_sub(SHOWN_MOVES) {
        0 => String::new(),
        more => format!("  and {} more\n", grouped(more)),
    };
    format!("Moved {}, {claim} fewest:\n{lines}{more}", counted(moved, "cell"))
}
