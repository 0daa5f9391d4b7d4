import java.io.File;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;

/** Compiles each named folder in place. One JVM does them all, as this step is not timed. */
public final class CompileEach {
    private CompileEach() {}

    public static void main(String[] folders) {
        for (String folder : folders) {
            List<String> arguments = new ArrayList<>(List.of("-Xlint:all", "-Werror", "-cp", folder));
            for (File source : new File(folder).listFiles((parent, name) -> name.endsWith(".java"))) {
                arguments.add(source.getPath());
            }
            if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(new String[0])) != 0) {
                System.exit(1);
            }
        }
    }
}
