package mutagrade.driver;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Runs a class's main method as the java command would. */
final class Program extends Run {
    private static final int LARGEST_FILE = 2 << 20;
    private static final int CLASS_VERSION_OFFSET = 44;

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
        launch(Json.list(request.get("args")).toArray(new String[0]));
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

    /** Calls the main method of the first class that has one, as a file may declare several. */
    private void launch(String[] args) throws ReflectiveOperationException {
        for (String entry : space.entries) {
            Class<?> type = Class.forName(entry, false, space.loader());
            Method main = main(type, String[].class);
            boolean isFlexible = allowsInstanceMain(space.project.get(entry));
            main = main == null && isFlexible ? main(type) : main;
            if (main != null && (isFlexible || Modifier.isStatic(main.getModifiers()))) {
                main.setAccessible(true);
                Object[] arguments = main.getParameterCount() == 0 ? new Object[0] : new Object[] {args};
                main.invoke(Modifier.isStatic(main.getModifiers()) ? null : instance(type), arguments);
                return;
            }
        }
        throw new NoSuchMethodException("public static void main(String[] args)");
    }

    /** From Java 25 on, and as a preview from 21, main need not be static or take arguments. */
    private static boolean allowsInstanceMain(byte[] compiled) {
        ByteBuffer file = ByteBuffer.wrap(compiled);
        int release = file.getChar(6) - CLASS_VERSION_OFFSET;
        return release >= 25 || release >= 21 && file.getChar(4) != 0;
    }

    /** A class's own or inherited main method, or null. */
    private static Method main(Class<?> type, Class<?>... parameters) {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                if (method.getName().equals("main") && Arrays.equals(method.getParameterTypes(), parameters)) {
                    return method;
                }
            }
        }
        return null;
    }

    private static Object instance(Class<?> type) throws ReflectiveOperationException {
        Constructor<?> constructor = type.getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
    }

    private static List<Thread> threads() {
        Thread[] threads = new Thread[Thread.activeCount() + 16];
        Thread.enumerate(threads);
        return Arrays.asList(threads);
    }
}
