import assert from "node:assert/strict";
import { visiting } from "./visit.js";

async function outputFor(visit, name, input) {
  await visit.page.locator(`#${name}-tab`).click();
  await visit.page.locator(`#${name}-input`).fill(input);
  await visit.settled();
  return visit.page.locator(`#${name}-output`).inputValue();
}

visiting("the rescue shows why breadth-first search is wrong", async (visit, page) => {
  await page.getByRole("tab", { name: "Rescue" }).click();
  assert.match(await visit.text("verdict"), /Its route arrives \d+ later/);
  const output = await outputFor(visit, "rescue", "1 3\nr#a\n2 5\nrxxxa\n.....\n");
  assert.equal(output, "Poor ANGEL has to stay in the prison all his life.\n6");
  await page.locator("#rescue-case").fill("2");
  assert.equal(await visit.text("quickest-caption"), "Least time: 6 steps, time 6");
  assert.equal(await visit.text("shortest-caption"), "Fewest steps: 4 steps, time 7");
  const finished = await visit.picture("quickest");
  await visit.press("Step");
  assert.notEqual(await visit.picture("quickest"), finished);
});

visiting("the lift goes from floor to floor", async (visit, page) => {
  assert.equal(await outputFor(visit, "lift", "5 1 5\n3 3 1 2 5\n3 1 2\n2 1 2\n0\n"), "3\n-1");
  assert.equal(await visit.text("ride"), "3 presses: 1 → 4 → 2 → 5");
  await visit.press("Step");
  await visit.press("Step");
  assert.equal(await page.locator("#lift-player output").textContent(), "Press 2: down 2 to floor 2");
});

visiting("an error points at its line, and the cases before it keep their answers", async (visit, page) => {
  assert.equal(await outputFor(visit, "lift", "2 1 2\n1 1\n3 1 3\n1 <b> 1\n"), "1");
  assert.match(await visit.text("lift-error"), /^Line 4, column 3: .*<b>/);
  await page.locator("#lift-error").click();
  const selected = (area) => area.value.slice(area.selectionStart, area.selectionEnd);
  assert.equal(await page.locator("#lift-input").evaluate(selected), "1 <b> 1");
});

visiting("only a case that exists can be watched", async (visit, page) => {
  await outputFor(visit, "lift", "2 1 2\n1 1\n2 2 1\n1 1\n0\n");
  await page.locator("#lift-case").fill("9");
  assert.equal(await visit.text("ride"), "1 press: 2 → 1");
  assert.equal(await page.locator("#lift-case").inputValue(), "2");
});
