//! Joins the pieces of a map: across narrow gaps wherever borders run side by side, and then each island to the
//! nearest land, by Borůvka's method for the shortest spanning tree.

use std::collections::BTreeMap;

use deosil_base::wording::{counted, grouped, listed};
use deosil_base::{Allowance, Error, Result};

use super::borders::{Pair, each_stretch, pair, shared_and_open};
use super::segment::Segment;
use super::tree::Tree;
use crate::model::{Graph, Map, Meter, Point, Sets, Shapes};

/// A gap is narrow up to this share of the width of the smaller cell beside it. A wider one is taken for water.
const NARROW: f64 = 0.025;
/// The borders must run side by side for so many times that limit. Each stretch is counted from both of its ends.
const LENGTH_A_LIMIT: f64 = 4.0;
const SHOWN_LINKS: usize = 12;
/// An edge while the graph is made anew.
const BYTES_AN_EDGE: usize = 56;

/// The island of each cell, and their number.
fn islands(graph: &Graph) -> (Vec<u32>, usize) {
    let islands = graph.islands();
    let mut numbers = vec![0; graph.cells()];
    for (number, cells) in (0..).zip(&islands) {
        for &cell in cells {
            numbers[cell as usize] = number;
        }
    }
    (numbers, islands.len())
}

/// The pairs of cells on different islands that only a narrow gap or overlap parts, and its width.
fn narrow_gaps(
    shapes: &Shapes,
    coast: &[Segment],
    islands: &[u32],
    meter: &mut Meter,
) -> Result<Vec<(Pair, f64)>> {
    let limits: Vec<f64> = (0..shapes.cells()).map(|cell| NARROW * shapes.width(cell)).collect();
    let limit = |(a, b): Pair| limits[a as usize].min(limits[b as usize]);
    let mut stretches: BTreeMap<Pair, (f64, f64)> = BTreeMap::new();
    each_stretch(
        coast,
        islands,
        |own| limits[own.cell as usize],
        meter,
        |a, b, stretch| {
            if stretch.gap <= limit(pair(a, b)) {
                let (length, gap) = stretches.entry(pair(a, b)).or_default();
                *length += stretch.length;
                *gap = gap.max(stretch.gap);
            }
        },
    )?;
    stretches.retain(|&cells, (length, _)| *length > LENGTH_A_LIMIT * limit(cells));
    Ok(stretches.into_iter().map(|(cells, (_, gap))| (cells, gap)).collect())
}

/// A remark if narrow gaps between its polygons leave `map` in pieces.
pub(crate) fn note_on_gaps(map: &Map, meter: &mut Meter) -> Result<Option<String>> {
    let Some(shapes) = &map.shapes else { return Ok(None) };
    let (islands, count) = islands(&map.graph);
    if count < 2 {
        return Ok(None);
    }
    let gaps = narrow_gaps(shapes, &shared_and_open(shapes, meter)?.1, &islands, meter)?;
    Ok(gaps.first().map(|&((a, b), gap)| {
        format!(
            "the map is in {} pieces, and small gaps or overlaps part {} of polygons, such as {gap:.1e} between {} and {}; \
             --join-islands closes them",
            grouped(count),
            counted(gaps.len(), "pair"),
            map.mention(a),
            map.mention(b)
        )
    }))
}

impl Map {
    /// Adds edges until the map is in one piece: across narrow gaps between polygons, and from each island to the
    /// nearest land. [`Map::links`] and [`Map::notes`] then name them.
    ///
    /// # Errors
    ///
    /// If it is in pieces, but has no coordinates. Beyond the `allowance`, the kind is
    /// [`Limit`](deosil_base::ErrorKind::Limit).
    pub fn join_islands(&mut self, allowance: &Allowance) -> Result<()> {
        let meter = &mut Meter::new(allowance, "joining the islands".to_owned());
        let (islands, count) = islands(&self.graph);
        if count < 2 {
            return Ok(());
        }
        let mut links = Vec::new();
        let spot = |cell: u32, point: Point| Segment { ends: [point; 2], cell };
        let coast: Vec<Segment> = if let Some(shapes) = &self.shapes {
            let coast = shared_and_open(shapes, meter)?.1;
            links.extend(narrow_gaps(shapes, &coast, &islands, meter)?.into_iter().map(|(cells, _)| cells));
            let flat = shapes.flattening();
            coast.into_iter().map(|own| Segment { ends: own.ends.map(&flat), ..own }).collect()
        } else if let Some(grid) = &self.grid {
            let shore = self.graph.all().filter(|&cell| self.graph.around(cell).len() < 4);
            let place = |cell: u32| <[usize; 2]>::from(grid.place(cell as usize)).map(|value| value as f64);
            shore.map(|cell| spot(cell, place(cell))).collect()
        } else if self.points.is_empty() {
            let message =
                format!("the graph is in {} pieces, but does not say where they lie", grouped(count));
            return Err(Error::new(message)
                .with_help("give each node `x` and `y`, or `lon` and `lat`, or add the edges"));
        } else {
            (0..).zip(&self.points).map(|(cell, &point)| spot(cell, point)).collect()
        };
        link_nearest(Tree::new(coast, |segment| segment.ends, meter)?, &islands, count, &mut links, meter)?;
        meter.step((self.graph.edge_count() + links.len()) * BYTES_AN_EDGE)?;
        self.graph = std::mem::take(&mut self.graph).with_links(&links);
        let shown = links
            .iter()
            .take(SHOWN_LINKS)
            .map(|&(a, b)| format!("{} to {}", self.mention(a), self.mention(b)));
        let more = (links.len() > SHOWN_LINKS).then(|| "so on".to_owned());
        let added = format!("{} pieces are joined by {}", grouped(count), counted(links.len(), "new link"));
        self.notes.push(format!("{added}: {}", listed(shown.chain(more))));
        self.links.extend(links);
        Ok(())
    }
}

/// Adds to `links` until they join all of the `count` islands.
fn link_nearest(
    mut coast: Tree,
    islands: &[u32],
    count: usize,
    links: &mut Vec<(u32, u32)>,
    meter: &mut Meter,
) -> Result<()> {
    let mut sets = Sets::default();
    sets.reset(count);
    let unite = |sets: &mut Sets, (a, b): (u32, u32)| {
        let [a, b] = [a, b].map(|cell| sets.find(islands[cell as usize]));
        sets.attach(a, b);
        a != b
    };
    for &link in links.iter() {
        unite(&mut sets, link);
    }
    loop {
        let groups: Vec<u32> = islands.iter().map(|&island| sets.find(island)).collect();
        coast.group(&groups);
        let mut sizes = vec![0usize; count];
        for &group in &groups {
            sizes[group as usize] += 1;
        }
        // The others come to the mainland, which spares a search along all of its coast.
        let mainland = (0..count).max_by_key(|&group| sizes[group]);
        let mut nearest = vec![(f64::MAX, None); count];
        for own in coast.segments() {
            let group = groups[own.cell as usize] as usize;
            if Some(group) == mainland {
                continue;
            }
            coast.search(own, &groups, nearest[group].0, &mut |other, reach| {
                let distance = own.distance(other);
                if distance < *reach {
                    *reach = distance;
                    nearest[group] = (distance, Some((own.cell, other.cell)));
                }
                meter.step(0)
            })?;
        }
        let before = links.len();
        links.extend(nearest.into_iter().filter_map(|(_, link)| link).filter(|&link| unite(&mut sets, link)));
        if links.len() == before {
            return Ok(());
        }
    }
}
