import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The moves of one game, the position after each, and how the game ended. */
final class QuoridorHistory {
    private static final int DRAW_SPAN = 9;

    /** Item n is the position after n half-moves. */
    final List<QuoridorPosition> positions = new ArrayList<>();

    final List<String> moves = new ArrayList<>();

    /** A result that the moves do not show. */
    String declared = "pending";

    QuoridorHistory(QuoridorPosition start) {
        positions.add(start);
    }

    QuoridorPosition latest() {
        return positions.get(positions.size() - 1);
    }

    void play(String move) throws QuoridorRefusal {
        if (isOver()) {
            throw new QuoridorRefusal(isRepeated() ? "the game is already drawn by repetition" : "the game is over");
        }
        positions.add(latest().after(move));
        moves.add(move);
    }

    void cut(int length) {
        moves.subList(length, moves.size()).clear();
        positions.subList(length + 1, positions.size()).clear();
    }

    /** The half-move's name, as move.round. */
    String label(int index) {
        int slot = index + QuoridorPosition.PLAYERS.indexOf(positions.get(0).mover());
        return (slot / 2 + 1) + "." + (slot % 2 + 1);
    }

    String result() {
        for (String player : QuoridorPosition.PLAYERS) {
            if (latest().hasArrived(player)) {
                return player + "_won";
            }
        }
        return isRepeated() ? "draw" : declared;
    }

    boolean isOver() {
        return !result().equals("pending");
    }

    private boolean isRepeated() {
        List<String> last = new ArrayList<>(moves.subList(Math.max(0, moves.size() - DRAW_SPAN), moves.size()));
        Collections.reverse(last);
        if (last.size() < DRAW_SPAN || !last.stream().allMatch(QuoridorBoard::isSquare)) {
            return false;
        }
        return same(last, 0, 4) && same(last, 4, 8) && same(last, 3, 7);
    }

    private static boolean same(List<String> last, int one, int another) {
        return last.get(one).equals(last.get(another));
    }
}
