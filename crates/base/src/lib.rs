//! What every deosil engine shares.
//!
//! Bytes become a [`Source`]. A reader turns that into a problem, or into an [`Error`] that points at
//! the line. A search runs within a [`Budget`], and its answer carries a [`Status`].
//!
//! ```
//! use deosil_base::Source;
//!
//! let source = Source::decode("crew.txt", b"2\r\nseven\r\n")?;
//! let word = source.text().split_whitespace().nth(1).unwrap();
//! let error = source.number(word, "the count", 0..=9).unwrap_err();
//! assert_eq!(error.place().unwrap().line, 2);
//! # Ok::<(), deosil_base::Error>(())
//! ```

mod allowance;
mod budget;
mod clock;
mod error;
mod fingerprint;
mod shard;
mod source;
mod status;
mod store;
#[cfg(feature = "unstable-testing")]
#[doc(hidden)]
pub mod testing;
pub mod wording;

pub use allowance::Allowance;
pub use budget::{Budget, Cancel};
pub use clock::Stopwatch;
pub use error::{Error, ErrorKind, Place, Result};
pub use fingerprint::Fingerprint;
pub use shard::{Shard, Share};
pub use source::Source;
pub use status::{Status, Stop};
pub use store::{Cache, Checkpoint, Record};
