//! From a definition to what the searches run on. All speed comes from what is found out here.

mod aim;
mod bandages;
mod layout;
mod seeds;
pub(crate) mod symmetry;
mod turns;
mod wildcards;

pub(crate) use aim::{Aim, Goals};
pub(crate) use bandages::Rules;
pub(crate) use layout::{Colouring, Layout, Orbit as LayoutOrbit, SlotOrbit, slot_orbits};
pub(crate) use seeds::Seeds;
pub(crate) use symmetry::Symmetry;
pub(crate) use turns::{Context, Turn, Turns};
