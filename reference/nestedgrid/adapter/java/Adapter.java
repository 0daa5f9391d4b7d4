import java.awt.Color;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Makes grids, and copies their rectangles into plain data before a later call can change them. */
public final class Adapter {
    // Our own copy, since a submission may bring its own ColorTemplate.
    private static final int[] SAMPLE = {
        0x1E90FF, 0xADB1ED, 0xDD8A8A, 0xF9C1C4, 0xFF5252, 0xE066FF, 0x00FF7F, 0xC39797,
    };
    private static final String[] GETTERS = {
        "getX", "getY", "getSize", "getColor", "isVisible", "isSelected", "getBorderSize",
    };

    private Adapter() {}

    public static Object sampleGrid(int levels) throws Throwable {
        return grid(levels, IntStream.of(SAMPLE));
    }

    public static Object greyGrid(int levels, int count) throws Throwable {
        return grid(levels, IntStream.range(0, count).map(shade -> 0x141414 * shade));
    }

    public static Object maxSize() throws ReflectiveOperationException {
        try {
            Field field = Class.forName("NestedGrid").getDeclaredField("MAX_SIZE");
            field.setAccessible(true);
            return field.get(null);
        } catch (NoSuchFieldException | NullPointerException absentOrNotStatic) {
            return null;
        }
    }

    /** A row for each rectangle: x, y, size, colour, visible, selected and border size. */
    public static List<List<Object>> rectangles(Object grid) throws Throwable {
        Method method = find(grid.getClass(), "rectanglesToDraw");
        if (method == null) {
            throw new NoSuchMethodException("NestedGrid has no method rectanglesToDraw()");
        }
        Object listed = invoke(method, grid);
        if (listed == null) {
            return null;
        }
        Iterable<?> items = listed instanceof Object[] ? Arrays.asList((Object[]) listed) : (Iterable<?>) listed;
        Map<Class<?>, Method[]> getters = new HashMap<>();
        List<List<Object>> rows = new ArrayList<>();
        for (Object item : items) {
            rows.add(item == null ? null : row(item, getters.computeIfAbsent(item.getClass(), Adapter::getters)));
        }
        return rows;
    }

    private static Object grid(int levels, IntStream colors) throws Throwable {
        Constructor<?> constructor = Class.forName("NestedGrid").getDeclaredConstructor(int.class, Color[].class);
        constructor.setAccessible(true);
        try {
            return constructor.newInstance(levels, colors.mapToObj(Color::new).toArray(Color[]::new));
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }

    /** A getter that an edited Rectangle lacks reads as null, so it costs only the checks that need it. */
    private static List<Object> row(Object item, Method[] getters) throws Throwable {
        List<Object> row = new ArrayList<>();
        for (Method getter : getters) {
            Object value = getter == null ? null : invoke(getter, item);
            row.add(value instanceof Color ? Integer.valueOf(((Color) value).getRGB() & 0xFFFFFF) : value);
        }
        return row;
    }

    private static Method[] getters(Class<?> type) {
        return Arrays.stream(GETTERS).map(name -> find(type, name)).toArray(Method[]::new);
    }

    private static Method find(Class<?> type, String name) {
        if (type == null) {
            return null;
        }
        try {
            Method method = type.getDeclaredMethod(name);
            method.setAccessible(true);
            return method;
        } catch (NoSuchMethodException absent) {
            return find(type.getSuperclass(), name);
        }
    }

    private static Object invoke(Method method, Object target) throws Throwable {
        try {
            return method.invoke(target);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }
}
