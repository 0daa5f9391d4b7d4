import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Positions and games as text. Reading also takes the looser forms that real programs write. */
final class QuoridorNotation {
    private static final Pattern POSITION_LINE = Pattern.compile("([wb]) *:(.*)");
    private static final Pattern NUMBERED_LINE = Pattern.compile("([0-9]{1,9})\\.(.*)");
    private static final Pattern RESULT_LINE = Pattern.compile("end *: *([01]-[01])");
    private static final Map<String, String> RESULTS =
            Map.of("1-0", "white_won", "0-1", "black_won", "0-0", "draw", "1-1", "draw");
    private static final Map<String, String> SCORES =
            Map.of("white_won", "1-0", "black_won", "0-1", "draw", "0-0");
    private static final String UPSIDE_DOWN =
            "this file seems to start White on e1, but White starts on e9 and Black on e1";

    private QuoridorNotation() {}

    /** The lines that hold something, in lower case. */
    static List<String> linesOf(String text) {
        List<String> lines = new ArrayList<>();
        for (String line : text.toLowerCase(Locale.ROOT).replace('\t', ' ').replace('\r', '\n').split("\n")) {
            lines.add(stripped(line));
        }
        lines.removeAll(Set.of(""));
        return lines;
    }

    static QuoridorPosition readPosition(String text) throws QuoridorRefusal {
        return position(linesOf(text));
    }

    /** Replays a whole file, and refuses it at its first fault. */
    static QuoridorHistory readGame(String text) throws QuoridorRefusal {
        List<String> lines = linesOf(text);
        boolean hasHeading = !lines.isEmpty() && POSITION_LINE.matcher(lines.get(0)).matches();
        List<String> heading = lines.subList(0, hasHeading ? Math.min(2, lines.size()) : 0);
        QuoridorHistory history = new QuoridorHistory(QuoridorPosition.opening());
        for (String line : lines.subList(heading.size(), lines.size())) {
            for (String word : words(history, line)) {
                take(history, word);
            }
        }
        if (hasHeading) {
            QuoridorPosition stated = position(heading);
            QuoridorPosition reached = history.latest();
            if (!stated.pawns().equals(reached.pawns()) || !stated.walls().equals(reached.walls())) {
                throw new QuoridorRefusal("the position at the top is not the one that the moves lead to");
            }
        }
        return history;
    }

    static String writeGame(QuoridorHistory history) {
        List<String> slots = new ArrayList<>(history.moves);
        if (!history.declared.equals("pending")) {
            slots.add(SCORES.get(history.declared));
        }
        StringBuilder text = new StringBuilder();
        for (int index = 0; index < slots.size(); index += 2) {
            List<String> pair = slots.subList(index, Math.min(index + 2, slots.size()));
            text.append(index / 2 + 1).append(". ").append(String.join(" ", pair)).append("\n");
        }
        return text.toString();
    }

    private static QuoridorPosition position(List<String> lines) throws QuoridorRefusal {
        Map<String, List<String>> sides = new LinkedHashMap<>();
        for (String line : lines) {
            sides.put(line.startsWith("w") ? "white" : "black", items(line));
        }
        if (lines.size() != 2 || sides.size() != 2) {
            throw new QuoridorRefusal("a position is one W: line and one B: line");
        }
        Map<String, String> pawns =
                new TreeMap<>(Map.of("white", sides.get("white").get(0), "black", sides.get("black").get(0)));
        String mover = sides.keySet().iterator().next();
        QuoridorPosition position = new QuoridorPosition(mover, pawns, new LinkedHashMap<>());
        if (pawns.get("white").equals(pawns.get("black"))) {
            throw new QuoridorRefusal("both pawns are on one square");
        }
        if (position.hasArrived("white") && position.hasArrived("black")) {
            throw new QuoridorRefusal("both pawns are on their goal rows: " + UPSIDE_DOWN);
        }
        for (Map.Entry<String, List<String>> side : sides.entrySet()) {
            for (String wall : side.getValue().subList(1, side.getValue().size())) {
                position = new QuoridorPosition(mover, pawns, position.wallsWith(wall, side.getKey()));
            }
        }
        return position;
    }

    private static List<String> items(String line) throws QuoridorRefusal {
        Matcher found = POSITION_LINE.matcher(line);
        List<String> items = new ArrayList<>();
        for (String item : (found.matches() ? found.group(2) : "").split(",", -1)) {
            String name = stripped(item);
            if (!(items.isEmpty() ? QuoridorBoard.isSquare(name) : QuoridorBoard.isWall(name))) {
                throw new QuoridorRefusal("expected W: or B:, a square and then walls, as in W: e9, e3v");
            }
            items.add(name);
        }
        return items;
    }

    private static List<String> words(QuoridorHistory history, String line) throws QuoridorRefusal {
        Matcher result = RESULT_LINE.matcher(line);
        if (result.matches()) {
            return List.of(result.group(1));
        }
        Matcher numbered = NUMBERED_LINE.matcher(line);
        boolean isNumbered = numbered.matches();
        String expected = history.label(history.moves.size());
        if (isNumbered && !expected.equals(Integer.parseInt(numbered.group(1)) + ".1")) {
            throw new QuoridorRefusal("a line is numbered wrongly, as move " + expected + " is next");
        }
        List<String> words = new ArrayList<>(List.of((isNumbered ? numbered.group(2) : line).split(" ")));
        words.removeAll(Set.of(""));
        if (isNumbered && words.size() > 2 && !RESULTS.containsKey(words.get(2))) {
            throw new QuoridorRefusal("a numbered line holds White's move and Black's, and no more");
        }
        return words;
    }

    private static void take(QuoridorHistory history, String word) throws QuoridorRefusal {
        if (RESULTS.containsKey(word)) {
            declare(history, word);
            return;
        }
        try {
            history.play(word);
        } catch (QuoridorRefusal refusal) {
            String cause = isUpsideDown(history, word) ? UPSIDE_DOWN : refusal.getMessage();
            throw new QuoridorRefusal("move " + history.label(history.moves.size()) + " is illegal: " + cause);
        }
    }

    private static void declare(QuoridorHistory history, String score) throws QuoridorRefusal {
        if (!history.isOver()) {
            history.declared = RESULTS.get(score);
        } else if (!history.result().equals(RESULTS.get(score))) {
            throw new QuoridorRefusal("the game did not end " + score);
        }
    }

    /** Whether a pawn that is still at home tries a step from the opponent's home. */
    private static boolean isUpsideDown(QuoridorHistory history, String move) {
        String mover = history.latest().mover();
        String home = QuoridorPosition.HOME.get(mover);
        String far = QuoridorPosition.HOME.get(QuoridorPosition.other(mover));
        boolean unmoved = history.positions.stream().allMatch(earlier -> earlier.pawns().get(mover).equals(home));
        return !history.isOver() && unmoved && QuoridorBoard.pawnTargets(Set.of(), far, home).contains(move);
    }

    private static String stripped(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && text.charAt(start) == ' ') {
            start++;
        }
        while (start < end && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(start, end);
    }
}
