// The map that is painted, and searched after every change.

import { Choice, byId, counted, messageOf, numberIn, onClick, rounded } from "../dom";
import { Camera } from "../drawing/camera";
import { Ground } from "../drawing/ground";
import { Painter } from "../drawing/painter";
import { Surface, pictureOf } from "../drawing/surface";
import { Errand } from "../errand";
import { EXAMPLES } from "../examples";
import { searcher } from "../helper";
import type { Opened } from "../jobs/open";
import type { Solving } from "../jobs/solve";
import { keeper } from "../keeping";
import { MAP_FILE, writeMapFile } from "../map-file";
import { complain, say, withdrawUndo } from "../message";
import { Player } from "../player";
import { cellOf, centreOf, type Point, type Scene, type Settings } from "../scene";
import { gridSnippets, type Snippets } from "../snippets";
import { restoreScene, storeScene } from "../stored-scene";
import { cellsAsCsv, showBusy, type Tab, type TextFile } from "../tab";
import { isDark, onThemeChange } from "../theme";
import { Controls, ZOOM_STEP, type Controlled } from "./controls";
import { Crowd } from "./crowd";
import { offerExamples } from "./example-menu";
import { History } from "./history";
import { Reading } from "./reading";
import { Showing } from "./showing";
import { Sidebar } from "./sidebar";
import { beginStroke, type Stroke, type Tool, type Workbench } from "./tools";
import { inPageWords } from "./words";

const SECONDS_OF_FRONT = 8;

export class GridTab implements Tab, Workbench, Controlled {
  scene = EXAMPLES.marsh();
  entrance: number | null = null;
  brush = { width: 1, cost: 1 };
  readonly camera = new Camera();
  readonly surface = new Surface(
    byId("board"),
    (context) => this.draw(context),
    () => this.camera.isFitted && this.fit(),
  );

  private readonly history = new History();
  private readonly controls = new Controls(this);
  private readonly tools = new Choice<Tool>("tool", () => this.dropEntrance());
  private readonly sidebar = new Sidebar((change) => this.changeSettings(change));
  private readonly errand = new Errand(
    (signal) => this.solve(signal),
    (failure) => complain(messageOf(failure)),
    () => showBusy("grid", this.isBusy),
  );
  private readonly reading = new Reading(
    (opened, isRereading) => this.take(opened, isRereading),
    () => showBusy("grid", this.isBusy),
  );
  private readonly keeper = keeper("grid", () => this.store());
  private readonly player = new Player(
    byId("front"),
    (cells) => Math.max(4, cells / SECONDS_OF_FRONT),
    () => this.watchFront(),
  );
  private readonly stop = this.player.addButton("Stop", () => this.leaveFront());
  private ground = new Ground(this.scene);
  private crowd = new Crowd(this.scene.costs.length);
  private showing: Showing | null = null;
  private pointed: number | null = null;
  private isAnswerCurrent = false;
  private wantsFront = false;
  private isStrokeRemembered = false;

  /** The tab begins with the scene that was kept, if there is one. */
  constructor(kept: unknown) {
    this.tools.value = "wall";
    onClick("undo", () => this.undo());
    onClick("redo", () => this.show(this.history.redo(this.scene)));
    onClick("zoom-in", () => this.controls.zoom(ZOOM_STEP));
    onClick("zoom-out", () => this.controls.zoom(1 / ZOOM_STEP));
    onClick("fit", () => this.fit());
    onThemeChange(() => this.show(this.scene));
    addEventListener("keydown", (event) => this.pressKey(event));
    offerExamples((scene) => this.replace(scene));
    this.show(kept === undefined ? this.scene : restoreScene(kept));
  }

  get isBusy(): boolean {
    return this.errand.isBusy || this.reading.isBusy;
  }

  get tool(): Tool {
    return this.tools.value;
  }

  get scale(): number {
    return this.camera.scale;
  }

  beginStroke(at: Point): Stroke | null {
    this.brush = { width: numberIn("brush"), cost: numberIn("paint") };
    this.isStrokeRemembered = false;
    return beginStroke(this, at);
  }

  abandonStroke(): void {
    if (this.isStrokeRemembered) {
      this.show(this.history.retract(this.scene));
    }
  }

  edit(change: () => void, cell?: number): void {
    if (!this.isStrokeRemembered) {
      this.isStrokeRemembered = true;
      this.history.remember(this.scene);
      this.showHistory();
    }
    change();
    if (cell !== undefined && this.ground.renew(cell)) {
      this.sidebar.showKey(this.ground.key);
    }
    this.renew();
  }

  pointAt(cell: number | null): void {
    this.pointed = cell;
    byId("cursor").textContent = cell === null ? "" : this.describe(cell);
    this.surface.redraw();
  }

  fit(): void {
    this.camera.fit(this.scene, this.surface);
    this.surface.redraw();
  }

  open(files: File[]): Promise<boolean> {
    this.reading.open(files);
    return Promise.resolve(true);
  }

  undo(): void {
    this.show(this.history.undo(this.scene));
  }

  store(): unknown {
    return storeScene(this.scene);
  }

  restore(stored: unknown): void {
    this.replace(restoreScene(stored));
  }

  snippets(): Snippets {
    return gridSnippets(this.scene);
  }

  picture(): Promise<Blob> {
    return pictureOf(this.surface.canvas);
  }

  path(): string | null {
    const path = this.showing?.answer.path;
    if (path?.points) {
      return ["row,col", ...path.points, ""].join("\n");
    }
    return path ? cellsAsCsv(path.cells, path.costs) : null;
  }

  input(): TextFile {
    return { name: MAP_FILE, text: writeMapFile(this.scene) };
  }

  private take({ scene, name, remarks }: Opened, isRereading: boolean): void {
    if (isRereading && scene.rows === this.scene.rows && scene.cols === this.scene.cols) {
      const { starts, goals, settings } = structuredClone(this.scene);
      const areEndsFree = [...starts, ...goals].every((cell) => scene.costs[cell] < Infinity);
      Object.assign(scene, { settings }, areEndsFree && { starts, goals });
    }
    this.replace(scene);
    const opened = `Opened ${name} as a map of ${counted(scene.rows, "row")} and ${counted(scene.cols, "column")}.`;
    say([opened, ...remarks.map(inPageWords)].join(" "), () => this.undo());
  }

  /** Brings the tab up to date, after any change to the scene. */
  private renew(): void {
    withdrawUndo();
    this.isAnswerCurrent = false;
    this.keeper.renew();
    this.errand.renew();
    this.pointAt(this.pointed);
  }

  private replace(scene: Scene): void {
    this.history.remember(this.scene);
    this.show(scene);
    this.fit();
  }

  private show(scene: Scene): void {
    const isResized = scene.rows !== this.scene.rows || scene.cols !== this.scene.cols;
    this.scene = scene;
    this.ground = new Ground(scene);
    this.sidebar.showKey(this.ground.key);
    this.reading.follow(scene.source);
    this.controls.dropStroke();
    this.dropEntrance();
    if (isResized) {
      this.showing = null;
      this.crowd = new Crowd(scene.costs.length);
      this.pointAt(null);
      this.fit();
    }
    this.leaveFront();
  }

  private changeSettings(change: Partial<Settings>): void {
    if (change.view === undefined) {
      this.history.remember(this.scene);
    }
    Object.assign(this.scene.settings, change);
    this.leaveFront();
  }

  private showHistory(): void {
    byId<HTMLButtonElement>("undo").disabled = !this.history.canUndo;
    byId<HTMLButtonElement>("redo").disabled = !this.history.canRedo;
  }

  private dropEntrance(): void {
    this.entrance = null;
    this.surface.redraw();
  }

  private async solve(signal: AbortSignal): Promise<void> {
    let asked = { scene: this.scene, view: this.scene.settings.view };
    const job = (): Solving => {
      asked = { scene: this.scene, view: this.scene.settings.view };
      return { scene: this.scene, isDark: isDark(), wantsFront: this.wantsFront };
    };
    const answer = await searcher.order("solve", job, signal);
    // Another scene may have another size, and its own search is due.
    if (asked.scene === this.scene) {
      this.showing = new Showing(this.scene, asked.view, answer);
      this.isAnswerCurrent = !signal.aborted;
      this.sidebar.showAnswer(answer, this.scene);
      this.pointAt(this.pointed);
      this.player.setTotal(answer.order?.length ?? this.scene.costs.length, this.player.position);
      this.showFront();
    }
  }

  /** Back to the scene's own view. */
  private leaveFront(): void {
    this.wantsFront = false;
    this.stop.disabled = true;
    this.player.pause();
    this.player.setTotal(this.scene.costs.length, 0);
    this.player.say("Watch it spread, cheapest cell first");
    this.sidebar.showSettings(this.scene.settings);
    this.showHistory();
    this.renew();
  }

  private watchFront(): void {
    if (!this.wantsFront) {
      this.wantsFront = true;
      this.stop.disabled = false;
      this.errand.renew();
    }
    this.showFront();
  }

  private showFront(): void {
    const front = this.showing?.front;
    if (front && this.wantsFront) {
      const count = Math.floor(this.player.position);
      front.settle(count);
      const cost = this.showing?.answer.distances?.[front.latest ?? -1] ?? 0;
      this.player.say(
        `${count.toLocaleString("en")} of ${counted(front.order.length, "cell")}, up to cost ${rounded(cost)}`,
      );
    }
    this.surface.redraw();
  }

  private describe(cell: number): string {
    const cost = this.scene.costs[cell];
    const distance = this.isAnswerCurrent ? (this.showing?.answer.distances?.[cell] ?? Infinity) : Infinity;
    const parts = [cellOf(this.scene, cell).join(","), cost === Infinity ? "wall" : `cost ${rounded(cost)}`];
    return [...parts, ...(distance < Infinity ? [`distance ${rounded(distance)}`] : [])].join(" · ");
  }

  private pressKey(event: KeyboardEvent): void {
    const { key, ctrlKey, metaKey, shiftKey, target } = event;
    const isTyping =
      target instanceof HTMLElement && target.matches("textarea, input:not([type=radio], [type=range]), dialog *");
    if (isTyping || byId("grid").hidden) {
      return;
    } else if ((ctrlKey || metaKey) && ["z", "y"].includes(key.toLowerCase())) {
      event.preventDefault();
      byId(shiftKey || key === "y" ? "redo" : "undo").click();
    } else if (!ctrlKey && !metaKey && !(target instanceof HTMLSelectElement) && /^[1-8]$/.test(key)) {
      this.tools.buttons[Number(key) - 1].click();
    } else if (key === "Escape") {
      this.dropEntrance();
    }
  }

  private draw(context: CanvasRenderingContext2D): void {
    const painter = new Painter(context, this.scene, this.camera, this.surface);
    painter.layer(this.ground.layer);
    this.showing?.drawCells(painter);
    painter.grid();
    painter.fences();
    this.showing?.drawRoutes(painter, this.crowd);
    painter.portals();
    painter.markers();
    if (this.entrance !== null) {
      painter.ring(centreOf(this.scene, this.entrance), painter.colours.portal);
    }
    if (this.pointed !== null) {
      painter.outline(this.pointed, painter.colours.ink);
    }
    if (this.showing?.isInMotion) {
      this.surface.redraw();
    }
  }
}
