// Wraps the classic isValidSudoku(board):
//     c++ -O2 validator.cpp -o validator && ninefold bench -- ./validator
#include <iostream>
#include <string>
#include <vector>
using namespace std;

// Put your own here.
class Solution {
public:
    bool isValidSudoku(vector<vector<char>>& board) {
        int rows[9] = {}, columns[9] = {}, boxes[9] = {};
        for (int r = 0; r < 9; r++)
            for (int c = 0; c < 9; c++) {
                if (board[r][c] == '.') continue;
                int bit = 1 << (board[r][c] - '1'), box = r / 3 * 3 + c / 3;
                if ((rows[r] | columns[c] | boxes[box]) & bit) return false;
                rows[r] |= bit, columns[c] |= bit, boxes[box] |= bit;
            }
        return true;
    }
};

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    vector<vector<char>> board(9);
    for (string line; getline(cin, line);) {
        for (int r = 0; r < 9; r++) board[r].assign(line.begin() + 9 * r, line.begin() + 9 * r + 9);
        cout << (Solution().isValidSudoku(board) ? "true\n" : "false\n");
    }
}
