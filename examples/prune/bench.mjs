// The mean length of a tour, on new random cities in every run.
import { solve } from './tour.mjs';

const [MAPS, CITIES] = [12, 150];
let total = 0;
for (let map = 0; map < MAPS; map++) {
  const tour = solve(Array.from({ length: CITIES }, () => ({ x: Math.random(), y: Math.random() })));
  for (const [index, city] of tour.entries()) total += Math.hypot(city.x - tour.at(index - 1).x, city.y - tour.at(index - 1).y);
}
console.log(`mean tour length: ${(total / MAPS).toFixed(3)}`);
