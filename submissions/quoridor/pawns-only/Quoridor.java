import java.util.ArrayList;
import java.util.List;

/** An early version: pawns step and win, but there are no walls, jumps or draws. */
public class Quoridor {
    private final String[] pawns = {"e9", "e1"};
    private final List<String> moves = new ArrayList<>();
    private String result = "pending";

    public boolean move(String text) {
        int side = moves.size() % 2;
        if (!result.equals("pending") || !text.matches("[a-i][1-9]") || text.equals(pawns[1 - side])) return false;
        String from = pawns[side];
        if (Math.abs(from.charAt(0) - text.charAt(0)) + Math.abs(from.charAt(1) - text.charAt(1)) != 1) return false;
        if (text.charAt(1) == "19".charAt(side)) result = toMove() + "_won";
        pawns[side] = text;
        return moves.add(text);
    }

    public String toMove() { return moves.size() % 2 == 0 ? "white" : "black"; }
    public String pawn(String player) { return pawns[player.equals("white") ? 0 : 1]; }
    public List<String> walls() { return List.of(); }
    public int wallsLeft(String player) { return 10; }
    public List<String> moves() { return moves; }
    public boolean identifyWin() { return result.endsWith("won"); }
    public String result() { return result; }
}
