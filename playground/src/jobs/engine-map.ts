// A scene as a map of the package.

import { GridMap, read, type MapOptions } from "fewest";
import { questionOf, type Scene } from "../scene";

/** The costs as NumPy's file, which is a line of text and then the numbers as they lie in memory. */
function npyOf({ rows, cols, costs }: Scene): Blob {
  const header = `{'descr': '<f8', 'fortran_order': False, 'shape': (${rows}, ${cols})}`.padEnd(117) + "\n";
  return new Blob([
    Uint8Array.of(0x93),
    "NUMPY",
    Uint8Array.of(1, 0, header.length, 0),
    header,
    costs as Float64Array<ArrayBuffer>,
  ]);
}

export async function engineMap(scene: Scene, onNotice: MapOptions["onNotice"]): Promise<GridMap> {
  const options = { ...(questionOf(scene).map as MapOptions), onNotice };
  // Reference systems come with the readers.
  return scene.measure.crs === undefined ? new GridMap(scene, options) : read(npyOf(scene), options);
}
