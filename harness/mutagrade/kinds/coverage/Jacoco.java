package mutagrade.driver;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.analysis.IClassCoverage;
import org.jacoco.core.analysis.ICounter;
import org.jacoco.core.analysis.ILine;
import org.jacoco.core.analysis.IMethodCoverage;
import org.jacoco.core.data.ExecutionData;
import org.jacoco.core.data.ExecutionDataStore;
import org.jacoco.core.instr.Instrumenter;
import org.jacoco.core.runtime.IExecutionDataAccessorGenerator;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/**
 * A request has `classes`, and the `files` whose classes are to be measured. The reply has those `classes`,
 * instrumented. If the request also has the `probes` that were set, by class, the reply has their `lines`.
 */
public final class Jacoco implements IExecutionDataAccessorGenerator {
    /** What the instrumenter has asked flags for. The analyser needs the same ids and lengths. */
    private final ExecutionDataStore store = new ExecutionDataStore();

    private Jacoco() { }

    public static void main(String[] args) throws IOException {
        Channel channel = new Channel();
        while (true) {
            channel.reply(new Jacoco().answer(channel.request()));
        }
    }

    @Override
    public int generateDataAccessor(long id, String name, int count, MethodVisitor code) {
        store.get(id, name, count);
        code.visitLdcInsn(name);
        code.visitLdcInsn(count);
        code.visitMethodInsn(Opcodes.INVOKESTATIC, "mutagrade/driver/Probes", "of", "(Ljava/lang/String;I)[Z", false);
        return 2;
    }

    private Map<String, Object> answer(Map<String, Object> request) throws IOException {
        Map<String, byte[]> originals = new HashMap<>();
        Map<String, Object> instrumented = new HashMap<>();
        for (Map.Entry<String, Object> entry : Json.map(request.get("classes")).entrySet()) {
            byte[] bytes = Base64.getDecoder().decode((String) entry.getValue());
            ClassNode type = new ClassNode();
            new ClassReader(bytes).accept(type, ClassReader.SKIP_CODE);
            if (Json.list(request.get("files")).contains(file(type.name, type.sourceFile))) {
                originals.put(entry.getKey(), bytes);
                byte[] changed = new Instrumenter(this).instrument(bytes, entry.getKey());
                instrumented.put(entry.getKey(), Base64.getEncoder().encodeToString(changed));
            }
        }
        Map<String, Object> probes = Json.map(request.get("probes"));
        return probes == null ? Json.object("classes", instrumented) : Json.object("lines", lines(originals, probes));
    }

    private List<Object> lines(Map<String, byte[]> classes, Map<String, Object> probes) throws IOException {
        for (ExecutionData data : store.getContents()) {
            for (Object probe : Json.list(probes.getOrDefault(data.getName(), List.of()))) {
                long number = ((Number) probe).longValue();
                if (number >= 0 && number < data.getProbes().length) {
                    data.getProbes()[(int) number] = true;
                }
            }
        }
        CoverageBuilder found = new CoverageBuilder();
        Analyzer analyzer = new Analyzer(store, found);
        for (Map.Entry<String, byte[]> entry : classes.entrySet()) {
            analyzer.analyzeClass(entry.getValue(), entry.getKey());
        }
        List<Object> lines = new ArrayList<>();
        for (IClassCoverage type : found.getClasses()) {
            for (IMethodCoverage method : type.getMethods()) {
                if (!method.getName().matches("<clinit>|main|lambda\\$main\\$.*")) {
                    addLines(file(type.getName(), type.getSourceFileName()), method, lines);
                }
            }
        }
        return lines;
    }

    private static void addLines(String file, IMethodCoverage method, List<Object> lines) {
        for (int number = method.getFirstLine(); number <= method.getLastLine(); number++) {
            ILine line = method.getLine(number);
            if (line.getStatus() != ICounter.EMPTY) {
                boolean wasRun = line.getInstructionCounter().getCoveredCount() > 0;
                ICounter branches = line.getBranchCounter();
                lines.add(List.of(file, number, wasRun, branches.getTotalCount(), branches.getCoveredCount()));
            }
        }
    }

    private static String file(String className, String sourceFile) {
        return className.substring(0, className.lastIndexOf('/') + 1) + sourceFile;
    }
}
