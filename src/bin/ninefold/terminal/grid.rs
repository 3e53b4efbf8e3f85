//! Draws a board in colour.

use ninefold::Grid;

use super::style::{BAD, FAINT};

/// [`Grid::draw`], with all but the digits faint. The cells at fault are red, as well as in brackets.
pub fn render(grid: &Grid, puzzle: Option<&Grid>) -> String {
    let mut text = String::new();
    for line in grid.draw(puzzle).lines() {
        let (label, cells) = line.split_at(line.find('|').unwrap_or(line.len()));
        text += &format!("{FAINT}{label}{FAINT:#}");
        for character in cells.chars() {
            text += &match character {
                '[' => format!("{BAD}["),
                ']' => format!("]{BAD:#}"),
                '|' => format!("{FAINT}|{FAINT:#}"),
                _ => character.into(),
            };
        }
        text.push('\n');
    }
    text
}

/// Just the cells, with a gap between boxes.
pub fn compact(grid: &Grid) -> String {
    let (size, cells) =
        (grid.size(), grid.to_string().chars().map(String::from).collect::<Vec<_>>());
    let row = |row: &[String]| {
        format!(
            "  {}\n",
            Vec::from_iter(row.chunks(size.box_columns()).map(|it| it.join(" "))).join("  ")
        )
    };
    let band = |band: &[String]| band.chunks(size.side()).map(row).collect::<String>();
    Vec::from_iter(cells.chunks(size.side() * size.box_rows()).map(band)).join("\n")
}
