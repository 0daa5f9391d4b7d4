package mutagrade.driver;

import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Runs a class's main method as the java command would. */
final class Program extends Run {
    Program(Workspace space, Map<String, Object> request) {
        super(space, request);
    }

    @Override
    void perform() throws Throwable {
        for (Map.Entry<String, Object> file : Json.map(request.get("files")).entrySet()) {
            space.write(file.getKey(), ((String) file.getValue()).getBytes(StandardCharsets.UTF_8));
        }
        space.type((String) request.get("stdin"));
        List<Thread> before = threads();
        main().invoke(null, (Object) Json.list(request.get("args")).toArray(new String[0]));
        for (boolean waited = true; waited;) {
            waited = false;
            for (Thread thread : threads()) {
                if (thread != null && !thread.isDaemon() && !before.contains(thread)) {
                    thread.join();
                    waited = true;
                }
            }
        }
    }

    /** The main method of the first class that has one, as a file may declare several. */
    private Method main() throws ReflectiveOperationException {
        for (String entry : space.entries) {
            for (Method method : Class.forName(entry, false, space.loader()).getDeclaredMethods()) {
                if (method.getName().equals("main") && Arrays.equals(method.getParameterTypes(), new Class<?>[] {String[].class})) {
                    method.setAccessible(true);
                    return method;
                }
            }
        }
        throw new NoSuchMethodException("public static void main(String[] args)");
    }

    private static List<Thread> threads() {
        Thread[] threads = new Thread[Thread.activeCount() + 16];
        Thread.enumerate(threads);
        return Arrays.asList(threads);
    }
}
