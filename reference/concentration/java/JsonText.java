import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A strict JSON reader, so that the reference needs no jar. */
final class JsonText {
    private static final int MAX_DEPTH = 500;
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9][0-9]*)(\\.[0-9]+)?([eE][+-]?[0-9]+)?");
    private static final Pattern CODE_UNIT = Pattern.compile("[0-9a-fA-F]{4}");

    private final String text;
    private int at;

    private JsonText(String text) {
        this.text = text;
    }

    /** A Map, List, String, Double, Boolean or null. Throws IllegalArgumentException if it is not JSON. */
    static Object parse(String text) {
        JsonText reader = new JsonText(text);
        Object value = reader.value(0);
        reader.skipSpace();
        require(reader.at == text.length());
        return value;
    }

    private Object value(int depth) {
        require(depth <= MAX_DEPTH);
        if (take("{")) {
            return object(depth);
        }
        if (take("[")) {
            return array(depth);
        }
        if (take("\"")) {
            return string();
        }
        if (take("true")) {
            return Boolean.TRUE;
        }
        if (take("false")) {
            return Boolean.FALSE;
        }
        return take("null") ? null : Double.valueOf(match(NUMBER));
    }

    private Map<String, Object> object(int depth) {
        Map<String, Object> fields = new HashMap<>();
        if (take("}")) {
            return fields;
        }
        do {
            require(take("\""));
            String key = string();
            require(take(":"));
            fields.put(key, value(depth + 1));
        } while (take(","));
        require(take("}"));
        return fields;
    }

    private List<Object> array(int depth) {
        List<Object> items = new ArrayList<>();
        if (take("]")) {
            return items;
        }
        do {
            items.add(value(depth + 1));
        } while (take(","));
        require(take("]"));
        return items;
    }

    private String string() {
        StringBuilder built = new StringBuilder();
        for (char next = next(); next != '"'; next = next()) {
            require(next >= ' ');
            built.append(next == '\\' ? escaped() : next);
        }
        return built.toString();
    }

    private char escaped() {
        char letter = next();
        if (letter == 'u') {
            return (char) Integer.parseInt(match(CODE_UNIT), 16);
        }
        int index = "\"\\/bfnrt".indexOf(letter);
        require(index >= 0);
        return "\"\\/\b\f\n\r\t".charAt(index);
    }

    private String match(Pattern pattern) {
        Matcher matcher = pattern.matcher(text).region(at, text.length());
        require(matcher.lookingAt());
        at = matcher.end();
        return matcher.group();
    }

    private boolean take(String token) {
        skipSpace();
        boolean found = text.startsWith(token, at);
        if (found) {
            at += token.length();
        }
        return found;
    }

    private char next() {
        require(at < text.length());
        return text.charAt(at++);
    }

    private void skipSpace() {
        while (at < text.length() && " \t\r\n".indexOf(text.charAt(at)) >= 0) {
            at++;
        }
    }

    private static void require(boolean holds) {
        if (!holds) {
            throw new IllegalArgumentException("not JSON");
        }
    }
}
