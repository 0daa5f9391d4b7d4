package mutagrade.driver;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Tries whether the work's equals methods tell things apart, on the objects that tests compare.
 *
 * <p>It is used only in a run of its own, in which each assertion first shows its arguments here. An object that
 * equals another must not also equal null, a near miss of the other, or anything that the other does not.
 */
public final class Equality {
    private static final int MOST_DEPTH = 4;
    private static final int MOST_VALUES = 40;
    private static final int MOST_KNOWN = 6;
    /** Later assertions of a test are not tried, so that one that makes thousands still ends in time. */
    private static final int MOST_SHOWN = 600;
    private static volatile Equality current;

    private final Workspace space;
    private final Set<Object> work;
    private final Samples samples;
    /** What the assertion that is being made has shown so far. */
    private final List<Object> compared = new ArrayList<>();
    /** The last few objects of each class that assertions have compared. */
    private final Map<Class<?>, List<Object>> known = new HashMap<>();
    private int shown;
    private volatile String doubt;

    Equality(Workspace space, Set<Object> work, Map<String, Object> probing) {
        this.space = space;
        this.work = work;
        samples = new Samples(Json.list(probing.get("makers")), Json.list(probing.get("strings")));
        current = this;
    }

    /** An argument of an assertion. */
    public static void show(Object value) {
        if (current != null) {
            current.consider(value);
        }
    }

    /** What is shown from now on belongs to another assertion. */
    public static void next() {
        if (current != null) {
            current.forget();
        }
    }

    /** What was found since this was last asked, or null. */
    synchronized String takeDoubt() {
        String found = doubt;
        doubt = null;
        shown = 0;
        forget();
        return found;
    }

    private synchronized void forget() {
        compared.clear();
    }

    private synchronized void consider(Object given) {
        if (++shown > MOST_SHOWN || doubt != null) {
            return;
        }
        List<Object> values = new ArrayList<>();
        try {
            gather(given, values, 0);
        } catch (ReflectiveOperationException | RuntimeException unreadable) {
            // What was gathered so far is still tried.
        }
        for (Object value : values) {
            if (isSuspect(value) && equal(value, null)) {
                note(value, "null");
            } else if (isSuspect(value) && equal(value, new Object())) {
                note(value, "an object of any class");
            }
            for (Object other : compared) {
                if (doubt == null && value != other && (isSuspect(value) || isSuspect(other)) && alike(value, other)) {
                    tryPair(isSuspect(value) ? value : other, isSuspect(value) ? other : value);
                }
            }
        }
        compared.addAll(values.subList(0, Math.max(0, Math.min(values.size(), 2 * MOST_VALUES - compared.size()))));
    }

    /** The two are taken to be equal, and the first one's equals is the work's. */
    private void tryPair(Object suspect, Object other) {
        Object miss = Samples.nearMiss(other);
        if (miss != null && equal(suspect, miss) && !equal(other, miss)) {
            note(suspect, "a value that differs from the expected one");
        }
        for (Class<?> type : List.of(suspect.getClass(), other.getClass())) {
            if (!space.holds(type.getName())) {
                continue;
            }
            List<Object> made = samples.of(type);
            if (!made.isEmpty() && made.stream().allMatch(sample -> alike(suspect, sample))) {
                note(suspect, "every " + type.getSimpleName() + " that it was tried with");
            }
            List<Object> earlier = known.computeIfAbsent(type, unused -> new ArrayList<>());
            for (List<Object> thirds : List.of(made, earlier)) {
                if (thirds.stream().anyMatch(third -> alike(suspect, third) != alike(other, third))) {
                    note(suspect, "two values that differ from each other");
                }
            }
            earlier.add(0, type == suspect.getClass() ? suspect : other);
            earlier.subList(Math.min(earlier.size(), MOST_KNOWN), earlier.size()).clear();
        }
    }

    private void note(Object suspect, String what) {
        String name = suspect.getClass().getName();
        doubt = doubt != null ? doubt : "The equals method of " + name.substring(name.lastIndexOf('.') + 1) + " is also true for " + what + ".";
    }

    /** Adds a value and those inside it. */
    private void gather(Object value, List<Object> values, int depth) throws ReflectiveOperationException {
        if (value == null || depth > MOST_DEPTH || values.size() >= MOST_VALUES) {
            return;
        }
        values.add(value);
        for (Object part : parts(value)) {
            gather(part, values, depth + 1);
        }
    }

    /** None of the work's code is run to find them, as iterating may use up what a test is about to read. */
    private Collection<?> parts(Object value) throws ReflectiveOperationException {
        if (value instanceof Object[]) {
            return Arrays.asList((Object[]) value);
        }
        if (value.getClass().getClassLoader() == null) {
            if (value instanceof Map) {
                return List.of(((Map<?, ?>) value).keySet(), ((Map<?, ?>) value).values());
            }
            Object content = Values.unwrapped(value);
            return value instanceof Collection ? (Collection<?>) value : content == value ? List.of() : Arrays.asList(content);
        }
        List<Object> fields = new ArrayList<>();
        for (Class<?> type = value.getClass(); space.holds(type.getName()); type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive() && field.trySetAccessible()) {
                    fields.add(field.get(value));
                }
            }
        }
        return fields;
    }

    /** Whether the work may decide what it equals. The JDK's views of a collection pass that question on. */
    private boolean isSuspect(Object value) {
        try {
            String owner = value.getClass().getMethod("equals", Object.class).getDeclaringClass().getName();
            return work.contains(owner) || owner.startsWith("java.util.Collections$");
        } catch (NoSuchMethodException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    private static boolean alike(Object first, Object second) {
        return equal(first, second) || equal(second, first);
    }

    private static boolean equal(Object first, Object second) {
        try {
            return first.equals(second);
        } catch (RuntimeException | AssertionError | StackOverflowError refusal) {
            // Many honest methods cast their argument unchecked.
            return false;
        }
    }
}
