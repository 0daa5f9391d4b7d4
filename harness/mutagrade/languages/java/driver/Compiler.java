package mutagrade.driver;

import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * The warm compiler. A request has `sources`, `classes` to compile against, `jars`, `options`, and the
 * paths to `watch`, in full if `traced`. The reply has `code`, the source that `declares` each class,
 * and `faults`.
 */
public final class Compiler {
    private static final int MOST_FAULTS = 20;

    private final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    private final StandardJavaFileManager disk = javac.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8);

    private Compiler() { }

    public static void main(String[] args) throws IOException {
        Channel channel = new Channel();
        Compiler compiler = new Compiler();
        while (true) {
            channel.reply(compiler.compile(channel.request()));
        }
    }

    private Map<String, Object> compile(Map<String, Object> request) throws IOException {
        List<File> jars = new ArrayList<>();
        for (Object jar : Json.list(request.get("jars"))) {
            jars.add(new File((String) jar));
        }
        disk.setLocation(StandardLocation.CLASS_PATH, jars);
        disk.setLocation(StandardLocation.SOURCE_PATH, List.of());
        List<String> options = List.of(Json.list(request.get("options")).toArray(new String[0]));
        MemoryFiles files = new MemoryFiles(disk, Json.map(request.get("classes")));
        List<JavaFileObject> sources = new ArrayList<>();
        for (Map.Entry<String, Object> source : Json.map(request.get("sources")).entrySet()) {
            JavaFileObject file = MemoryFiles.source(source.getKey(), (String) source.getValue());
            boolean watched = Json.list(request.get("watch")).contains(source.getKey());
            boolean traced = Boolean.TRUE.equals(request.get("traced"));
            sources.add(watched ? Instrumenter.apply(javac, files, file, traced) : file);
        }
        DiagnosticCollector<JavaFileObject> heard = new DiagnosticCollector<>();
        StringWriter log = new StringWriter();
        boolean built = javac.getTask(log, files, heard, options, null, sources).call();
        List<Object> faults = new ArrayList<>();
        for (Diagnostic<? extends JavaFileObject> fault : heard.getDiagnostics()) {
            if (fault.getKind() == Diagnostic.Kind.ERROR && faults.size() < MOST_FAULTS) {
                String path = fault.getSource() == null ? "" : fault.getSource().getName();
                faults.add(List.of(path, Math.max(fault.getLineNumber(), 1), fault.getMessage(Locale.ROOT)));
            }
        }
        if (!built && faults.isEmpty()) {
            faults.add(List.of("", 1, "The compiler gave up. Look for a huge or deeply nested expression."));
        }
        return Json.object("code", files.code, "declares", files.declares, "faults", faults);
    }
}
