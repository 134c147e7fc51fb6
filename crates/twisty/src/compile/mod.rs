//! From a definition to what the searches run on. All speed comes from what is found out here.

mod aim;
mod bandages;
mod layout;
mod space;
mod symmetry;
mod turns;
mod wildcards;

pub(crate) use aim::{Aim, Goals};
pub(crate) use layout::{Colouring, Layout, Orbit as LayoutOrbit, SlotOrbit, slot_orbits};
pub(crate) use space::Space;
pub(crate) use symmetry::Symmetry;
pub(crate) use turns::{Context, Turn, Turns};
