//! A validator that speaks the protocol of `ninefold bench -- PROGRAM`: it reads a board from each
//! line and prints `true` or `false`. With `--forget-boxes` it makes a common mistake.

use std::io::{self, BufRead, BufWriter, Write};

fn is_valid(board: &[u8], checks_boxes: bool) -> bool {
    // For each row, column and box, one bit for each digit seen.
    let [mut rows, mut columns, mut boxes] = [[0u16; 9]; 3];
    for (cell, &character) in board.iter().enumerate().filter(|(_, character)| **character != b'.')
    {
        let row = cell / 9;
        let column = cell % 9;
        let bit = 1 << (character - b'0');
        let square = row / 3 * 3 + column / 3;
        if (rows[row] | columns[column] | if checks_boxes { boxes[square] } else { 0 }) & bit != 0 {
            return false;
        }
        rows[row] |= bit;
        columns[column] |= bit;
        boxes[square] |= bit;
    }
    true
}

fn main() -> io::Result<()> {
    let checks_boxes = !std::env::args().any(|argument| argument == "--forget-boxes");
    let mut answers = BufWriter::new(io::stdout().lock());
    for line in io::stdin().lock().lines() {
        writeln!(answers, "{}", is_valid(line?.as_bytes(), checks_boxes))?;
    }
    answers.flush()
}
