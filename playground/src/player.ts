// Play, pause, step and a slider, over any number of steps.

import { clamp } from "./dom";

export class Player {
  /** The position has fractions while it plays. */
  position = 0;
  private total = 0;
  private isPlaying = false;
  private frame = 0;
  private readonly toggle: HTMLButtonElement;
  private readonly slider = Object.assign(document.createElement("input"), { type: "range", ariaLabel: "Progress" });
  private readonly caption = Object.assign(document.createElement("output"), { ariaLive: "off" });

  constructor(
    private readonly bar: HTMLElement,
    private readonly stepsASecond: (total: number) => number,
    private readonly onMove: () => void,
  ) {
    this.toggle = this.addButton("Play", () => (this.isPlaying ? this.pause() : this.play()));
    this.addButton("Back", () => this.seek(Math.ceil(this.position) - 1));
    this.addButton("Step", () => this.seek(this.isAtEnd ? 1 : Math.floor(this.position) + 1));
    this.slider.addEventListener("input", () => this.seek(this.slider.valueAsNumber));
    bar.append(this.slider, this.caption);
  }

  addButton(label: string, action: () => void): HTMLButtonElement {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: label });
    button.addEventListener("click", action);
    this.bar.insertBefore(button, this.slider.isConnected ? this.slider : null);
    return button;
  }

  get isAtEnd(): boolean {
    return this.position >= this.total;
  }

  /** Sets the length and the position, without calling the listeners. */
  setTotal(total: number, position: number): void {
    this.total = total;
    this.slider.max = String(total);
    this.place(position);
  }

  say(text: string): void {
    this.caption.textContent = text;
  }

  pause(): void {
    this.isPlaying = false;
    this.toggle.textContent = "Play";
    cancelAnimationFrame(this.frame);
  }

  private play(): void {
    this.isPlaying = true;
    this.toggle.textContent = "Pause";
    this.place(this.isAtEnd ? 0 : this.position);
    let before: number | undefined;
    const advance = (now: number): void => {
      this.place(this.position + (this.stepsASecond(this.total) * (now - (before ?? now))) / 1000);
      before = now;
      this.frame = requestAnimationFrame(advance);
      if (this.isAtEnd) {
        this.pause();
      }
      this.onMove();
    };
    this.frame = requestAnimationFrame(advance);
  }

  private seek(position: number): void {
    this.pause();
    this.place(position);
    this.onMove();
  }

  private place(position: number): void {
    this.position = clamp(position, 0, this.total);
    this.slider.valueAsNumber = this.position;
  }
}
