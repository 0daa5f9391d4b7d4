package mutagrade.driver;

import java.lang.reflect.Array;
import java.lang.reflect.Type;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Stack;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Puts the items of an argument into the array, collection, map, iterator or stream that a parameter wants. */
final class Containers {
    private final Arguments arguments;

    Containers(Arguments arguments) {
        this.arguments = arguments;
    }

    /** `kind` is the protocol's name for what the items came in. It decides where the type leaves a choice. */
    Object items(String kind, List<Object> values, Type declared) throws ReflectiveOperationException {
        Class<?> type = Types.raw(declared);
        if (type.isPrimitive() || type == String.class) {
            return Arguments.MISFIT;
        }
        if (type == Map.Entry.class) {
            Object[] pair = values.size() == 2 ? pair(values, declared) : null;
            return pair == null ? Arguments.MISFIT : new AbstractMap.SimpleEntry<>(pair[0], pair[1]);
        }
        if (type.getName().startsWith("java.util.stream.") && type != Stream.class) {
            return numberStream(values, type);
        }
        List<Object> items = new ArrayList<>();
        Type itemType = Types.parameter(declared, 0);
        for (Object value : values) {
            Object item = arguments.fit(value, itemType);
            if (item == Arguments.MISFIT) {
                return item;
            }
            items.add(item);
        }
        if (type.isArray()) {
            Object array = Array.newInstance(type.getComponentType(), items.size());
            for (int i = 0; i < items.size(); i++) {
                Array.set(array, i, items.get(i));
            }
            return array;
        }
        if (kind.endsWith("set") && type.isAssignableFrom(LinkedHashSet.class)) {
            return new LinkedHashSet<>(items);
        }
        return type.isInstance(items) ? items : other(items, type);
    }

    Object map(List<Object> pairs, Type declared) throws ReflectiveOperationException {
        Class<?> type = Types.raw(declared);
        Map<Object, Object> map = type.isAssignableFrom(LinkedHashMap.class) ? new LinkedHashMap<>() : new TreeMap<>();
        if (!type.isInstance(map)) {
            return Arguments.MISFIT;
        }
        for (Object each : pairs) {
            Object[] pair = pair(Json.list(each), declared);
            if (pair == null) {
                return Arguments.MISFIT;
            }
            map.put(pair[0], pair[1]);
        }
        return map;
    }

    private Object[] pair(List<Object> values, Type declared) throws ReflectiveOperationException {
        return arguments.fit(values, new Type[] {Types.parameter(declared, 0), Types.parameter(declared, 1)});
    }

    private Object numberStream(List<Object> values, Class<?> type) throws ReflectiveOperationException {
        Object array = items("list", values, type == IntStream.class ? int[].class : type == LongStream.class ? long[].class : double[].class);
        Object stream = array instanceof int[] ? IntStream.of((int[]) array)
                : array instanceof long[] ? LongStream.of((long[]) array)
                : array instanceof double[] ? DoubleStream.of((double[]) array) : null;
        return type.isInstance(stream) ? stream : Arguments.MISFIT;
    }

    private static Object other(List<Object> items, Class<?> type) {
        if (type == Iterator.class || type == Stream.class) {
            return type == Iterator.class ? items.iterator() : items.stream();
        }
        List<Collection<Object>> candidates = List.of(new LinkedHashSet<>(), new LinkedList<>(), new TreeSet<>(),
                new ArrayDeque<>(), new PriorityQueue<>(), new Stack<>());
        for (Collection<Object> candidate : candidates) {
            if (type.isInstance(candidate)) {
                candidate.addAll(items);
                return candidate;
            }
        }
        return Arguments.MISFIT;
    }
}
