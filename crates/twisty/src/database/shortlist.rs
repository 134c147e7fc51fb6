//! Looks for the designs that prune best for their size.
//!
//! A design gains by every symmetry that keeps it, and by every turn that leaves its goal alone. So labellings are
//! made by coarsening an orbit in steps that a group of symmetries keeps: let a turn become idle, forget the twist of a
//! piece, or stop telling pieces apart.

use std::collections::BTreeSet;

use deosil_base::Budget;
use fastrand::Rng;
use foldhash::HashSet;

use super::design::{Design, ENTRY, Factor, MAX_PATTERNS, Outline, ROW, RUN};
use super::estimate::{Layers, Rate};
use super::labelling::Labelling;
use super::pieces::Pieces;
use crate::board::Orbit;
use crate::perm::{Perm, compose};
use crate::projection::Symmetry;

/// So many times an orbit is coarsened to nothing, for each group. More find more labellings, and delay the search.
const CHAINS: usize = 40;
/// Of an orbit's labellings for one group, so many have their patterns counted, with the same trade.
const MAX_LABELLINGS: usize = 100;
/// So many groups of symmetries are tried, from the largest, with the same trade.
const MAX_GROUPS: usize = 4;
/// Of the labellings for each place in a design, so many are combined, with the same trade.
const MAX_FACTORS: usize = 60;
/// A labelling's bits are counted as if no law bound the pieces, and may be this many too high.
const LAW_BITS: f64 = 3.0;
/// The length of the list. With a longer one, smaller databases compete with the sweeps, and the search is delayed.
const MAX_CANDIDATES: usize = 20;
/// A step may let a generator become idle, or a power of it up to this, whether that is a turn or not.
const MOST_IDLE_POWER: usize = 4;

/// Pairs of an orbit's points, which one step gives the same label.
type Step = Vec<(usize, u16)>;

/// A design, and what to expect of it.
pub(crate) struct Candidate {
    pub(crate) design: Design,
    pub(crate) bytes: usize,
    /// About the nanoseconds that it takes to fill.
    pub(crate) fill_work: f64,
    pub(crate) rate: Rate,
    /// The turns that its survivors have left.
    pub(crate) least_left: usize,
}

/// The best design of at most `most_bytes`, then the best that is smaller, and so on. So a run with more memory also
/// lists the designs that earlier runs may have cached.
pub(crate) fn shortlist(pieces: &Pieces, mut most_bytes: usize, budget: &Budget) -> Vec<Candidate> {
    let mut scored = Vec::new();
    let factors: Vec<Vec<Factor>> =
        groups(pieces).iter().map(|group| factors(pieces, group, budget)).collect();
    for triple in factors.iter().flat_map(|factors| triples(factors)) {
        let outline = Outline::of(triple);
        let bytes = outline.bytes(pieces);
        if bytes <= most_bytes {
            scored.push((Layers::guessed(pieces, outline).rate(pieces, outline).work, bytes, triple));
        }
    }
    scored.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let mut candidates = Vec::new();
    for (_, bytes, triple) in scored {
        if bytes <= most_bytes && candidates.len() < MAX_CANDIDATES {
            most_bytes = bytes - 1;
            let design = Design { factors: triple.map(Factor::clone) };
            let (layers, outline) = (Layers::counted(pieces, &design), design.outline());
            let fill_work = super::fill::work(pieces, outline, &layers);
            candidates.push(Candidate {
                design,
                bytes,
                fill_work,
                rate: layers.rate(pieces, outline),
                least_left: layers.least_left(),
            });
        }
    }
    candidates
}

/// Groups of symmetries, no two of one size: all of them, and those that keep one generator, or a pair.
pub(super) fn groups(pieces: &Pieces) -> Vec<Vec<&Symmetry>> {
    let generators = &pieces.generators;
    let generator_of = |turn: u16| generators.partition_point(|&first| first <= usize::from(turn)) - 1;
    let mut groups = vec![pieces.symmetries.iter().collect::<Vec<_>>()];
    for pair in (0..generators.len()).flat_map(|first| (0..=first).map(move |second| [first, second])) {
        let keeps = |symmetry: &&Symmetry| {
            pair.iter().all(|&own| pair.contains(&generator_of(symmetry.moves[generators[own]])))
        };
        groups.push(pieces.symmetries.iter().filter(keeps).collect());
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups.dedup_by_key(|group| group.len());
    groups.truncate(MAX_GROUPS);
    groups
}

/// Labellings that `group` keeps and that are small enough for some place in a design, with the largest first. The
/// last is the empty one.
pub(super) fn factors(pieces: &Pieces, group: &[&Symmetry], budget: &Budget) -> Vec<Factor> {
    let mut factors = Vec::new();
    for labelling in pieces.board.orbits.iter().flat_map(|orbit| labellings(pieces, orbit, group)) {
        if let Some(patterns) = labelling.patterns(pieces, budget)
            && (2.0..=MAX_PATTERNS[ROW]).contains(&patterns)
        {
            factors.push(Factor::new(pieces, labelling, patterns));
        }
    }
    factors.sort_by(|a, b| b.patterns.total_cmp(&a.patterns));
    factors.push(Factor::new(pieces, Labelling::empty(), 1.0));
    factors
}

/// Those on some random chains of steps from the finest labelling, and one step off them.
fn labellings(pieces: &Pieces, orbit: &Orbit, group: &[&Symmetry]) -> Vec<Labelling> {
    let mut steps = steps(pieces, orbit, group);
    let mut rng = Rng::with_seed(0);
    let finest = Labelling::finest(pieces, orbit);
    let mut on_chains = HashSet::from_iter([finest.clone()]);
    for _ in 0..CHAINS {
        rng.shuffle(&mut steps);
        let mut labelling = finest.clone();
        for step in &steps {
            labelling = labelling.joining(step);
            on_chains.insert(labelling.clone());
        }
    }
    let nearby = on_chains.iter().flat_map(|own| steps.iter().map(|step| own.joining(step)));
    let mut all: Vec<Labelling> = nearby.chain([finest]).collect::<HashSet<_>>().into_iter().collect();
    all.sort_by(|a, b| a.goal.cmp(&b.goal));
    let fits = |own: &Labelling| {
        own.follows_pieces(pieces)
            && own.place_values().is_some()
            && own.bits() <= MAX_PATTERNS[ROW].log2() + LAW_BITS
    };
    thinned(all.into_iter().filter(fits).collect(), MAX_LABELLINGS)
}

/// At most so many, evenly spaced, from the last back.
fn thinned<T>(items: Vec<T>, most: usize) -> Vec<T> {
    let step = items.len().div_ceil(most).max(1);
    items.into_iter().rev().step_by(step).collect()
}

fn steps(pieces: &Pieces, orbit: &Orbit, group: &[&Symmetry]) -> Vec<Step> {
    let keeps_orbit =
        |symmetry: &&&Symmetry| orbit.points.contains(&symmetry.points[orbit.points.start].into());
    let group: Vec<&Symmetry> = group.iter().filter(keeps_orbit).copied().collect();
    let mirrors: Vec<Vec<u16>> = group.iter().map(|symmetry| orbit.local(&symmetry.points)).collect();
    let twisted = orbit.local(&pieces.twisted);
    let mut steps = BTreeSet::new();
    for &generator in &pieces.generators {
        let image =
            |symmetry: &&Symmetry| orbit.local(&pieces.turns()[usize::from(symmetry.moves[generator])]);
        let images: Vec<Perm> = group.iter().map(image).collect();
        let mut powers = images.clone();
        for _ in 0..MOST_IDLE_POWER {
            let pairs = powers.iter().flat_map(|power| power.iter().copied().enumerate());
            steps.insert(pairs.collect::<BTreeSet<_>>());
            powers = powers.iter().zip(&images).map(|(power, image)| compose(power, image)).collect();
        }
    }
    for first in (0..orbit.points.len()).step_by(orbit.twists) {
        let points =
            (first..first + orbit.twists).flat_map(|point| mirrors.iter().map(move |own| own[point]));
        let points: BTreeSet<usize> = points.map(usize::from).collect();
        steps.insert(points.iter().map(|&point| (point, twisted[point])).collect());
        let least = points.first().map_or(0, |&least| least as u16);
        steps.insert(points.iter().map(|&point| (point, least)).collect());
    }
    steps.into_iter().map(|step| step.into_iter().filter(|&(a, b)| a != usize::from(b)).collect()).collect()
}

/// The ways to give each place in a design one of `factors`, such that none repeats what another tells.
pub(super) fn triples(factors: &[Factor]) -> Vec<[&Factor; 3]> {
    let fitting = |place: usize| -> Vec<&Factor> {
        thinned(factors.iter().filter(|factor| factor.patterns <= MAX_PATTERNS[place]).collect(), MAX_FACTORS)
    };
    let are_apart = |a: &Factor, b: &Factor| {
        a.patterns == 1.0 || b.patterns == 1.0 || a.labelling.is_independent_of(&b.labelling)
    };
    let (runs, entries) = (fitting(RUN), fitting(ENTRY));
    let apart_from =
        |factor: &Factor| -> Vec<bool> { entries.iter().map(|entry| are_apart(factor, entry)).collect() };
    let apart_from_runs: Vec<Vec<bool>> = runs.iter().map(|run| apart_from(run)).collect();
    let mut triples = Vec::new();
    for row in fitting(ROW).into_iter().filter(|row| row.patterns > 1.0) {
        let apart_from_row = apart_from(row);
        for (&run, apart_from_run) in runs.iter().zip(&apart_from_runs).filter(|(run, _)| are_apart(row, run))
        {
            let places = (0..entries.len()).filter(|&at| apart_from_row[at] && apart_from_run[at]);
            triples.extend(places.map(|at| [row, run, entries[at]]));
        }
    }
    triples
}
