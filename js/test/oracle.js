// Dijkstra's algorithm at its plainest. It shares nothing with the engine.

export function seeded(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** What one step costs; `Infinity` if it is no move. */
export function price({ costs, moves, corners, model }, [row, col], [toRow, toCol]) {
  const cost = (row, col) => costs[row]?.[col] ?? Infinity;
  const isDiagonal = row !== toRow && col !== toCol;
  const isNeighbour = Math.max(Math.abs(row - toRow), Math.abs(col - toCol)) === 1;
  if (!isNeighbour || (isDiagonal && moves === 4)) {
    return Infinity;
  }
  const wallsBeside = [cost(row, toCol), cost(toRow, col)].filter((side) => side === Infinity).length;
  if (isDiagonal && wallsBeside > { never: 0, one: 1, both: 2 }[corners]) {
    return Infinity;
  }
  const rate = model === "mean" ? (cost(row, col) + cost(toRow, toCol)) / 2 : cost(toRow, toCol);
  return rate * (isDiagonal && moves === 8 ? Math.SQRT2 : 1);
}

export function distancesFrom(world, source) {
  const distances = world.costs.map((row) => row.map(() => Infinity));
  const at = ([row, col]) => distances[row][col];
  distances[source[0]][source[1]] = 0;
  const open = [[0, source]];
  while (open.length > 0) {
    open.sort((a, b) => b[0] - a[0]);
    const [distance, cell] = open.pop();
    if (distance > at(cell)) {
      continue;
    }
    for (const down of [-1, 0, 1]) {
      for (const across of [-1, 0, 1]) {
        const next = [cell[0] + down, cell[1] + across];
        const offer = distance + price(world, cell, next);
        if (offer < Infinity && offer < at(next)) {
          distances[next[0]][next[1]] = offer;
          open.push([offer, next]);
        }
      }
    }
  }
  return distances;
}
