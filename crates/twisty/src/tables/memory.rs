//! Large zeroed tables on huge pages, and prefetching. All of the crate's `unsafe` is here.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicU64;

use bytemuck::Pod;
use deosil_base::Stop;

use super::pages::Pages;

/// Zeroed 64-bit words. Random access to them is bound by misses of the TLB, and huge pages all
/// but remove those.
pub(crate) struct Words {
    pages: Pages,
    len: usize,
}

impl Words {
    pub(crate) fn zeroed(len: usize) -> Result<Self, Stop> {
        let bytes = len.max(1).checked_mul(8).ok_or(Stop::Memory)?;
        Ok(Self { pages: Pages::zeroed(bytes)?, len })
    }

    pub(crate) fn bytes(&self) -> usize {
        self.pages.len()
    }

    pub(crate) fn shared(&self) -> &[AtomicU64] {
        // SAFETY: the pages are private, zeroed, aligned and at least `len` words long, and they
        // live as long as `self`. While `self` is shared, it is reached only through these atomics.
        unsafe { std::slice::from_raw_parts(self.pages.start().cast(), self.len) }
    }

    pub(crate) fn exclusive(&mut self) -> &mut [u64] {
        // SAFETY: as in `shared`, and `&mut self` rules out any other view.
        unsafe { std::slice::from_raw_parts_mut(self.pages.start().cast(), self.len) }
    }
}

/// A zeroed slice, on huge pages as [`Words`] are, for a table that threads do not write at once.
pub(crate) struct Huge<T> {
    pages: Pages,
    len: usize,
    items: PhantomData<T>,
}

impl<T: Pod> Huge<T> {
    pub(crate) fn zeroed(len: usize) -> Result<Self, Stop> {
        const { assert!(align_of::<T>() <= Pages::ALIGNMENT) };
        let bytes = len.max(1).checked_mul(size_of::<T>()).ok_or(Stop::Memory)?;
        Ok(Self { pages: Pages::zeroed(bytes)?, len, items: PhantomData })
    }
}

impl<T: Pod> Deref for Huge<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the pages are aligned for `T`, hold at least `len` items and live as long as `self`. Any bytes
        // are a valid `T`.
        unsafe { std::slice::from_raw_parts(self.pages.start().cast(), self.len) }
    }
}

impl<T: Pod> DerefMut for Huge<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `&mut self` rules out any other view.
        unsafe { std::slice::from_raw_parts_mut(self.pages.start().cast(), self.len) }
    }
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
