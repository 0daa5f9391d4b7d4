package mutagrade.driver;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Reads a test's annotations. Each is known by its simple name, as many courses declare their own. */
final class Labels {
    private static final Map<String, String> GRADED_FIELDS = Map.of("name", "title", "number", "number",
            "max_score", "weight", "maxScore", "weight", "points", "weight", "visibility", "visibility");

    private Labels() { }

    /** The fields of `languages.protocol.Labels`. The method is null for a test that has none. */
    static Map<String, Object> of(Class<?> type, Method method, String label) {
        Map<String, Object> labels = Json.object("owner", type.getName(), "case", label);
        if (method == null) {
            return labels;
        }
        labels.put("owner", method.getDeclaringClass().getName());
        labels.put("function", method.getName());
        labels.put("order", value(method, "Order"));
        labels.put("title", value(method, "DisplayName"));
        List<Object> unused = new ArrayList<>();
        Annotation graded = find(method, "GradedTest");
        for (Method field : graded == null ? new Method[0] : graded.annotationType().getDeclaredMethods()) {
            Object value = read(graded, field);
            String key = GRADED_FIELDS.get(field.getName());
            boolean given = !Objects.deepEquals(value, field.getDefaultValue());
            if (key == null && given) {
                unused.add("The field " + field.getName() + " of @GradedTest");
            } else if (key != null && (given || !key.equals("title"))) {
                labels.put(key, value instanceof Enum ? value.toString().toLowerCase(java.util.Locale.ROOT) : value);
            }
        }
        for (Method other : type.getDeclaredMethods()) {
            for (Annotation annotation : other.getAnnotations()) {
                String name = annotation.annotationType().getSimpleName();
                if (!name.equals("GradedTest") && name.matches(".*(Grad(e|ing)|Points|Score|Weight).*")) {
                    unused.add("@" + name);
                }
            }
        }
        labels.put("unused", unused);
        Object heading = value(type, "DisplayName");
        if (heading != null) {
            labels.put("title", heading + ": " + Objects.requireNonNullElse(labels.get("title"), method.getName()));
        }
        return labels;
    }

    /** The public method of this name, as JUnit 4 would find it, or null. */
    static Method method(Class<?> type, String name) {
        for (Method method : type.getMethods()) {
            if (method.getName().equals(name) && method.getAnnotations().length > 0) {
                return method;
            }
        }
        try {
            return type.getMethod(name);
        } catch (NoSuchMethodException absent) {
            return null;
        }
    }

    private static Annotation find(AnnotatedElement element, String name) {
        for (Annotation annotation : element.getAnnotations()) {
            if (annotation.annotationType().getSimpleName().equals(name)) {
                return annotation;
            }
        }
        return null;
    }

    private static Object value(AnnotatedElement element, String name) {
        Annotation annotation = find(element, name);
        try {
            return annotation == null ? null : read(annotation, annotation.annotationType().getMethod("value"));
        } catch (NoSuchMethodException another) {
            return null;
        }
    }

    private static Object read(Annotation annotation, Method field) {
        try {
            field.setAccessible(true);
            return field.invoke(annotation);
        } catch (ReflectiveOperationException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
