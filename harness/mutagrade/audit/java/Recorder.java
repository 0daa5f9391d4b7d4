package mutagrade_audit;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Array;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Prints each call that tests make on the reference. It is compiled with the project, for any Java from 8 on.
 *
 * <p>An object is known by the id of the call that gave it. A call whose arguments cannot be written down is left
 * out, and so is all that follows on the objects that it touched.
 */
public final class Recorder {
    private static final int MOST_CALLS = 20_000;
    private static final int LONGEST_LINE = 20_000;
    private static final int DEEPEST = 20;
    private static final int LOST = -1;
    private static final OutputStream OUT = new FileOutputStream(FileDescriptor.out);
    /** The path of each watched top-level class, by its name. */
    private static final Map<String, String> HOMES = new HashMap<>();
    private static final Map<Object, Integer> OBJECTS = new IdentityHashMap<>();
    private static int depth;
    private static int count;

    static {
        // The homes are put here.
    }

    private final String fields;
    private Object result;
    private String raised = "";

    private Recorder(String fields, Object result) {
        this.fields = fields;
        this.result = result;
    }

    /** Begins a call. The name is empty for a constructor, and the target null for a static method. */
    public static synchronized Recorder enter(Class<?> owner, Object target, String name, Object[] args) {
        if (depth++ > 0 || count >= MOST_CALLS || !isFromATest()) {
            return null;
        }
        try {
            Class<?> type = target == null ? owner : target.getClass();
            String kind = name.isEmpty() ? "new" : target == null ? "function" : "method";
            String called = name.isEmpty() ? type.getSimpleName() : target == null ? type.getSimpleName() + "." + name : name;
            String fields = describe(kind, called, type, declaration(owner, name, args), args);
            return kind.equals("method") ? new Recorder(fields + ",\"target\":" + id(target, 0), null) : new Recorder(fields, target);
        } catch (RuntimeException | ReflectiveOperationException unwritable) {
            OBJECTS.put(target, LOST);
            for (Object argument : args) {
                OBJECTS.replace(argument, LOST);
            }
            return null;
        }
    }

    public static void returns(Recorder call, Object result) {
        if (call != null) {
            call.result = result;
        }
    }

    public static void raises(Recorder call, Throwable thrown) {
        if (call != null) {
            call.raised = thrown.getClass().getName();
        }
    }

    public static synchronized void leave(Recorder call) {
        depth--;
        if (call != null && call.fields.length() < LONGEST_LINE) {
            call.print();
        }
    }

    private void print() {
        if (result != null && home(result.getClass().getName()) != null) {
            OBJECTS.putIfAbsent(result, count);
        }
        String line = "\nmutagrade-call {\"id\":" + count++ + ",\"raised\":" + text(raised) + "," + fields + "}\n";
        try {
            OUT.write(line.getBytes(StandardCharsets.UTF_8));
        } catch (IOException closed) {
            throw new UncheckedIOException(closed);
        }
    }

    /** What a collection calls to find an item is none of the test's doing. */
    private static boolean isFromATest() {
        StackTraceElement[] frames = new Throwable().getStackTrace();
        String caller = frames.length > 3 ? frames[3].getClassName() : "";
        return home(caller) == null && !caller.startsWith("java.util.");
    }

    private static String home(String className) {
        return HOMES.get(className.split("\\$")[0]);
    }

    /** The overload that takes these arguments. */
    private static Executable declaration(Class<?> owner, String name, Object[] args) throws NoSuchMethodException {
        Executable found = null;
        for (Executable each : name.isEmpty() ? owner.getDeclaredConstructors() : owner.getDeclaredMethods()) {
            boolean fits = (name.isEmpty() || each.getName().equals(name)) && each.getParameterCount() == args.length;
            for (int at = 0; fits && at < args.length; at++) {
                Class<?> type = each.getParameterTypes()[at];
                Class<?> boxed = type.isPrimitive() ? Array.get(Array.newInstance(type, 1), 0).getClass() : type;
                fits = args[at] == null ? !type.isPrimitive() : boxed.isInstance(args[at]);
            }
            found = fits && !each.isSynthetic() && found == null ? each : found;
        }
        if (found == null) {
            throw new NoSuchMethodException(name);
        }
        return found;
    }

    private static String describe(String kind, String name, Class<?> type, Executable declared, Object[] args)
            throws ReflectiveOperationException {
        StringJoiner parameters = new StringJoiner(",", "[", "]");
        for (Type parameter : declared.getGenericParameterTypes()) {
            parameters.add(text(parameter.getTypeName()));
        }
        Type returns = declared instanceof Method ? ((Method) declared).getGenericReturnType() : type;
        return "\"kind\":" + text(kind) + ",\"name\":" + text(name) + ",\"owner\":" + text(type.getSimpleName())
                + ",\"home\":" + text(home(type.getName()).toString()) + ",\"source\":" + text(type.getName())
                + ",\"parameters\":" + parameters + ",\"returns\":" + text(returns.getTypeName()) + ",\"args\":" + data(args, 0);
    }

    /** The id of an object. A record, or one whose class declares no constructor, is made when it is first seen. */
    private static int id(Object value, int level) throws ReflectiveOperationException {
        if (!OBJECTS.containsKey(value)) {
            Class<?> type = value.getClass();
            boolean isRecord = type.getSuperclass() != null && type.getSuperclass().getName().equals("java.lang.Record");
            Object[] args = new Object[0];
            for (Field field : isRecord ? type.getDeclaredFields() : new Field[0]) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    field.setAccessible(true);
                    args = Arrays.copyOf(args, args.length + 1);
                    args[args.length - 1] = field.get(value);
                }
            }
            if (level < DEEPEST && !type.isSynthetic() && !type.isAnonymousClass() && !type.isEnum()) {
                new Recorder(describe("new", type.getSimpleName(), type, declaration(type, "", args), args), value).print();
            }
        }
        if (OBJECTS.getOrDefault(value, LOST) == LOST) {
            throw new IllegalArgumentException("No recorded call gave this object.");
        }
        return OBJECTS.get(value);
    }

    private static String data(Object value, int level) throws ReflectiveOperationException {
        if (value == null || value instanceof Boolean || value instanceof Integer || value instanceof Long
                || value instanceof Short || value instanceof Byte) {
            return String.valueOf(value);
        }
        if (value instanceof Double || value instanceof Float) {
            double number = ((Number) value).doubleValue();
            return Double.isFinite(number) ? value.toString() : tagged("float", text(value.toString()));
        }
        if (value instanceof String || value instanceof Character || value instanceof Enum) {
            return text(value instanceof Enum ? ((Enum<?>) value).name() : value.toString());
        }
        if (value instanceof BigInteger) {
            return tagged("int", text(((BigInteger) value).toString(16)));
        }
        if (value instanceof BigDecimal || value instanceof LocalDate || value instanceof LocalDateTime || value instanceof Instant) {
            String kind = value instanceof BigDecimal ? "decimal" : value instanceof LocalDate ? "date" : "datetime";
            return tagged(kind, text(value.toString()));
        }
        boolean isCollection = value instanceof Collection || value instanceof Map || value.getClass().isArray();
        if (!isCollection || level >= DEEPEST || home(value.getClass().getName()) != null) {
            return "{\"$ref\":" + id(value, level) + "}";
        }
        Object array = value instanceof Map ? ((Map<?, ?>) value).entrySet().toArray()
                : value instanceof Collection ? ((Collection<?>) value).toArray() : value;
        StringJoiner items = new StringJoiner(",", "[", "]");
        for (int at = 0; at < Array.getLength(array); at++) {
            Object item = Array.get(array, at);
            Map.Entry<?, ?> entry = value instanceof Map ? (Map.Entry<?, ?>) item : null;
            items.add(data(entry == null ? item : new Object[] {entry.getKey(), entry.getValue()}, level + 1));
        }
        return value instanceof Map ? tagged("map", items.toString()) : value instanceof Set ? tagged("set", items.toString()) : items.toString();
    }

    private static String tagged(String kind, String content) {
        return "{\"$\":\"" + kind + "\",\"v\":" + content + "}";
    }

    private static String text(String plain) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char letter : plain.toCharArray()) {
            boolean isSafe = letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
            quoted.append(isSafe ? String.valueOf(letter) : String.format("\\u%04x", (int) letter));
        }
        return quoted.append('"').toString();
    }
}
