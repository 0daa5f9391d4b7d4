import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** The plain checks of a Java board. They replay the file that BOARD_CALLS names. */
public final class BoardChecks {
    private BoardChecks() {}

    public static void main(String[] args) throws IOException {
        Map<String, BackgammonBoard> boards = new HashMap<>();
        Set<String> failed = new LinkedHashSet<>();
        String check = "";
        for (String line : Files.readAllLines(Path.of(System.getenv("BOARD_CALLS")))) {
            String[] words = line.split(" ");
            if (words[0].equals("check")) {
                check = words[1];
            } else if (words[1].equals("new")) {
                boards.put(words[0], new BackgammonBoard());
            } else if (!agrees(boards.get(words[0]), words)) {
                failed.add(check);
            }
        }
        System.out.println(failed);
        System.exit(failed.isEmpty() ? 0 : 1);
    }

    private static boolean agrees(BackgammonBoard board, String[] words) {
        int first = Integer.parseInt(words[2]);
        int last = Integer.parseInt(words[words.length - 1]);
        switch (words[1]) {
            case "set_point":
                board.setPoint(first, Integer.parseInt(words[3]), last == 1);
                return true;
            case "move":
                board.move(first, last);
                return true;
            case "get_point_count":
                return board.getPointCount(first) == last;
            case "get_point_black":
                return board.getPointBlack(first) == (last == 1);
            case "get_bar_black_count":
                return board.getBarBlackCount() == last;
            case "get_bar_white_count":
                return board.getBarWhiteCount() == last;
            default:
                throw new IllegalArgumentException(words[1]);
        }
    }
}
