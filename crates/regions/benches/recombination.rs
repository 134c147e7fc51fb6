//! Recombination steps a second, on one thread, with a tolerance of 0.5%.
//!
//! The arguments are a map, its weight field and the number of parts. Without them it takes a 30x30 grid.

use deosil_base::{Budget, Stopwatch};
use deosil_regions::{Fields, Map, Request, recombination_chain, solve};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let (map, parts) = match &arguments[..] {
        [path, weight, parts] => {
            let mut fields = Fields::default();
            fields.weight = Some(weight.clone());
            (Map::read(path, &std::fs::read(path)?, &fields)?, parts.parse()?)
        }
        _ => (Map::grid(30, 30, |_, _| true)?, 4),
    };
    let request = Request::equal(parts).with_tolerance("0.5%".parse()?);
    let start = solve(&map, &request, &Budget::default())?.assignment;
    let steps = 20_000;
    let stopwatch = Stopwatch::start();
    let cut = recombination_chain(&map, &request, &start, steps)?;
    println!(
        "{:.0} steps a second, ending at a cut of {cut}",
        steps as f64 / stopwatch.elapsed().as_secs_f64()
    );
    Ok(())
}
