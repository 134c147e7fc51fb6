//! Large zeroed tables on huge pages, and prefetching. All of the crate's `unsafe` is here.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicU64;

use bytemuck::Pod;
use deosil_base::Stop;
use memmap2::{MmapMut, MmapOptions, MmapRaw};

const HUGE_PAGE: usize = 2 << 20;
/// A larger table is rounded up to whole huge pages. For a smaller one, that would waste more than it gains.
const MOST_UNROUNDED_BYTES: usize = HUGE_PAGE / 4;

/// Zeroed 64-bit words. Random access to them is bound by misses of the TLB, and huge pages all
/// but remove those.
pub(crate) struct Words {
    map: MmapRaw,
    len: usize,
}

impl Words {
    pub(crate) fn zeroed(len: usize) -> Result<Self, Stop> {
        let bytes = len.max(1).checked_mul(8).ok_or(Stop::Memory)?;
        Ok(Self { map: zeroed_map(bytes)?.into(), len })
    }

    pub(crate) fn bytes(&self) -> usize {
        self.map.len()
    }

    pub(crate) fn shared(&self) -> &[AtomicU64] {
        // SAFETY: the mapping is private, zeroed, aligned to a page and at least `len` words long, and it
        // lives as long as `self`. While `self` is shared, it is reached only through these atomics.
        unsafe { std::slice::from_raw_parts(self.map.as_mut_ptr().cast(), self.len) }
    }

    pub(crate) fn exclusive(&mut self) -> &mut [u64] {
        // SAFETY: as in `shared`, and `&mut self` rules out any other view.
        unsafe { std::slice::from_raw_parts_mut(self.map.as_mut_ptr().cast(), self.len) }
    }
}

/// A zeroed slice, on huge pages as [`Words`] are, for a table that threads do not write at once.
pub(crate) struct Huge<T> {
    map: MmapMut,
    len: usize,
    items: PhantomData<T>,
}

impl<T: Pod> Huge<T> {
    pub(crate) fn zeroed(len: usize) -> Result<Self, Stop> {
        let bytes = len.max(1).checked_mul(size_of::<T>()).ok_or(Stop::Memory)?;
        Ok(Self { map: zeroed_map(bytes)?, len, items: PhantomData })
    }
}

impl<T: Pod> Deref for Huge<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the mapping is aligned to a page, holds at least `len` items and lives as long as `self`. Any bytes
        // are a valid `T`.
        unsafe { std::slice::from_raw_parts(self.map.as_ptr().cast(), self.len) }
    }
}

impl<T: Pod> DerefMut for Huge<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.map[..self.len * size_of::<T>()])
    }
}

fn zeroed_map(bytes: usize) -> Result<MmapMut, Stop> {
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
    Ok(map)
}

/// Starts loading `items[index]` into the cache, if there is such an item.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is only a hint and never faults. SSE is part of every x86-64.
    unsafe {
        std::arch::x86_64::_mm_prefetch(address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch is only a hint and never faults.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{0}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}

/// As [`prefetch`], for an item that is about to be written. It takes the line from other cores at once, where
/// a plain prefetch would share it and leave the write to wait.
#[inline(always)]
pub(crate) fn prefetch_to_write<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is only a hint and never faults. Processors that lack this one pass over it.
    unsafe {
        std::arch::asm!("prefetchw [{0}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch is only a hint and never faults.
    unsafe {
        std::arch::asm!("prfm pstl1keep, [{0}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}
