public class BackgammonTest {
    public static void main(String[] args) {
        BackgammonBoard board = new BackgammonBoard();
        board.setPoint(5, 2, false);
        board.setPoint(9, 1, true);
        board.move(5, 8);
        board.move(5, 9);
        boolean correct = board.getPointCount(5) == 0 && board.getPointCount(8) == 1;
        System.out.println(correct ? "CORRECT" : "BUG");
    }
}
