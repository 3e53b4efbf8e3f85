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

/// The better fit of a nested column's whole path and of its last part, as `puzzle` in `info.puzzle`.
fn best_fit(name: &[u8], fit: impl Fn(&str) -> Fit) -> Fit {
    fit(&normalised(name)).max(fit(&normalised(last_part(name))))
}

pub fn last_part(name: &[u8]) -> &[u8] {
    name.rsplit(|&byte| byte == b'.').next().unwrap_or(name)
}

pub fn as_solution(name: &[u8]) -> Fit {
    best_fit(name, |name| {
        let only_sounds_so = name.contains("unsolved") || name.contains("resolution");
        if only_sounds_so { Fit::No } else { fit(name, &SOLUTION_WORDS) }
    })
}

/// `solved_board` is a solution, not a board.
pub fn as_board(name: &[u8]) -> Fit {
    if as_solution(name) == Fit::No {
        best_fit(name, |name| fit(name, &BOARD_WORDS))
    } else {
        Fit::No
    }
}

pub fn is_known(name: &[u8]) -> bool {
    as_board(name) == Fit::Exactly || as_solution(name) == Fit::Exactly
}

/// Whether the name says that its column only describes a puzzle, as `level` and `puzzle_id` do.
pub fn is_descriptive(name: &[u8]) -> bool {
    const ENDINGS: &str = "id name type level difficulty rating source date hash size split label count \
        title version author description license licence comment note schema format url meta metadata \
        settings config";
    let plain = normalised(name);
    !plain.ends_with("grid") && ENDINGS.split_whitespace().any(|ending| plain.ends_with(ending))
}

/// Whether puzzles are sometimes kept under this name.
pub fn may_mean_puzzles(name: &[u8]) -> bool {
    const WORDS: [&str; 9] =
        ["clue", "given", "cell", "sudoku", "start", "initial", "mission", "task", "prompt"];
    let has_a_word = fit(&normalised(name), &WORDS) > Fit::No && as_solution(name) == Fit::No;
    (as_board(name) > Fit::No || has_a_word) && !is_descriptive(name)
}

/// Whether a model's answers are kept under this name.
pub fn is_prediction(name: &[u8]) -> bool {
    const WORDS: [&str; 5] = ["prediction", "pred", "response", "completion", "generation"];
    best_fit(name, |name| fit(name, &WORDS)) == Fit::Exactly
}

/// Whether the whole name says that its column holds solutions or predictions.
pub fn is_an_answer(name: &[u8]) -> bool {
    as_solution(name) == Fit::Exactly || is_prediction(name)
}
