//! The shapes of regions, which tell a map from a full grid.

use super::size::Size;

/// Whether each region is in one piece, as the digits of a full grid never are, and they are not mere stripes.
pub fn is_a_jigsaw(size: Size, regions: &[u8]) -> bool {
    let side = size.side();
    let has_stripes =
        |step: usize| (0..side * side).all(|cell| usize::from(regions[cell]) == cell / step % side);
    pieces(size, regions) == side && !has_stripes(1) && !has_stripes(side)
}

/// How many connected areas of one symbol a map has.
pub fn pieces(size: Size, regions: &[u8]) -> usize {
    let (side, mut is_reached, mut pieces) = (size.side(), vec![false; regions.len()], 0);
    for start in 0..regions.len() {
        pieces += usize::from(!is_reached[start]);
        let mut open = vec![start];
        while let Some(cell) = open.pop() {
            if regions.get(cell) == Some(&regions[start])
                && !std::mem::replace(&mut is_reached[cell], true)
            {
                open.extend([cell + side, cell.wrapping_sub(side)]);
                open.extend((cell % side > 0).then(|| cell - 1));
                open.extend((cell % side + 1 < side).then_some(cell + 1));
            }
        }
    }
    pieces
}

#[test]
fn a_jigsaw_has_whole_regions_that_are_no_stripes() {
    let is_one = |map: &str| {
        let regions = Vec::from_iter(map.bytes().map(|symbol| symbol - b'0'));
        is_a_jigsaw(Size::new(4).unwrap(), &regions)
    };
    assert!(is_one("0001021122312333"));
    assert!(!is_one("0123230110323210"));
    assert!(!is_one("0000111122223333"));
    assert!(!is_one("0123012301230123"));
}
