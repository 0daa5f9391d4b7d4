import java.util.List;

/** The Quoridor controller. A method that returns false must have changed nothing. */
public class Quoridor {
    /** Play a pawn move such as e8, or a wall such as e3h. */
    public boolean move(String text) {
        throw new UnsupportedOperationException("move");
    }

    /** The player whose turn it is: white or black. */
    public String toMove() {
        throw new UnsupportedOperationException("toMove");
    }

    /** The square of that player's pawn. */
    public String pawn(String player) {
        throw new UnsupportedOperationException("pawn");
    }

    /** The walls on the board, in any order. */
    public List<String> walls() {
        throw new UnsupportedOperationException("walls");
    }

    /** How many walls that player may still place. */
    public int wallsLeft(String player) {
        throw new UnsupportedOperationException("wallsLeft");
    }

    /** The half-moves so far, oldest first. */
    public List<String> moves() {
        throw new UnsupportedOperationException("moves");
    }

    /** Start a new history from a two-line position. */
    public boolean loadPosition(String text) {
        throw new UnsupportedOperationException("loadPosition");
    }

    /** Begin replay at the final position. */
    public boolean enterReplay() {
        throw new UnsupportedOperationException("enterReplay");
    }

    /** Drop the moves from the cursor on, and go back to play. */
    public boolean exitReplay() {
        throw new UnsupportedOperationException("exitReplay");
    }

    /** Whether the game is in replay. */
    public boolean isReplay() {
        throw new UnsupportedOperationException("isReplay");
    }

    /** Whether a move has been made. */
    public boolean isReplayPossible() {
        throw new UnsupportedOperationException("isReplayPossible");
    }

    /** The cursor, as move.round. */
    public String nextMove() {
        throw new UnsupportedOperationException("nextMove");
    }

    /** Show one more half-move. */
    public boolean stepForward() {
        throw new UnsupportedOperationException("stepForward");
    }

    /** Show one half-move fewer. */
    public boolean stepBackward() {
        throw new UnsupportedOperationException("stepBackward");
    }

    /** Show the position before the first move. */
    public boolean jumpToStart() {
        throw new UnsupportedOperationException("jumpToStart");
    }

    /** Show the position after the last move. */
    public boolean jumpToFinal() {
        throw new UnsupportedOperationException("jumpToFinal");
    }

    /** Whether the game has ended in a draw. */
    public boolean identifyDraw() {
        throw new UnsupportedOperationException("identifyDraw");
    }

    /** Whether a pawn has reached its goal row. */
    public boolean identifyWin() {
        throw new UnsupportedOperationException("identifyWin");
    }

    /** One of pending, white_won, black_won and draw. */
    public String result() {
        throw new UnsupportedOperationException("result");
    }

    /** End the game as a win for the other player. */
    public boolean resign(String player) {
        throw new UnsupportedOperationException("resign");
    }

    /** Who would have a path with this wall added: both, white, black or none. */
    public String hasPath(String wall) {
        throw new UnsupportedOperationException("hasPath");
    }

    /** Write the game to a file. */
    public boolean saveGame(String path, boolean overwrite) {
        throw new UnsupportedOperationException("saveGame");
    }

    /** Replace this game with the one in a file. */
    public boolean loadGame(String path) {
        throw new UnsupportedOperationException("loadGame");
    }
}
