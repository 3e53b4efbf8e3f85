//! The vector kernel on aarch64: 16 boards at once.

use std::arch::aarch64::*;

use super::lanes::Vector;

/// Exists only if the CPU has NEON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Neon(());

impl Neon {
    pub fn detect() -> Option<Neon> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Neon(()))
    }

    pub fn name(self) -> &'static str {
        "neon"
    }

    /// NEON is part of every aarch64 target already.
    #[inline(always)]
    pub fn vectorised<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

/// Made only from a [`Neon`], so holding one proves that the CPU has NEON.
#[derive(Clone, Copy)]
pub struct NeonBytes(uint8x16_t);

impl Vector for NeonBytes {
    type Cpu = Neon;
    const LANES: usize = 16;

    #[inline(always)]
    fn repeat(_: Neon, table: &[u8; 16]) -> NeonBytes {
        // SAFETY: the argument proves NEON, and the load reads the table's 16 bytes.
        NeonBytes(unsafe { vld1q_u8(table.as_ptr()) })
    }

    #[inline(always)]
    fn load(_: Neon, boards: &[impl AsRef<[u8]>], board: usize, at: usize) -> NeonBytes {
        let cells = &boards[board].as_ref()[at..at + 16];
        // SAFETY: the argument proves NEON, and the load reads a slice of 16 bytes.
        NeonBytes(unsafe { vld1q_u8(cells.as_ptr()) })
    }

    #[inline(always)]
    fn read(_: Neon, bytes: &[u8]) -> NeonBytes {
        let bytes = &bytes[..16];
        // SAFETY: the argument proves NEON, and the load reads a slice of 16 bytes.
        NeonBytes(unsafe { vld1q_u8(bytes.as_ptr()) })
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        let bytes = &mut bytes[..16];
        // SAFETY: `self` proves NEON, and the store fills a slice of 16 bytes.
        unsafe { vst1q_u8(bytes.as_mut_ptr(), self.0) }
    }

    #[inline(always)]
    fn interleave(self, other: NeonBytes) -> (NeonBytes, NeonBytes) {
        // SAFETY: `self` proves NEON.
        unsafe { (NeonBytes(vzip1q_u8(self.0, other.0)), NeonBytes(vzip2q_u8(self.0, other.0))) }
    }

    #[inline(always)]
    fn look_up(self, table: NeonBytes) -> NeonBytes {
        // SAFETY: `self` proves NEON.
        NeonBytes(unsafe { vqtbl1q_u8(table.0, vandq_u8(self.0, vdupq_n_u8(0x8F))) })
    }

    #[inline(always)]
    fn high_nibbles(self) -> NeonBytes {
        // SAFETY: `self` proves NEON.
        NeonBytes(unsafe { vshrq_n_u8::<4>(self.0) })
    }

    #[inline(always)]
    fn and(self, other: NeonBytes) -> NeonBytes {
        // SAFETY: `self` proves NEON.
        NeonBytes(unsafe { vandq_u8(self.0, other.0) })
    }

    #[inline(always)]
    fn or(self, other: NeonBytes) -> NeonBytes {
        // SAFETY: `self` proves NEON.
        NeonBytes(unsafe { vorrq_u8(self.0, other.0) })
    }

    #[inline(always)]
    fn xor(self, other: NeonBytes) -> NeonBytes {
        // SAFETY: `self` proves NEON.
        NeonBytes(unsafe { veorq_u8(self.0, other.0) })
    }

    #[inline(always)]
    fn add(self, other: NeonBytes) -> NeonBytes {
        // SAFETY: `self` proves NEON.
        NeonBytes(unsafe { vaddq_u8(self.0, other.0) })
    }

    #[inline(always)]
    fn sub(self, other: NeonBytes) -> NeonBytes {
        // SAFETY: `self` proves NEON.
        NeonBytes(unsafe { vsubq_u8(self.0, other.0) })
    }

    #[inline(always)]
    fn equals(self, other: NeonBytes) -> NeonBytes {
        // SAFETY: `self` proves NEON.
        NeonBytes(unsafe { vceqq_u8(self.0, other.0) })
    }

    #[inline(always)]
    fn min(self, other: NeonBytes) -> NeonBytes {
        // SAFETY: `self` proves NEON.
        NeonBytes(unsafe { vminq_u8(self.0, other.0) })
    }

    #[inline(always)]
    fn max(self, other: NeonBytes) -> NeonBytes {
        // SAFETY: `self` proves NEON.
        NeonBytes(unsafe { vmaxq_u8(self.0, other.0) })
    }

    #[inline(always)]
    fn nonzero(self) -> u32 {
        const LANE_BIT: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];
        // SAFETY: `self` proves NEON, and the load reads the constant's 16 bytes.
        let (low, high) = unsafe {
            let bits = vandq_u8(vtstq_u8(self.0, self.0), vld1q_u8(LANE_BIT.as_ptr()));
            (vaddv_u8(vget_low_u8(bits)), vaddv_u8(vget_high_u8(bits)))
        };
        u32::from(low) | u32::from(high) << 8
    }
}
