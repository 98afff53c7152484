import assert from "node:assert/strict";
import { test } from "node:test";

import { startServer, tool } from "./harness.mjs";

/** The same schemas, but refusing keys that they do not list. */
function closed(node) {
  if (Array.isArray(node)) return node.map(closed);
  if (node === null || typeof node !== "object") return node;
  const copy = Object.fromEntries(Object.entries(node).map(([key, value]) => [key, closed(value)]));
  return node.type === "object" ? { ...copy, additionalProperties: false } : copy;
}

const FENS = ["W:WK19,K23:B12,K28", "B:WK19,K23:B12,K28", "W:WK19:B", "W:W19-25:B1-3", "W:W19-32:B1-12", "nonsense"];

test("every operation in openapi.json answers as it is described", async (t) => {
  const server = await startServer("--prove", "0.05");
  t.after(() => server.stop());
  const { paths, components } = closed(await (await fetch(`${server.url}api/openapi.json`)).json());
  const ajv = new (tool("ajv/dist/2020"))({ strict: false });

  for (const [path, operations] of Object.entries(paths)) {
    for (const [method, { responses, requestBody, parameters = [] }] of Object.entries(operations)) {
      const address = path.slice(1).replace("{variant}", "english").replace("{material}", "KKvKM");
      const text = requestBody?.content["text/plain"]?.example;
      const json = requestBody?.content["application/json"]?.example ?? { fens: FENS, moves: true };
      const body = text ?? (requestBody && JSON.stringify(json));
      const examples = parameters.filter(
        (given) => given.in === "query" && "example" in given && given.name !== "square",
      );
      const more = examples.map(({ name, example }) => `&${name}=${example}`).join("");
      const described = [responses[200], components.responses.Error].map(({ content }) => {
        const [[type, { schema }]] = Object.entries(content);
        return { type, fits: ajv.compile({ ...schema, components }) };
      });
      for (const [fen, rules] of ["auto", "official"].flatMap((set) => FENS.map((one) => [one, set]))) {
        const response = await fetch(`${server.url}${address}?fen=${fen}&square=19&draw_rules=${rules}${more}`, {
          method,
          body,
        });
        const { type, fits } = described[response.ok ? 0 : 1];
        assert.ok(response.ok || fen !== FENS[0], `${method} ${path}: ${response.status}`);
        assert.equal(response.headers.get("content-type"), type);
        const answer = type === "application/json" ? await response.json() : await response.text();
        assert.ok(fits(answer), `${method} ${path} ${fen} ${rules}: ${ajv.errorsText(fits.errors)}`);
      }
    }
  }
});
