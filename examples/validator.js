// Wraps the classic isValidSudoku(board):
//     ninefold bench -- node validator.js

// Put your own here.
function isValidSudoku(board) {
  const seen = new Set();
  return board.every((row, r) =>
    row.every((digit, c) => {
      const keys = [`row ${r}`, `column ${c}`, `box ${Math.floor(r / 3)} ${Math.floor(c / 3)}`];
      return digit === "." || keys.every((key) => !seen.has(digit + key) && seen.add(digit + key));
    }),
  );
}

const lines = require("fs").readFileSync(0, "utf8").split("\n").filter(Boolean);
const answer = (line) => `${isValidSudoku(line.match(/.{9}/g).map((row) => [...row]))}\n`;
process.stdout.write(lines.map(answer).join(""));
