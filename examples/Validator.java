// Wraps the classic isValidSudoku(board):
//     javac Validator.java && ninefold bench -- java Validator
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;

public class Validator {
    public static void main(String[] arguments) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        PrintWriter out = new PrintWriter(System.out);
        char[][] board = new char[9][9];
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            for (int r = 0; r < 9; r++) line.getChars(9 * r, 9 * r + 9, board[r], 0);
            out.println(new Solution().isValidSudoku(board));
        }
        out.flush();
    }
}

// Put your own here.
class Solution {
    public boolean isValidSudoku(char[][] board) {
        boolean[][] seen = new boolean[27][9];
        for (int r = 0; r < 9; r++)
            for (int c = 0; c < 9; c++) {
                if (board[r][c] == '.') continue;
                int digit = board[r][c] - '1';
                for (int unit : new int[] {r, 9 + c, 18 + r / 3 * 3 + c / 3}) {
                    if (seen[unit][digit]) return false;
                    seen[unit][digit] = true;
                }
            }
        return true;
    }
}
