package mutagrade.driver;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the method, constructor or field that a call means, and uses it. */
final class Members {
    /** What a void method gives. */
    static final Object VOID = Json.object("$", "void");
    /** What a call gives if no member fits it. */
    static final Object ABSENT = new Object();
    /** Of several overloads that fit, those whose parameters come early here are taken, as javac would. */
    private static final List<Class<?>> PREFERRED = List.of(int.class, boolean.class, String.class, long.class,
            BigInteger.class, double.class, Integer.class, Long.class, Double.class, List.class);

    private final Arguments arguments;
    private final Map<Class<?>, Map<String, List<Executable>>> known = new HashMap<>();
    /** What is told of each call's arguments, if anything is. */
    private final Effects effects;
    private Type returned;

    Members(Arguments arguments, Effects effects) {
        this.arguments = arguments;
        this.effects = effects;
    }

    /** Calls a method, or a constructor if the name is empty, or reads a field. */
    Object invoke(Class<?> type, Object target, String name, List<Object> args) throws ReflectiveOperationException {
        returned = null;
        List<Executable> candidates = named(type, name);
        for (Executable member : candidates) {
            if (member.getParameterCount() == args.size() && reachable(member, target)) {
                Object[] fitted = arguments.fit(args, member.getGenericParameterTypes());
                if (fitted != null) {
                    watch(fitted);
                    return use(member, target, fitted);
                }
            }
        }
        for (Executable member : candidates) {
            int fixed = member.getParameterCount() - 1;
            if (member.isVarArgs() && fixed <= args.size() && reachable(member, target)) {
                List<Object> gathered = new ArrayList<>(args.subList(0, fixed));
                gathered.add(args.subList(fixed, args.size()));
                Object[] fitted = arguments.fit(gathered, member.getGenericParameterTypes());
                if (fitted != null) {
                    watch(spread(fitted, args.size()));
                    return use(member, target, fitted);
                }
            }
        }
        return args.isEmpty() ? field(type, target, name) : ABSENT;
    }

    /** The declared type of the last call's result, or null if it was no method's. */
    Type returned() {
        return returned;
    }

    /** Whether a static method of this name takes so many arguments. */
    boolean hasFunction(Class<?> type, String name, int count) {
        for (Executable member : named(type, name)) {
            if (reachable(member, null) && (member.getParameterCount() == count || member.isVarArgs())) {
                return true;
            }
        }
        return false;
    }

    private void watch(Object[] passed) throws ReflectiveOperationException {
        if (effects != null) {
            effects.watch(passed);
        }
    }

    private static Object[] spread(Object[] fitted, int count) {
        int fixed = fitted.length - 1;
        Object[] each = Arrays.copyOf(fitted, count);
        for (int i = fixed; i < count; i++) {
            each[i] = Array.get(fitted[fixed], i - fixed);
        }
        return each;
    }

    private static boolean reachable(Executable member, Object target) {
        return target != null || member instanceof Constructor || Modifier.isStatic(member.getModifiers());
    }

    private Object use(Executable member, Object target, Object[] fitted) throws ReflectiveOperationException {
        if (member instanceof Constructor) {
            return ((Constructor<?>) member).newInstance(fitted);
        }
        Object result = ((Method) member).invoke(target, fitted);
        returned = ((Method) member).getGenericReturnType();
        return returned == void.class ? VOID : result;
    }

    private static Object field(Class<?> type, Object target, String name) throws IllegalAccessException {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                boolean reachable = target != null || Modifier.isStatic(field.getModifiers());
                if (field.getName().equals(name) && reachable && !Modifier.isPrivate(field.getModifiers()) && field.trySetAccessible()) {
                    return field.get(target);
                }
            }
        }
        return ABSENT;
    }

    /** The members of this name, in the order in which they are tried. */
    private List<Executable> named(Class<?> type, String name) {
        Map<String, List<Executable>> byName = known.get(type);
        if (byName == null) {
            byName = new HashMap<>();
            known.put(type, byName);
        }
        List<Executable> found = byName.get(name);
        if (found == null) {
            found = new ArrayList<>();
            if (name.isEmpty()) {
                for (Executable constructor : type.getDeclaredConstructors()) {
                    add(constructor, found);
                }
            } else {
                addMethods(type, name, found);
            }
            byName.put(name, found);
        }
        return found;
    }

    /** The JDK's hidden classes, such as a list's iterator, can be called only through the types above them. */
    private static void addMethods(Class<?> type, String name, List<Executable> found) {
        boolean ofJdk = type.getModule().isNamed();
        // A lambda's own method has lost the types of its parameters.
        boolean hidden = type.isSynthetic() || ofJdk && !Modifier.isPublic(type.getModifiers());
        for (Method method : hidden ? new Method[0] : type.getDeclaredMethods()) {
            if (method.getName().equals(name) && (!ofJdk || Modifier.isPublic(method.getModifiers()))) {
                add(method, found);
            }
        }
        if (type.getSuperclass() != null) {
            addMethods(type.getSuperclass(), name, found);
        }
        for (Class<?> implemented : type.getInterfaces()) {
            addMethods(implemented, name, found);
        }
    }

    private static void add(Executable member, List<Executable> found) {
        if (member.trySetAccessible()) {
            int place = 0;
            while (place < found.size() && !precedes(member, found.get(place))) {
                place++;
            }
            found.add(place, member);
        }
    }

    private static boolean precedes(Executable member, Executable other) {
        if (rank(member) != rank(other)) {
            return rank(member) < rank(other);
        }
        return accepts(other, member) && !accepts(member, other);
    }

    /** Whether the first takes all the arguments that the second does. */
    private static boolean accepts(Executable general, Executable specific) {
        Class<?>[] wide = general.getParameterTypes();
        Class<?>[] narrow = specific.getParameterTypes();
        boolean accepts = wide.length == narrow.length;
        for (int i = 0; accepts && i < wide.length; i++) {
            accepts = wide[i].isAssignableFrom(narrow[i]);
        }
        return accepts;
    }

    private static int rank(Executable member) {
        int rank = Modifier.isPrivate(member.getModifiers()) ? 1000 : 0;
        for (Class<?> declared : member.getParameterTypes()) {
            Class<?> type = declared;
            // An array comes after a List, and among arrays the items decide.
            for (; type.isArray(); type = type.getComponentType()) {
                rank += PREFERRED.size();
            }
            rank += PREFERRED.contains(type) ? PREFERRED.indexOf(type) : PREFERRED.size();
            rank += declared == Object.class ? 100 : 0;
        }
        return rank;
    }
}
