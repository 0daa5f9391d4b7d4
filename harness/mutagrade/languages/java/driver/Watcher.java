package mutagrade.driver;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.util.List;
import java.util.TreeSet;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;

/** Rewrites a source so that each of its methods and constructors tells Watch when it is called. */
final class Watcher {
    private Watcher() { }

    static JavaFileObject watched(JavaCompiler javac, JavaFileManager files, JavaFileObject source) throws IOException {
        JavacTask task = (JavacTask) javac.getTask(null, files, new DiagnosticCollector<>(), List.of("-proc:none"), null, List.of(source));
        CompilationUnitTree unit = task.parse().iterator().next();
        SourcePositions positions = Trees.instance(task).getSourcePositions();
        TreeSet<Integer> places = new TreeSet<>();
        unit.accept(new TreeScanner<Void, Void>() {
            @Override
            public Void visitMethod(MethodTree method, Void unused) {
                if (method.getBody() != null) {
                    List<? extends StatementTree> body = method.getBody().getStatements();
                    // A call of another constructor has to stay first.
                    boolean delegates = !body.isEmpty() && body.get(0).toString().matches("(?s)(this|super)\\(.*");
                    long place = delegates ? positions.getEndPosition(unit, body.get(0))
                            : positions.getStartPosition(unit, method.getBody()) + 1;
                    places.add((int) place);
                }
                return super.visitMethod(method, unused);
            }
        }, null);
        StringBuilder text = new StringBuilder(source.getCharContent(true));
        for (int place : places.descendingSet().headSet(0)) {
            text.insert(place, "mutagrade.driver.Watch.call();");
        }
        return MemoryFiles.source(source.getName(), text.toString());
    }
}
