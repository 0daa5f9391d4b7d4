package mutagrade.driver;

import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.HashMap;
import java.util.Map;

/** Declared types, and what their variables stand for in the object that is being called. */
final class Types {
    private final Map<Type, Type> bound = new HashMap<>();

    /** Takes the variables from this type, which may be null. */
    void bind(Type target) {
        bound.clear();
        add(target);
    }

    private void add(Type type) {
        if (type instanceof ParameterizedType) {
            Type[] given = ((ParameterizedType) type).getActualTypeArguments();
            for (int i = 0; i < given.length; i++) {
                bound.putIfAbsent(raw(type).getTypeParameters()[i], resolved(given[i]));
            }
            for (Type above : raw(type).getGenericInterfaces()) {
                add(above);
            }
            add(raw(type).getGenericSuperclass());
        }
    }

    /** The type itself, or the nearest that is known for a variable or a wildcard. */
    Type resolved(Type type) {
        if (type == null || type instanceof Class) {
            return type;
        }
        if (type instanceof WildcardType) {
            Type[] lower = ((WildcardType) type).getLowerBounds();
            return resolved(lower.length > 0 ? lower[0] : ((WildcardType) type).getUpperBounds()[0]);
        }
        if (type instanceof TypeVariable) {
            Type known = bound.get(type);
            return known != null && known != Object.class ? known : resolved(((TypeVariable<?>) type).getBounds()[0]);
        }
        return type;
    }

    static Class<?> raw(Type type) {
        if (type == null || type instanceof Class) {
            return (Class<?>) type;
        }
        if (type instanceof ParameterizedType) {
            return (Class<?>) ((ParameterizedType) type).getRawType();
        }
        if (type instanceof GenericArrayType) {
            return Array.newInstance(raw(((GenericArrayType) type).getGenericComponentType()), 0).getClass();
        }
        return type instanceof TypeVariable ? raw(((TypeVariable<?>) type).getBounds()[0]) : Object.class;
    }

    /** The type of an array's items, or one of a generic type's arguments. */
    static Type parameter(Type type, int index) {
        if (type instanceof Class) {
            return ((Class<?>) type).isArray() ? ((Class<?>) type).getComponentType() : Object.class;
        }
        if (type instanceof GenericArrayType) {
            return ((GenericArrayType) type).getGenericComponentType();
        }
        Type[] given = ((ParameterizedType) type).getActualTypeArguments();
        return index < given.length ? given[index] : Object.class;
    }
}
