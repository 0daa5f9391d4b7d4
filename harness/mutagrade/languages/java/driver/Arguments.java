package mutagrade.driver;

import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** Fits the arguments of a call, in the protocol's JSON, to a method's parameter types. */
final class Arguments {
    /** Stands for a value that does not fit. */
    static final Object MISFIT = new Object();

    /** An argument that is a Java object already. */
    static final class Live {
        private final Object object;

        Live(Object object) {
            this.object = object;
        }
    }

    final Types types = new Types();
    private final Workspace space;
    private final Map<Long, Object> objects;
    private final Effects effects;

    Arguments(Workspace space, Map<Long, Object> objects, Effects effects) {
        this.space = space;
        this.objects = objects;
        this.effects = effects;
    }

    /** The arguments for these parameters, or null if one does not fit. */
    Object[] fit(List<Object> values, Type[] parameters) throws ReflectiveOperationException {
        Object[] fitted = new Object[parameters.length];
        for (int i = 0; i < parameters.length; i++) {
            fitted[i] = fit(values.get(i), parameters[i]);
            if (fitted[i] == MISFIT) {
                return null;
            }
        }
        return fitted;
    }

    Object fit(Object value, Type parameter) throws ReflectiveOperationException {
        Type declared = types.resolved(parameter);
        Class<?> type = Types.raw(declared);
        if (value instanceof Map && Json.map(value).containsKey("$ref")) {
            Object object = objects.get(Json.map(value).get("$ref"));
            effects.cameAs(object, value);
            return live(object, declared);
        }
        if (value instanceof Live) {
            return live(((Live) value).object, declared);
        }
        if (isOptional(type)) {
            return optional(value, declared);
        }
        if (value == null) {
            return type.isPrimitive() ? MISFIT : null;
        }
        if (value instanceof Number) {
            return number((Number) value, type);
        }
        if (value instanceof Boolean) {
            return type == boolean.class || type.isInstance(value) ? value : MISFIT;
        }
        if (value instanceof String) {
            return text((String) value, type);
        }
        if (value instanceof List) {
            return new Containers(this).items("list", Json.list(value), declared);
        }
        Map<String, Object> members = Json.map(value);
        if (members.containsKey("$tuple")) {
            return fit(members.get("$tuple"), declared);
        }
        if (members.containsKey("$")) {
            return tagged(members, declared);
        }
        List<Object> pairs = new ArrayList<>();
        for (Map.Entry<String, Object> member : members.entrySet()) {
            pairs.add(Arrays.asList(member.getKey(), member.getValue()));
        }
        return new Containers(this).map(pairs, declared);
    }

    private Object tagged(Map<String, Object> value, Type declared) throws ReflectiveOperationException {
        Class<?> type = Types.raw(declared);
        String kind = (String) value.get("$");
        Object content = value.get("v");
        switch (kind) {
            case "int":
                return number(new BigInteger((String) content, 16), type);
            case "float":
                return number(content.equals("nan") ? Double.NaN : content.equals("inf") ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY, type);
            case "decimal":
                boolean finite = !((String) content).matches(".*(NaN|Inf).*");
                return finite && type.isAssignableFrom(BigDecimal.class) ? new BigDecimal((String) content) : MISFIT;
            case "bytes":
            case "bytearray":
                return type.isAssignableFrom(byte[].class) ? bytes((String) content) : MISFIT;
            case "date":
            case "time":
            case "datetime":
            case "duration":
                return Times.fit(kind, (String) content, type);
            case "set":
            case "frozenset":
            case "iterator":
                return new Containers(this).items(kind, Json.list(content), declared);
            case "array":
                return fit(content, declared);
            case "map":
                return new Containers(this).map(Json.list(content), declared);
            case "record":
                return constructed((String) value.get("type"), Json.map(content), type);
            case "function":
                return Functions.fit((String) content, declared, space, this);
            default:
                return MISFIT;
        }
    }

    /** An object is converted only as a plain value would be, since the code may rely on which object it is. */
    private Object live(Object object, Type declared) throws ReflectiveOperationException {
        if (Types.raw(declared).isInstance(object)) {
            return object;
        }
        if (isOptional(Types.raw(declared))) {
            return optional(new Live(Values.unwrapped(object)), declared);
        }
        if (object == null || object instanceof Boolean || object instanceof String
                || object instanceof Number && object.getClass().getPackageName().equals("java.lang") || object instanceof BigInteger) {
            return fit(object, declared);
        }
        if (object instanceof Character) {
            return fit(object.toString(), declared);
        }
        return isOptional(object.getClass()) ? live(Values.unwrapped(object), declared) : MISFIT;
    }

    private Object constructed(String name, Map<String, Object> fields, Class<?> wanted) throws ReflectiveOperationException {
        Class<?> type = wanted.getSimpleName().equals(name) ? wanted : space.find(name);
        if (!wanted.isAssignableFrom(type)) {
            return MISFIT;
        }
        Object made = new Members(this, null).invoke(type, null, "", Records.inOrder(type, fields));
        if (made == Members.ABSENT) {
            throw new NoSuchMethodException("constructor of " + name);
        }
        effects.madeFrom(made, fields);
        return made;
    }

    private static boolean isOptional(Class<?> type) {
        return !type.isPrimitive() && type.getName().startsWith("java.util.Optional");
    }

    private Object optional(Object value, Type declared) throws ReflectiveOperationException {
        Class<?> type = Types.raw(declared);
        Object content = fit(value, type == OptionalInt.class ? Integer.class : type == OptionalLong.class ? Long.class
                : type == OptionalDouble.class ? Double.class : Types.parameter(declared, 0));
        if (content == MISFIT) {
            return MISFIT;
        }
        if (type == OptionalInt.class) {
            return content == null ? OptionalInt.empty() : OptionalInt.of((Integer) content);
        }
        if (type == OptionalLong.class) {
            return content == null ? OptionalLong.empty() : OptionalLong.of((Long) content);
        }
        if (type == OptionalDouble.class) {
            return content == null ? OptionalDouble.empty() : OptionalDouble.of((Double) content);
        }
        return Optional.ofNullable(content);
    }

    private static Object number(Number value, Class<?> type) {
        boolean whole = !(value instanceof Double || value instanceof Float);
        boolean small = whole && !(value instanceof BigInteger && ((BigInteger) value).bitLength() >= Long.SIZE);
        if (small && value.longValue() == value.intValue()
                && (type == int.class || type.isAssignableFrom(Integer.class))) {
            return value.intValue();
        }
        if (small && (type == long.class || type.isAssignableFrom(Long.class))) {
            return value.longValue();
        }
        if (small && value.longValue() == value.shortValue() && (type == short.class || type == Short.class)) {
            return value.shortValue();
        }
        if (small && value.longValue() == value.byteValue() && (type == byte.class || type == Byte.class)) {
            return value.byteValue();
        }
        if (whole && type.isAssignableFrom(BigInteger.class)) {
            return small ? BigInteger.valueOf(value.longValue()) : value;
        }
        if (type == float.class || type == Float.class) {
            return value.floatValue();
        }
        if (type == double.class || type.isAssignableFrom(Double.class)) {
            return value.doubleValue();
        }
        return type == BigDecimal.class && (whole || Double.isFinite(value.doubleValue())) ? new BigDecimal(value.toString()) : MISFIT;
    }

    private static Object text(String value, Class<?> type) {
        if (type.isInstance(value)) {
            return value;
        }
        if ((type == char.class || type == Character.class) && value.length() == 1) {
            return value.charAt(0);
        }
        for (Object constant : type.isEnum() ? type.getEnumConstants() : new Object[0]) {
            if (((Enum<?>) constant).name().equals(value)) {
                return constant;
            }
        }
        return type == char[].class ? value.toCharArray() : type == StringBuilder.class ? new StringBuilder(value) : MISFIT;
    }

    private static byte[] bytes(String hexadecimal) {
        byte[] bytes = new byte[hexadecimal.length() / 2];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) Integer.parseInt(hexadecimal, 2 * i, 2 * i + 2, 16);
        }
        return bytes;
    }
}
