// Prints the fields that tests/test_webassembly.py asks for on standard input, as each of the two modules has them.

import { readFileSync } from "node:fs";
import { GridMap, read } from "fewest";

for (const { costs, options, source, question } of JSON.parse(readFileSync(0, "utf8"))) {
  const rows = costs.map((row) => row.map((cost) => cost ?? Infinity));
  for (const map of [new GridMap(rows, options), await read(JSON.stringify(costs), options)]) {
    const { distance, label } = map.field(source, question);
    console.log(JSON.stringify({ distance: Array.from(distance, String), label: Array.from(label) }));
  }
}
