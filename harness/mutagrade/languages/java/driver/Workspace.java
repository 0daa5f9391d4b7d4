package mutagrade.driver;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;

/** The student's classes and files, and the JVM's shared state, which it puts back between runs. */
final class Workspace {
    final File root = new File("").getAbsoluteFile();
    final List<String> entries = new ArrayList<>();
    final Map<String, byte[]> project = new HashMap<>();
    private final Map<String, byte[]> version = new HashMap<>();
    private final List<File> roots = new ArrayList<>();
    private final Properties properties = (Properties) System.getProperties().clone();
    private final Locale locale = Locale.getDefault();
    private Map<String, Object> data = Json.object();
    private Loader loader;
    private volatile boolean inputRanOut;

    void receive(Map<String, Object> request) {
        Map<String, Object> given = Json.map(request.get("project"));
        if (given != null) {
            decode(Json.map(given.get("code")), project, "");
            data = Json.map(given.get("data"));
            entries.clear();
            for (Object entry : Json.list(given.get("entries"))) {
                entries.add((String) entry);
            }
            roots.clear();
            for (Object folder : Json.list(given.get("roots"))) {
                roots.add(new File(root, (String) folder));
            }
        }
        Map<String, Object> other = Json.map(request.remove("version"));
        if (other != null) {
            decode(Json.map(other.get("code")), version, (String) other.get("salt"));
        }
    }

    private static void decode(Map<String, Object> encoded, Map<String, byte[]> classes, String salt) {
        classes.clear();
        for (Map.Entry<String, Object> entry : encoded.entrySet()) {
            byte[] bytes = Base64.getDecoder().decode((String) entry.getValue());
            classes.put(entry.getKey(), ClassPatch.apply(bytes, salt));
        }
    }

    void refresh() throws IOException {
        empty(root);
        for (Map.Entry<String, Object> file : data.entrySet()) {
            write(file.getKey(), Base64.getDecoder().decode((String) file.getValue()));
        }
        System.setProperties((Properties) properties.clone());
        Locale.setDefault(locale);
        Thread.setDefaultUncaughtExceptionHandler(null);
        type("");
        System.setOut(stream(FileDescriptor.out));
        System.setErr(stream(FileDescriptor.err));
        Map<String, byte[]> classes = new HashMap<>(project);
        classes.putAll(version);
        loader = new Loader(classes, roots);
        Thread.currentThread().setContextClassLoader(loader);
    }

    /** Puts this text on standard input. */
    void type(String text) {
        inputRanOut = false;
        System.setIn(new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)) {
            @Override
            public synchronized int read(byte[] into, int start, int length) {
                int size = super.read(into, start, length);
                inputRanOut |= size < 0;
                return size;
            }
        });
    }

    /** Whether code has asked standard input for more than it held. */
    boolean inputRanOut() {
        return inputRanOut;
    }

    /** Whether a class came with the project or the version, and not with the JDK or a library. */
    boolean holds(String name) {
        return project.containsKey(name) || version.containsKey(name);
    }

    void initialiseVersion() throws ClassNotFoundException {
        for (String name : version.keySet()) {
            Class.forName(name, true, loader);
        }
    }

    Loader loader() {
        return loader;
    }

    /** Whether a class is the student's own, and not ours or a library's. */
    boolean isStudents(String name) {
        return project.containsKey(name) && !version.containsKey(name) && !name.startsWith(Calls.ADAPTER);
    }

    void write(String path, byte[] content) throws IOException {
        File file = new File(root, path);
        file.getParentFile().mkdirs();
        try (FileOutputStream out = new FileOutputStream(file)) {
            out.write(content);
        }
    }

    private static void empty(File folder) {
        File[] files = folder.listFiles();
        for (File file : files == null ? new File[0] : files) {
            if (!file.delete() && !Files.isSymbolicLink(file.toPath())) {
                empty(file);
                file.delete();
            }
        }
    }

    /** Unbuffered, so that a line printed just before the JVM's death is not lost. Closing it spares the pipe. */
    private static PrintStream stream(FileDescriptor descriptor) {
        return new PrintStream(new FileOutputStream(descriptor) {
            @Override
            public void close() { }
        }, true, StandardCharsets.UTF_8);
    }
}
