import java.util.List;

/** A recorded game. The guesses are null if the file has no list of them. */
record GameData(List<String> board, List<Guess> guesses) {}
