package mutagrade.driver;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Makes the calls that checks ask for, by reflection, on one loading of the student's classes. */
final class Calls {
    static final String ADAPTER = "Adapter";
    /** An Iterable of this length may be endless, and is left to be read in part. */
    private static final int MOST_LISTED = 10_000;

    private final Workspace space;
    private final Map<Long, Object> objects = new HashMap<>();
    /** The declared types of generic results, which tell a Function<Double, Double> from one of integers. */
    private final Map<Long, Type> declared = new HashMap<>();
    private final Values values = new Values(objects);
    private final Effects effects = new Effects(objects);
    private final Arguments arguments;
    private final Members members;

    Calls(Workspace space) {
        this.space = space;
        arguments = new Arguments(space, objects, effects);
        members = new Members(arguments, effects);
    }

    Map<String, Object> load() {
        try {
            for (String entry : space.entries) {
                Class.forName(entry, true, space.loader());
            }
            return Json.object();
        } catch (Throwable error) {
            return Json.object("error", Values.raised(error, space));
        }
    }

    Map<String, Object> make(List<Object> calls) {
        List<Object> results = new ArrayList<>();
        effects.listen();
        try {
            for (Object call : calls) {
                results.add(effects.around(attempt(Json.list(call))));
            }
            return Json.object("values", results);
        } catch (OutOfMemoryError error) {
            objects.clear();
            results.add(Values.raised(error, space));
            return Json.object("values", results, "spent", true);
        } finally {
            Console.copyTo(null);
        }
    }

    private Object attempt(List<Object> call) {
        try {
            return call(call);
        } catch (Throwable error) {
            Throwable cause = error.getCause() instanceof OutOfMemoryError ? error.getCause() : error;
            if (cause instanceof OutOfMemoryError) {
                throw (OutOfMemoryError) cause;
            }
            Map<String, Object> raised = Values.raised(error, space);
            // This is how an adapter learns that a member is missing.
            Object type = Json.list(raised.get("types")).get(0);
            boolean missing = type.equals("NoSuchMethodException") || type.equals("ClassNotFoundException");
            return missing ? Json.object("$", "missing", "name", raised.get("message")) : raised;
        }
    }

    private Object call(List<Object> call) throws IOException, ReflectiveOperationException {
        Long id = (Long) call.get(0);
        String kind = (String) call.get(1);
        String name = (String) call.get(2);
        List<Object> args = Json.list(call.get(3));
        if (kind.equals("write")) {
            space.write(name, ((String) args.get(0)).getBytes(StandardCharsets.UTF_8));
            return Members.VOID;
        }
        if (kind.equals("read")) {
            return read(new File(space.root, name));
        }
        Object target = objects.get(call.get(4));
        if (name.equals("__value__")) {
            return new Reading(objects, (Long) args.get(0), Json.map(args.get(1))).read(target);
        }
        boolean special = name.startsWith("__");
        name = special || kind.equals("new") ? name : Names.camelCase(name);
        args = effects.positional(args);
        arguments.types.bind(declared.get(call.get(4)));
        Object result = Members.ABSENT;
        if (target != null) {
            result = method(target, name, args);
        } else if (kind.equals("new")) {
            result = members.invoke(space.find(name), null, "", args);
        } else if (kind.equals("function")) {
            result = function(name, args);
        }
        if (result == Members.ABSENT) {
            return Json.object("$", "missing", "name", special ? Specials.missed(name) : name);
        }
        if (result == Members.VOID) {
            return result;
        }
        objects.put(id, result);
        if (kind.equals("new")) {
            // A class may extend a collection, and is still used through its methods.
            return Json.object("$", "object", "id", id, "type", result.getClass().getSimpleName());
        }
        return written(id, result, target);
    }

    private Object written(Long id, Object result, Object target) throws ReflectiveOperationException {
        Type type = arguments.types.resolved(members.returned());
        if (type instanceof ParameterizedType) {
            declared.put(id, type);
        }
        Object value = values.write(result);
        if (value instanceof Map && "object".equals(Json.map(value).get("$"))) {
            Map<String, Object> remote = Json.map(value);
            remote.put("id", id);
            if (result == target) {
                remote.put("own", true);
            } else if (Types.raw(type) == Iterable.class && !remote.containsKey("v")) {
                listItems(id, (Iterable<?>) result, remote);
            }
        }
        return value;
    }

    /** A method that promises only an Iterable may give a list or a class of its own, so both are sent as items. */
    private void listItems(Long id, Iterable<?> result, Map<String, Object> remote) throws ReflectiveOperationException {
        List<Object> items = new ArrayList<>();
        Iterator<?> iterator = result instanceof Iterator ? null : result.iterator();
        while (iterator != null && items.size() < MOST_LISTED && iterator.hasNext()) {
            items.add(iterator.next());
        }
        if (iterator == null || items.size() == MOST_LISTED) {
            remote.put("readable", true);
            return;
        }
        remote.remove("readable");
        remote.put("v", values.write(items));
        if (result.getClass().isSynthetic()) {
            // A lambda, such as stream::iterator, may give its items only once.
            objects.put(id, items);
        }
    }

    /** An Optional also answers for its content, which is all that a check has seen of it. */
    private Object method(Object target, String name, List<Object> args) throws ReflectiveOperationException {
        Object content = Values.unwrapped(target);
        if (name.startsWith("__")) {
            return new Specials(members, arguments).invoke(content == null ? target : content, name, args);
        }
        Object result = members.invoke(target.getClass(), target, name, args);
        return result == Members.ABSENT && content != target && content != null ? method(content, name, args) : result;
    }

    private Object function(String name, List<Object> args) throws ReflectiveOperationException {
        for (Class<?> owner : space.owners(name)) {
            Object result = members.invoke(owner, null, name.substring(name.lastIndexOf('.') + 1), args);
            if (result != Members.ABSENT) {
                return result;
            }
        }
        return Members.ABSENT;
    }

    private static String read(File file) {
        try (FileInputStream in = new FileInputStream(file)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8).replace("\r\n", "\n").replace('\r', '\n');
        } catch (IOException unreadable) {
            return null;
        }
    }
}
