// Answers one case of tests/test_front_ends.py, which comes as JSON. The files are those of the current folder.

import { readFileSync, readdirSync } from "node:fs";
import { FewestError, read } from "fewest";

const { call, file, map: mapOptions, question } = JSON.parse(process.argv[2]);
const files = Object.fromEntries(readdirSync(".").map((name) => [name, readFileSync(name)]));
const notices = [];

async function answer() {
  const onNotice = ({ message }) => notices.push(message);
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

try {
  const numbers = await answer();
  console.log(JSON.stringify({ numbers: numbers && Array.from(numbers, String), notices }));
} catch (error) {
  if (!(error instanceof FewestError)) {
    throw error;
  }
  console.log(JSON.stringify({ kind: error.kind, message: error.message, notices }));
}
