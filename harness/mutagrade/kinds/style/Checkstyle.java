package mutagrade.driver;

import com.puppycrawl.tools.checkstyle.Checker;
import com.puppycrawl.tools.checkstyle.ConfigurationLoader;
import com.puppycrawl.tools.checkstyle.DefaultConfiguration;
import com.puppycrawl.tools.checkstyle.api.AuditEvent;
import com.puppycrawl.tools.checkstyle.api.AuditListener;
import com.puppycrawl.tools.checkstyle.api.CheckstyleException;
import com.puppycrawl.tools.checkstyle.api.Configuration;
import com.puppycrawl.tools.checkstyle.api.SeverityLevel;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/**
 * A request has `sources`, the files of the `settings`, and the name of the `main` one. The reply has
 * `findings`, or an `error` in the settings. A request for a `resource` of Checkstyle's gets its `content`.
 */
public final class Checkstyle implements AuditListener {
    private static final int MOST_FINDINGS = 20_000;

    private final List<Object> findings = new ArrayList<>();
    private final List<Path> written = new ArrayList<>();
    private String path = "";

    private Checkstyle() { }

    public static void main(String[] args) throws IOException {
        Channel channel = new Channel();
        while (true) {
            Map<String, Object> request = channel.request();
            channel.reply(request.containsKey("resource") ? resource(request) : new Checkstyle().answer(request));
        }
    }

    private static Map<String, Object> resource(Map<String, Object> request) throws IOException {
        try (InputStream content = Checker.class.getResourceAsStream("/" + request.get("resource"))) {
            return Json.object("content", Base64.getEncoder().encodeToString(content.readAllBytes()));
        }
    }

    private Map<String, Object> answer(Map<String, Object> request) throws IOException {
        Checker checker = new Checker();
        try {
            for (Map.Entry<String, Object> file : Json.map(request.get("settings")).entrySet()) {
                write(file.getKey(), Base64.getDecoder().decode((String) file.getValue()));
            }
            checker.setModuleClassLoader(Checker.class.getClassLoader());
            checker.configure(load((String) request.get("main")));
            checker.setCharset("UTF-8");
            checker.addListener(this);
            for (Map.Entry<String, Object> source : Json.map(request.get("sources")).entrySet()) {
                check(checker, source.getKey(), (String) source.getValue());
            }
            return Json.object("findings", findings);
        } catch (CheckstyleException error) {
            return Json.object("error", error.getMessage());
        } finally {
            checker.destroy();
            for (Path file : written) {
                Files.deleteIfExists(file);
            }
        }
    }

    private void check(Checker checker, String name, String text) throws IOException {
        path = name;
        File file = write(name, text.getBytes(StandardCharsets.UTF_8)).toAbsolutePath().toFile();
        try {
            checker.process(List.of(file));
        } catch (CheckstyleException | Error unparsed) {
            findings.add(List.of(path, 1, "", "Checkstyle cannot parse this file."));
        }
    }

    private Path write(String name, byte[] content) throws IOException {
        Path file = Path.of(name).toAbsolutePath();
        Files.createDirectories(file.getParent());
        written.add(file);
        return Files.write(file, content);
    }

    private static Configuration load(String main) throws CheckstyleException {
        // Build tools give the folder of the settings under several names. Others keep their defaults.
        Configuration settings = ConfigurationLoader.loadConfiguration(
                main,
                name -> name.matches("(?i).*(config_?loc|config_?dir|same_?dir|base_?dir)") ? "." : null,
                ConfigurationLoader.IgnoredModulesOptions.OMIT);
        return adapted(settings);
    }

    /** The settings without what lets code switch a rule off, and with the files that they name beside them. */
    private static Configuration adapted(Configuration module) throws CheckstyleException {
        DefaultConfiguration copy = new DefaultConfiguration(module.getName());
        for (String name : module.getPropertyNames()) {
            String value = module.getProperty(name);
            boolean isFile = name.equals("file") || name.equals("headerFile");
            if (!name.matches("cacheFile|haltOnException|skipFileOnJavaParseException")) {
                copy.addProperty(name, isFile ? new File(value).getName() : value);
            }
        }
        for (Map.Entry<String, String> message : module.getMessages().entrySet()) {
            copy.addMessage(message.getKey(), message.getValue());
        }
        for (Configuration child : module.getChildren()) {
            if (!child.getName().matches(".*Suppress(ionComment|With\\w+|Warnings)Filter")) {
                copy.addChild(adapted(child));
            }
        }
        return copy;
    }

    @Override
    public void addError(AuditEvent event) {
        if (event.getSeverityLevel() != SeverityLevel.IGNORE && findings.size() < MOST_FINDINGS) {
            String rule = event.getSourceName().replaceAll(".*\\.|Check$", "");
            findings.add(List.of(path, Math.max(event.getLine(), 1), rule, event.getMessage()));
        }
    }

    @Override
    public void addException(AuditEvent event, Throwable error) { }

    @Override
    public void auditStarted(AuditEvent event) { }

    @Override
    public void auditFinished(AuditEvent event) { }

    @Override
    public void fileStarted(AuditEvent event) { }

    @Override
    public void fileFinished(AuditEvent event) { }
}
