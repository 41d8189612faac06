package oracle;

import com.fasterxml.jackson.databind.JsonNode;
import io.kestra.core.runners.pebble.Extension;
import io.kestra.core.runners.pebble.ExtensionCustomizer;
import io.kestra.core.runners.pebble.JsonWriter;
import io.kestra.core.serializers.JacksonMapper;
import io.pebbletemplates.pebble.extension.Function;
import java.util.HashMap;
import java.util.Map;

/** `template` with the JSON text `vars`, under Kestra's settings. */
class PebbleEngine implements Oracle.Engine {
  /** Those that need no server. Kestra's own list is filled by injection. */
  private static final String FUNCTIONS = """
      currentEachOutput dayOfMonth dayOfWeek decrypt encrypt env fetchContext fromJson hourOfDay isDayWeekInMonth
      isLastWorkingDay isWeekend json loopOutputs monthOfYear nanoId=NanoID now printContext=FetchContext randomInt
      range=BoundedRange tasksWithState uuid=UUID yaml""";

  private static Map<String, Function> functions() {
    var functions = new HashMap<String, Function>();
    for (String entry : FUNCTIONS.split("\\s+")) {
      String[] names = entry.split("=");
      String stem = names[names.length - 1];
      String type = Character.toUpperCase(stem.charAt(0)) + stem.substring(1) + "Function";
      try {
        var found = Class.forName("io.kestra.core.runners.pebble.functions." + type);
        functions.put(names[0], (Function) found.getDeclaredConstructor().newInstance());
      } catch (ClassNotFoundException absent) {
        // Only the other version of Kestra has it.
      } catch (ReflectiveOperationException error) {
        throw new IllegalStateException(error);
      }
    }
    return functions;
  }

  private final io.pebbletemplates.pebble.PebbleEngine engine = new io.pebbletemplates.pebble.PebbleEngine.Builder()
      .registerExtensionCustomizer(ExtensionCustomizer::new)
      .allowOverrideCoreOperators(true)
      .strictVariables(true)
      .cacheActive(false)
      .newLineTrimming(false)
      .autoEscaping(false)
      .extension(new Extension() {
        @Override
        public Map<String, Function> getFunctions() {
          return functions();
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
