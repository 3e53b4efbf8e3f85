//! The ways to rearrange a board that keep the classic rule.

use super::cell::{character_of, digit_of};
use super::size::{MAX_SIDE, Size};

/// An order of the rows and one of the columns, in which each box stays together.
#[derive(Clone, Copy)]
pub struct Arrangement {
    /// For each row of the new board, the index at which its cells start in the old one.
    rows: [u16; MAX_SIDE],
    /// For each column, what to add to that.
    columns: [u16; MAX_SIDE],
}

impl Arrangement {
    /// Only a board with square boxes may be transposed.
    pub fn new(size: Size, rows: &[u8], columns: &[u8], is_transposed: bool) -> Arrangement {
        let (down, across) = if is_transposed { (1, size.side()) } else { (size.side(), 1) };
        let offsets = |lines: &[u8], step: usize| {
            let mut offsets = [0; MAX_SIDE];
            offsets
                .iter_mut()
                .zip(lines)
                .for_each(|(it, &line)| *it = u16::from(line) * step as u16);
            offsets
        };
        Arrangement { rows: offsets(rows, down), columns: offsets(columns, across) }
    }

    /// The index in the old board of each cell of the new one.
    #[inline]
    pub fn sources(&self, side: usize) -> impl Iterator<Item = usize> {
        self.rows[..side]
            .iter()
            .flat_map(move |row| self.columns[..side].iter().map(move |it| usize::from(row + it)))
    }
}

/// Every order of `side` lines that keeps each band of `width` lines together.
fn line_orders(side: usize, width: usize) -> Vec<Vec<u8>> {
    let longer = |order: Vec<u8>| {
        let band = |line: u8| usize::from(line) / width;
        let fits = |line: &u8| match order.len() % width {
            0 => order.iter().all(|&it| band(it) != band(*line)),
            _ => !order.contains(line) && band(order[order.len() - 1]) == band(*line),
        };
        Vec::from_iter((0..side as u8).filter(fits).map(|line| [&order[..], &[line]].concat()))
    };
    (0..side).fold(vec![Vec::new()], |orders, _| orders.into_iter().flat_map(longer).collect())
}

/// All 128 arrangements at 4x4, or all 3,456 at 6x6.
pub fn every_arrangement(size: Size) -> Vec<Arrangement> {
    let columns = line_orders(size.side(), size.box_columns());
    let mut all = Vec::new();
    for rows in line_orders(size.side(), size.box_rows()) {
        for is_transposed in [false, true].into_iter().take(1 + usize::from(size.turned() == size))
        {
            all.extend(
                columns.iter().map(|columns| Arrangement::new(size, &rows, columns, is_transposed)),
            );
        }
    }
    all
}

/// Of the board in each arrangement, with its digits labelled as they first appear, the one that sorts first.
pub fn least(size: Size, arrangements: &[Arrangement], cells: &[u8]) -> Vec<u8> {
    let digits: Vec<u8> = cells.iter().map(|&cell| digit_of(cell)).collect();
    let mut least = vec![u8::MAX; cells.len()];
    for arrangement in arrangements {
        let (mut labels, mut used, mut is_less) = ([0; MAX_SIDE + 1], 0, false);
        for (source, least) in arrangement.sources(size.side()).zip(&mut least) {
            let label = &mut labels[usize::from(digits[source])];
            if *label == 0 && digits[source] != 0 {
                used += 1;
                *label = used;
            }
            if !is_less && *label > *least {
                break;
            }
            (is_less, *least) = (is_less || *label < *least, *label);
        }
    }
    least.into_iter().map(character_of).collect()
}

#[test]
fn the_least_form_is_that_of_trying_every_order_of_lines_and_digits() {
    /// Every permutation, whether or not it keeps the bands.
    fn permutations(count: usize) -> Vec<Vec<usize>> {
        let insertions = |order: Vec<usize>| {
            (0..count).map(move |at| [&order[..at], &[count - 1], &order[at..]].concat())
        };
        if count == 0 {
            vec![vec![]]
        } else {
            permutations(count - 1).into_iter().flat_map(insertions).collect()
        }
    }
    let mut rng = fastrand::Rng::with_seed(61);
    for (high, wide, count, boards) in [(2, 2, 128, 40), (2, 3, 3456, 6), (3, 2, 3456, 6)] {
        let (size, side) = (Size::with_box(high, wide).unwrap(), high * wide);
        let orders = |width: usize| {
            let keeps_bands = |order: &Vec<usize>| {
                order.chunks(width).all(|band| band.iter().all(|it| it / width == band[0] / width))
            };
            Vec::from_iter(permutations(side).into_iter().filter(keeps_bands))
        };
        let (arrangements, rows, columns) = (every_arrangement(size), orders(high), orders(wide));
        assert_eq!(arrangements.len(), count);
        for _ in 0..boards {
            let board = crate::testing::random_sized_board(size, &mut rng);
            let transposed =
                Vec::from_iter((0..side * side).map(|it| board[it % side * side + it / side]));
            let mut forms = Vec::new();
            for board in [&board].into_iter().chain((high == wide).then_some(&transposed)) {
                for (rows, columns) in
                    rows.iter().flat_map(|rows| columns.iter().map(move |it| (rows, it)))
                {
                    let mut seen = vec![b'.'];
                    let label = |it: usize| {
                        let cell = board[rows[it / side] * side + columns[it % side]];
                        seen.extend((!seen.contains(&cell)).then_some(cell));
                        character_of(seen.iter().position(|&known| known == cell).unwrap() as u8)
                    };
                    forms.push(Vec::from_iter((0..side * side).map(label)));
                }
            }
            assert_eq!(Some(&least(size, &arrangements, &board)), forms.iter().min());
        }
    }
}
