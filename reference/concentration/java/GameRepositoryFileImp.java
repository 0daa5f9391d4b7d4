import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Reads a game from a JSON file. */
final class GameRepositoryFileImp {
    private final String path;

    GameRepositoryFileImp(String path) {
        this.path = path;
    }

    /** The game, or null if the file cannot be read or holds no JSON object. */
    GameData load() {
        String text;
        try {
            text = Files.readString(Path.of(path));
        } catch (IOException | InvalidPathException unreadable) {
            return null;
        }
        return parse(text.startsWith("\uFEFF") ? text.substring(1) : text);
    }

    private static GameData parse(String text) {
        Object document;
        try {
            document = JsonText.parse(text);
        } catch (IllegalArgumentException notJson) {
            return null;
        }
        if (!(document instanceof Map<?, ?> fields)) {
            return null;
        }
        return new GameData(strings(fields.get("board")), guesses(fields.get("guesses")));
    }

    private static List<Guess> guesses(Object value) {
        if (!(value instanceof List<?> entries)) {
            return null;
        }
        List<Guess> guesses = new ArrayList<>();
        for (Object entry : entries) {
            Map<?, ?> fields = entry instanceof Map<?, ?> map ? map : Map.of();
            Double score = fields.get("score") instanceof Double number ? number : null;
            guesses.add(new Guess(strings(fields.get("guess")), score));
        }
        return guesses;
    }

    /** A list of strings as it stands. Anything else counts as empty. */
    private static List<String> strings(Object value) {
        if (!(value instanceof List<?> items)) {
            return List.of();
        }
        List<String> strings = new ArrayList<>();
        for (Object item : items) {
            if (!(item instanceof String string)) {
                return List.of();
            }
            strings.add(string);
        }
        return strings;
    }
}
