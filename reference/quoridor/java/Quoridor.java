import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The Quoridor controller. A method that returns false has changed nothing. */
public class Quoridor {
    private QuoridorHistory history = new QuoridorHistory(QuoridorPosition.opening());

    /** The number of half-moves on show. Outside replay that is all of them. */
    private int cursor;

    private boolean replay;

    public boolean move(String text) {
        if (replay) {
            return false;
        }
        try {
            history.play(text);
        } catch (QuoridorRefusal refusal) {
            return false;
        }
        cursor = end();
        return true;
    }

    public String toMove() {
        return shown().mover();
    }

    public String pawn(String player) {
        return shown().pawns().get(known(player));
    }

    public List<String> walls() {
        return new ArrayList<>(shown().walls().keySet());
    }

    public int wallsLeft(String player) {
        return shown().stock(known(player));
    }

    public List<String> moves() {
        return new ArrayList<>(history.moves);
    }

    public boolean loadPosition(String text) {
        try {
            begin(new QuoridorHistory(QuoridorNotation.readPosition(text)), false);
        } catch (QuoridorRefusal refusal) {
            return false;
        }
        return true;
    }

    public boolean enterReplay() {
        if (replay || !isReplayPossible()) {
            return false;
        }
        replay = true;
        return true;
    }

    public boolean exitReplay() {
        if (!replay || history.isOver()) {
            return false;
        }
        history.cut(cursor);
        replay = false;
        return true;
    }

    public boolean isReplay() {
        return replay;
    }

    public boolean isReplayPossible() {
        return end() > 0;
    }

    public String nextMove() {
        return history.label(cursor);
    }

    public boolean stepForward() {
        return seek(cursor + 1);
    }

    public boolean stepBackward() {
        return seek(cursor - 1);
    }

    public boolean jumpToStart() {
        return seek(0);
    }

    public boolean jumpToFinal() {
        return seek(end());
    }

    public boolean identifyDraw() {
        return history.result().equals("draw");
    }

    public boolean identifyWin() {
        return history.result().endsWith("_won");
    }

    public String result() {
        return history.result();
    }

    public boolean resign(String player) {
        if (!QuoridorPosition.PLAYERS.contains(player) || replay || history.isOver()) {
            return false;
        }
        history.declared = QuoridorPosition.other(player) + "_won";
        return true;
    }

    public String hasPath(String wall) {
        if (!QuoridorBoard.isWall(wall)) {
            throw new IllegalArgumentException("not a wall: " + wall);
        }
        Set<String> walls = new HashSet<>(shown().walls().keySet());
        walls.add(wall);
        List<String> free = new ArrayList<>(QuoridorPosition.PLAYERS);
        free.removeIf(player -> !shown().hasPath(player, walls));
        if (free.size() == QuoridorPosition.PLAYERS.size()) {
            return "both";
        }
        return free.isEmpty() ? "none" : free.get(0);
    }

    public boolean saveGame(String path, boolean overwrite) {
        // A game file has no way to say where it began.
        if (!history.positions.get(0).equals(QuoridorPosition.opening())) {
            return false;
        }
        try {
            QuoridorStorage.writeText(path, QuoridorNotation.writeGame(history), overwrite);
        } catch (QuoridorRefusal refusal) {
            return false;
        }
        return true;
    }

    public boolean loadGame(String path) {
        try {
            QuoridorHistory loaded = QuoridorNotation.readGame(QuoridorStorage.readText(path));
            begin(loaded, loaded.isOver());
        } catch (QuoridorRefusal refusal) {
            return false;
        }
        return true;
    }

    private void begin(QuoridorHistory next, boolean inReplay) {
        history = next;
        cursor = next.moves.size();
        replay = inReplay;
    }

    private int end() {
        return history.moves.size();
    }

    private QuoridorPosition shown() {
        return history.positions.get(cursor);
    }

    private boolean seek(int target) {
        if (!replay || target < 0 || target > end()) {
            return false;
        }
        cursor = target;
        return true;
    }

    private static String known(String player) {
        if (!QuoridorPosition.PLAYERS.contains(player)) {
            throw new IllegalArgumentException("not a player: " + player);
        }
        return player;
    }
}
