//! Asks for the memory that grows with the input in a way that can fail. Rust aborts when any other
//! allocation does, so each request also makes sure that some is left for those.

use crate::error::ErrorKind;

/// More than the batches in flight can ask for before the next request.
const HEADROOM: usize = 32 << 20;
/// Smaller requests do not look for headroom, which would take longer than the work that they are for.
const LARGE: usize = 256 << 10;

/// Makes room for so many more items.
pub fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<(), ErrorKind> {
    let before = items.capacity();
    items.try_reserve(more).map_err(|_| ErrorKind::OutOfMemory)?;
    if (items.capacity() - before) * size_of::<T>() >= LARGE { require_headroom() } else { Ok(()) }
}

pub fn require_headroom() -> Result<(), ErrorKind> {
    let mut spare = Vec::<u8>::new();
    spare.try_reserve_exact(HEADROOM).map_err(|_| ErrorKind::OutOfMemory)?;
    // The compiler would drop an allocation that nothing looks at.
    drop(std::hint::black_box(spare));
    Ok(())
}

/// As `vec![item; count]`.
pub fn filled<T: Clone>(item: T, count: usize) -> Result<Vec<T>, ErrorKind> {
    // Only the macro gets zeros from the system without writing them, so the room is tried and given back.
    reserve(std::hint::black_box(&mut Vec::<T>::new()), count)?;
    Ok(vec![item; count])
}
