// What the two judge problems share: the input, the output, an error that points at its line, and the case to watch.

import { byId, messageOf, numberIn } from "../dom";
import { Errand } from "../errand";
import type { Judging, Verdict } from "../jobs/judge";
import { keeper } from "../keeping";
import { complain, say, withdrawUndo } from "../message";
import type { Snippets } from "../snippets";
import { showBusy, type Tab, type TextFile } from "../tab";

const MOST_BYTES = 8 << 20;

/** How one problem's case is shown. */
export interface Watcher<Case> {
  /** How many numbers a case's first line has. */
  readonly headerLength: number;
  judge(job: () => Judging, signal: AbortSignal): Promise<Verdict<Case>>;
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
  private readonly keeper: Errand;
  /** What a file or a link has replaced, until more is typed. */
  private replaced: unknown;

  constructor(
    private readonly name: string,
    stored: unknown,
    private readonly watcher: Watcher<Case>,
  ) {
    this.text = byId(`${name}-input`);
    this.chosen = byId(`${name}-case`);
    this.error = byId(`${name}-error`);
    this.keeper = keeper(name, () => this.store());
    this.errand = new Errand(
      (signal) => this.judge(signal),
      (failure) => complain(messageOf(failure)),
      (isBusy) => showBusy(name, isBusy),
    );
    this.text.addEventListener("input", () => {
      this.replaced = undefined;
      withdrawUndo();
      this.renew();
    });
    this.chosen.addEventListener("input", () => this.renew());
    this.chosen.addEventListener("blur", () => (this.chosen.valueAsNumber = numberIn(this.chosen.id)));
    this.error.addEventListener("click", () => this.selectBadLine());
    addEventListener("keydown", (event) => {
      if ((event.ctrlKey || event.metaKey) && event.key === "z" && !byId(name).hidden && this.replaced !== undefined) {
        event.preventDefault();
        say("");
        this.undo();
      }
    });
    this.take(stored);
  }

  get isBusy(): boolean {
    return this.errand.isBusy;
  }

  async open([file, ...others]: File[]): Promise<boolean> {
    if (others.length > 0 || !(await this.holdsCases(file))) {
      return false;
    } else if (file.size > MOST_BYTES) {
      throw new Error(`the playground takes ${MOST_BYTES >> 20} MB of cases; the command takes any number`);
    }
    this.restore([await file.text(), 1]);
    say(`Opened the cases of ${file.name}.`, () => this.undo());
    return true;
  }

  store(): unknown {
    return [this.text.value, numberIn(this.chosen.id)];
  }

  restore(stored: unknown): void {
    const before = this.store();
    this.take(stored);
    this.replaced = before;
  }

  undo(): void {
    this.take(this.replaced ?? this.store());
    this.replaced = undefined;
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

  /** Cases begin with a line of so many whole numbers; or with one long line of them, if no line is broken. */
  private async holdsCases(file: File): Promise<boolean> {
    const [first, ...rest] = (await file.slice(0, 4096).text()).trim().split(/[\r\n]+/);
    const words = first.trim().split(/\s+/);
    const { headerLength } = this.watcher;
    const fits = words.length === headerLength || (words.length > headerLength && rest.length === 0);
    return fits && words.every((word) => /^\d+$/.test(word));
  }

  private take(stored: unknown): void {
    const [text, watched] = Array.isArray(stored) ? (stored as unknown[]) : [];
    if (typeof text !== "string" || !Number.isInteger(watched)) {
      throw new Error("it has no judge's input");
    }
    this.text.value = text;
    Object.assign(this.chosen, { max: "", valueAsNumber: watched });
    this.renew();
  }

  private renew(): void {
    this.keeper.renew();
    this.errand.renew();
  }

  private async judge(signal: AbortSignal): Promise<void> {
    const job = (): Judging => ({ text: this.text.value, watched: numberIn(this.chosen.id) });
    this.verdict = await this.watcher.judge(job, signal);
    signal.throwIfAborted();
    const { output, error, watched } = this.verdict;
    byId<HTMLTextAreaElement>(`${this.name}-output`).value = output.join("\n");
    this.chosen.max = String(Math.max(1, output.length));
    this.chosen.disabled = output.length === 0;
    if (this.chosen.validity.rangeOverflow || this.chosen.validity.rangeUnderflow) {
      this.chosen.valueAsNumber = numberIn(this.chosen.id);
    }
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
