package mutagrade.driver;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;

/** Serves Python's special methods, which checks use for operators too, with the methods that Java has for them. */
final class Specials {
    /** The methods that may serve each, in the order in which they are tried. Transcripts spell the first. */
    private static final Map<String, Object> METHODS = Json.object(
            "__str__", "toString", "__repr__", "toString", "__hash__", "hashCode",
            "__len__", "size length", "__contains__", "contains containsKey",
            "__getitem__", "get charAt", "__setitem__", "put set", "__delitem__", "remove",
            "__iter__", "iterator", "__reversed__", "descendingIterator", "__next__", "next",
            "__add__", "add plus", "__sub__", "subtract minus", "__mul__", "multiply times",
            "__truediv__", "divide dividedBy", "__floordiv__", "floorDiv divide", "__mod__", "mod remainder",
            "__pow__", "pow", "__neg__", "negate negated", "__abs__", "abs",
            "__and__", "and", "__or__", "or", "__xor__", "xor", "__invert__", "not",
            "__lshift__", "shiftLeft", "__rshift__", "shiftRight",
            "__int__", "intValue", "__float__", "doubleValue");

    private final Members members;
    private final Arguments arguments;

    Specials(Members members, Arguments arguments) {
        this.members = members;
        this.arguments = arguments;
    }

    /** The name of the Java method that is missed when nothing serves a special method. */
    static String missed(String special) {
        if (List.of("__lt__", "__le__", "__gt__", "__ge__").contains(special)) {
            return "compareTo";
        }
        if (special.equals("__call__")) {
            return "apply";
        }
        return ((String) METHODS.getOrDefault(special, special)).split(" ")[0];
    }

    Object invoke(Object target, String name, List<Object> args) throws ReflectiveOperationException {
        switch (name) {
            case "__eq__":
            case "__ne__":
                // This is the equals that collections call, and no overload of it.
                Object[] other = args.size() == 1 ? arguments.fit(args, new Class<?>[] {Object.class}) : null;
                return other == null ? Members.ABSENT : (Object) (target.equals(other[0]) == name.equals("__eq__"));
            case "__lt__":
            case "__le__":
            case "__gt__":
            case "__ge__":
                Object order = first(target, "compareTo", args);
                return order instanceof Integer ? (Object) holds(name, (Integer) order) : Members.ABSENT;
            case "__bool__":
                return isTrue(target);
            case "__call__":
                Method method = soleMethod(target.getClass());
                return method == null ? Members.ABSENT : first(target, method.getName(), args);
            case "__setitem__":
            case "__delitem__":
                // What was there before is no part of the operator.
                return first(target, (String) METHODS.get(name), args) == Members.ABSENT ? Members.ABSENT : Members.VOID;
            default:
                if (target.getClass().isArray()) {
                    return ofArray(target, name, args);
                }
                return first(target, (String) METHODS.getOrDefault(name, name), args);
        }
    }

    /** The one abstract method of a functional interface, or of the first that a class implements, or null. */
    static Method soleMethod(Class<?> type) {
        Method sole = null;
        if (!type.isInterface()) {
            for (Class<?> implemented : type.getInterfaces()) {
                sole = sole == null ? soleMethod(implemented) : sole;
            }
            return sole == null && type.getSuperclass() != null ? soleMethod(type.getSuperclass()) : sole;
        }
        for (Method method : type.getMethods()) {
            // Comparator declares equals again.
            if (Modifier.isAbstract(method.getModifiers()) && !List.of("equals", "hashCode", "toString").contains(method.getName())) {
                if (sole != null && !sole.getName().equals(method.getName())) {
                    return null;
                }
                sole = method;
            }
        }
        return sole;
    }

    private static boolean holds(String comparison, int order) {
        return order == 0 ? comparison.endsWith("e__") : order < 0 == comparison.startsWith("__l");
    }

    private boolean isTrue(Object target) throws ReflectiveOperationException {
        Object empty = first(target, "isEmpty", List.of());
        if (empty instanceof Boolean) {
            return !(Boolean) empty;
        }
        return !Integer.valueOf(0).equals(invoke(target, "__len__", List.of()));
    }

    private static Object ofArray(Object array, String name, List<Object> args) {
        if (name.equals("__getitem__") && args.size() == 1 && args.get(0) instanceof Long) {
            return Array.get(array, ((Long) args.get(0)).intValue());
        }
        return name.equals("__len__") ? (Object) Array.getLength(array) : Members.ABSENT;
    }

    private Object first(Object target, String names, List<Object> args) throws ReflectiveOperationException {
        for (String name : names.split(" ")) {
            Object result = members.invoke(target.getClass(), target, name, args);
            if (result != Members.ABSENT) {
                return result;
            }
        }
        return Members.ABSENT;
    }
}
