public class Adapter {
    public static Object totalOf(String name, int count) throws Exception {
        Class<?> type = Class.forName("Shelf");
        Object shelf = type.getConstructor().newInstance();
        type.getMethod("add", String.class, int.class).invoke(shelf, name, count);
        return type.getMethod("total").invoke(shelf);
    }
}
