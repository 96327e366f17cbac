import assert from 'node:assert';
import { solve } from './tour.mjs';

const cities = Array.from({ length: 50 }, (_, index) => ({ x: (index % 7) / 7, y: index / 50 }));
assert.equal(new Set(solve(cities)).size, cities.length, 'every city is visited');
