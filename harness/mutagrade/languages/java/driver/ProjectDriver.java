package mutagrade.driver;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Runs a whole project's own tests, once. Its classes lie on the real class path.
 *
 * <p>The argument names a file of JSON, which `languages.java.layout` writes and describes.
 */
public final class ProjectDriver implements Runnable {
    /** A framework is found by its name, as its class exists only where its jars do. */
    interface Framework {
        void run(List<Class<?>> classes, Steps steps);
    }

    private final Map<String, Object> plan;
    private final Steps steps;

    private ProjectDriver(Map<String, Object> plan, Steps steps) {
        this.plan = plan;
        this.steps = steps;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Channel channel = new Channel();
        Map<String, Object> plan = Json.parse(Files.readAllBytes(new File(args[0]).toPath()));
        Map<String, Object> request = channel.request();
        Workspace space = new Workspace();
        space.adopt(Json.list(plan.get("classes")), Json.map(Json.map(request.remove("project")).get("data")));
        link(Json.map(plan.get("links")));
        for (Map.Entry<String, Object> property : Json.map(plan.get("properties")).entrySet()) {
            System.setProperty(property.getKey(), (String) property.getValue());
        }
        Loopback.install();
        Steps steps = new Steps(channel, space, plan, request);
        new Thread(null, new ProjectDriver(plan, steps), "main", (Long) plan.get("stack")).start();
        Thread.currentThread().setName("mutagrade");
        while (true) {
            for (String word : channel.words()) {
                if (word.equals("where")) {
                    steps.tellPlace();
                } else if (word.equals("stop")) {
                    steps.abandon();
                }
            }
        }
    }

    /** Makes the folders of classes appear in the working folder, where the project's build would put them. */
    private static void link(Map<String, Object> links) {
        for (Map.Entry<String, Object> link : links.entrySet()) {
            File name = new File(link.getKey()).getAbsoluteFile();
            name.getParentFile().mkdirs();
            try {
                Files.createSymbolicLink(name.toPath(), new File((String) link.getValue()).toPath());
            } catch (IOException refused) {
                // The project has a folder of that name, or Windows allows no links. Few tests look there.
            }
        }
    }

    @Override
    public void run() {
        try {
            List<Class<?>> classes = new ArrayList<>();
            for (Object entry : Json.list(plan.get("entries"))) {
                Suite.gather(Class.forName((String) entry, false, ClassLoader.getSystemClassLoader()), classes);
            }
            for (Object name : Json.list(plan.get("frameworks"))) {
                Object framework = Class.forName("mutagrade.driver." + name).getDeclaredConstructor().newInstance();
                ((Framework) framework).run(classes, steps);
            }
            steps.finish();
        } catch (Throwable error) {
            steps.giveUp(error);
        }
    }
}
