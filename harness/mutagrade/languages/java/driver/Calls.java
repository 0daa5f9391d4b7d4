package mutagrade.driver;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes the calls that checks ask for, by reflection, on one loading of the student's classes. */
final class Calls {
    static final String ADAPTER = "Adapter";
    private static final Map<String, String> CAMEL_CASE = new HashMap<>();

    private final Workspace space;
    private final Map<Long, Object> objects = new HashMap<>();
    private final Arguments arguments = new Arguments(objects);
    private final Members members = new Members(arguments);

    Calls(Workspace space) {
        this.space = space;
    }

    Map<String, Object> load() {
        try {
            for (String entry : space.entries) {
                Class.forName(entry, true, space.loader());
            }
            return Json.object();
        } catch (Throwable error) {
            return Json.object("error", Values.raised(error, space));
        }
    }

    Map<String, Object> make(List<Object> calls) {
        List<Object> values = new ArrayList<>();
        for (Object call : calls) {
            try {
                values.add(call(Json.list(call)));
            } catch (Throwable error) {
                if (error instanceof OutOfMemoryError || error.getCause() instanceof OutOfMemoryError) {
                    objects.clear();
                    values.add(Values.raised(error, space));
                    return Json.object("values", values, "spent", true);
                }
                Map<String, Object> raised = Values.raised(error, space);
                // This is how an adapter learns that a member is missing.
                Object type = Json.list(raised.get("types")).get(0);
                boolean missing = type.equals("NoSuchMethodException") || type.equals("ClassNotFoundException");
                values.add(missing ? Json.object("$", "missing", "name", raised.get("message")) : raised);
            }
        }
        return Json.object("values", values);
    }

    private Object call(List<Object> call) throws IOException, ReflectiveOperationException {
        String kind = (String) call.get(1);
        String name = (String) call.get(2);
        List<Object> args = Json.list(call.get(3));
        if (kind.equals("write")) {
            space.write(name, ((String) args.get(0)).getBytes(StandardCharsets.UTF_8));
            return Members.VOID;
        }
        if (kind.equals("read")) {
            return read(new File(space.root, name));
        }
        name = kind.equals("new") || name.startsWith("__") ? name : camelCase(name);
        Object target = objects.get(call.get(4));
        Object result = Members.ABSENT;
        if (target != null && name.startsWith("__")) {
            result = new Specials(members, arguments).invoke(target, name, args);
            name = Specials.missed(name);
        } else if (target != null) {
            result = members.invoke(target.getClass(), target, name, args);
        } else if (kind.equals("new")) {
            result = members.invoke(type(name), null, "", args);
        } else if (kind.equals("function")) {
            result = function(name, args);
        }
        if (result == Members.ABSENT) {
            return Json.object("$", "missing", "name", name);
        }
        if (result == Members.VOID) {
            return Members.VOID;
        }
        objects.put((Long) call.get(0), result);
        if (kind.equals("new")) {
            // A class may extend a collection, and is still used through its methods.
            return Json.object("$", "object", "id", call.get(0), "type", result.getClass().getSimpleName());
        }
        Object value = Values.plain(result, objects, 0);
        if (value instanceof Map && Json.map(value).containsKey("$")) {
            Json.map(value).put("id", call.get(0));
        }
        return value;
    }

    private static String camelCase(String name) {
        String known = CAMEL_CASE.get(name);
        if (known == null) {
            StringBuilder letters = new StringBuilder(name);
            for (int at = letters.length() - 2; at > 0; at--) {
                if (name.charAt(at) == '_' && isLowerOrDigit(name.charAt(at - 1)) && isLowerOrDigit(name.charAt(at + 1))) {
                    letters.deleteCharAt(at).setCharAt(at, Character.toUpperCase(name.charAt(at + 1)));
                }
            }
            known = letters.toString();
            CAMEL_CASE.put(name, known);
        }
        return known;
    }

    private static boolean isLowerOrDigit(char letter) {
        return letter >= 'a' && letter <= 'z' || letter >= '0' && letter <= '9';
    }

    private Object function(String name, List<Object> args) throws ReflectiveOperationException {
        int dot = name.lastIndexOf('.');
        if (dot >= 0) {
            return members.invoke(type(name.substring(0, dot)), null, name.substring(dot + 1), args);
        }
        Object result = space.project.containsKey(ADAPTER) ? members.invoke(type(ADAPTER), null, name, args) : Members.ABSENT;
        for (int i = 0; i < space.entries.size() && result == Members.ABSENT; i++) {
            result = members.invoke(type(space.entries.get(i)), null, name, args);
        }
        return result;
    }

    private Class<?> type(String name) throws ClassNotFoundException {
        String full = space.loader().fullName(name);
        return Class.forName(full == null ? name : full, false, space.loader());
    }

    private static String read(File file) {
        try (FileInputStream in = new FileInputStream(file)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8).replace("\r\n", "\n").replace('\r', '\n');
        } catch (IOException unreadable) {
            return null;
        }
    }
}
