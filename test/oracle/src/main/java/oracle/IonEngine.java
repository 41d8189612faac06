package oracle;

import com.dashjoin.jsonata.Jsonata;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.NullNode;
import io.kestra.core.serializers.JacksonMapper;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.ArrayList;

/**
 * Kestra's Ion mapper, called as its FileSerde calls it. With `expr`, the file that TransformItems writes for the text
 * `file`. Without, the JSON print of `fromIon(file, allRows=true)`. With `json`, what `toIon` makes of that value.
 */
class IonEngine implements Oracle.Engine {
  private final ObjectMapper ion = JacksonMapper.ofIon();
  private final ObjectMapper json = JacksonMapper.ofJson();

  @Override
  public String answer(JsonNode request) throws Exception {
    if (request.has("json")) return ion.writeValueAsString(json.readValue(request.get("json").asText(), Object.class));
    var parser = ion.createParser(new StringReader(request.get("file").asText()));
    if (!request.has("expr")) {
      var rows = new ArrayList<Object>();
      ion.readerFor(Object.class).readValues(parser).forEachRemaining(row -> rows.add(java.util.Objects.requireNonNull(row)));
      return json.writeValueAsString(rows);
    }
    var expression = Jsonata.jsonata(request.get("expr").asText());
    var text = new StringWriter();
    var records = ion.writerFor(JsonNode.class).writeValues(text);
    for (var nodes = ion.readerFor(JsonNode.class).<JsonNode>readValues(parser); nodes.hasNext(); ) {
      Object result = expression.evaluate(json.convertValue(nodes.next(), Object.class), expression.createFrame());
      JsonNode tree = result == null ? NullNode.getInstance() : json.valueToTree(result);
      if (tree.isArray() && request.path("explode").asBoolean(true)) for (JsonNode item : tree) records.write(item);
      else records.write(tree);
    }
    records.flush();
    return text.toString();
  }
}
