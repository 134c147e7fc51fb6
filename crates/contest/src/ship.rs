//! Sinking Ship: a stable sort by class.

use deosil_base::Result;
use fastrand::Rng;

use crate::reader::Reader;

const MAX_CREW: usize = 100;
const STATUSES: [&str; 5] = ["rat", "woman", "child", "man", "captain"];
/// When each status leaves. Women and children are one class.
const CLASSES: [u8; 5] = [0, 1, 1, 2, 3];

pub(crate) fn solve(reader: &mut Reader<'_>) -> Result<String> {
    let mut crew = Vec::new();
    let count = reader.count("the size of the crew", 1..=MAX_CREW)?;
    reader.repeat(count, |reader| {
        let name = reader.word("a name")?;
        let status = reader.choice("a status", &STATUSES)?;
        crew.push((name, CLASSES[status]));
        Ok(())
    })?;
    reader.afford_output(crew.iter().map(|(name, _)| name.len() + 1).sum())?;
    crew.sort_by_key(|&(_, class)| class);
    Ok(crew.iter().flat_map(|&(name, _)| [name, "\n"]).collect())
}

/// A captain and `others` more, whose statuses come from `statuses`.
fn crew(rng: &mut Rng, others: usize, statuses: &[&str]) -> String {
    let captain = rng.usize(..=others);
    let mut names: Vec<String> = Vec::new();
    let mut input = format!("{}\n", others + 1);
    while names.len() <= others {
        let initial = rng.uppercase();
        let name: String =
            std::iter::once(initial).chain((0..rng.usize(..10)).map(|_| rng.lowercase())).collect();
        if !names.contains(&name) {
            let status =
                if names.len() == captain { "captain" } else { statuses[rng.usize(..statuses.len())] };
            input += &format!("{name} {status}\n");
            names.push(name);
        }
    }
    input
}

pub(crate) fn edge_cases(rng: &mut Rng) -> Vec<String> {
    vec![
        crew(rng, 0, &[]),
        crew(rng, 20, &["woman", "child"]),
        crew(rng, MAX_CREW - 1, &["rat"]),
        crew(rng, MAX_CREW - 1, &STATUSES[..4]),
    ]
}

pub(crate) fn random(rng: &mut Rng) -> String {
    let others = rng.usize(..MAX_CREW);
    crew(rng, others, &STATUSES[..4])
}
