//! Finds what lies near a segment: a tree of boxes, each halved at the median of its longer side.
//!
//! A box knows if all in it belongs to one group, such as an island. A search for other groups then passes over it,
//! which an ordinary R-tree cannot.

use std::ops::Range;

use deosil_base::Result;

use super::segment::Segment;
use crate::model::{Meter, NONE, Point, extent};

/// A box with so many segments is not halved. More save memory, and take longer to look through.
const LEAF: usize = 8;

#[derive(Clone, Copy, Default)]
struct Node {
    bounds: [Point; 2],
    /// [`NONE`] if it holds several.
    group: u32,
}

pub(super) struct Tree {
    segments: Vec<Segment>,
    /// The root is 1, and the halves of `n` are `2n` and `2n + 1`.
    nodes: Vec<Node>,
}

/// Hears of a segment, and may lower the reach of the search.
type Visit<'a> = &'a mut dyn FnMut(&Segment, &mut f64) -> Result<()>;

fn halves(node: usize, span: &Range<usize>) -> [(usize, Range<usize>); 2] {
    let middle = span.start + span.len() / 2;
    [(2 * node, span.start..middle), (2 * node + 1, middle..span.end)]
}

impl Tree {
    /// Files each segment under the box around the points that `place` gives for it.
    pub(super) fn new(
        segments: Vec<Segment>,
        place: fn(&Segment) -> [Point; 2],
        meter: &mut Meter,
    ) -> Result<Self> {
        let count = 2 * segments.len().div_ceil(LEAF).next_power_of_two();
        meter.step(size_of_val(&segments[..]) + count * size_of::<Node>())?;
        let mut tree = Self { nodes: vec![Node::default(); count], segments };
        let mut waiting = vec![(1, 0..tree.segments.len())];
        while let Some((node, span)) = waiting.pop() {
            meter.step(0)?;
            let own = &mut tree.segments[span.clone()];
            let [low, high] = extent(own.iter().flat_map(place));
            tree.nodes[node] = Node { bounds: [low, high], group: NONE };
            if own.len() > LEAF {
                let axis = usize::from(high[1] - low[1] > high[0] - low[0]);
                own.select_nth_unstable_by(own.len() / 2, |a, b| a.ends[0][axis].total_cmp(&b.ends[0][axis]));
                waiting.extend(halves(node, &span));
            }
        }
        Ok(tree)
    }

    pub(super) fn segments(&self) -> &[Segment] {
        &self.segments
    }

    /// Takes the group of each cell.
    pub(super) fn group(&mut self, groups: &[u32]) {
        self.group_below(1, 0..self.segments.len(), groups);
    }

    fn group_below(&mut self, node: usize, span: Range<usize>, groups: &[u32]) -> u32 {
        let common = |a: u32, b: u32| if a == b { a } else { NONE };
        self.nodes[node].group = if span.len() > LEAF {
            let [a, b] = halves(node, &span).map(|(half, span)| self.group_below(half, span, groups));
            common(a, b)
        } else {
            self.segments[span].iter().map(|own| groups[own.cell as usize]).reduce(common).unwrap_or(NONE)
        };
        self.nodes[node].group
    }

    /// Shows `visit` at least every segment of another group that is filed within `reach` of `from`.
    pub(super) fn search(
        &self,
        from: &Segment,
        groups: &[u32],
        mut reach: f64,
        visit: Visit<'_>,
    ) -> Result<()> {
        let own_group = groups[from.cell as usize];
        let distance = from.distance_to_box();
        let mut waiting = Vec::with_capacity(usize::BITS as usize / 2);
        waiting.push((0.0, 1, 0..self.segments.len()));
        while let Some((least, node, span)) = waiting.pop() {
            if least >= reach || self.nodes[node].group == own_group {
                continue;
            }
            if span.len() > LEAF {
                let [a, b] =
                    halves(node, &span).map(|(half, span)| (distance(&self.nodes[half].bounds), half, span));
                waiting.extend(if a.0 < b.0 { [b, a] } else { [a, b] });
                continue;
            }
            for other in self.segments[span].iter().filter(|other| groups[other.cell as usize] != own_group) {
                visit(other, &mut reach)?;
            }
        }
        Ok(())
    }
}
