// What the two judge problems share: the input, the output, an error that points at its line, and the case to watch.

import { byId, messageOf, numberIn, say } from "../dom";
import { Errand } from "../errand";
import type { Judging, Verdict } from "../jobs/judge";
import type { Snippets } from "../snippets";
import type { Tab, TextFile } from "../tab";

const MOST_BYTES = 8 << 20;

/** How one problem's case is shown. */
export interface Watcher<Case> {
  judge(job: () => Judging): Promise<Verdict<Case>>;
  watch(found: Case | undefined): void;
  snippets(found: Case): Snippets;
  picture(): Promise<Blob>;
  path(found: Case): string | null;
}

export class JudgeTab<Case> implements Tab {
  private readonly text: HTMLTextAreaElement;
  private readonly chosen: HTMLInputElement;
  private readonly error: HTMLElement;
  private readonly errand: Errand;
  private verdict: Verdict<Case> = { output: [] };

  constructor(
    private readonly name: string,
    example: string,
    private readonly watcher: Watcher<Case>,
  ) {
    this.text = byId(`${name}-input`);
    this.chosen = byId(`${name}-case`);
    this.error = byId(`${name}-error`);
    this.errand = new Errand(
      byId(name),
      () => this.judge(),
      (failure) => say(messageOf(failure)),
    );
    this.text.addEventListener("input", () => this.errand.renew());
    this.chosen.addEventListener("input", () => this.errand.renew());
    this.error.addEventListener("click", () => this.selectBadLine());
    this.take(example, 1);
  }

  async open([file]: File[]): Promise<void> {
    if (file.size > MOST_BYTES) {
      throw new Error(`the playground takes ${MOST_BYTES >> 20} MB of cases; the command takes any number`);
    }
    const text = await file.text();
    if (text.includes("\0")) {
      throw new Error(`${file.name} is no text in UTF-8`);
    }
    this.take(text, 1);
  }

  store(): unknown {
    return [this.text.value, numberIn(this.chosen.id)];
  }

  restore(stored: unknown): void {
    const [text, watched] = Array.isArray(stored) ? (stored as unknown[]) : [];
    if (typeof text !== "string" || typeof watched !== "number") {
      throw new Error("it has no judge's input");
    }
    this.take(text, watched);
  }

  snippets(): Snippets {
    if (this.verdict.watched === undefined) {
      throw new Error("there is no case to repeat");
    }
    return this.watcher.snippets(this.verdict.watched);
  }

  picture(): Promise<Blob> {
    return this.watcher.picture();
  }

  path(): string | null {
    return this.verdict.watched === undefined ? null : this.watcher.path(this.verdict.watched);
  }

  input(): TextFile {
    return { name: `${this.name}.txt`, text: this.text.value };
  }

  private take(text: string, watched: number): void {
    this.text.value = text;
    this.chosen.max = "";
    this.chosen.valueAsNumber = watched;
    this.errand.renew();
  }

  private async judge(): Promise<void> {
    this.verdict = await this.watcher.judge(() => ({ text: this.text.value, watched: numberIn(this.chosen.id) }));
    const { output, error, watched } = this.verdict;
    byId<HTMLTextAreaElement>(`${this.name}-output`).value = output.join("\n");
    this.chosen.max = String(Math.max(1, output.length));
    this.error.hidden = error === undefined;
    this.error.textContent = error?.message.replace(/^input:(\d+):(\d+):/, "Line $1, column $2:") ?? "";
    this.text.ariaInvalid = String(error !== undefined);
    this.markBadLine();
    this.watcher.watch(watched);
  }

  /** A band behind the text, since a selection would get in the way of typing. */
  private markBadLine(): void {
    const line = this.verdict.error?.line;
    this.text.style.setProperty("--bad-line", String(line === undefined ? -2 : line - 1));
  }

  private selectBadLine(): void {
    const line = this.verdict.error?.line;
    const lines = this.text.value.split("\n");
    if (line !== undefined) {
      const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
      this.text.focus();
      this.text.setSelectionRange(start, start + (lines[line - 1] ?? "").length);
      this.text.scrollTop = (line - 3) * parseFloat(getComputedStyle(this.text).lineHeight);
    }
  }
}
