import java.util.List;

/** The positions that were turned, and the total after them. The score is null if the file has none. */
record Guess(List<String> positions, Double score) {
    boolean isComplete() {
        return positions.size() == 2 && score != null;
    }
}
