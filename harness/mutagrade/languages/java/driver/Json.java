package mutagrade.driver;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The JSON of the protocol. It reads only what the harness writes: ASCII, with no white space. */
final class Json {
    private final byte[] text;
    private int at;

    private Json(byte[] text) {
        this.text = text;
    }

    /** A request. The document that may follow it on its line is put under `calls`. */
    static Map<String, Object> parse(byte[] text) {
        Json reader = new Json(text);
        Map<String, Object> request = map(reader.value());
        if (reader.at < text.length && text[reader.at] == '[') {
            request.put("calls", reader.value());
        }
        return request;
    }

    @SuppressWarnings("unchecked")
    static Map<String, Object> map(Object value) {
        return (Map<String, Object>) value;
    }

    @SuppressWarnings("unchecked")
    static List<Object> list(Object value) {
        return (List<Object>) value;
    }

    /** An object from keys and values in turn. */
    static Map<String, Object> object(Object... pairs) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            object.put((String) pairs[i], pairs[i + 1]);
        }
        return object;
    }

    private Object value() {
        switch (text[at]) {
            case '"':
                return string();
            case '[':
                List<Object> items = new ArrayList<>();
                while (more(']')) {
                    items.add(value());
                }
                return items;
            case '{':
                Map<String, Object> members = new LinkedHashMap<>();
                while (more('}')) {
                    String key = string();
                    at++;
                    members.put(key, value());
                }
                return members;
            case 't':
                at += "true".length();
                return Boolean.TRUE;
            case 'f':
                at += "false".length();
                return Boolean.FALSE;
            case 'n':
                at += "null".length();
                return null;
            default:
                return number();
        }
    }

    /** Steps over an opening bracket, a comma or a closing bracket, and says if a member follows. */
    private boolean more(char closing) {
        byte sign = text[at++];
        if (sign != closing && text[at] == closing) {
            at++;
            return false;
        }
        return sign != closing;
    }

    private Object number() {
        int start = at;
        boolean whole = true;
        for (; text[at] != ',' && text[at] != ']' && text[at] != '}'; at++) {
            whole &= text[at] == '-' || text[at] >= '0' && text[at] <= '9';
        }
        String digits = new String(text, start, at - start, StandardCharsets.ISO_8859_1);
        if (whole) {
            return Long.valueOf(digits);
        }
        return Double.valueOf(digits);
    }

    private String string() {
        StringBuilder escaped = null;
        int start = ++at;
        while (text[at] != '"') {
            if (text[at] != '\\') {
                at++;
                continue;
            }
            escaped = escaped == null ? new StringBuilder() : escaped;
            escaped.append(slice(start, at)).append(escape());
            start = at;
        }
        String last = slice(start, at++);
        return escaped == null ? last : escaped.append(last).toString();
    }

    private char escape() {
        char sign = (char) text[at + 1];
        at += sign == 'u' ? 6 : 2;
        if (sign == 'u') {
            return (char) Integer.parseInt(slice(at - 4, at), 16);
        }
        int known = "bfnrt".indexOf(sign);
        return known < 0 ? sign : "\b\f\n\r\t".charAt(known);
    }

    private String slice(int start, int end) {
        return new String(text, start, end - start, StandardCharsets.ISO_8859_1);
    }

    static void write(Object value, StringBuilder out) {
        if (value instanceof String) {
            quote((String) value, out);
        } else if (value instanceof List) {
            String separator = "";
            out.append('[');
            for (Object item : list(value)) {
                write(item, out.append(separator));
                separator = ",";
            }
            out.append(']');
        } else if (value instanceof Map) {
            String separator = "";
            out.append('{');
            for (Map.Entry<String, Object> member : map(value).entrySet()) {
                quote(member.getKey(), out.append(separator));
                write(member.getValue(), out.append(':'));
                separator = ",";
            }
            out.append('}');
        } else {
            out.append(value);
        }
    }

    private static void quote(String text, StringBuilder out) {
        out.append('"');
        for (char letter : text.toCharArray()) {
            if (letter == '\n') {
                out.append("\\n");
            } else if (letter < ' ' || letter > '~' || letter == '"' || letter == '\\') {
                out.append("\\u").append(Integer.toHexString(0x10000 | letter), 1, 5);
            } else {
                out.append(letter);
            }
        }
        out.append('"');
    }
}
