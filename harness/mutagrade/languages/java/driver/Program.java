package mutagrade.driver;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Runs a class's main method as the java command would. */
final class Program extends Run {
    private static final int LARGEST_FILE = 2 << 20;

    Program(Workspace space, Map<String, Object> request) {
        super(space, request);
    }

    @Override
    void perform() throws Throwable {
        for (Map.Entry<String, Object> file : Json.map(request.get("files")).entrySet()) {
            space.write(file.getKey(), ((String) file.getValue()).getBytes(StandardCharsets.UTF_8));
        }
        if (request.containsKey("terminal")) {
            Console.typeAtTerminal((String) request.get("stdin"), request.get("terminal").equals("open"));
        } else {
            space.type((String) request.get("stdin"));
        }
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
        readFiles();
    }

    @Override
    void exited(int status) {
        super.exited(status);
        readFiles();
    }

    @Override
    void failed(Map<String, Object> error) {
        super.failed(error);
        readFiles();
    }

    /** Adds the text of the files that were asked for to the reply, with null for one that is not there. */
    private void readFiles() {
        if (!request.containsKey("read")) {
            return;
        }
        List<Object> texts = new ArrayList<>();
        for (Object name : Json.list(request.get("read"))) {
            try (InputStream file = new FileInputStream(new File(space.root, (String) name))) {
                texts.add(new String(file.readNBytes(LARGEST_FILE), StandardCharsets.UTF_8));
            } catch (IOException absent) {
                texts.add(null);
            }
        }
        reply.put("written", texts);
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
