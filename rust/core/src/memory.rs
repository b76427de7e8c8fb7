//! Allocations that grow with the job. They fail with an error where `Vec` would abort the host.

use std::hash::Hash;

use bytemuck::Zeroable;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::{Error, Result};

/// `len` zeroes. Pages that are never written cost nothing, so a generous bound is cheap.
pub fn zeroed<T: Zeroable>(len: usize) -> Result<Vec<T>> {
    let items = bytemuck::try_zeroed_vec(len).map_err(|()| refused::<T>(len))?;
    Ok(with_huge_pages(items))
}

/// An empty vector with room for `capacity` items.
pub fn reserved<T>(capacity: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(capacity).map_err(|_| refused::<T>(capacity))?;
    Ok(with_huge_pages(items))
}

/// Fails unless this many bytes can be had, for use before code that cannot report a failed allocation.
pub fn ensure_room(bytes: usize) -> Result<()> {
    reserved::<u8>(bytes).map(|room| drop(std::hint::black_box(room)))
}

/// Collects an iterator that knows its length.
pub fn collect<T>(source: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut items = reserved(source.len())?;
    items.extend(source);
    Ok(items)
}

/// Collects an iterator whose length is not known.
pub fn gather<T>(source: impl Iterator<Item = T>) -> Result<Vec<T>> {
    let mut items = Vec::new();
    source.into_iter().try_for_each(|item| push(&mut items, item))?;
    Ok(items)
}

/// Appends to a vector whose final length is not known.
#[inline]
pub fn push<T>(items: &mut Vec<T>, item: T) -> Result<()> {
    items.try_reserve(1).map_err(|_| refused::<T>(items.len()))?;
    items.push(item);
    Ok(())
}

/// Appends a changed copy of each of `more`, in parallel.
pub fn append<T: Copy + Send + Sync>(
    items: &mut Vec<T>,
    more: &[T],
    change: impl Fn(T) -> T + Send + Sync,
) -> Result<()> {
    items.try_reserve(more.len()).map_err(|_| refused::<T>(items.len() + more.len()))?;
    items.par_extend(more.par_iter().with_min_len(1 << 16).map(|&item| change(item)));
    Ok(())
}

/// Makes room in a map for `more` entries.
pub fn grow<K: Eq + Hash, V>(map: &mut FxHashMap<K, V>, more: usize) -> Result<()> {
    map.try_reserve(more).map_err(|_| refused::<(K, V)>(map.len() + more))
}

/// Appends groups of items in parallel, into room that is already reserved. Zeroing that room first,
/// to have a slice to write to, would touch all of it on one thread.
#[allow(unsafe_code)]
pub fn extend_in_groups<T: Copy + Send, const N: usize>(
    items: &mut Vec<T>,
    groups: impl IndexedParallelIterator<Item = [T; N]>,
) {
    let (len, added) = (items.len(), N * groups.len());
    let room = items.spare_capacity_mut()[..added].as_chunks_mut::<N>().0;
    let written = room
        .par_iter_mut()
        .zip_eq(groups)
        .map(|(room, group)| *room = group.map(std::mem::MaybeUninit::new))
        .count();
    assert_eq!(N * written, added);
    // SAFETY: the `added` places after `len` have just been written.
    unsafe { items.set_len(len + added) };
}

fn refused<T>(len: usize) -> Error {
    Error::OutOfMemory { bytes: len.saturating_mul(size_of::<T>()) }
}

/// First touching fresh memory in 4 kB pages takes as long as all the rest of a large mesh.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn with_huge_pages<T>(items: Vec<T>) -> Vec<T> {
    const HUGE_PAGE: usize = 2 << 20;
    let address = items.as_ptr() as usize;
    let start = address.next_multiple_of(HUGE_PAGE);
    let end = (address + items.capacity() * size_of::<T>()) / HUGE_PAGE * HUGE_PAGE;
    if start < end {
        // SAFETY: the range lies inside the allocation, and this advice leaves its contents alone.
        unsafe { libc::madvise(start as *mut libc::c_void, end - start, libc::MADV_HUGEPAGE) };
    }
    items
}

#[cfg(not(target_os = "linux"))]
fn with_huge_pages<T>(items: Vec<T>) -> Vec<T> {
    items
}
