//! Solves in phases along a chain of subgroups. Each phase is a meeting in the middle, and many candidates are
//! carried from one to the next.
//!
//! A *rung* is a coarser colouring of the goal, and stands for the subgroup that keeps that colouring. Each phase has
//! two *pools*. The goal's holds short sequences that keep the rung below, and the start's holds states that have
//! reached it. Two sequences that look alike on the next rung lie in one coset, so their quotient keeps that rung
//! too. A sequence that looks like a state brings that state up to it. So pools of `n` entries climb about `2 log n`
//! bits in a phase, with no pruning table and no knowledge of the puzzle. The goal's pools serve a whole batch.

mod climb;
mod index;
mod phase;
mod piece_order;
mod plan;
mod pool;
mod solver;
mod subgroups;

pub(super) use climb::Ladder;
pub(super) use plan::Plan;
pub(super) use solver::LadderSolver;
