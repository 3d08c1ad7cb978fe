package io.karve.protocol.link;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.NopAnnotationIntrospector;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.databind.jsontype.TypeResolverBuilder;
import com.fasterxml.jackson.databind.jsontype.impl.StdTypeResolverBuilder;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells Jackson what the language already says, sealed types and nullness, so that no record needs its annotations. */
final class RecordIntrospector extends NopAnnotationIntrospector {
    @Override
    public @Nullable TypeResolverBuilder<?> findTypeResolver(
            MapperConfig<?> config, AnnotatedClass type, JavaType base) {
        if (!isSealedInterface(type.getRawType())) {
            return null;
        }
        return new StdTypeResolverBuilder()
                .init(JsonTypeInfo.Id.SIMPLE_NAME, null)
                .inclusion(JsonTypeInfo.As.WRAPPER_OBJECT);
    }

    @Override
    public @Nullable List<NamedType> findSubtypes(Annotated type) {
        if (!(type instanceof AnnotatedClass) || !isSealedInterface(type.getRawType())) {
            return null;
        }
        return Stream.of(type.getRawType().getPermittedSubclasses())
                .map(NamedType::new)
                .toList();
    }

    @Override
    public JsonSetter.Value findSetterInfo(Annotated member) {
        if (member instanceof AnnotatedParameter parameter
                && parameter.getDeclaringClass().isRecord()) {
            RecordComponent component = parameter.getDeclaringClass().getRecordComponents()[parameter.getIndex()];
            boolean optional = component.getType().isPrimitive()
                    || component.getAnnotatedType().isAnnotationPresent(Nullable.class);
            return JsonSetter.Value.construct(optional ? Nulls.DEFAULT : Nulls.FAIL, Nulls.FAIL);
        }
        return JsonSetter.Value.empty();
    }

    private static boolean isSealedInterface(Class<?> type) {
        return type.isInterface() && type.isSealed();
    }
}
