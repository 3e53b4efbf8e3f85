//! The fast paths for the results of valid and invalid rows.
//!
//! A copy of a fixed size takes one or two instructions, and one of any other size takes a call. So
//! each part of a row is copied with padding, and the next part overwrites the excess. For a run of
//! valid rows, the parts are the line's thousands, its last three digits, and the rest:
//!
//! ```text
//! 12______________________
//!   345_
//!      ,valid,,30,␊____      gives 12345,valid,,30,␊
//! ```

use crate::rule::cell::Unit;
use crate::rule::conflict::Conflict;

/// More than a row's copies can reach.
const ROOM: usize = 48;

/// The most clues that a row written here may have.
pub const MOST_CLUES: usize = 99;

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
pub fn push(csv: &mut Vec<u8>, mut line: u64, mut clues: &[u16]) {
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
            let row = &mut bytes[end..end + ROOM];
            let ending = &ENDINGS[usize::from(clues) % 128];
            row[..24].copy_from_slice(&thousands);
            row[width..width + 4].copy_from_slice(digits);
            row[width + 3..width + 19].copy_from_slice(ending);
            end += width + 3 + usize::from(ending[15]);
        }
        csv.truncate(end);
        (line, clues) = (line + count as u64, &clues[count..]);
    }
}

/// Appends the first `length` bytes of `padded`.
#[inline(always)]
fn push_part<const N: usize>(csv: &mut Vec<u8>, padded: &[u8; N], length: usize) {
    let end = csv.len() + length;
    csv.extend_from_slice(padded);
    csv.truncate(end);
}

#[inline(always)]
fn push_number(csv: &mut Vec<u8>, number: u64) {
    if number >= 1_000_000_000 {
        return csv.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    }
    // Nine digits, lowest byte first, with the leading zeros then shifted out.
    let group = |scale: u64| {
        u128::from(u32::from_le_bytes(THREE_DIGITS[(number / scale % 1000) as usize]) & 0xFF_FFFF)
    };
    let digits = group(1_000_000) | group(1000) << 24 | group(1) << 48;
    let length = number.max(1).ilog10() + 1;
    push_part(csv, &(digits >> (8 * (9 - length))).to_le_bytes(), length as usize);
}

/// Appends the first five fields of one valid row.
#[inline(always)]
pub fn push_one(csv: &mut Vec<u8>, line: u64, clues: u16) {
    let ending = &ENDINGS[usize::from(clues) % 128];
    push_number(csv, line);
    push_part(csv, ending, usize::from(ending[15]) - 1);
}

/// Appends the first five fields of one invalid row, which must be classic and 9x9. None of them ever needs quotes.
#[inline(always)]
pub fn push_invalid(csv: &mut Vec<u8>, line: u64, clues: u16, conflict: &Conflict) {
    const REASONS: [(&[u8; 16], usize); 3] =
        [(b",invalid,row,   ", 13), (b",invalid,column,", 16), (b",invalid,box,   ", 13)];
    const DETAILS: [(&[u8; 48], usize); 3] = [
        (b"digit _ repeats in row _: r_c_ and r_c_         ", 39),
        (b"digit _ repeats in column _: r_c_ and r_c_      ", 42),
        (b"digit _ repeats in box _: r_c_ and r_c_         ", 39),
    ];
    let (kind, number) = match conflict.unit {
        Unit::Row(number) => (0, number),
        Unit::Column(number) => (1, number),
        unit => (2, unit.kind_and_number().1),
    };
    push_number(csv, line);
    let (reason, reason_length) = REASONS[kind];
    let (detail, detail_length) = DETAILS[kind];
    let ending = &ENDINGS[usize::from(clues) % 128];
    let start = csv.len();
    let detail_at = (reason_length + usize::from(ending[15]) - 9) % 32;
    csv.resize(start + 96, 0);
    let row = &mut csv[start..start + 96];
    row[..16].copy_from_slice(reason);
    row[reason_length..][..4].copy_from_slice(&ending[8..12]);
    row[detail_at..][..48].copy_from_slice(detail);
    row[detail_at + 6] = b'0' + conflict.digit;
    let tail = &mut row[detail_at + detail_length - 16..][..16];
    tail[0] = b'0' + number;
    tail[3..7].copy_from_slice(&conflict.earlier.name());
    tail[12..].copy_from_slice(&conflict.later.name());
    csv.truncate(start + detail_at + detail_length);
}

#[test]
fn single_rows_are_what_format_gives() {
    let mut rng = fastrand::Rng::with_seed(15);
    for _ in 0..5000 {
        let line = (rng.u64(..) >> rng.u32(..64)).max(1);
        let clues = rng.u16(..=81);
        let mut csv = Vec::new();
        let expected = match crate::rule::units::Rule::default()
            .first_conflict(&crate::testing::random_board(&mut rng))
        {
            Some(conflict) => {
                push_invalid(&mut csv, line, clues, &conflict);
                format!("{line},invalid,{},{clues},{conflict}", conflict.unit.kind_and_number().0)
            }
            None => {
                push_one(&mut csv, line, clues);
                format!("{line},valid,,{clues},")
            }
        };
        assert_eq!(String::from_utf8(csv).unwrap(), expected);
    }
}

#[test]
fn rows_are_what_format_gives() {
    let mut rng = fastrand::Rng::with_seed(12);
    for digits in 0..=19 {
        let first = 10u64.pow(digits).saturating_sub(rng.u64(..1500)).max(1);
        let clues: Vec<u16> = (0..2500).map(|_| rng.u16(..=81)).collect();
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
