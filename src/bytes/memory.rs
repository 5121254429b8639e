//! Two hints for memory that is read all over. Neither changes what the memory holds.

pub const HUGE_PAGE: usize = 2 << 20;

/// Asks for the memory at `items[at]` to be brought into the cache. It may lie past their end.
#[inline]
pub fn prefetch<T>(items: &[T], at: usize) {
    let _address = items.as_ptr().wrapping_add(at);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has the instruction, and it neither faults nor changes anything.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_address.cast());
    }
}

/// `count` defaults; see [`resize`].
pub fn defaults<T: Default>(count: usize) -> Vec<T> {
    let mut items = Vec::new();
    resize(&mut items, count);
    items
}

/// `count` copies of `item`; see [`resize`].
pub fn filled<T: Clone>(count: usize, item: T) -> Vec<T> {
    let mut items = with_capacity(count);
    items.resize(count, item);
    items
}

/// Room for `count` items; see [`resize`].
pub fn with_capacity<T>(count: usize) -> Vec<T> {
    let mut items = Vec::with_capacity(count);
    ask_for_huge_pages(&mut items, count);
    items
}

/// Fills up with defaults, in huge pages where Linux has them: those take 1/512 of the page faults.
pub fn resize<T: Default>(items: &mut Vec<T>, count: usize) {
    items.reserve_exact(count.saturating_sub(items.len()));
    ask_for_huge_pages(items, count);
    items.resize_with(count, T::default);
}

fn ask_for_huge_pages<T>(items: &mut Vec<T>, count: usize) {
    assert!(count <= items.capacity());
    let skipped = items.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
    let _pages = (count * size_of::<T>()).saturating_sub(skipped) / HUGE_PAGE;
    #[cfg(target_os = "linux")]
    if _pages > 0 {
        let start = items.as_mut_ptr().wrapping_byte_add(skipped).cast();
        // SAFETY: the pages lie within the vector's own allocation, and keep their contents.
        let _ = unsafe {
            rustix::mm::madvise(start, _pages * HUGE_PAGE, rustix::mm::Advice::LinuxHugepage)
        };
    }
}

#[test]
fn hinted_memory_is_like_any_other() {
    let mut random = fastrand::Rng::with_seed(0);
    for count in [0, 1].into_iter().chain([(); 6].map(|()| random.usize(..HUGE_PAGE))) {
        let items = defaults::<[u8; 3]>(count);
        prefetch(&items, random.usize(..));
        assert!(items == vec![[0; 3]; count]);
    }
}
