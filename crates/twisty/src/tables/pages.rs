//! Zeroed memory for a large table, which may be written through a shared reference.

#[cfg(target_family = "wasm")]
pub(super) use allocated::Pages;
#[cfg(not(target_family = "wasm"))]
pub(super) use mapped::Pages;

impl Pages {
    /// Either kind begins at a multiple of so many bytes.
    pub(super) const ALIGNMENT: usize = 64;
}

#[cfg(not(target_family = "wasm"))]
mod mapped {
    use deosil_base::Stop;
    use memmap2::{MmapOptions, MmapRaw};

    const HUGE_PAGE: usize = 2 << 20;
    /// A larger table is rounded up to whole huge pages. For a smaller one, that would waste more than it gains.
    const MOST_UNROUNDED_BYTES: usize = HUGE_PAGE / 4;

    pub(in crate::tables) struct Pages(MmapRaw);

    impl Pages {
        pub(in crate::tables) fn zeroed(bytes: usize) -> Result<Self, Stop> {
            // Linux aligns a mapping to huge pages only if it is a whole number of them.
            let bytes = if bytes > MOST_UNROUNDED_BYTES {
                bytes.checked_next_multiple_of(HUGE_PAGE).ok_or(Stop::Memory)?
            } else {
                bytes
            };
            let map = MmapOptions::new().len(bytes).map_anon().map_err(|_| Stop::Memory)?;
            // Without huge pages the table is slower, and nothing worse.
            #[cfg(target_os = "linux")]
            let _ = map.advise(memmap2::Advice::HugePage);
            Ok(Self(map.into()))
        }

        pub(in crate::tables) fn len(&self) -> usize {
            self.0.len()
        }

        #[inline]
        pub(in crate::tables) fn start(&self) -> *mut u8 {
            self.0.as_mut_ptr()
        }
    }
}

/// A browser has no mappings.
#[cfg(target_family = "wasm")]
mod allocated {
    use std::sync::atomic::AtomicU64;

    use deosil_base::Stop;

    #[derive(Default)]
    #[repr(C, align(64))]
    struct Line([AtomicU64; 8]);

    pub(in crate::tables) struct Pages(Vec<Line>);

    impl Pages {
        pub(in crate::tables) fn zeroed(bytes: usize) -> Result<Self, Stop> {
            let count = bytes.div_ceil(size_of::<Line>());
            let mut lines = Vec::new();
            lines.try_reserve_exact(count).map_err(|_| Stop::Memory)?;
            lines.resize_with(count, Line::default);
            Ok(Self(lines))
        }

        pub(in crate::tables) fn len(&self) -> usize {
            size_of_val(&self.0[..])
        }

        /// Atomics may be written through a pointer that comes from a shared reference.
        #[inline]
        pub(in crate::tables) fn start(&self) -> *mut u8 {
            self.0.as_ptr().cast_mut().cast()
        }
    }
}
