//! The validator kernels, and the choice between them at run time.
//!
//! A kernel takes 32 boards at a time, says which fail and counts their clues. It never says why:
//! plain code explains the failures afterwards.

pub mod any_rule;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod lanes;
#[cfg(target_arch = "aarch64")]
mod neon;
pub mod prefetch;
pub(super) mod scalar;
pub mod sixteen;
#[cfg(test)]
mod tests;
pub mod translate;
pub mod window;

use super::cell::Cells;
use any_rule::{RuleScan, RuleTask, StoredVector};
#[cfg(target_arch = "x86_64")]
use avx2::{Avx2 as Cpu, Avx2Bytes as Bytes};
#[cfg(target_arch = "aarch64")]
use neon::{Neon as Cpu, NeonBytes as Bytes};
use translate::ByteMap;

/// Boards per call: the byte lanes of the widest vector.
pub const LANES: usize = 32;

pub type Lanes<'a> = [&'a Cells; LANES];

/// Fills the unused lanes.
pub const EMPTY_BOARD: &Cells = &[b'.'; 81];

/// What a kernel found in its boards. In each mask, bit `i` speaks of board `i`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scan {
    pub clues: [u8; LANES],
    /// Boards with a byte that is not a cell. Their other findings mean nothing.
    pub foreign: u32,
    pub repeats: u32,
}

/// What a kernel found in its puzzles and their solutions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PairScan {
    pub puzzles: Scan,
    /// Solutions with a byte that is not a cell.
    pub foreign: u32,
    /// Solutions that are foreign or incomplete, repeat a digit or change a clue.
    pub wrong: u32,
}

/// A validator that this CPU can run. All kernels give the same answers.
///
/// ```
/// use ninefold::{Board, Kernel};
///
/// let boards: Vec<Board> = vec![".".repeat(81).parse()?, "5".repeat(81).parse()?];
/// assert_eq!(Kernel::best().validate(&boards), [true, false]);
/// // The deeper questions take many boards too. The empty board has no one solution to grade.
/// assert_eq!(Kernel::best().canonicalise(&boards), [Some(boards[0]), None]);
/// assert_eq!(Kernel::best().solve(&boards), [None, None]);
/// assert_eq!(Kernel::best().grade(&boards), [None, None]);
/// # Ok::<(), ninefold::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(Backend);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Backend {
    Scalar,
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    Vector(Cpu),
}

impl Kernel {
    pub(crate) const SCALAR: Kernel = Kernel(Backend::Scalar);

    /// The fastest kernel for this CPU.
    pub fn best() -> Kernel {
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        if let Some(cpu) = Cpu::detect() {
            return Kernel(Backend::Vector(cpu));
        }
        Kernel(Backend::Scalar)
    }

    /// Every kernel that this CPU can run, slowest first.
    pub fn available() -> Vec<Kernel> {
        let mut kernels = vec![Kernel(Backend::Scalar), Kernel::best()];
        kernels.dedup();
        kernels
    }

    /// `scalar`, `avx2` or `neon`.
    pub fn name(self) -> &'static str {
        match self.0 {
            Backend::Scalar => "scalar",
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            Backend::Vector(cpu) => cpu.name(),
        }
    }

    pub(crate) fn scan(self, boards: &Lanes) -> Scan {
        match self.0 {
            Backend::Scalar => scalar::scan(boards),
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            Backend::Vector(cpu) => by_vectors(
                cpu,
                #[inline(always)]
                |first, scan| lanes::scan::<Bytes>(cpu, boards, first, scan),
            ),
        }
    }

    pub(crate) fn scan_pairs(self, puzzles: &Lanes, solutions: &Lanes) -> PairScan {
        match self.0 {
            Backend::Scalar => scalar::scan_pairs(puzzles, solutions),
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            Backend::Vector(cpu) => by_vectors(
                cpu,
                #[inline(always)]
                |first, scan| lanes::scan_pairs::<Bytes>(cpu, puzzles, solutions, first, scan),
            ),
        }
    }

    /// For boards of any size and under any rule. `room` is working memory.
    pub(crate) fn scan_rule(self, task: RuleTask, room: &mut Vec<StoredVector>) -> RuleScan {
        match self.0 {
            Backend::Scalar => any_rule::scan_plainly(task),
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            Backend::Vector(cpu) => by_vectors(
                cpu,
                #[inline(always)]
                |first, scan| any_rule::scan::<Bytes>(cpu, task, first, room, scan),
            ),
        }
    }

    /// Puts each byte's entry in its place in `translated`. Returns whether none of them is zero.
    #[inline]
    pub(crate) fn translate(self, map: &ByteMap, bytes: &[u8], translated: &mut [u8]) -> bool {
        match self.0 {
            Backend::Scalar => translate::plainly(map, bytes, translated),
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            Backend::Vector(cpu) => cpu.vectorised(
                #[inline(always)]
                || translate::in_vectors::<Bytes>(cpu, map, bytes, translated),
            ),
        }
    }

    /// For boards of cell characters: the first cell that repeats a digit, or 81 if none does.
    pub(crate) fn first_repeats(self, boards: &Lanes) -> [u8; LANES] {
        match self.0 {
            Backend::Scalar => boards.map(scalar::first_repeat),
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            Backend::Vector(cpu) => by_vectors(
                cpu,
                #[inline(always)]
                |first, found| lanes::first_repeats::<Bytes>(cpu, boards, first, found),
            ),
        }
    }

    /// One bit for each byte of `window` that is among `wanted`. It is fast only inside
    /// [`vectorised`](Self::vectorised).
    #[inline(always)]
    pub(crate) fn positions<const N: usize>(
        self,
        window: &[u8; window::WINDOW],
        wanted: [u8; N],
    ) -> u32 {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Backend::Vector(avx2) => avx2.positions(window, wanted),
            _ => window::positions(window, wanted),
        }
    }

    /// The first of the `wanted` bytes from `at` on, for fields that are too short for a call to `memchr` to
    /// pay. It gives up near the end of the text, and is fast only inside [`vectorised`](Self::vectorised).
    #[inline(always)]
    pub(crate) fn find<const N: usize>(
        self,
        text: &[u8],
        mut at: usize,
        wanted: [u8; N],
    ) -> Option<usize> {
        loop {
            match self.positions(text.get(at..)?.first_chunk()?, wanted) {
                0 => at += window::WINDOW,
                found => return Some(at + found.trailing_zeros() as usize),
            }
        }
    }

    /// [`positions`](Self::positions) for two windows together.
    #[inline(always)]
    pub(crate) fn positions_in_block<const N: usize>(
        self,
        block: &[u8; 64],
        wanted: [u8; N],
    ) -> u64 {
        let windows = block.as_chunks().0;
        u64::from(self.positions(&windows[0], wanted))
            | u64::from(self.positions(&windows[1], wanted)) << 32
    }

    /// Packs the bytes whose bits are set at the start of `packed`, and may overwrite `N` bytes after them.
    /// It is fast only inside [`vectorised`](Self::vectorised).
    #[inline(always)]
    pub(crate) fn compress<const N: usize>(self, bytes: &[u8; N], kept: u64, packed: &mut [u8]) {
        let (packed, mut count) = (&mut packed[..N + 8], 0);
        for (eight, kept) in bytes.as_chunks::<8>().0.iter().zip(kept.to_le_bytes()) {
            let register = u128::from(u64::from_le_bytes(*eight)).to_le_bytes();
            let positions = u128::from(window::SET_BITS[usize::from(kept)]).to_le_bytes();
            let picked = sixteen::Sixteen::new(self, &register).pick(&positions).bytes();
            packed[count..][..8].copy_from_slice(&picked[..8]);
            count += kept.count_ones() as usize;
        }
    }

    /// One bit for each of `1` to `9`. It is fast only inside [`vectorised`](Self::vectorised).
    #[inline(always)]
    pub(crate) fn digits_in(self, window: &[u8; window::WINDOW]) -> u32 {
        // Counted from `1` they are 0 to 8, and any other byte is more, or wraps round to more.
        let mut raised = *window;
        for byte in &mut raised {
            *byte = byte.wrapping_sub(b'1').max(8);
        }
        self.positions(&raised, [8])
    }

    /// Whether the board has nothing but digits and dots. It is fast only inside [`vectorised`](Self::vectorised).
    #[inline(always)]
    pub(crate) fn has_digits_and_dots(self, board: &Cells) -> bool {
        let windows = board.as_chunks().0;
        let last = board.last_chunk().expect("a board is longer than a window");
        self.digits_and_dots_in(&windows[0])
            & self.digits_and_dots_in(&windows[1])
            & self.digits_and_dots_in(last)
            == u32::MAX
    }

    /// One bit for each digit or dot. It is fast only inside [`vectorised`](Self::vectorised).
    #[inline(always)]
    pub(crate) fn digits_and_dots_in(self, window: &[u8; window::WINDOW]) -> u32 {
        self.digits_in(window) | self.positions(window, *b".0")
    }

    /// One bit for each cell that holds this character. It is fast only inside
    /// [`vectorised`](Self::vectorised).
    #[inline(always)]
    pub(crate) fn cells_with(self, cells: &Cells, character: u8) -> u128 {
        let windows = cells.as_chunks().0;
        let last = cells.last_chunk().expect("a board is longer than a window");
        let low = u64::from(self.positions(&windows[0], [character]))
            | u64::from(self.positions(&windows[1], [character])) << 32;
        // The last window starts at cell 49, so its first 15 cells are in `low` already.
        u128::from(low) | u128::from(self.positions(last, [character]) >> 15) << 64
    }

    /// Runs `work` with this kernel's instruction set open to the compiler. Only code that is
    /// inlined into `work` gains, so the closure and what it calls must be `#[inline(always)]`.
    /// It is handed the kernel back as a constant, which makes every dispatch inside it free.
    #[inline(always)]
    pub(crate) fn vectorised<T>(self, work: impl FnOnce(Kernel) -> T) -> T {
        match self.0 {
            Backend::Scalar => work(self),
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            Backend::Vector(cpu) => cpu.vectorised(
                #[inline(always)]
                move || work(Kernel(Backend::Vector(cpu))),
            ),
        }
    }
}

/// Has `examine` record its findings for each vector's worth of boards, given the lane of the first.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
fn by_vectors<Findings: Default>(
    cpu: Cpu,
    mut examine: impl FnMut(usize, &mut Findings),
) -> Findings {
    let mut findings = Findings::default();
    cpu.vectorised(
        #[inline(always)]
        || {
            for first in (0..LANES).step_by(<Bytes as lanes::Vector>::LANES) {
                examine(first, &mut findings);
            }
        },
    );
    findings
}
