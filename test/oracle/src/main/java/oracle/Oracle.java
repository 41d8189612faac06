package oracle;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** Answers one JSON request a line with one JSON line. The argument names the engine. */
public class Oracle {
  interface Engine {
    String answer(JsonNode request) throws Throwable;
  }

  public static void main(String[] args) throws Exception {
    var engine = (Engine) Class.forName("oracle." + args[0] + "Engine").getDeclaredConstructor().newInstance();
    var json = new ObjectMapper();
    var out = new PrintStream(System.out, false, StandardCharsets.UTF_8);
    // The libraries print to both streams.
    System.setOut(System.err);
    var in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    var writer = json.writer().with(com.fasterxml.jackson.core.json.JsonWriteFeature.ESCAPE_NON_ASCII);
    for (String line; (line = in.readLine()) != null; ) {
      JsonNode request = json.readTree(line);
      ObjectNode answer = json.createObjectNode();
      try {
        long best = Long.MAX_VALUE;
        for (int round = 0; round < request.path("repeat").asInt(1); round++) {
          long start = System.nanoTime();
          answer.put("result", engine.answer(request));
          best = Math.min(best, System.nanoTime() - start);
        }
        if (request.has("repeat")) answer.put("millis", best / 1e6);
      } catch (Throwable thrown) {
        answer.put("error", thrown.getClass().getSimpleName() + ": " + thrown.getMessage());
      }
      out.println(writer.writeValueAsString(answer));
    }
    out.flush();
  }
}
