//! `ninefold generate`.

use std::collections::HashSet;

use super::*;

/// The same arguments give the same bytes in every release, so these must never be updated.
#[test]
fn the_output_is_pinned() {
    let scratch = Scratch::new();
    let checksum = |args: &str| {
        let mut crc = flate2::Crc::new();
        crc.update(scratch.run(args).exits(0).out.as_bytes());
        crc.sum()
    };
    assert_eq!(checksum("generate --count 20000"), 0xe3e199aa);
    assert_eq!(
        checksum("generate --count 500 --seed 7 --clues 50 --invalid 0.5 --solutions --labels"),
        0x827dfa48
    );
}

#[test]
fn clues_and_faults_are_exact() {
    let scratch = Scratch::new();
    for (clues, share, invalid) in
        [(0, 0.0, 0), (2, 1.0, 101), (17, 0.25, 25), (30, 0.005, 1), (81, 0.5, 51)]
    {
        let dump = scratch
            .run(&format!("generate --count 101 --clues {clues} --invalid {share} --labels"))
            .exits(0);
        let run = scratch.pipe(&dump.out, "check");
        assert_eq!(run.column("clues"), vec![clues.to_string(); 101]);
        let valid: Vec<_> =
            run.column("status").iter().map(|status| (status != "invalid").to_string()).collect();
        assert_eq!(valid, dump.column("valid"));
        assert_eq!(valid.iter().filter(|valid| *valid == "false").count(), invalid);
    }
    assert_eq!(
        scratch.run("generate --count 0 --labels --solutions").exits(0).out,
        "puzzle,solution,valid\n"
    );
    for impossible in ["--clues 1 --invalid 1", "--clues 82", "--invalid 1.5", "--invalid NaN"] {
        assert_eq!(scratch.run(&format!("generate --count 5 {impossible}")).exits(2).out, "");
    }
}

#[test]
fn faults_are_spread_and_grids_are_varied() {
    let scratch = Scratch::new();
    let dump = scratch.run("generate --count 900 --invalid 1 --solutions");
    let reasons = scratch.pipe(&dump.out, "check").column("reason");
    for unit in ["row", "column", "box"] {
        assert!((240..360).contains(&reasons.iter().filter(|reason| *reason == unit).count()));
    }
    // No relabelling or permutation changes how many rectangles hold just two digits.
    let rectangles = |grid: &String| {
        let cells = grid.as_bytes();
        let pairs = || (0..9).flat_map(|a| (0..a).map(move |b| (a, b)));
        let corners = pairs().flat_map(|(r, s)| {
            pairs().map(move |(c, d)| [r * 9 + c, s * 9 + d, r * 9 + d, s * 9 + c])
        });
        corners.filter(|&[a, b, c, d]| cells[a] == cells[b] && cells[c] == cells[d]).count()
    };
    assert!(dump.column("solution").iter().map(rectangles).collect::<HashSet<_>>().len() > 10);
}
