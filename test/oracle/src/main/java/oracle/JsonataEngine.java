package oracle;

import com.dashjoin.jsonata.Jsonata;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.kestra.core.serializers.JacksonMapper;

/** `expr` on the JSON text `input`, with the conversions and the depth limit of TransformValue. */
class JsonataEngine implements Oracle.Engine {
  private final ObjectMapper mapper = JacksonMapper.ofJson();

  @Override
  public String answer(JsonNode request) throws Exception {
    var expression = Jsonata.jsonata(request.get("expr").asText());
    int maxDepth = request.path("maxDepth").asInt(1000);
    int[] depth = {0};
    var frame = expression.createFrame();
    frame.setEvaluateEntryCallback((node, input, environment) -> {
      if (++depth[0] > maxDepth) throw new IllegalStateException("exceeded maxDepth");
    });
    frame.setEvaluateExitCallback((node, input, environment, result) -> depth[0]--);
    Object input = mapper.convertValue(mapper.readTree(request.get("input").asText()), Object.class);
    Object result = expression.evaluate(input, frame);
    return result == null ? "null" : mapper.writeValueAsString(mapper.valueToTree(result));
  }
}
