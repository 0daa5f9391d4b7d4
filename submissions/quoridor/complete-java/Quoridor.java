import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;

/** Changes one board in place, and replays by undoing and redoing moves. */
public class Quoridor {
    private static final List<String> NAMES = List.of("white", "black");
    private static final List<String> SCORES = List.of("0-1", "1-0");

    private Board board = new Board();
    private List<String> log = new ArrayList<>();
    private String result = "pending";
    private int loser = -1;
    private int cursor;
    private boolean replay;

    public boolean move(String text) {
        if (replay || isOver() || !board.allows(text)) return false;
        log.add(text);
        cursor++;
        int mover = board.turn;
        board.apply(text);
        if (board.pawns[mover] / 9 == 8 * mover) result = NAMES.get(mover) + "_won";
        else if (cursor >= 9 && log.subList(cursor - 9, cursor - 4).equals(log.subList(cursor - 5, cursor))) {
            result = "draw";
        }
        return true;
    }

    public String toMove() { return NAMES.get(board.turn); }
    public String pawn(String player) { return Board.name(board.pawns[NAMES.indexOf(player)]); }
    public List<String> walls() { return new ArrayList<>(board.walls); }
    public int wallsLeft(String player) { return board.stock[NAMES.indexOf(player)]; }
    public List<String> moves() { return List.copyOf(log); }
    public boolean isReplay() { return replay; }
    public boolean isReplayPossible() { return !log.isEmpty(); }
    public String nextMove() { return (cursor / 2 + 1) + "." + (cursor % 2 + 1); }
    public boolean identifyDraw() { return result.equals("draw"); }
    public boolean identifyWin() { return result.endsWith("won"); }
    public String result() { return result; }
    public String hasPath(String wall) { return board.pathsWith(wall); }
    private boolean isOver() { return !result.equals("pending"); }

    public boolean loadPosition(String text) {
        Quoridor fresh = new Quoridor();
        return fresh.board.read(text) && become(fresh);
    }

    public boolean enterReplay() {
        replay = isReplayPossible();
        return replay;
    }

    public boolean exitReplay() {
        if (!replay || isOver()) return false;
        log = new ArrayList<>(log.subList(0, cursor));
        replay = false;
        return true;
    }

    public boolean stepForward() {
        if (!replay || cursor == log.size()) return false;
        board.apply(log.get(cursor++));
        return true;
    }

    public boolean stepBackward() {
        if (!replay || cursor == 0) return false;
        board.undo(log.get(--cursor));
        return true;
    }

    public boolean jumpToStart() {
        while (replay && cursor > 0) stepBackward();
        return replay;
    }

    public boolean jumpToFinal() {
        while (replay && cursor < log.size()) stepForward();
        return replay;
    }

    public boolean resign(String player) {
        if (replay || isOver()) return false;
        loser = NAMES.indexOf(player);
        result = NAMES.get(1 - loser) + "_won";
        return true;
    }

    public boolean saveGame(String path, boolean overwrite) {
        if (!overwrite && Files.exists(Path.of(path))) return false;
        List<String> slots = new ArrayList<>(log);
        if (loser >= 0) slots.add(SCORES.get(loser));
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < slots.size(); i += 2) {
            lines.add((i / 2 + 1) + ". " + String.join(" ", slots.subList(i, Math.min(i + 2, slots.size()))));
        }
        try {
            Files.move(Files.write(Path.of(path + ".part"), lines), Path.of(path), StandardCopyOption.ATOMIC_MOVE);
            return true;
        } catch (IOException error) {
            return false;
        }
    }

    public boolean loadGame(String path) {
        Quoridor fresh = new Quoridor();
        try {
            for (String word : Files.readString(Path.of(path)).split("\\s+")) {
                if (word.matches("[0-9]+\\.")) continue;
                int resigner = SCORES.indexOf(word);
                if (!(resigner >= 0 ? fresh.resign(NAMES.get(resigner)) : fresh.move(word))) return false;
            }
        } catch (IOException error) {
            return false;
        }
        return become(fresh);
    }

    private boolean become(Quoridor other) {
        board = other.board;
        log = other.log;
        result = other.result;
        loser = other.loser;
        cursor = other.cursor;
        replay = isOver();
        return true;
    }
}
