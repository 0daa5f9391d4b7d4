package mutagrade.driver;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Takes apart records, and the ordinary classes that stand for them. The driver must also compile for Java 11. */
final class Records {
    private Records() { }

    static boolean isRecord(Class<?> type) {
        return type.getSuperclass() != null && type.getSuperclass().getName().equals("java.lang.Record");
    }

    static Map<String, Object> written(Object value, Map<String, Object> fields) {
        return Json.object("$", "record", "type", value.getClass().getSimpleName(), "v", fields);
    }

    /** The values of the `wanted` fields if the object has them all, or else a record's own. Otherwise null. */
    static Map<String, Object> fields(Object value, List<Object> wanted) throws ReflectiveOperationException {
        Map<String, Object> fields = Json.object();
        for (Object name : wanted == null ? List.of() : wanted) {
            Object field = field(value, Names.camelCase((String) name));
            if (field != Members.ABSENT) {
                fields.put((String) name, field);
            }
        }
        if (wanted != null && fields.size() == wanted.size()) {
            return fields;
        }
        if (!isRecord(value.getClass())) {
            return null;
        }
        fields.clear();
        for (String name : components(value.getClass())) {
            fields.put(Names.snakeCase(name), field(value, name));
        }
        return fields;
    }

    /** Arguments for a constructor: in the order of the class's fields if it is a record of these, or else as given. */
    static List<Object> inOrder(Class<?> type, Map<String, Object> fields) {
        Map<String, Object> named = Json.object();
        for (Map.Entry<String, Object> field : fields.entrySet()) {
            named.put(Names.camelCase(field.getKey()), field.getValue());
        }
        List<String> order = components(type);
        if (!isRecord(type) || order.size() != named.size() || !named.keySet().containsAll(order)) {
            return new ArrayList<>(fields.values());
        }
        List<Object> values = new ArrayList<>();
        for (String name : order) {
            values.add(named.get(name));
        }
        return values;
    }

    private static List<String> components(Class<?> type) {
        List<String> names = new ArrayList<>();
        for (Field field : type.getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers())) {
                names.add(field.getName());
            }
        }
        return names;
    }

    /** A getter comes before the field behind it. */
    private static Object field(Object value, String name) throws ReflectiveOperationException {
        String capital = Character.toUpperCase(name.charAt(0)) + name.substring(1);
        for (Class<?> owner = value.getClass(); owner != null; owner = owner.getSuperclass()) {
            for (String getter : List.of(name, "get" + capital, "is" + capital)) {
                for (Method method : owner.getDeclaredMethods()) {
                    if (method.getName().equals(getter) && method.getParameterCount() == 0
                            && method.getReturnType() != void.class && method.trySetAccessible()) {
                        return method.invoke(value);
                    }
                }
            }
            for (Field field : owner.getDeclaredFields()) {
                if (field.getName().equals(name) && field.trySetAccessible()) {
                    return field.get(value);
                }
            }
        }
        return Members.ABSENT;
    }
}
