//! What a column's name says about it.

const BOARD_WORDS: [&str; 9] =
    ["puzzle", "quiz", "quizze", "question", "board", "problem", "grid", "unsolved", "input"];
const SOLUTION_WORDS: [&str; 3] = ["solution", "answer", "solved"];

/// How well a name fits a role.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    No,
    /// As `puzzle_id` and `quizString` fit a board.
    Partly,
    Exactly,
}

fn normalised(name: &[u8]) -> String {
    name.iter()
        .filter(|byte| byte.is_ascii_alphanumeric())
        .map(|byte| char::from(byte.to_ascii_lowercase()))
        .collect()
}

fn fit(name: &str, words: &[&str]) -> Fit {
    if words.contains(&name.strip_suffix('s').unwrap_or(name)) {
        Fit::Exactly
    } else if words.iter().any(|word| name.contains(word)) {
        Fit::Partly
    } else {
        Fit::No
    }
}

pub fn as_solution(name: &[u8]) -> Fit {
    let name = normalised(name);
    if name.contains("unsolved") || name.contains("resolution") {
        Fit::No
    } else {
        fit(&name, &SOLUTION_WORDS)
    }
}

/// `solved_board` is a solution, not a board.
pub fn as_board(name: &[u8]) -> Fit {
    if as_solution(name) == Fit::No { fit(&normalised(name), &BOARD_WORDS) } else { Fit::No }
}

pub fn is_known(name: &[u8]) -> bool {
    as_board(name) == Fit::Exactly || as_solution(name) == Fit::Exactly
}
