//! Asks for memory before it is read.

/// Far enough ahead to hide the wait for memory, and near enough to stay in the first cache.
const DISTANCE: usize = 2048;
const CACHE_LINE: usize = 64;

/// For code that reads a long array piece by piece: asks for as many bytes as this piece has, further on. The
/// CPU's own prefetcher stops at each page, which costs a third of the time for boards in memory.
#[inline(always)]
pub fn ahead_of(piece: &[u8]) {
    for line in 0..piece.len().div_ceil(CACHE_LINE) {
        prefetch(piece.as_ptr().wrapping_add(DISTANCE + line * CACHE_LINE));
    }
}

#[inline(always)]
fn prefetch(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has this instruction. It is only a hint, and never faults, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    // Stable Rust has no such hint for other CPUs.
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
