package oracle;

import com.fasterxml.jackson.databind.JsonNode;
import io.kestra.core.runners.pebble.Extension;
import io.kestra.core.runners.pebble.ExtensionCustomizer;
import io.kestra.core.runners.pebble.JsonWriter;
import io.kestra.core.runners.pebble.functions.FromJsonFunction;
import io.kestra.core.serializers.JacksonMapper;
import io.pebbletemplates.pebble.extension.Function;
import java.util.Map;

/** `template` with the JSON text `vars`, under Kestra's settings. */
class PebbleEngine implements Oracle.Engine {
  private final io.pebbletemplates.pebble.PebbleEngine engine = new io.pebbletemplates.pebble.PebbleEngine.Builder()
      .registerExtensionCustomizer(ExtensionCustomizer::new)
      .strictVariables(true)
      .cacheActive(false)
      .newLineTrimming(false)
      .autoEscaping(false)
      .extension(new Extension() {
        @Override
        public Map<String, Function> getFunctions() {
          return Map.of("fromJson", new FromJsonFunction());
        }
      })
      .build();

  @Override
  @SuppressWarnings("unchecked")
  public String answer(JsonNode request) throws Exception {
    var writer = new JsonWriter();
    Map<String, Object> variables = JacksonMapper.ofJson().readValue(request.get("vars").asText(), Map.class);
    engine.getLiteralTemplate(request.get("template").asText()).evaluate(writer, variables);
    return writer.toString();
  }
}
