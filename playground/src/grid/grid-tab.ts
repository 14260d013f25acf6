// The map that is painted, and searched after every change.

import { Choice, byId, counted, messageOf, numberIn, onClick, rounded, say } from "../dom";
import { Camera } from "../drawing/camera";
import { Ground, Painter } from "../drawing/painter";
import { Surface, pictureOf } from "../drawing/surface";
import { Errand, order } from "../errand";
import { EXAMPLES } from "../examples";
import { Player } from "../player";
import { cellOf, centreOf, type Point, type Scene, type Settings } from "../scene";
import { MAP_FILE, gridSnippets, mapFile, type Snippets } from "../snippets";
import { restoreScene, storeScene } from "../stored-scene";
import { cellsAsCsv, type Tab, type TextFile } from "../tab";
import { isDark, onThemeChange } from "../theme";
import { Controls, ZOOM_STEP, type Controlled } from "./controls";
import { Crowd } from "./crowd";
import { History } from "./history";
import { Showing } from "./showing";
import { Sidebar } from "./sidebar";
import { beginStroke, type Stroke, type Tool, type Workbench } from "./tools";

const SECONDS_OF_FRONT = 8;
/** How near to a marker, in pixels, a press takes hold of it. */
const GRIP = 12;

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
    byId("grid"),
    () => this.solve(),
    (failure) => say(messageOf(failure)),
  );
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
  private wantsFront = false;
  private isStrokeRemembered = false;

  constructor() {
    this.tools.value = "wall";
    onClick("undo", () => this.show(this.history.undo(this.scene)));
    onClick("redo", () => this.show(this.history.redo(this.scene)));
    onClick("zoom-in", () => this.controls.zoom(ZOOM_STEP));
    onClick("zoom-out", () => this.controls.zoom(1 / ZOOM_STEP));
    onClick("fit", () => this.fit());
    onThemeChange(() => this.show(this.scene));
    addEventListener("keydown", (event) => this.pressKey(event));
    const examples = byId<HTMLSelectElement>("example");
    examples.addEventListener("change", () => {
      this.replace(EXAMPLES[examples.value]());
      examples.value = "";
    });
    this.show(this.scene);
  }

  get tool(): Tool {
    return this.tools.value;
  }

  get reach(): number {
    return GRIP / this.camera.scale;
  }

  beginStroke(at: Point): Stroke | null {
    this.brush = { width: numberIn("brush"), cost: numberIn("paint") };
    this.isStrokeRemembered = false;
    return beginStroke(this, at);
  }

  abandonStroke(): void {
    if (this.isStrokeRemembered) {
      this.show(this.history.undo(this.scene));
    }
  }

  edit(change: () => void, cell?: number): void {
    if (!this.isStrokeRemembered) {
      this.isStrokeRemembered = true;
      this.history.remember(this.scene);
      this.showHistory();
    }
    change();
    if (cell !== undefined) {
      this.ground.renew(cell);
    }
    this.errand.renew();
    this.surface.redraw();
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

  async open(files: File[]): Promise<void> {
    const { scene, remarks } = await order("open", () => ({ files, options: this.sidebar.readOptions }));
    this.replace(scene);
    say(remarks.join(" "));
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
    return { name: MAP_FILE, text: mapFile(this.scene) };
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

  private async solve(): Promise<void> {
    let asked = { scene: this.scene, view: this.scene.settings.view };
    const answer = await order("solve", () => {
      asked = { scene: this.scene, view: this.scene.settings.view };
      return { scene: this.scene, isDark: isDark(), wantsFront: this.wantsFront };
    });
    // Another scene may have another size, and its own search is due.
    if (asked.scene === this.scene) {
      this.showing = new Showing(this.scene, asked.view, answer);
      this.sidebar.showAnswer(answer);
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
    this.errand.renew();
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
    const distance = this.showing?.answer.distances?.[cell] ?? Infinity;
    const parts = [cellOf(this.scene, cell).join(","), cost === Infinity ? "wall" : `cost ${rounded(cost)}`];
    return [...parts, ...(distance < Infinity ? [`distance ${rounded(distance)}`] : [])].join(" · ");
  }

  private pressKey(event: KeyboardEvent): void {
    const { key, ctrlKey, metaKey, shiftKey, target } = event;
    const isTyping =
      target instanceof HTMLElement &&
      target.matches("textarea, select, input:not([type=radio], [type=range]), dialog *");
    if (isTyping || byId("grid").hidden) {
      return;
    } else if ((ctrlKey || metaKey) && ["z", "y"].includes(key.toLowerCase())) {
      event.preventDefault();
      byId(shiftKey || key === "y" ? "redo" : "undo").click();
    } else if (!ctrlKey && !metaKey && /^[1-8]$/.test(key)) {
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
    if (this.showing?.hasCrowd) {
      this.surface.redraw();
    }
  }
}
