// The colours of the canvases, and the pixels that they make of costs and fields.

type Rgb = readonly [red: number, green: number, blue: number];

export interface Palette {
  page: string;
  ink: string;
  grid: string;
  halo: string;
  path: string;
  start: string;
  goal: string;
  fence: string;
  portal: string;
  floor: Rgb;
  /** The colours from the floor to the cheapest cost, and to the most expensive. */
  cheap: readonly Rgb[];
  dear: readonly Rgb[];
  wall: Rgb;
  /** The colours of distances, from near to far. */
  ramp: readonly Rgb[];
}

const LIGHT: Palette = {
  page: "#f1efe9",
  ink: "#1f2a44",
  grid: "#1f2a4414",
  halo: "#ffffff",
  path: "#f2500f",
  start: "#0a9b6c",
  goal: "#e11d5e",
  fence: "#8a4a12",
  portal: "#7c3aed",
  floor: [255, 255, 255],
  cheap: [[110, 178, 235]],
  dear: [
    [196, 156, 88],
    [140, 44, 36],
  ],
  wall: [38, 48, 74],
  ramp: [
    [255, 240, 150],
    [150, 226, 170],
    [80, 196, 214],
    [104, 146, 240],
    [176, 128, 226],
  ],
};

const DARK: Palette = {
  page: "#0f131c",
  ink: "#e6eaf2",
  grid: "#ffffff10",
  halo: "#0f131c",
  path: "#ff8f5e",
  start: "#34d399",
  goal: "#ff5c8d",
  fence: "#f3c577",
  portal: "#c4a1ff",
  floor: [26, 32, 47],
  cheap: [[36, 104, 170]],
  dear: [
    [140, 106, 54],
    [226, 84, 60],
  ],
  wall: [176, 186, 206],
  ramp: [
    [132, 160, 60],
    [30, 150, 120],
    [20, 116, 170],
    [66, 72, 180],
    [110, 46, 140],
  ],
};

const SOURCES: readonly Rgb[] = [
  [52, 200, 150],
  [86, 150, 250],
  [250, 184, 60],
  [236, 104, 160],
  [160, 120, 240],
  [60, 200, 220],
];
/** Thin enough for the costs to show through. */
const VEIL = 140;

export function paletteOf(isDark: boolean): Palette {
  return isDark ? DARK : LIGHT;
}

function mix(from: Rgb, to: Rgb, share: number): Rgb {
  return [0, 1, 2].map((part) => from[part] + share * (to[part] - from[part])) as unknown as Rgb;
}

/** A colour, as the bytes of an `ImageData` lie in a little-endian word. */
function pixel([red, green, blue]: Rgb, alpha: number = 255): number {
  return (red | (green << 8) | (blue << 16) | (alpha << 24)) >>> 0;
}

function along(ramp: readonly Rgb[], share: number): Rgb {
  const place = share * (ramp.length - 1);
  const stop = Math.min(Math.floor(place), ramp.length - 2);
  return mix(ramp[stop], ramp[stop + 1], place - stop);
}

const SHADES = 256;

function shades(colour: (share: number) => number): Uint32Array {
  return Uint32Array.from({ length: SHADES }, (_, shade) => colour(shade / (SHADES - 1)));
}

/**
 * Costs go by their logarithms, from the floor's colour to blue below 1 and to red above it. Where all are on one side
 * of 1, the floor is the one nearest to it. The scale reaches at least 9 times the floor's cost, and a third of it.
 */
export function groundColours(palette: Palette, least: number, most: number): (cost: number) => number {
  const floor = Math.max(least, Math.min(1, most));
  const side = (ramp: readonly Rgb[], ratio: number): ((cost: number) => number) => {
    const table = shades((share) => pixel(along([palette.floor, ...ramp], share)));
    const scale = (SHADES - 1) / Math.log(ratio);
    return (cost) => table[Math.min(SHADES - 1, Math.log(cost / floor) * scale) | 0];
  };
  const cheap = side(palette.cheap, Math.min(least / floor, 1 / 3));
  const dear = side(palette.dear, Math.max(most / floor, 9));
  const wall = pixel(palette.wall);
  return (cost) => (cost === Infinity ? wall : cost < floor ? cheap(cost) : dear(cost));
}

export function cssOf(pixel: number): string {
  return `rgb(${pixel & 255} ${(pixel >> 8) & 255} ${(pixel >> 16) & 255})`;
}

export function agentColour(agent: number): string {
  // The golden angle keeps any number of hues apart.
  return `hsl(${(agent * 137.5) % 360} 70% 48%)`;
}

export function distancePixels(palette: Palette, distances: Float64Array): Uint32Array {
  const farthest = distances.reduce((most, distance) => (distance < Infinity && distance > most ? distance : most), 0);
  const table = shades((share) => pixel(along(palette.ramp, share), VEIL));
  const scale = (SHADES - 1) / (farthest || 1);
  return pixelsOf(distances.length, (index) =>
    distances[index] < Infinity ? table[(distances[index] * scale) | 0] : 0,
  );
}

export function labelPixels(labels: Int32Array): Uint32Array {
  const table = SOURCES.map((colour) => pixel(colour, VEIL - 30));
  return pixelsOf(labels.length, (index) => (labels[index] < 0 ? 0 : table[labels[index] % table.length]));
}

/** A colour for each way, for when the cells are too small for arrows. */
export function flowPixels(flow: Int32Array, cols: number): Uint32Array {
  const table = shades((share) => pixel(along([...SOURCES, SOURCES[0]], share), VEIL - 70));
  return pixelsOf(flow.length, (index) => {
    const next = flow[index];
    const angle = Math.atan2(Math.floor(next / cols) - Math.floor(index / cols), (next % cols) - (index % cols));
    return next < 0 ? 0 : table[((angle / Math.PI + 1) * (SHADES - 1)) >> 1];
  });
}

function pixelsOf(count: number, colour: (index: number) => number): Uint32Array {
  const pixels = new Uint32Array(count);
  for (let index = 0; index < count; index++) {
    pixels[index] = colour(index);
  }
  return pixels;
}
