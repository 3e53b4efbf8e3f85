//! Blocks are cut between records. A cut inside one gives the same results, but leaves all work to one thread.

use super::*;
use crate::format::prose;
use crate::format::text::Layout;
use crate::spelling::grid::Context;

/// The share of cuts that fall between records. In `record`, `P` and `S` are a puzzle and its solution, and `p` and
/// `s` the same on nine lines. A cut may fall anywhere in the `gap` that follows a record.
fn share_of_good_cuts(record: &str, gap: &str, layout_of: fn(&[u8]) -> Layout) -> f64 {
    let mut rng = Rng::with_seed(7);
    let (first_grid, mut text, mut gaps) = (random_grid(&mut rng), Vec::new(), Vec::new());
    for _ in 0..200 {
        let grid = shuffled(&first_grid, &mut rng);
        let puzzle = puzzle_of(&grid, 30, &mut rng);
        for byte in record.bytes() {
            let board = if byte.eq_ignore_ascii_case(&b'p') { &puzzle } else { &grid };
            match byte {
                b'P' | b'S' => text.extend(board),
                b'p' | b's' => text.extend(Vec::from_iter(board.chunks(9)).join(&b'\n')),
                _ => text.push(byte),
            }
        }
        gaps.push(text.len()..=text.len() + gap.len());
        text.extend(gap.bytes());
    }
    let parser = layout_of(&text).parser;
    let cuts = (0..500).map(|_| {
        let start = rng.usize(..text.len() - 1024);
        start + parser.find_cut(&text[start..start + 1024]).unwrap_or(0)
    });
    cuts.filter(|cut| gaps.iter().any(|gap| gap.contains(cut))).count() as f64 / 500.0
}

#[test]
fn a_table_is_cut_between_its_rows() {
    let layout = |text: &[u8]| {
        let stated = Stated::default();
        table::layout(&Sample::best(text, &stated), true, &stated).unwrap()
    };
    for row in [
        "P\n",
        "\"P\",\"S\"\r\n",
        "7,\"p\",\"s\"\n",
        "\"p\n\",\"s\n\",7\r\n",
        "P;\"\nA \"\"fine\"\";\none\";7\n",
    ] {
        assert_eq!(share_of_good_cuts(row, "", layout), 1.0, "{row}");
    }
    assert_eq!(share_of_good_cuts("P\nS\n", "", layout), 1.0);
}

fn layout_of_prose(text: &[u8], context: Context) -> Layout {
    prose::Sample::of(text, context, &Stated::default()).layout(&Stated::default()).unwrap()
}

#[test]
fn grids_and_prose_are_cut_between_their_boards() {
    for (record, gap) in [("p\n", ""), ("p\n", "\n"), ("p\n\ns\n", "\n")] {
        let share = share_of_good_cuts(record, gap, |it| layout_of_prose(it, Context::Grids));
        assert!(share > 0.9, "{record}{gap}: {share}");
    }
    for (record, gap) in [("P", "\",\""), ("P\",\"S", "\"],[\""), ("p", "\n\nAnd:\n")] {
        let share = share_of_good_cuts(record, gap, |it| layout_of_prose(it, Context::FreeText));
        assert!(share > 0.9, "{record}{gap}: {share}");
    }
}
