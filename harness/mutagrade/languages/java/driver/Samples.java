package mutagrade.driver;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes values that should differ from one another, for Equality to try. */
final class Samples {
    /** No two runs of these are in proportion, so fractions and directions that are made of them differ. */
    private static final int[] PRIMES = {2, 3, 5, 7, 11, 13, 17, 19, 23};
    private static final int EACH = 3;
    private static final int MOST_TRIES = 40;

    private final Set<Object> makers;
    private final List<Object> strings;
    private final Map<Class<?>, List<Object>> made = new HashMap<>();

    /** `makers` are what the tests call, each like `shop.Coin.<init>(I)V`. `strings` are the tests' own. */
    Samples(List<Object> makers, List<Object> strings) {
        this.makers = new HashSet<>(makers);
        this.strings = strings;
    }

    /** Objects of a class, made in the ways in which the tests make them, but from other arguments. */
    List<Object> of(Class<?> type) {
        if (!made.containsKey(type)) {
            // A class that is made from its own kind finds this empty list.
            made.put(type, List.of());
            List<Executable> ways = new ArrayList<>(Arrays.asList(type.getDeclaredConstructors()));
            ways.addAll(Arrays.asList(type.getDeclaredMethods()));
            List<Object> objects = new ArrayList<>();
            for (Executable way : ways) {
                if (isMaker(way, type)) {
                    objects.addAll(madeBy(way));
                }
            }
            made.put(type, objects);
        }
        return made.get(type);
    }

    private boolean isMaker(Executable way, Class<?> type) {
        boolean constructs = way instanceof Constructor;
        if (!constructs && !(Modifier.isStatic(way.getModifiers()) && ((Method) way).getReturnType() == type)) {
            return false;
        }
        String signature = MethodType.methodType(constructs ? void.class : type, way.getParameterTypes()).toMethodDescriptorString();
        return makers.contains(type.getName() + "." + (constructs ? "<init>" : way.getName()) + signature) && way.trySetAccessible();
    }

    private List<Object> madeBy(Executable way) {
        List<Object> objects = new ArrayList<>();
        Class<?>[] types = way.getParameterTypes();
        for (int turn = 0; turn < MOST_TRIES && objects.size() < (types.length == 0 ? 1 : EACH); turn++) {
            Object[] arguments = new Object[types.length];
            for (int index = 0; index < types.length; index++) {
                arguments[index] = argument(types[index], turn + index);
            }
            try {
                Object object = way instanceof Method ? ((Method) way).invoke(null, arguments) : ((Constructor<?>) way).newInstance(arguments);
                if (object != null) {
                    objects.add(object);
                }
            } catch (ReflectiveOperationException | IllegalArgumentException refused) {
                // Such arguments are not valid, and others may be.
            }
        }
        return objects;
    }

    private Object argument(Class<?> type, int turn) {
        int number = PRIMES[turn % PRIMES.length];
        String text = strings.isEmpty() ? "a" + turn : (String) strings.get(turn % strings.size());
        Class<?> boxed = MethodType.methodType(type).wrap().returnType();
        List<Object> plain = List.of(number, (long) number, (double) number, (float) number, (short) number, (byte) number,
                (char) ('a' + number), turn % 2 == 0, text, BigInteger.valueOf(number), BigDecimal.valueOf(number),
                new ArrayList<>(List.of(number)), new HashSet<>(Set.of(number)), new HashMap<>(Map.of(text, number)));
        for (Object value : plain) {
            if (boxed.isInstance(value)) {
                return value;
            }
        }
        if (type.isArray()) {
            Object array = Array.newInstance(type.getComponentType(), 1);
            Array.set(array, 0, argument(type.getComponentType(), turn));
            return array;
        }
        List<?> choices = type.isEnum() ? Arrays.asList(type.getEnumConstants()) : of(type);
        return choices.isEmpty() ? null : choices.get(turn % choices.size());
    }

    /** One of the JDK's values, slightly changed. Null for any other value. */
    static Object nearMiss(Object value) {
        if (value.getClass().getClassLoader() != null) {
            return null;
        }
        if (value instanceof Collection) {
            Collection<?> items = (Collection<?>) value;
            Collection<Object> longer = value instanceof Set ? new HashSet<>(items) : new ArrayList<>(items);
            Object first = items.isEmpty() ? null : items.iterator().next();
            longer.add(first == null ? "" : value instanceof Set ? nearMiss(first) : first);
            return longer;
        }
        if (value instanceof Map) {
            Map<Object, Object> larger = new HashMap<>((Map<?, ?>) value);
            larger.put("?", 0);
            return larger;
        }
        if (value instanceof Integer || value instanceof Long) {
            return value instanceof Long ? (Object) ((Long) value + 1) : (Object) ((Integer) value + 1);
        }
        if (value instanceof Double || value instanceof Boolean) {
            return value instanceof Double ? (Object) ((Double) value + 1) : (Object) !(Boolean) value;
        }
        if (value instanceof BigInteger || value instanceof BigDecimal) {
            return value instanceof BigInteger ? ((BigInteger) value).add(BigInteger.ONE) : ((BigDecimal) value).add(BigDecimal.ONE);
        }
        return value instanceof String ? value + "x" : null;
    }
}
