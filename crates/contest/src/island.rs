//! Dividing Island: a map for the regions engine.

use deosil_base::wording::{counted, quoted};
use deosil_base::{Budget, Result, Source};
use deosil_regions::{Fault, Map, check, divide};
use fastrand::Rng;

use crate::judge::{filled_lines, no_more};
use crate::reader::Reader;

const MAX_SIDE: usize = 50;
const MAX_PARTIES: usize = 26;

pub(crate) struct Island {
    map: Map,
    width: usize,
    height: usize,
    sizes: Vec<usize>,
}

fn letter(party: usize) -> char {
    char::from(b'a' + party as u8)
}

pub(crate) fn solve(reader: &mut Reader<'_>) -> Result<String> {
    let Island { map, width, height, sizes } = Island::read(reader)?;
    let parties = divide(&map, &sizes, &Budget::default())?.assignment;
    let mut output = "YES\n".to_owned();
    for y in 0..height {
        output.extend((0..width).map(|x| map.cell_at(x, y).map_or('.', |cell| letter(parties[cell]))));
        output.push('\n');
    }
    Ok(output)
}

impl Island {
    pub(crate) fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let mut side = |what: &str| reader.number(what, 1..=MAX_SIDE);
        let a = side("the width a")?;
        let b = side("the height b")?;
        let c = side("the width c")?;
        let d = side("the height d")?;
        if b == d {
            return Err(reader
                .source
                .error(reader.last, format!("the heights b and d must differ, but both are {d}")));
        }
        let mut sizes = Vec::new();
        let parties = reader.count("the number of parties", 1..=MAX_PARTIES)?;
        reader.repeat(parties, |reader| {
            sizes.push(reader.number("a size", 1..=2 * MAX_SIDE * MAX_SIDE)?);
            Ok(())
        })?;
        let total: usize = sizes.iter().sum();
        let area = a * b + c * d;
        if total != area {
            let message = format!("the sizes add up to {total}, but the island has {area} cells");
            return Err(reader.source.error(reader.last, message));
        }
        let width = a + c;
        let height = b.max(d);
        Ok(Self {
            map: Map::grid(width, height, |x, y| y < if x < a { b } else { d })?,
            width,
            height,
            sizes,
        })
    }

    /// Accepts any valid division.
    pub(crate) fn judge(&self, output: &Source) -> Result<()> {
        let mut lines = filled_lines(output.text());
        match lines.next() {
            Some(verdict) if verdict.eq_ignore_ascii_case("YES") => {}
            Some(other) => {
                return Err(output.error(other, format!("expected `YES`, found {}", quoted(other))));
            }
            None => return Err(output.error_at_end("the output is empty")),
        }
        let mut squares = Vec::new();
        for y in 0..self.height {
            let short =
                || output.error_at_end(format!("the map has {}, not {}", counted(y, "row"), self.height));
            self.read_row(output, y, lines.next().ok_or_else(short)?, &mut squares)?;
        }
        no_more(output, lines)?;
        let assignment: Vec<usize> = squares.iter().map(|&(party, _)| party).collect();
        check(&self.map, &self.sizes, &assignment).map_err(|fault| {
            let (party, fault) = match fault {
                Fault::Size { part, cells, .. } => {
                    (part, format!("has {}, not {}", counted(cells, "cell"), self.sizes[part]))
                }
                Fault::InPieces { part, pieces, .. } => (part, format!("is in {pieces} separate pieces")),
                other => return output.error_at_end(other.to_string()),
            };
            let place = squares.iter().rfind(|&&(owner, _)| owner == party).unwrap_or(&squares[0]).1;
            output.error(place, format!("party {} {fault}", letter(party)))
        })
    }

    /// Appends the party and the text of each land square of a row.
    fn read_row<'a>(
        &self,
        output: &Source,
        y: usize,
        row: &'a str,
        squares: &mut Vec<(usize, &'a str)>,
    ) -> Result<()> {
        let length = row.chars().count();
        if length != self.width {
            return Err(output
                .error(row, format!("the row has {}, not {}", counted(length, "character"), self.width)));
        }
        for (x, square) in row.matches(|_| true).enumerate() {
            let party = (0..self.sizes.len()).find(|&party| square.starts_with(letter(party)));
            let wanted = match (self.map.cell_at(x, y), party) {
                (Some(_), Some(party)) => {
                    squares.push((party, square));
                    continue;
                }
                (None, _) if square == "." => continue,
                (None, _) => "sea, `.`".to_owned(),
                (Some(_), None) => format!("a party from a to {}", letter(self.sizes.len() - 1)),
            };
            return Err(output.error(square, format!("expected {wanted}, found {}", quoted(square))));
        }
        Ok(())
    }
}

fn island(rng: &mut Rng, [a, b, c, d]: [usize; 4], parties: usize) -> String {
    let area = a * b + c * d;
    let mut cuts = rng.choose_multiple(1..area, parties - 1);
    cuts.extend([0, area]);
    cuts.sort_unstable();
    let sizes: Vec<String> = cuts.windows(2).map(|cut| (cut[1] - cut[0]).to_string()).collect();
    format!("{a} {b} {c} {d} {}\n{}\n", sizes.len(), sizes.join(" "))
}

pub(crate) fn edge_cases(rng: &mut Rng) -> Vec<String> {
    let shapes = [
        ([1, 1, 1, 2], 1),
        ([1, 2, 1, 1], 3),
        ([2, 50, 50, 1], 26),
        ([3, 1, 1, 50], 26),
        ([50, 50, 50, 49], 26),
    ];
    // A snake that starts at the wrong end cuts party b in two where the rectangles meet: at an odd width, and an even.
    let snakes = ["3 4 2 1 2\n11 3\n", "4 4 3 1 2\n15 4\n"].map(str::to_owned);
    shapes.into_iter().map(|(sides, parties)| island(rng, sides, parties)).chain(snakes).collect()
}

pub(crate) fn random(rng: &mut Rng) -> String {
    let longest = [3, 8, MAX_SIDE][rng.usize(..3)];
    let [a, b, c] = [(); 3].map(|()| rng.usize(1..=longest));
    // Any height but b.
    let d = (b + rng.usize(..longest - 1)) % longest + 1;
    let parties = rng.usize(1..=MAX_PARTIES);
    island(rng, [a, b, c, d], parties)
}
