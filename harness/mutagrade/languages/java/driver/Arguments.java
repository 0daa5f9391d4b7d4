package mutagrade.driver;

import java.lang.reflect.Array;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Fits the plain values of a call to a method's parameter types. */
final class Arguments {
    /** Stands for a value that does not fit. */
    static final Object MISFIT = new Object();

    private final Map<Long, Object> objects;

    Arguments(Map<Long, Object> objects) {
        this.objects = objects;
    }

    /** The arguments for these parameters, or null if one does not fit. */
    Object[] fit(List<Object> values, Type[] types) {
        Object[] fitted = new Object[types.length];
        for (int i = 0; i < types.length; i++) {
            fitted[i] = fit(values.get(i), types[i]);
            if (fitted[i] == MISFIT) {
                return null;
            }
        }
        return fitted;
    }

    private Object fit(Object value, Type declared) {
        Class<?> type = raw(declared);
        if (value == null) {
            return type.isPrimitive() ? MISFIT : null;
        }
        if (value instanceof Long || value instanceof Double) {
            return number((Number) value, type);
        }
        if (value instanceof Boolean) {
            return type == boolean.class || type.isInstance(value) ? value : MISFIT;
        }
        if (value instanceof String) {
            return text((String) value, type);
        }
        if (value instanceof List) {
            return items(Json.list(value), declared);
        }
        Map<String, Object> members = Json.map(value);
        if (members.containsKey("$tuple")) {
            return fit(members.get("$tuple"), declared);
        }
        if (members.containsKey("$ref")) {
            Object object = objects.get(members.get("$ref"));
            boolean plain = object == null || object instanceof Boolean;
            return type.isInstance(object) ? object
                    : object instanceof Number ? number((Number) object, type) : plain ? fit(object, type) : MISFIT;
        }
        Map<Object, Object> map = new LinkedHashMap<>();
        for (Map.Entry<String, Object> member : members.entrySet()) {
            map.put(member.getKey(), fit(member.getValue(), parameter(declared, 1)));
        }
        return type.isInstance(map) && !map.containsValue(MISFIT) ? map : MISFIT;
    }

    private static Object number(Number value, Class<?> type) {
        boolean whole = !(value instanceof Double || value instanceof Float);
        if (whole && value.longValue() == value.intValue()
                && (type == int.class || type.isAssignableFrom(Integer.class))) {
            return value.intValue();
        }
        if (whole && (type == long.class || type.isAssignableFrom(Long.class))) {
            return value.longValue();
        }
        if (whole && value.longValue() == value.shortValue() && (type == short.class || type == Short.class)) {
            return value.shortValue();
        }
        if (whole && value.longValue() == value.byteValue() && (type == byte.class || type == Byte.class)) {
            return value.byteValue();
        }
        if (type == float.class || type == Float.class) {
            return value.floatValue();
        }
        return type == double.class || type.isAssignableFrom(Double.class) ? value.doubleValue() : MISFIT;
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
        return MISFIT;
    }

    private Object items(List<Object> values, Type declared) {
        Class<?> type = raw(declared);
        Collection<Object> items = type == Set.class ? new LinkedHashSet<>() : new ArrayList<>();
        for (Object value : values) {
            Object item = fit(value, type.isArray() ? type.getComponentType() : parameter(declared, 0));
            if (item == MISFIT) {
                return MISFIT;
            }
            items.add(item);
        }
        if (!type.isArray()) {
            return type.isInstance(items) ? items : MISFIT;
        }
        Object array = Array.newInstance(type.getComponentType(), items.size());
        int index = 0;
        for (Object item : items) {
            Array.set(array, index++, item);
        }
        return array;
    }

    private static Class<?> raw(Type type) {
        if (type instanceof ParameterizedType) {
            return (Class<?>) ((ParameterizedType) type).getRawType();
        }
        return type instanceof Class ? (Class<?>) type : Object.class;
    }

    private static Type parameter(Type type, int index) {
        Type[] given = type instanceof ParameterizedType ? ((ParameterizedType) type).getActualTypeArguments() : new Type[0];
        return index < given.length ? given[index] : Object.class;
    }
}
