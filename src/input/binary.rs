//! Tells whether binary data of an unknown kind has boards in it. They are not read, since those that show
//! may not be all.

use crate::format::npy::element::{ArrayReader, ElementType};
use crate::rule::bits::count;
use crate::rule::cell::is_clue;
use crate::rule::conflict::keeps_the_rule;
use crate::rule::kernel::Kernel;
use crate::rule::size::Size;
use crate::spelling::alphabet::Alphabet;
use crate::spelling::plausible::{nearly_keep_the_rule, periodic_clues};
use crate::spelling::thresholds::FEWEST_CLUES;
use crate::spelling::vector;

/// The types that cells may have, by NumPy's names. A big-endian integer is a little-endian one that starts later.
const NUMBER_TYPES: [&str; 6] = ["u1", "<u2", "<u4", "<u8", "<f4", "<f8"];
/// Only the start of the data is searched for numbers.
const SEARCHED_BYTES: usize = 16 << 10;
const SEARCHED_CELLS: usize = 4096;
/// So many small numbers, such as the bytes of an id, may stand between two boards.
const MOST_BETWEEN: usize = 16;
/// The chance that n random clues keep the rule falls with n squared. When the squares of several boards add up to
/// this, it is about one in a billion. That takes one board of 38 clues, two of 27, or five of 17.
const SURE_WEIGHT: usize = 38 * 38;

pub fn has_boards(sample: &[u8], alphabet: &Alphabet) -> bool {
    // UTF-16 and UTF-32 have zeros between the characters.
    let without_zeros = Vec::from_iter(sample.iter().copied().filter(|&byte| byte != 0));
    [sample, &without_zeros].iter().any(|text| has_a_board_as_text(text, alphabet))
        || has_boards_as_numbers(sample)
}

fn has_a_board_as_text(text: &[u8], alphabet: &Alphabet) -> bool {
    let size = alphabet.size();
    let runs = text.split(|&byte| !alphabet.is_cell(byte));
    let ends = runs.filter_map(|run| run.get(run.len().checked_sub(size.cells())?..));
    ends.flat_map(|end| vector::parse(end, alphabet))
        .any(|board| nearly_keep_the_rule(size, &board))
}

/// Looks for 9x9 boards with a number or a nibble for each cell. Whatever is not from 0 to 9 is dropped, such as the
/// marks that pickle and MessagePack put before values and lists.
fn has_boards_as_numbers(sample: &[u8]) -> bool {
    let bytes = &sample[..sample.len().min(SEARCHED_BYTES)];
    let nibbles = Vec::from_iter(bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]));
    let has_boards_of = |bytes: &[u8], name: &str| {
        let element = ElementType::named(name).expect("NumPy has that type");
        let reader = ArrayReader::new(element, false, &Alphabet::default());
        (0..element.width.min(bytes.len())).any(|first| {
            let mut cells = vec![0; (bytes.len() - first) / element.width];
            let numbers = &bytes[first..][..cells.len() * element.width];
            reader.read_numbers(Kernel::best(), numbers, &mut cells);
            cells.retain(|&cell| cell != 0);
            follow_each_other(&cells[..cells.len().min(SEARCHED_CELLS)])
        })
    };
    NUMBER_TYPES.iter().any(|name| has_boards_of(bytes, name)) || has_boards_of(&nibbles, "u1")
}

/// Whether boards that keep the rule start at even distances somewhere among these cells.
fn follow_each_other(cells: &[u8]) -> bool {
    let weight = |(start, board): (usize, &[u8])| {
        let clues = count(board, is_clue);
        let is_a_board = clues >= FEWEST_CLUES
            && keeps_the_rule(Size::NINE, board)
            && periodic_clues(Size::NINE, &cells[start..]) * 2 <= clues;
        is_a_board.then_some(clues * clues)
    };
    let weights = Vec::from_iter(cells.windows(81).enumerate().map(weight));
    let total = |start: usize, pitch: usize| -> usize {
        weights[start..].iter().step_by(pitch).map_while(|&it| it).sum()
    };
    let mut starts = (0..weights.len()).filter(|&start| weights[start].is_some());
    starts.any(|start| (81..=81 + MOST_BETWEEN).any(|pitch| total(start, pitch) >= SURE_WEIGHT))
}

#[test]
fn boards_show_in_any_type_of_number_and_other_small_numbers_do_not() {
    use crate::testing::{puzzle_of, random_grid};
    let (mut rng, alphabet) = (fastrand::Rng::with_seed(81), Alphabet::default());
    let encodings: [fn(u8) -> Vec<u8>; 6] = [
        |digit| vec![digit],
        |digit| vec![b'K', digit],
        |digit| u32::from(digit).to_be_bytes().into(),
        |digit| u64::from(digit).to_le_bytes().into(),
        |digit| f32::from(digit).to_le_bytes().into(),
        |digit| u32::from(b'0' + digit).to_be_bytes().into(),
    ];
    for encode in encodings.repeat(10) {
        let header = Vec::from_iter((0..rng.usize(..99)).map(|_| rng.u8(..)));
        let gap = vec![0; rng.usize(..3)];
        let file = |boards: [[u8; 81]; 6]| {
            let digits = boards.map(|it| [&it.map(crate::rule::cell::digit_of)[..], &gap].concat());
            [header.clone(), digits.concat().into_iter().flat_map(encode).collect()].concat()
        };
        let mut boards = [(); 6].map(|()| puzzle_of(&random_grid(&mut rng), 24, &mut rng));
        boards[0][..2].fill(b'5');
        assert!(has_boards(&file(boards), &alphabet), "{:?}", encode(5));
        boards.iter_mut().for_each(|board| rng.shuffle(board));
        assert!(!has_boards_as_numbers(&file(boards)));
    }
    let before_an_id = format!("{}\0{}", crate::testing::THREE_BOARDS[0], "1111222233334444");
    assert!(has_boards(before_an_id.as_bytes(), &alphabet));
    let counting = [&[1, 2, 3, 4, 5, 6, 7, 8, 9][..], &[0; 21]].concat().repeat(30);
    assert!(!has_boards(&counting, &alphabet));
}
