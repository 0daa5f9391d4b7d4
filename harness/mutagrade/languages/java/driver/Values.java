package mutagrade.driver;

import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;

/** Turns what student code returns or throws into plain data. */
final class Values {
    private static final int MAX_DEPTH = 20;
    /** The JVM records no more frames than this. */
    private static final int FULL_TRACE = 1024;
    private static final String JVM_OUT_OF_MEMORY = "(?s)(Java heap space|Metaspace|GC overhead|Requested array size).*";

    private Values() { }

    static Object plain(Object value, Map<Long, Object> objects, int depth) {
        if (value == null || value instanceof Boolean || value instanceof String || value instanceof Integer
                || value instanceof Long || value instanceof Short || value instanceof Byte) {
            return value;
        }
        if (value instanceof Double || value instanceof Float) {
            double number = Double.parseDouble(value.toString());
            return Double.isFinite(number) ? (Object) number : Double.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf";
        }
        if (value instanceof Character) {
            return value.toString();
        }
        if (value instanceof Enum) {
            return ((Enum<?>) value).name();
        }
        if (value instanceof Optional) {
            return plain(((Optional<?>) value).orElse(null), objects, depth + 1);
        }
        if (depth < MAX_DEPTH && (value instanceof Collection || value.getClass().isArray())) {
            return items(value, objects, depth + 1);
        }
        if (depth < MAX_DEPTH && value instanceof Map) {
            Map<String, Object> members = Json.object();
            for (Map.Entry<?, ?> member : ((Map<?, ?>) value).entrySet()) {
                members.put(String.valueOf(member.getKey()), plain(member.getValue(), objects, depth + 1));
            }
            if (!members.containsKey("$")) {
                return members;
            }
        }
        // Calls have the ids from 0 upwards.
        long id = -1 - objects.size();
        objects.put(id, value);
        return Json.object("$", "object", "id", id, "type", value.getClass().getSimpleName());
    }

    private static List<Object> items(Object value, Map<Long, Object> objects, int depth) {
        Object array = value instanceof Collection ? ((Collection<?>) value).toArray() : value;
        List<Object> items = new ArrayList<>();
        for (int i = 0; i < Array.getLength(array); i++) {
            items.add(plain(Array.get(array, i), objects, depth));
        }
        if (value instanceof Set) {
            items.sort(Comparator.comparingDouble((Object item) -> item instanceof Number ? ((Number) item).doubleValue() : 0)
                    .thenComparing(String::valueOf));
        }
        return items;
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
        return Json.object("$", "raised", "types", types, "message", message, "place", place, "limit", limit(error, message, space));
    }

    /** Which of the sandbox's rules the exception stands for, if any. */
    private static String limit(Throwable error, String message, Workspace space) {
        StackTraceElement[] frames = error.getStackTrace();
        String thrower = frames.length > 0 ? frames[0].getClassName() : "";
        // Code may throw any of these on purpose, as when a specified stack is full.
        boolean fromCode = space.holds(thrower);
        if (error instanceof OutOfMemoryError && (!fromCode || message.matches(JVM_OUT_OF_MEMORY))) {
            return message.contains("native thread") ? "threads" : "memory";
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
