import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** One position, and the rules that lead to the next. Walls map to their owners, in the order of placing. */
record QuoridorPosition(String mover, Map<String, String> pawns, Map<String, String> walls) {
    static final List<String> PLAYERS = List.of("white", "black");
    static final Map<String, String> HOME = Map.of("white", "e9", "black", "e1");
    static final int STOCK = 10;

    static QuoridorPosition opening() {
        return new QuoridorPosition("white", new TreeMap<>(HOME), new LinkedHashMap<>());
    }

    static String other(String player) {
        return player.equals("white") ? "black" : "white";
    }

    static char goalRow(String player) {
        return player.equals("white") ? '1' : '9';
    }

    int stock(String player) {
        return STOCK - Collections.frequency(walls.values(), player);
    }

    boolean hasArrived(String player) {
        return pawns.get(player).charAt(1) == goalRow(player);
    }

    boolean hasPath(String player, Set<String> standing) {
        return QuoridorBoard.reaches(standing, pawns.get(player), goalRow(player));
    }

    /** The position after the mover's move. */
    QuoridorPosition after(String move) throws QuoridorRefusal {
        if (QuoridorBoard.isSquare(move)) {
            return afterPawn(move);
        }
        if (QuoridorBoard.isWall(move)) {
            return new QuoridorPosition(other(mover), pawns, wallsWith(move, mover));
        }
        throw new QuoridorRefusal("a move is a square from a1 to i9, or a wall from a1 to h8 with h or v");
    }

    /** The walls with one more, if it may be placed. */
    Map<String, String> wallsWith(String wall, String owner) throws QuoridorRefusal {
        if (stock(owner) <= 0) {
            throw new QuoridorRefusal(owner + " has no walls left");
        }
        if (QuoridorBoard.crosses(walls.keySet(), wall)) {
            throw new QuoridorRefusal("it would cross another wall");
        }
        if (QuoridorBoard.overlaps(walls.keySet(), wall)) {
            throw new QuoridorRefusal("it would overlap another wall");
        }
        Map<String, String> more = new LinkedHashMap<>(walls);
        more.put(wall, owner);
        for (String player : PLAYERS) {
            if (!hasPath(player, more.keySet())) {
                throw new QuoridorRefusal("it would leave " + player + " no path");
            }
        }
        return more;
    }

    private QuoridorPosition afterPawn(String square) throws QuoridorRefusal {
        String pawn = pawns.get(mover);
        List<String> targets = QuoridorBoard.pawnTargets(walls.keySet(), pawn, pawns.get(other(mover)));
        if (!targets.contains(square)) {
            throw new QuoridorRefusal("the pawn on " + pawn + " can go to " + targets);
        }
        Map<String, String> moved = new TreeMap<>(pawns);
        moved.put(mover, square);
        return new QuoridorPosition(other(mover), moved, walls);
    }
}
