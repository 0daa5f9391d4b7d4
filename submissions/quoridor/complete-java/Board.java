import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;

/** Squares are numbered 0 to 80 from a1. Side 0 is White. */
class Board {
    private static final int[] WAYS = {-9, 9, -1, 1};
    private static final String SIDE = "[WB]: [a-i][1-9](, [a-h][1-8][hv])*";

    final int[] pawns = {76, 4};
    final int[] stock = {10, 10};
    final Set<String> walls = new HashSet<>();
    private final Deque<Integer> trail = new ArrayDeque<>();
    int turn;

    static int square(String name) { return name.charAt(0) - 'a' + 9 * (name.charAt(1) - '1'); }
    static String name(int square) { return "" + (char) ('a' + square % 9) + (square / 9 + 1); }
    private boolean has(int square, char kind) { return square >= 0 && walls.contains(name(square) + kind); }

    private boolean open(int from, int way) {
        int low = Math.min(from, from + way);
        if (low < 0) return false;
        if (Math.abs(way) == 9) return low < 72 && !has(low, 'h') && !has(low - 1, 'h');
        return low % 9 < 8 && !has(low, 'v') && !has(low - 9, 'v');
    }

    boolean allows(String move) {
        if (move.matches("[a-h][1-8][hv]")) return fits(move, turn);
        if (!move.matches("[a-i][1-9]")) return false;
        int me = pawns[turn];
        int foe = pawns[1 - turn];
        for (int way : WAYS) {
            if (!open(me, way)) continue;
            if (me + way != foe && me + way == square(move)) return true;
            for (int next : WAYS) {
                boolean allowed = next == way || next != -way && !open(foe, way);
                if (me + way == foe && allowed && open(foe, next) && foe + next == square(move)) return true;
            }
        }
        return false;
    }

    private boolean fits(String wall, int side) {
        int at = square(wall);
        char kind = wall.charAt(2);
        int along = kind == 'h' ? 1 : 9;
        boolean clash = has(at, 'h') || has(at, 'v') || has(at - along, kind) || has(at + along, kind);
        return stock[side] > 0 && !clash && pathsWith(wall).equals("both");
    }

    String pathsWith(String wall) {
        boolean added = walls.add(wall);
        boolean white = reaches(pawns[0], 0, new boolean[81]);
        boolean black = reaches(pawns[1], 8, new boolean[81]);
        if (added) walls.remove(wall);
        return white ? (black ? "both" : "white") : (black ? "black" : "none");
    }

    private boolean reaches(int from, int row, boolean[] seen) {
        seen[from] = true;
        if (from / 9 == row) return true;
        for (int way : WAYS) {
            if (open(from, way) && !seen[from + way] && reaches(from + way, row, seen)) return true;
        }
        return false;
    }

    void apply(String move) {
        trail.push(pawns[turn]);
        if (move.length() == 2) pawns[turn] = square(move);
        else if (walls.add(move)) stock[turn]--;
        turn = 1 - turn;
    }

    void undo(String move) {
        turn = 1 - turn;
        pawns[turn] = trail.pop();
        if (walls.remove(move)) stock[turn]++;
    }

    boolean read(String text) {
        if (!text.matches(SIDE + "\n" + SIDE + "\n?") || !text.contains("W") || !text.contains("B")) return false;
        turn = "WB".indexOf(text.charAt(0));
        String[] lines = text.split("\n");
        for (int line = 0; line < 2; line++) pawns[line ^ turn] = square(lines[line].substring(3));
        for (int line = 0; line < 2; line++) {
            String[] items = lines[line].split(", ");
            for (int i = 1; i < items.length; i++) {
                if (!fits(items[i], line ^ turn)) return false;
                walls.add(items[i]);
                stock[line ^ turn]--;
            }
        }
        return pawns[0] != pawns[1];
    }
}
