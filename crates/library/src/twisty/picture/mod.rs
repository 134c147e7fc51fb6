//! Pictures of a puzzle: for a terminal, and as a figure that becomes SVG or is drawn by a page.

mod figure;
mod net_text;
mod palette;
mod ring_text;
mod rings;
mod svg;
mod terminal;

pub use figure::Figure;
pub(super) use net_text::terminal_net;
pub(super) use terminal::terminal_picture;
