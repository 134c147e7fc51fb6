//! A division in the terminal and in JSON.

use anstyle::{Ansi256Color, Style};
use deosil_base::wording::{counted, grouped, printable};
use deosil_regions::{Map, Report, letter};
use serde_json::{Value, json};

const MAX_SIDE: usize = 160;
const MAX_ROWS: usize = 62;

/// The lettered map, unless it is too large for a terminal. Colour only repeats the letters.
pub(super) fn picture(map: &Map, assignment: &[usize], parts: usize) -> Option<String> {
    let (width, height) =
        map.size().filter(|&(width, height)| width.max(height) <= MAX_SIDE && parts <= MAX_ROWS)?;
    let style = |colour: u32| -> Style {
        let [_, red, green, blue] = colour.to_be_bytes().map(|channel| channel.saturating_sub(35) / 40);
        Ansi256Color(16).on(Ansi256Color(16 + 36 * red + 6 * green + blue))
    };
    let styles: Vec<Style> = map.colours(assignment, parts).into_iter().map(style).collect();
    let square = |x, y| {
        map.cell_at(x, y).map_or(".".to_owned(), |cell| {
            format!("{0}{1}{0:#}", styles[assignment[cell]], letter(assignment[cell]))
        })
    };
    Some((0..height).map(|y| (0..width).map(|x| square(x, y)).collect::<String>() + "\n").collect())
}

pub(super) fn cut(report: &Report) -> String {
    let weight = report.cut_weight.map_or(String::new(), |weight| format!(" that weigh {}", grouped(weight)));
    format!("a cut of {}{weight}", counted(report.cut, "edge"))
}

/// A row for each part, with the columns that tell something.
pub(super) fn table(report: &Report, name: impl Fn(usize) -> String) -> String {
    let has_weights = report.parts.iter().any(|part| part.weight != part.cells as u64);
    let deviates = has_weights || report.parts.iter().any(|part| part.deviation != 0.0);
    let row = |name: &str, cells: &str, weight: &str, deviation: &str| {
        let weight = if has_weights { format!(" {weight:>13}") } else { String::new() };
        let deviation = if deviates { format!(" {deviation:>10}") } else { String::new() };
        format!("{:<6} {cells:>9}{weight}{deviation}\n", printable(name))
    };
    let mut text = row("Part", "Cells", "Weight", "Deviation");
    for (number, part) in report.parts.iter().enumerate().take(MAX_ROWS) {
        text += &row(
            &name(number),
            &grouped(part.cells),
            &grouped(part.weight),
            &format!("{:+.3}%", 100.0 * part.deviation),
        );
    }
    if report.parts.len() > MAX_ROWS {
        text += &format!("and {} more, which --json lists\n", grouped(report.parts.len() - MAX_ROWS));
    }
    text
}

pub(super) fn fields(report: &Report) -> Value {
    let parts = report
        .parts
        .iter()
        .map(|part| json!({"cells": part.cells, "weight": part.weight, "deviation": part.deviation}));
    let mut fields = json!({"cut": report.cut, "parts": parts.collect::<Value>()});
    report.cut_weight.into_iter().for_each(|weight| fields["cut_weight"] = weight.into());
    fields
}
