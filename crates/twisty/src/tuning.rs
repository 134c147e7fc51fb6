//! The thresholds of the search and the census that a small puzzle never reaches.
//!
//! They are passed in, so that the tests can run both with the released values and with ones so low that a puzzle of a
//! few thousand states uses threads, shards, symmetry and the cache. No proved figure depends on them.

use std::time::Duration;

/// The default is what is released.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tuning {
    /// The nanoseconds that the exact search gets before the race is set up. With fewer, easy positions pay for a
    /// race that they do not need. With more, hard ones wait longer for a first solution.
    pub(crate) head_start: f64,
    /// The states that a thread sweeps between looks at the clock and the queue. With fewer, threads contend for the
    /// queue. With more, they stop later and finish less evenly.
    pub(crate) chunk_states: f64,
    /// How often a thread tells how far the sweep has come. Each time takes a lock and may read the cache, but until
    /// then a checkpoint lags and another shard's solution goes unseen.
    pub(crate) watch_every: Duration,
    /// With fewer symmetries, choosing among a state's images costs more than the smaller tables save.
    pub(crate) least_symmetries: usize,
    /// About the nanoseconds that it takes to load one byte of a filter. If it is too high, filters are filled that
    /// could be loaded. If it is too low, easy positions wait for large files.
    pub(crate) load_work: f64,
    /// To spare fewer nanoseconds than this the cache is not even asked, since asking takes time too.
    pub(crate) least_load_work: f64,
    /// For a sweep of more states, the roots are sorted by their whole hashes. That takes time, but without it a
    /// resumed sweep repeats the roots whose hashes start alike.
    pub(crate) sorted_from: f64,
    /// Shards divide the first layer that has so many keys for each. With fewer their parts are uneven, and with more
    /// they all repeat more of the inner layers. Changing it changes the division, whose version must then be raised.
    pub(crate) keys_per_shard: usize,
    /// In a list, a prefix that starts fewer sequences is not split further. Smaller prefixes spread more evenly over
    /// the threads, but their sweeps have shorter batches.
    pub(crate) least_prefix_work: f64,
    /// A filter that is filled sooner is not saved in the cache, where it would take room and spare little.
    pub(crate) least_saved_time: Duration,
    /// With a checkpoint, an unfinished filter goes to the cache this often. Each save writes all of it, and a kill
    /// loses the work since the last.
    pub(crate) save_every: Duration,
    /// No pattern database is thought of for sweeps of fewer nanoseconds, since looking for designs takes time too.
    pub(crate) least_planned_work: f64,
    /// The work with a database is multiplied by this, before it is weighed against that of the sweeps alone.
    pub(crate) database_weight: f64,
    /// The words of a bitmap that a thread of the ranked census takes at once. It trades as `chunk_states` does.
    pub(crate) ranked_chunk_words: usize,
    /// The same for the census by rows, where a word is far less work.
    pub(crate) row_chunk_words: usize,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            head_start: 3e7,
            chunk_states: 4096.0,
            watch_every: Duration::from_millis(50),
            least_symmetries: 6,
            load_work: 0.5,
            least_load_work: 3e5,
            sorted_from: 1e10,
            keys_per_shard: 1000,
            least_prefix_work: 1e4,
            least_saved_time: Duration::from_millis(50),
            save_every: Duration::from_secs(30),
            least_planned_work: 3e9,
            database_weight: 1.0,
            ranked_chunk_words: 256,
            row_chunk_words: 4096,
        }
    }
}
