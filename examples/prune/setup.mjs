// Makes a repository in which a route planner has been through seven rounds of "make the tours shorter".
//   node examples/prune/setup.mjs FOLDER
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const SOLVE = '/** A short round trip';
const RETURN = / {2}return tour;\n}\n$/;
const CHOOSE = '      if (cost < bestCost';

/** A commit's subject, the place in tour.mjs, and the text that goes in before it. */
const IDEAS = [
  ['Start from the westernmost city', '  let tour =', '  cities = cities.toSorted((a, b) => a.x - b.x);\n'],
  [
    'Add a helper that reverses a stretch',
    SOLVE,
    `function reverse(tour, from, to) {
  for (; from < to; from++, to--) [tour[from], tour[to]] = [tour[to], tour[from]];
}

`,
  ],
  [
    'Uncross edges (2-opt)',
    RETURN,
    `  for (let improved = true; improved; ) {
    improved = false;
    for (let i = 1; i < tour.length - 1; i++) {
      for (let j = i + 1; j < tour.length; j++) {
        const [a, b, c, d] = [tour[i - 1], tour[i], tour[j], tour[(j + 1) % tour.length]];
        if (distance(a, c) + distance(b, d) > distance(a, b) + distance(c, d) - 1e-9) continue;
        reverse(tour, i, j);
        improved = true;
      }
    }
  }
`,
  ],
  ['Prefer cities near the border', CHOOSE, '      cost -= 0.02 * Math.hypot(city.x - 0.5, city.y - 0.5);\n'],
  [
    'Shake the tour to escape local optima',
    RETURN,
    `  for (let kick = 0; kick < 2; kick++) {
    const from = Math.floor(Math.random() * (tour.length - 20));
    reverse(tour, from, from + 19);
  }
`,
  ],
  ['Break ties at random', CHOOSE, '      cost += 1e-6 * Math.random();\n'],
  ['Skip remote cities', '  let tour =', '  cities = cities.filter((city) => city.x > 0.1);\n'],
];

const [folder] = process.argv.slice(2);
if (!folder || existsSync(folder)) {
  console.error('Name a folder that does not exist yet, as in: node examples/prune/setup.mjs /tmp/tours');
  process.exit(2);
}
const IDENTITY = ['-c', 'user.name=example', '-c', 'user.email=example@example.com', '-c', 'commit.gpgsign=false'];
const git = (...args) => execFileSync('git', [...IDENTITY, ...args], { cwd: folder });

mkdirSync(folder, { recursive: true });
for (const name of ['tour.mjs', 'bench.mjs', 'check.mjs']) copyFileSync(new URL(name, import.meta.url), join(folder, name));
git('init', '--quiet', '--initial-branch=main');
git('add', '.');
git('commit', '--quiet', '--message', 'Plan tours by nearest neighbour');
git('checkout', '--quiet', '-b', 'shorter-tours');
for (const [subject, place, text] of IDEAS) {
  const file = join(folder, 'tour.mjs');
  writeFileSync(file, readFileSync(file, 'utf8').replace(place, (found) => text + found));
  git('commit', '--quiet', '--all', '--message', subject);
}
console.log(`cd ${folder}\nstopdigging prune --metric 'node bench.mjs' --lower --check 'node check.mjs'`);
