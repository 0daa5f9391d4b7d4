package mutagrade.driver;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes the calls that checks ask for, by reflection, on one loading of the student's classes. */
final class Calls {
    static final String ADAPTER = "Adapter";
    private static final Object VOID = Json.object("$", "void");
    private static final Object ABSENT = new Object();
    private static final Map<String, String> CAMEL_CASE = new HashMap<>();
    /** Of several overloads that fit, those whose parameters come early here are taken, as javac would. */
    private static final List<Class<?>> PREFERRED = List.of(int.class, boolean.class, String.class, long.class, double.class);

    private final Workspace space;
    private final Map<Long, Object> objects = new HashMap<>();
    private final Arguments arguments = new Arguments(objects);
    private final Map<Class<?>, Map<String, List<Executable>>> members = new HashMap<>();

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
            return VOID;
        }
        if (kind.equals("read")) {
            return read(new File(space.root, name));
        }
        name = kind.equals("new") ? name : camelCase(name);
        Object target = objects.get(call.get(4));
        Object result = ABSENT;
        if (target != null) {
            result = invoke(target.getClass(), target, name, args);
        } else if (kind.equals("new")) {
            result = invoke(type(name), null, "", args);
        } else if (kind.equals("function")) {
            result = function(name, args);
        }
        if (result == ABSENT) {
            return Json.object("$", "missing", "name", name);
        }
        if (result == VOID) {
            return VOID;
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
            return invoke(type(name.substring(0, dot)), null, name.substring(dot + 1), args);
        }
        Object result = space.project.containsKey(ADAPTER) ? invoke(type(ADAPTER), null, name, args) : ABSENT;
        for (int i = 0; i < space.entries.size() && result == ABSENT; i++) {
            result = invoke(type(space.entries.get(i)), null, name, args);
        }
        return result;
    }

    private Class<?> type(String name) throws ClassNotFoundException {
        String full = space.loader().fullName(name);
        return Class.forName(full == null ? name : full, false, space.loader());
    }

    /** Calls a method, or a constructor if the name is empty, or reads a field. */
    private Object invoke(Class<?> type, Object target, String name, List<Object> args) throws ReflectiveOperationException {
        for (Executable member : named(type, name)) {
            boolean reachable = target != null || name.isEmpty() || Modifier.isStatic(member.getModifiers());
            Object[] fitted = reachable && member.getParameterCount() == args.size()
                    ? arguments.fit(args, member.getGenericParameterTypes()) : null;
            if (fitted == null) {
                continue;
            }
            if (member instanceof Constructor) {
                return ((Constructor<?>) member).newInstance(fitted);
            }
            Object result = ((Method) member).invoke(target, fitted);
            return ((Method) member).getReturnType() == void.class ? VOID : result;
        }
        for (Field field : args.isEmpty() ? type.getDeclaredFields() : new Field[0]) {
            boolean reachable = target != null || Modifier.isStatic(field.getModifiers());
            if (field.getName().equals(name) && reachable && !Modifier.isPrivate(field.getModifiers()) && field.trySetAccessible()) {
                return field.get(target);
            }
        }
        return ABSENT;
    }

    private List<Executable> named(Class<?> type, String name) {
        Map<String, List<Executable>> byName = members.get(type);
        if (byName == null) {
            byName = new HashMap<>();
            members.put(type, byName);
        }
        List<Executable> found = byName.get(name);
        if (found == null) {
            found = new ArrayList<>();
            for (Class<?> owner = type; owner != null && owner != Object.class; owner = owner.getSuperclass()) {
                add(name.isEmpty() ? type.getDeclaredConstructors() : owner.getDeclaredMethods(), name, found);
            }
            if (found.isEmpty()) {
                add(type.getMethods(), name, found);
            }
            byName.put(name, found);
        }
        return found;
    }

    private static void add(Executable[] candidates, String name, List<Executable> found) {
        for (Executable member : candidates) {
            if ((member instanceof Constructor || member.getName().equals(name)) && member.trySetAccessible()) {
                int place = 0;
                while (place < found.size() && rank(found.get(place)) <= rank(member)) {
                    place++;
                }
                found.add(place, member);
            }
        }
    }

    private static int rank(Executable member) {
        int rank = Modifier.isPrivate(member.getModifiers()) ? 100 : 0;
        for (Class<?> type : member.getParameterTypes()) {
            rank += PREFERRED.contains(type) ? PREFERRED.indexOf(type) : PREFERRED.size() + (type == Object.class ? 1 : 0);
        }
        return rank;
    }

    private static String read(File file) {
        try (FileInputStream in = new FileInputStream(file)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8).replace("\r\n", "\n").replace('\r', '\n');
        } catch (IOException unreadable) {
            return null;
        }
    }
}
