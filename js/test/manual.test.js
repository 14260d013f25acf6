// Each line of the manual's JavaScript that ends in a value has that value.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const PACKAGE = new URL("..", import.meta.url);

for (const page of ["README.md", "../README.md", "../docs/javascript.md"]) {
  test(page, () => {
    const blocks = [...readFileSync(new URL(page, PACKAGE), "utf8").matchAll(/```js\n(.*?)```/gs)];
    const code = blocks.map(([, block]) => block).join("\n");
    const checked = code.replace(/^(\S.*); +\/\/ → (.*)$/gm, "assert.deepEqual($1, $2);");
    assert.notEqual(checked, code);
    const input = `import assert from "node:assert/strict";\nprocess.chdir("..");\n${checked}`;
    execFileSync(process.execPath, ["--input-type=module"], { cwd: PACKAGE, input });
  });
}
