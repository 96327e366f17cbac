export const distance = (a, b) => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);

function nearestNeighbour(cities) {
  const left = [...cities];
  const tour = [left.shift()];
  while (left.length > 0) {
    const here = tour.at(-1);
    let [best, bestCost] = [0, Infinity];
    for (const [index, city] of left.entries()) {
      let cost = distance(here, city);
      if (cost < bestCost) [best, bestCost] = [index, cost];
    }
    tour.push(...left.splice(best, 1));
  }
  return tour;
}

/** A short round trip through all the cities. */
export function solve(cities) {
  let tour = nearestNeighbour(cities);
  return tour;
}
