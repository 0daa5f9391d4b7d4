/** Your tester. It prints one line, BUG or CORRECT, and nothing else. */
public class BackgammonTest {
    private static boolean works() {
        BackgammonBoard board = new BackgammonBoard();
        board.setPoint(5, 2, false);
        // Make legal and illegal moves here, and look at the board after each one.
        return board.getPointCount(5) == 2;
    }

    public static void main(String[] args) {
        System.out.println(works() ? "CORRECT" : "BUG");
    }
}
