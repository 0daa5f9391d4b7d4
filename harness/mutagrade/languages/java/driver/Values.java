package mutagrade.driver;

import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;

/** Turns what student code returns or throws into the protocol's JSON. It leaves objects untouched: see Reading. */
class Values {
    private static final int MAX_DEPTH = 30;
    /** The JVM records no more frames than this. */
    private static final int FULL_TRACE = 1024;
    private static final int MANY_THREADS = 100;
    private static final String JVM_OUT_OF_MEMORY = "(?s)(Java heap space|Metaspace|GC overhead|Requested array size).*";

    private final Map<Long, Object> objects;
    /** The values that hold the one being written. */
    private final List<Object> path = new ArrayList<>();

    Values(Map<Long, Object> objects) {
        this.objects = objects;
    }

    static Map<String, Object> tagged(String kind, Object content) {
        return Json.object("$", kind, "v", content);
    }

    /** Whether a class came with the code, and not with the JDK or a library. */
    static boolean isOwn(Class<?> type) {
        return type.getClassLoader() instanceof Loader;
    }

    final Object write(Object value) throws ReflectiveOperationException {
        if (value == null || value instanceof Boolean || value instanceof String || value instanceof Integer
                || value instanceof Long || value instanceof Short || value instanceof Byte) {
            return value;
        }
        if (value instanceof Double || value instanceof Float) {
            double number = value instanceof Double ? (Double) value : Double.parseDouble(value.toString());
            return Double.isFinite(number) ? (Object) number : tagged("float", Double.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf");
        }
        if (value instanceof Character) {
            return value.toString();
        }
        if (value instanceof Enum) {
            return ((Enum<?>) value).name();
        }
        if (value instanceof Number && value.getClass() == BigInteger.class) {
            BigInteger number = (BigInteger) value;
            return number.bitLength() < Long.SIZE ? (Object) number.longValue() : tagged("int", number.toString(16));
        }
        boolean endless = path.size() >= MAX_DEPTH;
        for (int i = 0; i < path.size(); i++) {
            endless |= path.get(i) == value;
        }
        if (endless) {
            return remote(value);
        }
        path.add(value);
        try {
            return compound(value);
        } finally {
            path.remove(path.size() - 1);
        }
    }

    /** Writes a value that may hold others. */
    Object compound(Object value) throws ReflectiveOperationException {
        if (value.getClass().isArray()) {
            return items(value);
        }
        if (value instanceof Collection || value instanceof Map) {
            Object content = value instanceof Map ? members((Map<?, ?>) value) : collection((Collection<?>) value);
            if (!isOwn(value.getClass())) {
                return content;
            }
            Map<String, Object> remote = remote(value);
            remote.put("v", content);
            return remote;
        }
        Object content = unwrapped(value);
        return content == value ? object(value) : write(content);
    }

    /** Writes a value that is no collection. */
    Object object(Object value) throws ReflectiveOperationException {
        Map<String, Object> remote = remote(value);
        if (Reading.isReadable(value)) {
            remote.put("readable", true);
        }
        return remote;
    }

    /** Keeps an object, and names it. */
    Map<String, Object> remote(Object value) {
        // Calls have the ids from 0 upwards.
        long id = -1 - objects.size();
        objects.put(id, value);
        return Json.object("$", "object", "id", id, "type", typeName(value.getClass()));
    }

    /** A lambda, an anonymous class or a class inside one of the JDK's goes by the name of what it implements. */
    private static String typeName(Class<?> type) {
        if (type.isSynthetic() || type.isAnonymousClass() || !isOwn(type) && type.isMemberClass() && type.getInterfaces().length > 0) {
            return (type.getInterfaces().length > 0 ? type.getInterfaces()[0] : type.getSuperclass()).getSimpleName();
        }
        return type.getSimpleName();
    }

    /** The content of any kind of Optional, or null if it has none. Any other value is given back. */
    static Object unwrapped(Object value) {
        if (value == null || !value.getClass().getName().startsWith("java.util.Optional")) {
            return value;
        }
        if (value instanceof OptionalInt) {
            return ((OptionalInt) value).isPresent() ? ((OptionalInt) value).getAsInt() : null;
        }
        if (value instanceof OptionalLong) {
            return ((OptionalLong) value).isPresent() ? ((OptionalLong) value).getAsLong() : null;
        }
        if (value instanceof OptionalDouble) {
            return ((OptionalDouble) value).isPresent() ? ((OptionalDouble) value).getAsDouble() : null;
        }
        return ((Optional<?>) value).orElse(null);
    }

    private Object collection(Collection<?> value) throws ReflectiveOperationException {
        List<Object> items = items(value.toArray());
        if (!(value instanceof Set)) {
            return items;
        }
        return tagged("set", SetItem.sorted(items));
    }

    private List<Object> items(Object array) throws ReflectiveOperationException {
        int length = Array.getLength(array);
        List<Object> items = new ArrayList<>(length);
        for (int i = 0; i < length; i++) {
            items.add(write(Array.get(array, i)));
        }
        return items;
    }

    private Object members(Map<?, ?> map) throws ReflectiveOperationException {
        List<Object> pairs = new ArrayList<>();
        Map<String, Object> named = Json.object();
        for (Map.Entry<?, ?> member : map.entrySet()) {
            Object key = write(member.getKey());
            Object item = write(member.getValue());
            pairs.add(Arrays.asList(key, item));
            if (key instanceof String && !((String) key).startsWith("$")) {
                named.put((String) key, item);
            }
        }
        return named.size() == pairs.size() ? named : tagged("map", pairs);
    }

    /** An exception, with the student's innermost line that it passed through. */
    static Map<String, Object> raised(Throwable thrown, Workspace space) {
        Throwable error = thrown;
        while ((error instanceof InvocationTargetException || error instanceof ExceptionInInitializerError)
                && error.getCause() != null) {
            error = error.getCause();
        }
        String place = "";
        for (StackTraceElement frame : error.getStackTrace()) {
            if (space.isStudents(frame.getClassName())) {
                place = frame.getFileName() + ", line " + frame.getLineNumber();
                break;
            }
        }
        List<Object> types = new ArrayList<>();
        for (Class<?> type = error.getClass(); type != Object.class; type = type.getSuperclass()) {
            types.add(type.getSimpleName());
        }
        String message = error.getMessage() == null ? "" : error.getMessage();
        message = message.substring(0, Math.min(message.length(), 500));
        String thrower = error.getStackTrace().length > 0 ? error.getStackTrace()[0].getClassName() : "";
        return Json.object("$", "raised", "types", types, "message", message, "place", place,
                "limit", limit(error, message, space), "from_version", space.holds(thrower) && !space.isStudents(thrower));
    }

    /** Which of the sandbox's rules the exception stands for, if any. */
    private static String limit(Throwable error, String message, Workspace space) {
        StackTraceElement[] frames = error.getStackTrace();
        String thrower = frames.length > 0 ? frames[0].getClassName() : "";
        // Code may throw any of these on purpose, as when a specified stack is full.
        boolean fromCode = space.holds(thrower);
        if (error instanceof OutOfMemoryError && (!fromCode || message.matches(JVM_OUT_OF_MEMORY))) {
            // A thread is also refused when its stack does not fit in memory.
            return message.contains("native thread") && Threads.all().size() > MANY_THREADS ? "threads" : "memory";
        }
        if (error instanceof StackOverflowError && (!fromCode || frames.length >= FULL_TRACE)) {
            return "recursion";
        }
        if (!fromCode && message.contains("Cannot run program") && message.matches("(?s).*error[=:] ?87.*")) {
            return "processes";
        }
        if (!fromCode && error instanceof IOException && message.contains("File too large")) {
            return "disk";
        }
        boolean scanning = thrower.equals("java.util.Scanner") && error.getClass() == NoSuchElementException.class;
        return scanning && Console.inputRanOut() ? "input" : "";
    }
}
