//! The fast path for the results of valid rows on consecutive lines.
//!
//! A row is three copies of a fixed size: the line's thousands, its last three digits, and the rest.
//! Each copy overshoots, and the next one overwrites the excess.

/// More than a row's copies can reach.
const ROOM: usize = 48;

/// By clues: what follows the line number, with its length in the last byte.
static ENDINGS: [[u8; 16]; 128] = {
    let mut endings = [*b",valid,,00,\n   \x0C"; 128];
    let mut clues = 0;
    while clues < 100 {
        if clues < 10 {
            endings[clues] = *b",valid,,0,\n    \x0B";
            endings[clues][8] += clues as u8;
        } else {
            endings[clues][8] += clues as u8 / 10;
            endings[clues][9] += clues as u8 % 10;
        }
        clues += 1;
    }
    endings
};

static THREE_DIGITS: [[u8; 4]; 1000] = {
    let mut digits = [*b"0000"; 1000];
    let mut number = 0;
    while number < 1000 {
        digits[number][0] += (number / 100) as u8;
        digits[number][1] += (number / 10 % 10) as u8;
        digits[number][2] += (number % 10) as u8;
        number += 1;
    }
    digits
};

/// Appends a row for each of `clues`, numbered from `line`.
pub fn push(csv: &mut Vec<u8>, mut line: u64, mut clues: &[u8]) {
    while !clues.is_empty() {
        let mut buffer = itoa::Buffer::new();
        let number = buffer.format(line).as_bytes();
        if line < 1000 {
            let ending = &ENDINGS[usize::from(clues[0])];
            csv.extend_from_slice(number);
            csv.extend_from_slice(&ending[..usize::from(ending[15])]);
            (line, clues) = (line + 1, &clues[1..]);
            continue;
        }
        let (mut thousands, width) = ([0; 24], number.len() - 3);
        thousands[..width].copy_from_slice(&number[..width]);
        let last_digits = &THREE_DIGITS[(line % 1000) as usize..];
        let count = clues.len().min(last_digits.len());

        let mut end = csv.len();
        csv.resize(end + count * (number.len() + 12) + ROOM, 0);
        let bytes = &mut csv[..];
        for (digits, &clues) in last_digits.iter().zip(clues) {
            let (row, ending) = (&mut bytes[end..end + ROOM], &ENDINGS[usize::from(clues) % 128]);
            row[..24].copy_from_slice(&thousands);
            row[width..width + 4].copy_from_slice(digits);
            row[width + 3..width + 19].copy_from_slice(ending);
            end += width + 3 + usize::from(ending[15]);
        }
        csv.truncate(end);
        (line, clues) = (line + count as u64, &clues[count..]);
    }
}

#[test]
fn rows_are_what_format_gives() {
    let mut rng = fastrand::Rng::with_seed(12);
    for digits in 0..=19 {
        let first = 10u64.pow(digits).saturating_sub(rng.u64(..1500)).max(1);
        let clues: Vec<u8> = (0..2500).map(|_| rng.u8(..=81)).collect();
        let expected: String = clues
            .iter()
            .zip(first..)
            .map(|(clues, line)| format!("{line},valid,,{clues},\n"))
            .collect();
        let mut csv = b"kept".to_vec();
        push(&mut csv, first, &clues);
        assert_eq!(String::from_utf8(csv).unwrap(), format!("kept{expected}"));
    }
}
