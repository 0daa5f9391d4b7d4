import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns rows into four letters and scores into pairs, as the Python API has them. */
public final class Adapter {
    private static final int PEGS = 4;
    /** What MM.getSecretCode() answers. The real secret never enters this process. */
    private static final String STAND_IN = "BBBB";

    // Looking a member up costs far more than calling it, and one check makes 50,000 calls.
    private static final Map<String, Class<?>> classes = new HashMap<>();
    private static final Map<String, Method> methods = new HashMap<>();

    private Adapter() {
    }

    public static List<String> createRows(int count) throws Throwable {
        Method create = method("MMRow", "create");
        List<String> rows = new ArrayList<>();
        while (rows.size() < count) {
            rows.add(letters(invoke(create, null)));
        }
        return rows;
    }

    public static List<Object> getScore(String guess, String secret) throws Throwable {
        return score(row(guess), row(secret));
    }

    public static List<List<Object>> scoreTwice(String guess, String secret) throws Throwable {
        Object guessRow = row(guess);
        Object secretRow = row(secret);
        return Arrays.asList(score(guessRow, secretRow), score(guessRow, secretRow));
    }

    /** Lays out a game so far, given as [[row, [black, white]], ...], and asks for the next row. */
    public static String guess(List<Object> history) throws Throwable {
        invoke(method("MM", "newGame", type("MMRow")), null, row(STAND_IN));
        Method put = method("MM", "put", type("MMRow"), type("MMScore"));
        Constructor<?> newScore = type("MMScore").getDeclaredConstructor(int.class, int.class);
        for (Object item : history) {
            List<?> turn = (List<?>) item;
            List<?> pins = (List<?>) turn.get(1);
            Object score = construct(newScore, ((Number) pins.get(0)).intValue(), ((Number) pins.get(1)).intValue());
            invoke(put, null, row((String) turn.get(0)), score);
        }
        return letters(invoke(method("MMGuesser", "guess"), null));
    }

    private static List<Object> score(Object guess, Object secret) throws Throwable {
        Object score = invoke(method("MMRow", "getScore", type("MMRow")), guess, secret);
        if (score == null) {
            return null;
        }
        return List.of(invoke(method("MMScore", "getExact"), score), invoke(method("MMScore", "getColor"), score));
    }

    private static Object row(String letters) throws Throwable {
        Object row = construct(type("MMRow").getDeclaredConstructor());
        Method setPeg = method("MMRow", "setPeg", type("MMPeg"), int.class);
        for (int place = 0; place < PEGS; place++) {
            invoke(setPeg, row, peg(letters.charAt(place)), place);
        }
        return row;
    }

    private static Object peg(char letter) throws ReflectiveOperationException {
        for (Object peg : type("MMPeg").getEnumConstants()) {
            if (letter(peg) == letter) {
                return peg;
            }
        }
        throw new NoSuchFieldException("MMPeg has no colour that begins with " + letter);
    }

    private static String letters(Object row) throws Throwable {
        if (row == null) {
            return null;
        }
        Method getPeg = method("MMRow", "getPeg", int.class);
        StringBuilder letters = new StringBuilder();
        for (int place = 0; place < PEGS; place++) {
            letters.append(letter(invoke(getPeg, row, place)));
        }
        return letters.toString();
    }

    private static char letter(Object peg) {
        return peg == null ? '?' : ((Enum<?>) peg).name().charAt(0);
    }

    private static Class<?> type(String name) throws ClassNotFoundException {
        if (!classes.containsKey(name)) {
            classes.put(name, Class.forName("comp1110.ass1." + name));
        }
        return classes.get(name);
    }

    /** The adapter uses one overload of each name, so the name is enough of a key. */
    private static Method method(String owner, String name, Class<?>... parameters)
            throws ReflectiveOperationException {
        String key = owner.concat(name);
        if (!methods.containsKey(key)) {
            Method method = type(owner).getDeclaredMethod(name, parameters);
            method.setAccessible(true);
            methods.put(key, method);
        }
        return methods.get(key);
    }

    private static Object invoke(Method method, Object target, Object... args) throws Throwable {
        if (target == null && !Modifier.isStatic(method.getModifiers())) {
            throw new NoSuchMethodException(
                    method.getDeclaringClass().getSimpleName() + "." + method.getName() + " must be static");
        }
        try {
            return method.invoke(target, args);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }

    private static Object construct(Constructor<?> constructor, Object... args) throws Throwable {
        constructor.setAccessible(true);
        try {
            return constructor.newInstance(args);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }
}
