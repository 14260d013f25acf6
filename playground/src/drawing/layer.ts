// One pixel a cell. Drawing it takes the same time whatever the map holds.

export class Layer {
  readonly pixels: Uint32Array;
  private readonly image: ImageData;
  private readonly canvas: OffscreenCanvas;
  private firstChanged = 0;
  private lastChanged: number;

  constructor(rows: number, cols: number, pixels: Uint32Array = new Uint32Array(rows * cols)) {
    this.pixels = pixels;
    this.image = new ImageData(new Uint8ClampedArray(pixels.buffer as ArrayBuffer), cols, rows);
    this.canvas = new OffscreenCanvas(cols, rows);
    this.lastChanged = pixels.length - 1;
  }

  set(index: number, pixel: number): void {
    this.pixels[index] = pixel;
    this.firstChanged = Math.min(this.firstChanged, index);
    this.lastChanged = Math.max(this.lastChanged, index);
  }

  get picture(): OffscreenCanvas {
    if (this.firstChanged <= this.lastChanged) {
      const { width } = this.image;
      const top = Math.floor(this.firstChanged / width);
      const rows = Math.floor(this.lastChanged / width) + 1 - top;
      this.canvas.getContext("2d")!.putImageData(this.image, 0, 0, 0, top, width, rows);
      this.firstChanged = Infinity;
      this.lastChanged = -1;
    }
    return this.canvas;
  }
}
