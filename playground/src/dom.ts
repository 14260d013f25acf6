export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function onClick(id: string, action: () => unknown): void {
  byId(id).addEventListener("click", () => void action());
}

/** A group of radio buttons. */
export class Choice<T extends string> {
  readonly buttons: HTMLInputElement[];

  constructor(name: string, onChange: (value: T) => void = () => {}) {
    this.buttons = [...document.querySelectorAll<HTMLInputElement>(`input[name="${name}"]`)];
    for (const button of this.buttons) {
      button.addEventListener("change", () => onChange(this.value));
    }
  }

  get value(): T {
    return this.buttons.find((button) => button.checked)?.value as T;
  }

  set value(value: T) {
    this.buttons.forEach((button) => (button.checked = button.value === value));
  }
}

/** The number in a field, within the field's own bounds. */
export function numberIn(id: string): number {
  const { valueAsNumber, min, max, step } = byId<HTMLInputElement>(id);
  const number = clamp(valueAsNumber || 0, Number(min), max === "" ? Infinity : Number(max));
  return step === "any" ? number : Math.round(number);
}

export function clamp(number: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, number));
}

export function messageOf(failure: unknown): string {
  return failure instanceof Error ? failure.message : String(failure);
}

export function download(name: string, content: Blob | string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Shows a number to so many decimals at most. */
export function rounded(number: number, decimals: number = 2): string {
  return number > 0 && number < 0.1 ? number.toPrecision(2) : String(Number(number.toFixed(decimals)));
}

export function counted(count: number, noun: string, plural: string = `${noun}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}
