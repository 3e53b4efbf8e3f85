//! The vector kernel on x86-64: 32 boards at once.

use std::arch::x86_64::*;

use super::lanes::Vector;

/// Exists only if the CPU has AVX2, and the bit instructions that came with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Avx2> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Avx2(()))
    }

    pub fn name(self) -> &'static str {
        "avx2"
    }

    #[inline(always)]
    pub fn vectorised<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_features<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `detect` found all these features, or there would be no `self`.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    pub fn positions<const N: usize>(self, window: &[u8; 32], wanted: [u8; N]) -> u32 {
        // SAFETY: `self` proves AVX2, and the unaligned load reads the array's 32 bytes.
        unsafe {
            let bytes = _mm256_loadu_si256(window.as_ptr().cast());
            let mut found = _mm256_setzero_si256();
            for byte in wanted {
                found =
                    _mm256_or_si256(found, _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(byte as i8)));
            }
            _mm256_movemask_epi8(found) as u32
        }
    }
}

/// Made only from an [`Avx2`], so holding one proves that the CPU has AVX2.
#[derive(Clone, Copy)]
pub struct Avx2Bytes(__m256i);

impl Vector for Avx2Bytes {
    type Cpu = Avx2;
    const LANES: usize = 32;

    #[inline(always)]
    fn repeat(_: Avx2, table: &[u8; 16]) -> Avx2Bytes {
        // SAFETY: the argument proves AVX2, and the unaligned load reads the table's 16 bytes.
        Avx2Bytes(unsafe { _mm256_broadcastsi128_si256(_mm_loadu_si128(table.as_ptr().cast())) })
    }

    #[inline(always)]
    fn load(_: Avx2, boards: &[impl AsRef<[u8]>], board: usize, at: usize) -> Avx2Bytes {
        let low = &boards[board].as_ref()[at..at + 16];
        let high = &boards[board + 16].as_ref()[at..at + 16];
        // SAFETY: the argument proves AVX2, and each unaligned load reads a slice of 16 bytes.
        Avx2Bytes(unsafe { _mm256_loadu2_m128i(high.as_ptr().cast(), low.as_ptr().cast()) })
    }

    #[inline(always)]
    fn read(_: Avx2, bytes: &[u8]) -> Avx2Bytes {
        let bytes = &bytes[..32];
        // SAFETY: the argument proves AVX2, and the load reads a slice of 32 bytes.
        Avx2Bytes(unsafe { _mm256_loadu_si256(bytes.as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        let bytes = &mut bytes[..32];
        // SAFETY: `self` proves AVX2, and the unaligned store fills a slice of 32 bytes.
        unsafe { _mm256_storeu_si256(bytes.as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn interleave(self, other: Avx2Bytes) -> (Avx2Bytes, Avx2Bytes) {
        // SAFETY: `self` proves AVX2.
        unsafe {
            (
                Avx2Bytes(_mm256_unpacklo_epi8(self.0, other.0)),
                Avx2Bytes(_mm256_unpackhi_epi8(self.0, other.0)),
            )
        }
    }

    #[inline(always)]
    fn look_up(self, table: Avx2Bytes) -> Avx2Bytes {
        // SAFETY: `self` proves AVX2.
        Avx2Bytes(unsafe { _mm256_shuffle_epi8(table.0, self.0) })
    }

    #[inline(always)]
    fn high_nibbles(self) -> Avx2Bytes {
        // SAFETY: `self` proves AVX2.
        Avx2Bytes(unsafe { _mm256_and_si256(_mm256_srli_epi16::<4>(self.0), _mm256_set1_epi8(15)) })
    }

    #[inline(always)]
    fn and(self, other: Avx2Bytes) -> Avx2Bytes {
        // SAFETY: `self` proves AVX2.
        Avx2Bytes(unsafe { _mm256_and_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn or(self, other: Avx2Bytes) -> Avx2Bytes {
        // SAFETY: `self` proves AVX2.
        Avx2Bytes(unsafe { _mm256_or_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn xor(self, other: Avx2Bytes) -> Avx2Bytes {
        // SAFETY: `self` proves AVX2.
        Avx2Bytes(unsafe { _mm256_xor_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn add(self, other: Avx2Bytes) -> Avx2Bytes {
        // SAFETY: `self` proves AVX2.
        Avx2Bytes(unsafe { _mm256_add_epi8(self.0, other.0) })
    }

    #[inline(always)]
    fn sub(self, other: Avx2Bytes) -> Avx2Bytes {
        // SAFETY: `self` proves AVX2.
        Avx2Bytes(unsafe { _mm256_sub_epi8(self.0, other.0) })
    }

    #[inline(always)]
    fn equals(self, other: Avx2Bytes) -> Avx2Bytes {
        // SAFETY: `self` proves AVX2.
        Avx2Bytes(unsafe { _mm256_cmpeq_epi8(self.0, other.0) })
    }

    #[inline(always)]
    fn min(self, other: Avx2Bytes) -> Avx2Bytes {
        // SAFETY: `self` proves AVX2.
        Avx2Bytes(unsafe { _mm256_min_epu8(self.0, other.0) })
    }

    #[inline(always)]
    fn max(self, other: Avx2Bytes) -> Avx2Bytes {
        // SAFETY: `self` proves AVX2.
        Avx2Bytes(unsafe { _mm256_max_epu8(self.0, other.0) })
    }

    #[inline(always)]
    fn nonzero(self) -> u32 {
        // SAFETY: `self` proves AVX2.
        !unsafe { _mm256_movemask_epi8(_mm256_cmpeq_epi8(self.0, _mm256_setzero_si256())) } as u32
    }
}
