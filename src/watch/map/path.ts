/** From the project's root. In a file of its own, because every hook needs it. */
export const MAP_PATH = 'docs/algorithm-map.md';
