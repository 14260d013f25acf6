// Answers the cases of tests/test_front_ends.py, which come as lines of JSON. Each names the folder of its files.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { FewestError, read } from "fewest";

async function answer({ folder, call, file, map: mapOptions, question }, onNotice) {
  const files = Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]));
  const map = await read(files[file], { ...mapOptions, name: file, files, onNotice });
  const { from, to, ...options } = question;
  switch (call) {
    case "path": {
      const path = map.path(from, to, options);
      return path && [path.wholeCost ?? path.cost];
    }
    case "corridor":
      return map.corridor(from, to, options);
    case "labels":
      return map.field(from, options).label;
    case "field":
      return map.field(from, options).distance;
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const notices = [];
  try {
    const numbers = await answer(JSON.parse(line), ({ message }) => notices.push(message));
    console.log(JSON.stringify({ numbers: numbers && Array.from(numbers, String), notices }));
  } catch (error) {
    if (!(error instanceof FewestError)) {
      throw error;
    }
    console.log(JSON.stringify({ kind: error.kind, message: error.message, notices }));
  }
}
