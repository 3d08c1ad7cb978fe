package io.karve.protocol.link;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.DeserializationProblemHandler;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.type.MapType;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a later release has added to a message: a field, or a map's key such as a new meter. Both are left out. */
final class Novelties extends SimpleModule {
    /** For a {@link Binding} message, which may lose neither. */
    static final DeserializationProblemHandler REFUSED = new DeserializationProblemHandler() {
        @Override
        public boolean handleUnknownProperty(
                DeserializationContext context, JsonParser in, JsonDeserializer<?> reader, Object bean, String name)
                throws IOException {
            if (asksForSomething(context.readTree(in))) {
                throw unknown(context, name);
            }
            return true;
        }

        @Override
        public Object handleWeirdKey(DeserializationContext context, Class<?> type, String key, String failure)
                throws IOException {
            throw unknown(context, key);
        }
    };

    @Override
    public void setupModule(SetupContext setup) {
        setup.addDeserializationProblemHandler(new DeserializationProblemHandler() {
            @Override
            public @Nullable Object handleWeirdKey(
                    DeserializationContext context, Class<?> type, String key, String failure) {
                return type.isEnum() ? null : NOT_HANDLED;
            }
        });
        setup.addBeanDeserializerModifier(new BeanDeserializerModifier() {
            @Override
            public JsonDeserializer<?> modifyMapDeserializer(
                    DeserializationConfig config, MapType type, BeanDescription bean, JsonDeserializer<?> reader) {
                return type.getKeyType().isEnumType() ? new KnownKeys(reader) : reader;
            }
        });
    }

    /** A number or a switch is sent even where nobody has set it. */
    private static boolean asksForSomething(JsonNode value) {
        return value.isContainerNode()
                ? !value.isEmpty()
                : value.isTextual() ? !value.textValue().isEmpty() : value.isBinary() || value.asDouble() != 0;
    }

    private static JsonMappingException unknown(DeserializationContext context, String name) {
        return JsonMappingException.from(context, name + " is not known to this release of Karve");
    }

    private static final class KnownKeys extends DelegatingDeserializer {
        KnownKeys(JsonDeserializer<?> map) {
            super(map);
        }

        @Override
        protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> map) {
            return new KnownKeys(map);
        }

        @Override
        public Object deserialize(JsonParser in, DeserializationContext context) throws IOException {
            var map = (Map<?, ?>) super.deserialize(in, context);
            map.remove(null);
            return map;
        }
    }
}
