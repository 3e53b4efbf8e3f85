/* Wraps the classic isValidSudoku(board):
 *     cc -O2 validator.c -o validator && ninefold bench -- ./validator
 */
#include <stdbool.h>
#include <stdio.h>

/* Put your own here. */
bool isValidSudoku(char **board, int boardSize, int *boardColSize) {
    bool in_row[9][9] = {0}, in_column[9][9] = {0}, in_box[9][9] = {0};
    for (int r = 0; r < boardSize; r++)
        for (int c = 0; c < boardColSize[r]; c++) {
            if (board[r][c] == '.') continue;
            int digit = board[r][c] - '1', box = r / 3 * 3 + c / 3;
            if (in_row[r][digit] || in_column[c][digit] || in_box[box][digit]) return false;
            in_row[r][digit] = in_column[c][digit] = in_box[box][digit] = true;
        }
    return true;
}

int main(void) {
    char line[128], *rows[9];
    int widths[9];
    for (int r = 0; r < 9; r++) rows[r] = line + 9 * r, widths[r] = 9;
    while (fgets(line, sizeof line, stdin)) puts(isValidSudoku(rows, 9, widths) ? "true" : "false");
}
