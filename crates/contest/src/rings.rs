//! Colour Is The Key: turn the two rings of a lock. The lock is an ordinary twisty definition.

use deosil_base::{Result, Source};
use deosil_twisty::Puzzle;
use fastrand::Rng;

use crate::reader::Reader;

const COLOURS: [&str; 5] = ["red", "green", "blue", "yellow", "purple"];
const GEMS: usize = 14;
const MAX_COUNT: usize = 10_000_000;
/// By ring, then widdershins or deosil.
const TURNS: [[&str; 2]; 2] = [["L' ", "L "], ["R' ", "R "]];
/// Turns are made once their text is so long, since a parsed sequence takes many times its room.
const BATCH_BYTES: usize = 1 << 14;

pub(crate) fn solve(reader: &mut Reader<'_>) -> Result<String> {
    // Numbered gems say where each gem goes, whatever mix of colours a simulation has.
    let lock = Puzzle::builtin("rings-numbered")?;
    let mut output = String::new();
    let mut number = 0;
    let simulations = reader.count("the number of simulations", 0..=MAX_COUNT)?;
    reader.repeat(simulations, |reader| {
        let gems = (0..GEMS).map(|_| reader.choice("a colour", &COLOURS)).collect::<Result<Vec<usize>>>()?;
        let mut moves = String::new();
        let mut state = lock.goal().clone();
        let turns = reader.count("the number of turns", 0..=MAX_COUNT)?;
        reader.repeat(turns, |reader| {
            let ring = reader.choice("a ring", &["L", "R"])?;
            let direction = reader.choice("a direction", &["W", "D"])?;
            moves.push_str(TURNS[ring][direction]);
            if moves.len() >= BATCH_BYTES {
                state = lock.apply(&state, &Source::new("turns", std::mem::take(&mut moves)))?;
            }
            Ok(())
        })?;
        let end = lock.apply(&state, &Source::new("turns", moves))?;
        number += 1;
        output += &format!("Simulation {number}:");
        for gem in lock.labels(&end) {
            let first_slot: usize = gem.parse().expect("the gems are numbered");
            output.extend([" ", COLOURS[gems[first_slot - 1]]]);
        }
        output.push('\n');
        reader.afford_output(output.len())
    })?;
    Ok(output)
}

fn simulation(rng: &mut Rng, colours: usize, turns: &[&str]) -> String {
    let gems: String = (0..GEMS).flat_map(|_| [COLOURS[rng.usize(..colours)], "\n"]).collect();
    format!("{gems}{}\n{}", turns.len(), turns.iter().flat_map(|turn| [turn, "\n"]).collect::<String>())
}

fn random_simulation(rng: &mut Rng, turns: usize) -> String {
    let turns: Vec<&str> = (0..turns).map(|_| ["L W", "L D", "R W", "R D"][rng.usize(..4)]).collect();
    simulation(rng, COLOURS.len(), &turns)
}

pub(crate) fn edge_cases(rng: &mut Rng) -> Vec<String> {
    let single_turns = ["L W", "L D", "R W", "R D"].map(|turn| simulation(rng, 5, &[turn])).concat();
    vec![
        format!("1\n{}", simulation(rng, 5, &[])),
        format!("4\n{single_turns}"),
        format!("2\n{}{}", simulation(rng, 5, &["L D"; 8]), simulation(rng, 5, &["R W"; 9])),
        format!("1\n{}", simulation(rng, 1, &["L D", "R W"])),
        format!("1\n{}", random_simulation(rng, 10_000)),
    ]
}

pub(crate) fn random(rng: &mut Rng) -> String {
    let lengths: Vec<usize> = (0..rng.usize(1..=12)).map(|_| rng.usize(..=50)).collect();
    format!(
        "{}\n{}",
        lengths.len(),
        lengths.iter().map(|&turns| random_simulation(rng, turns)).collect::<String>()
    )
}
