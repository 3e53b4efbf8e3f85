//! Small operations on masks and bytes.

/// The positions of the set bits, lowest first.
#[inline(always)]
pub fn ones(mask: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut left = mask.into();
    std::iter::from_fn(move || {
        let lowest = (left != 0).then(|| left.trailing_zeros() as usize);
        left &= left.wrapping_sub(1);
        lowest
    })
}

/// As [`ones`], for a set of cells.
#[inline(always)]
pub fn ones_of_81(mut cells: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (cells != 0).then(|| cells.trailing_zeros() as usize);
        cells &= cells.wrapping_sub(1);
        lowest
    })
}

/// Packs eight bytes that are each 0 or 1 into eight bits: `01 00 01 01 00 00 00 00`, lowest byte
/// first, gives 0b1101. The product shifts byte `n` up to bit 56 + `n`, and no two shifts collide.
#[inline(always)]
pub fn low_bits(bytes: u64) -> u32 {
    (bytes.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32
}

/// `filter().count()` for one-byte items, in byte-sized sums, which vectorise.
#[inline]
pub fn count<T: Copy>(items: &[T], is_counted: impl Fn(T) -> bool) -> usize {
    let count_few = |few: &[T]| few.iter().map(|&item| u8::from(is_counted(item))).sum::<u8>();
    // Whole vectors, and few enough for a byte to count.
    items.chunks(224).map(|few| usize::from(count_few(few))).sum()
}

/// `iter().all()` for bytes, without a branch, which vectorises.
#[inline(always)]
pub fn all(bytes: &[u8], passes: impl Fn(u8) -> bool) -> bool {
    bytes.iter().fold(true, |all, &byte| all & passes(byte))
}

/// Appends what `change` makes of each byte. A 9x9 board goes sixteen at a time, which vectorises.
#[inline(always)]
pub fn push_mapped(list: &mut Vec<u8>, bytes: &[u8], change: impl Fn(u8) -> u8) {
    let Ok(board) = <&[u8; 81]>::try_from(bytes) else {
        return list.extend(bytes.iter().map(|&byte| change(byte)));
    };
    list.extend_from_slice(&[change(board[80]); 81]);
    let start = list.len() - 81;
    for (room, &(mut sixteen)) in
        list[start..].as_chunks_mut::<16>().0.iter_mut().zip(board.as_chunks::<16>().0)
    {
        for byte in &mut sixteen {
            *byte = change(*byte);
        }
        *room = sixteen;
    }
}
