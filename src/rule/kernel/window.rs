//! Finds bytes in a short window, for the reader that feeds the kernels.

use crate::rule::bits::low_bits;

pub const WINDOW: usize = 32;

/// For each byte, the positions of its set bits, lowest first and a byte for each: 0b1101 gives 0, 2 and 3.
pub static SET_BITS: [u64; 256] = {
    let (mut table, mut byte) = ([0; 256], 1usize);
    while byte < 256 {
        table[byte] = table[byte & (byte - 1)] << 8 | byte.trailing_zeros() as u64;
        byte += 1;
    }
    table
};

/// The portable form of [`Kernel::positions`](super::Kernel::positions).
#[inline(always)]
pub fn positions<const N: usize>(window: &[u8; WINDOW], wanted: [u8; N]) -> u32 {
    let mut found = [0; WINDOW];
    for (found, byte) in found.iter_mut().zip(window) {
        *found = wanted.iter().fold(0, |found, wanted| found | u8::from(byte == wanted));
    }
    let eights = found.as_chunks::<8>().0.iter().enumerate();
    eights.fold(0, |all, (index, eight)| all | low_bits(u64::from_le_bytes(*eight)) << (index * 8))
}

#[test]
fn positions_are_those_of_a_plain_search() {
    let mut rng = fastrand::Rng::with_seed(11);
    for _ in 0..2000 {
        let wanted = [rng.u8(..), rng.u8(..)];
        let window =
            std::array::from_fn(|_| [wanted[0], wanted[1], rng.u8(..), rng.u8(..)][rng.usize(..4)]);
        let plain: u32 =
            (0..WINDOW).filter(|&at| wanted.contains(&window[at])).map(|at| 1 << at).sum();
        for kernel in super::Kernel::available() {
            assert_eq!(kernel.positions(&window, wanted), plain);
        }
    }
}

#[test]
fn digits_and_dots_are_those_of_a_plain_search() {
    let mut rng = fastrand::Rng::with_seed(22);
    for odd in (0..=255).cycle().take(2000) {
        let mut board = [(); 81].map(|()| rng.choice(*b".0123456789").unwrap());
        board[rng.usize(..81)] = odd;
        for kernel in super::Kernel::available() {
            assert_eq!(kernel.has_digits_and_dots(&board), odd == b'.' || odd.is_ascii_digit());
        }
    }
}

#[test]
fn compressing_keeps_the_marked_bytes_in_order() {
    let mut rng = fastrand::Rng::with_seed(23);
    for _ in 0..500 {
        let (bytes, kept) =
            ([(); 64].map(|()| rng.u8(..)), rng.u64(..) & rng.u64(..) | rng.u64(..));
        let expected: Vec<u8> =
            (0..64).filter(|at| kept >> at & 1 == 1).map(|at| bytes[at]).collect();
        for kernel in super::Kernel::available() {
            let mut packed = [0; 72];
            kernel.compress(&bytes, kept, &mut packed);
            assert_eq!(packed[..expected.len()], expected);
        }
    }
}
