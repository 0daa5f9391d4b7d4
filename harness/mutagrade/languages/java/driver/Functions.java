package mutagrade.driver;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;

/** Passes a static method where a functional interface is wanted, as a method reference would. */
final class Functions implements InvocationHandler {
    private final Arguments arguments;
    private final Members members;
    private final Class<?> owner;
    private final String name;
    private final Type result;

    private Functions(Arguments arguments, Class<?> owner, String name, Type result) {
        this.arguments = arguments;
        this.members = new Members(arguments, null);
        this.owner = owner;
        this.name = name;
        this.result = result;
    }

    static Object fit(String given, Type declared, Workspace space, Arguments arguments) throws ReflectiveOperationException {
        Class<?> type = Types.raw(declared);
        Method sole = type.isInterface() ? Specials.soleMethod(type) : null;
        if (sole == null) {
            return Arguments.MISFIT;
        }
        Types types = new Types();
        types.bind(declared);
        Type result = types.resolved(sole.getGenericReturnType());
        String name = Names.camelCase(given.substring(given.lastIndexOf('.') + 1));
        for (Class<?> owner : space.owners(given)) {
            Functions handler = new Functions(arguments, owner, name, result);
            if (handler.members.hasFunction(owner, name, sole.getParameterCount())) {
                return Proxy.newProxyInstance(space.loader(), new Class<?>[] {type}, handler);
            }
        }
        return Arguments.MISFIT;
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] given) throws Throwable {
        Object[] args = given == null ? new Object[0] : given;
        try {
            if (method.getDeclaringClass() == Object.class) {
                return method.getName().equals("equals") ? (Object) (proxy == args[0]) : method.invoke(name);
            }
            return method.isDefault() ? inherited(proxy, method, args) : call(args);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }

    private synchronized Object call(Object[] args) throws ReflectiveOperationException {
        List<Object> live = new ArrayList<>();
        for (Object arg : args) {
            live.add(new Arguments.Live(arg));
        }
        Object value = members.invoke(owner, null, name, live);
        if (value == Members.ABSENT) {
            throw new IllegalArgumentException("the function " + name + " does not take the arguments that it was given");
        }
        if (value == Members.VOID || result == void.class) {
            return null;
        }
        Object fitted = arguments.fit(new Arguments.Live(value), result);
        return fitted == Arguments.MISFIT ? value : fitted;
    }

    /** Runs a default method, such as Comparator.reversed. Java 16 closed the JDK's own to look-ups. */
    private static Object inherited(Object proxy, Method method, Object[] args) throws Throwable {
        Class<?> type = method.getDeclaringClass();
        if (type.getModule().isOpen(type.getPackageName(), Functions.class.getModule())) {
            return MethodHandles.privateLookupIn(type, MethodHandles.lookup()).unreflectSpecial(method, type)
                    .bindTo(proxy).invokeWithArguments(args);
        }
        return InvocationHandler.class.getMethod("invokeDefault", Object.class, Method.class, Object[].class)
                .invoke(null, proxy, method, args);
    }
}
