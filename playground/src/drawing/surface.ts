// A canvas that keeps its pixels sharp, and is drawn at most once a frame.

import { onThemeChange, palette } from "../theme";

export class Surface {
  width = 0;
  height = 0;
  private isDue = false;

  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly draw: (context: CanvasRenderingContext2D) => void,
    onResize: () => void = () => {},
  ) {
    new ResizeObserver(() => {
      if (canvas.clientWidth > 0) {
        this.width = canvas.clientWidth;
        this.height = canvas.clientHeight;
        canvas.width = Math.round(this.width * devicePixelRatio);
        canvas.height = Math.round(this.height * devicePixelRatio);
        onResize();
        this.drawNow();
      }
    }).observe(canvas);
    onThemeChange(() => this.redraw());
  }

  redraw(): void {
    if (!this.isDue) {
      this.isDue = true;
      requestAnimationFrame(() => {
        this.isDue = false;
        this.drawNow();
      });
    }
  }

  private drawNow(): void {
    if (this.width === 0 || this.canvas.offsetParent === null) {
      return;
    }
    const context = this.canvas.getContext("2d", { alpha: false })!;
    context.setTransform(this.canvas.width / this.width, 0, 0, this.canvas.height / this.height, 0, 0);
    context.fillStyle = palette().page;
    context.fillRect(0, 0, this.width, this.height);
    Object.assign(context, { lineCap: "round", lineJoin: "round", textAlign: "center", textBaseline: "middle" });
    this.draw(context);
  }
}

/** Some canvases side by side, as a PNG. */
export function pictureOf(...canvases: HTMLCanvasElement[]): Promise<Blob> {
  const width = canvases.reduce((sum, canvas) => sum + canvas.width, 0);
  const picture = new OffscreenCanvas(width, Math.max(...canvases.map((canvas) => canvas.height)));
  let left = 0;
  for (const canvas of canvases) {
    picture.getContext("2d")!.drawImage(canvas, left, 0);
    left += canvas.width;
  }
  return picture.convertToBlob();
}
