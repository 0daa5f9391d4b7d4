import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The cards that are still in play, by position, and the running total. */
final class Table {
    private static final int MISS_COST = 7;
    private static final int MATCH_REWARD = 1;

    private final Map<String, String> cards = new HashMap<>();
    private int total;

    Table(List<String> board) {
        for (int position = 1; position <= board.size(); position++) {
            cards.put(Integer.toString(position), board.get(position - 1));
        }
    }

    boolean canTurn(String first, String second) {
        return !first.equals(second) && cards.containsKey(first) && cards.containsKey(second);
    }

    boolean isMatch(String first, String second) {
        return cards.get(first).equals(cards.get(second));
    }

    void turn(String first, String second) {
        if (isMatch(first, second)) {
            total -= MATCH_REWARD;
            cards.remove(first);
            cards.remove(second);
        } else {
            total += MISS_COST;
        }
    }

    int total() {
        return total;
    }

    boolean isCleared() {
        return cards.isEmpty();
    }
}
