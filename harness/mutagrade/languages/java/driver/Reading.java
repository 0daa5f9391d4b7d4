package mutagrade.driver;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.BaseStream;

/** Writes a value with everything readable in it spelt out. That runs accessors, and uses up iterators. */
class Reading extends Values {
    private final long most;
    private final Map<String, Object> shapes;

    /** Takes `most` items of an iterator. `shapes` has the fields of the ordinary classes that count as records. */
    Reading(Map<Long, Object> objects, long most, Map<String, Object> shapes) {
        super(objects);
        this.most = most;
        this.shapes = shapes;
    }

    static boolean isReadable(Object value) {
        Class<?> type = value.getClass();
        if (Records.isRecord(type) || value instanceof Iterator || value instanceof Enumeration) {
            return true;
        }
        if (isOwn(type)) {
            // A class with a name is more than its items.
            return value instanceof Iterable && (type.isSynthetic() || type.isAnonymousClass());
        }
        return value instanceof Number || value instanceof CharSequence || value instanceof Map.Entry
                || value instanceof BaseStream || value instanceof Iterable && !(value instanceof Path) || Times.isTime(type);
    }

    /** Writes a call's result. An Iterable is read here whatever its class, as the harness has asked for it. */
    final Object read(Object value) throws ReflectiveOperationException {
        Object written = write(value);
        boolean unread = written instanceof Map && "object".equals(Json.map(written).get("$")) && !Json.map(written).containsKey("v");
        return unread && value instanceof Iterable && !(value instanceof Path) ? iterated(value) : written;
    }

    @Override
    final Object object(Object value) throws ReflectiveOperationException {
        Map<String, Object> fields = Records.fields(value, Json.list(shapes.get(value.getClass().getSimpleName())));
        if (fields != null) {
            for (Map.Entry<String, Object> field : fields.entrySet()) {
                field.setValue(write(field.getValue()));
            }
            return Records.written(value, fields);
        }
        if (!isReadable(value)) {
            return remote(value);
        }
        if (value instanceof BigDecimal) {
            return tagged("decimal", value.toString());
        }
        if (value instanceof Number) {
            // An AtomicLong, or the like.
            Number number = (Number) value;
            return number.doubleValue() == number.longValue() ? write(number.longValue()) : write(number.doubleValue());
        }
        if (value instanceof CharSequence) {
            return value.toString();
        }
        if (value instanceof Map.Entry) {
            Map.Entry<?, ?> entry = (Map.Entry<?, ?>) value;
            return Json.object("$tuple", Arrays.asList(write(entry.getKey()), write(entry.getValue())));
        }
        return Times.isTime(value.getClass()) ? Times.write(value) : iterated(value);
    }

    Object iterated(Object value) throws ReflectiveOperationException {
        Iterator<?> iterator = value instanceof Iterator ? (Iterator<?>) value
                : value instanceof Iterable ? ((Iterable<?>) value).iterator()
                : value instanceof Enumeration ? ((Enumeration<?>) value).asIterator() : ((BaseStream<?, ?>) value).iterator();
        List<Object> items = new ArrayList<>();
        boolean more = iterator.hasNext();
        for (; more && items.size() < most; more = iterator.hasNext()) {
            items.add(write(iterator.next()));
        }
        return Json.object("$", "iterator", "v", items, "more", more);
    }
}
