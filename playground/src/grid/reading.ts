// Opening files, and the controls for how they are read.

import { byId, messageOf } from "../dom";
import { Errand } from "../errand";
import { opener } from "../helper";
import type { Opened } from "../jobs/open";
import { complain, say } from "../message";
import type { Source } from "../scene";
import { LABELS, inPageWords, optionsNamedIn } from "./words";

/** The options of reading, each with an example. */
const EXAMPLES: Record<string, string> = {
  legend: "0=1,1=wall",
  wall: "0, or none",
  level: "its name",
  layer: "its name",
  band: "1",
  titles: "row, column, both or none",
  unknown: "wall or free",
  format: "csv, text, …",
  crs: "EPSG:4326",
  spacing: "30",
};
/** The others are shown once a message names them. */
const ALWAYS_SHOWN = ["legend", "wall", "level", "layer", "band"];
const MISSING_FILE = /([^/\\:]+): it is not among the `files`/;

export class Reading {
  private readonly fields = new Map(Object.keys(EXAMPLES).map((name) => [name, this.addField(name)]));
  private readonly errand: Errand;
  /** What the controls belong to: the files of the scene, or those that have just failed to open. */
  private source?: Source;
  /** Whether the source is that of the scene on the board. */
  private isRereading = false;
  private hasOpened = false;
  /** The name of a file that those need. */
  private missing?: string;

  constructor(onOpened: (opened: Opened, isRereading: boolean) => void, onBusy: () => void) {
    const read = async (signal: AbortSignal): Promise<void> => {
      this.hasOpened = false;
      const opened = await opener.order("open", () => this.source!, signal);
      signal.throwIfAborted();
      this.hasOpened = true;
      onOpened(opened, this.isRereading);
    };
    this.errand = new Errand(read, (failure) => this.explain(messageOf(failure)), onBusy);
  }

  get isBusy(): boolean {
    return this.errand.isBusy;
  }

  open(files: File[]): void {
    const isAwaited = files.some(({ name }) => name === this.missing);
    this.fill(isAwaited ? { ...this.source!, files: [...this.source!.files, ...files] } : { files, options: {} });
    this.isRereading = false;
    this.read();
  }

  /** Shows the source of the scene that is now on the board, unless another is being read. */
  follow(source: Source | undefined): void {
    if (!this.isBusy || this.hasOpened) {
      this.fill(source);
      this.isRereading = true;
    }
  }

  private fill(source: Source | undefined): void {
    this.source = source;
    this.missing = undefined;
    byId("reading").hidden = source === undefined;
    byId("reading-names").textContent = source?.files.map(({ name }) => name).join(", ") ?? "";
    this.fields.forEach((field, name) => {
      field.value = source?.options[name] ?? "";
      field.parentElement!.hidden = field.value === "" && !ALWAYS_SHOWN.includes(name);
    });
  }

  private read(): void {
    say(`Opening ${byId("reading-names").textContent}…`);
    this.errand.renew();
  }

  private explain(message: string): void {
    this.missing = MISSING_FILE.exec(message)?.[1].trim();
    if (this.missing !== undefined) {
      complain(`This map needs the file ${this.missing}. Open that too, or drop it here.`);
      return;
    }
    complain(`That was not opened: ${inPageWords(message)}`);
    const named = optionsNamedIn(message).flatMap((name) => this.fields.get(name) ?? []);
    named.forEach((field) => (field.parentElement!.hidden = false));
    named[0]?.focus();
  }

  private addField(name: string): HTMLInputElement {
    const field = Object.assign(document.createElement("input"), { id: `file-${name}`, placeholder: EXAMPLES[name] });
    const row = Object.assign(document.createElement("label"), { className: "row" });
    row.append(LABELS[name], field);
    byId("reading").append(row);
    field.addEventListener("change", () => {
      const given = [...this.fields].map(([name, { value }]) => [name, value.trim()] as const);
      this.source = {
        files: this.source!.files,
        options: Object.fromEntries(given.filter(([, value]) => value !== "")),
      };
      this.read();
    });
    return field;
  }
}
