//! Sixteen bytes in one register, for code that shuffles a row of a board at a time.

#[cfg(target_arch = "aarch64")]
use std::arch::aarch64::*;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use super::{Backend, Kernel};

#[cfg(target_arch = "x86_64")]
type Register = __m128i;
#[cfg(target_arch = "aarch64")]
type Register = uint8x16_t;
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
type Register = [u8; 16];

/// Its operations are fast only inside [`Kernel::vectorised`], where the kernel is a constant.
#[derive(Clone, Copy)]
pub struct Sixteen {
    kernel: Kernel,
    register: Register,
}

/// Defines an operation on two registers by its instruction on each architecture, and by what it does
/// to one pair of bytes.
macro_rules! bytewise {
    ($name:ident, $x86:ident, $arm:ident, $plain:expr) => {
        #[inline(always)]
        pub fn $name(self, other: Sixteen) -> Sixteen {
            let register = match self.kernel.0 {
                Backend::Scalar => {
                    let (a, b) = (self.bytes(), other.bytes());
                    return self.sibling(&std::array::from_fn(|at| $plain(a[at], b[at])));
                }
                #[cfg(target_arch = "x86_64")]
                // SAFETY: the back end proves AVX2, which includes this instruction.
                Backend::Vector(_) => unsafe { $x86(self.register, other.register) },
                #[cfg(target_arch = "aarch64")]
                // SAFETY: the back end proves NEON.
                Backend::Vector(_) => unsafe { $arm(self.register, other.register) },
            };
            Sixteen { register, ..self }
        }
    };
}

impl Sixteen {
    #[inline(always)]
    pub fn new(kernel: Kernel, bytes: &[u8; 16]) -> Sixteen {
        // SAFETY: a register is any 16 bytes.
        Sixteen { kernel, register: unsafe { std::mem::transmute::<[u8; 16], Register>(*bytes) } }
    }

    /// Other bytes, for the same kernel.
    #[inline(always)]
    pub fn sibling(self, bytes: &[u8; 16]) -> Sixteen {
        Sixteen::new(self.kernel, bytes)
    }

    #[inline(always)]
    pub fn bytes(self) -> [u8; 16] {
        // SAFETY: a register is any 16 bytes.
        unsafe { std::mem::transmute::<Register, [u8; 16]>(self.register) }
    }

    bytewise!(and, _mm_and_si128, vandq_u8, |a: u8, b: u8| a & b);
    bytewise!(or, _mm_or_si128, vorrq_u8, |a: u8, b: u8| a | b);
    bytewise!(xor, _mm_xor_si128, veorq_u8, |a: u8, b: u8| a ^ b);
    bytewise!(min, _mm_min_epu8, vminq_u8, u8::min);
    bytewise!(max, _mm_max_epu8, vmaxq_u8, u8::max);

    /// The bytes at these positions, which must be below 16.
    #[inline(always)]
    pub fn pick_by(self, positions: Sixteen) -> Sixteen {
        let register = match self.kernel.0 {
            Backend::Scalar => {
                return self
                    .sibling(&positions.bytes().map(|at| self.bytes()[usize::from(at) % 16]));
            }
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the back end proves AVX2, which includes SSSE3.
            Backend::Vector(_) => unsafe { _mm_shuffle_epi8(self.register, positions.register) },
            #[cfg(target_arch = "aarch64")]
            // SAFETY: the back end proves NEON.
            Backend::Vector(_) => unsafe { vqtbl1q_u8(self.register, positions.register) },
        };
        Sixteen { register, ..self }
    }

    #[inline(always)]
    pub fn pick(self, positions: &[u8; 16]) -> Sixteen {
        self.pick_by(self.sibling(positions))
    }

    /// One bit for each byte that is this one.
    #[inline(always)]
    pub fn positions_of(self, byte: u8) -> u32 {
        match self.kernel.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the back end proves AVX2, which includes these instructions.
            Backend::Vector(_) => unsafe {
                _mm_movemask_epi8(_mm_cmpeq_epi8(self.register, _mm_set1_epi8(byte as i8))) as u32
            },
            _ => self
                .bytes()
                .iter()
                .rev()
                .fold(0, |positions, &found| positions << 1 | u32::from(found == byte)),
        }
    }
}

#[test]
fn every_kernel_gives_what_the_plain_one_does() {
    let mut rng = fastrand::Rng::with_seed(18);
    for _ in 0..500 {
        let [a, b] = [(); 2].map(|()| [(); 16].map(|()| rng.u8(..)));
        let outcomes = Kernel::available().into_iter().map(|kernel| {
            let [a, b, positions] =
                [a, b, b.map(|byte| byte % 16)].map(|bytes| Sixteen::new(kernel, &bytes));
            (
                [a.and(b), a.or(b), a.xor(b), a.min(b), a.max(b), a.pick_by(positions)]
                    .map(Sixteen::bytes),
                positions.positions_of(3),
            )
        });
        let outcomes: Vec<_> = outcomes.collect();
        assert_eq!(
            (outcomes.last(), outcomes[0].0[5][0]),
            (outcomes.first(), a[usize::from(b[0]) % 16])
        );
    }
}
