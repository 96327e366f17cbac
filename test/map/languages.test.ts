import { describe, expect, test } from 'vitest';
import { type Files, sandbox } from '../support/sandbox.ts';
import { alarms, change, check, draft, MAP, mapped } from './support.ts';

type Program = { files: Files; entry: string; steps: string; names: string[]; input: string; dead: string };

const JAVA = 'src/main/java/com/example';
const PROGRAMS: Record<string, Program> = {
  TypeScript: {
    entry: 'src/main.ts',
    steps: 'src/steps.ts',
    names: ['load', 'rank'],
    input: '`words: string[]`',
    dead: 'shuffle',
    files: {
      'package.json': '{"bin": "dist/main.js"}',
      'src/main.ts': `import { load, rank } from './steps.js';
function main() {
  const words = load('in.txt');
  console.log(rank(words));
}
main();`,
      'src/steps.ts': `export const load = (path: string): string[] => path.split(' ');
export function rank(words: string[]): number { return words.length; }
export function shuffle(words: string[]) { return words; }`,
      'src/steps.test.ts': "import { shuffle } from './steps.js';\nfunction fixture() { return shuffle([]); }",
    },
  },
  JavaScript: {
    entry: 'index.js',
    steps: 'steps.js',
    names: ['load', 'rank'],
    input: '`words`',
    dead: 'shuffle',
    files: {
      'index.js': `const steps = require('./steps');
function main() {
  const words = steps.load('in.txt');
  console.log(steps.rank(words));
}
main();`,
      'steps.js': `function load(path) { return path.split(' '); }
function rank(words) { return words.length; }
function shuffle(words) { return words; }
module.exports = { load, rank, shuffle };`,
    },
  },
  Python: {
    entry: 'main.py',
    steps: 'steps.py',
    names: ['load', 'rank'],
    input: '`words: list`',
    dead: 'shuffle',
    files: {
      'main.py': `import steps

def main():
    words = steps.load("in.txt")
    print(steps.rank(words))  # not shuffle(words)

if __name__ == "__main__":
    main()`,
      'steps.py': `def load(path): return path.split()
def rank(words: list) -> int: return len(words)
def shuffle(words): return words`,
    },
  },
  Go: {
    entry: 'main.go',
    steps: 'steps/steps.go',
    names: ['Load', 'Rank'],
    input: '`words: []string`',
    dead: 'Shuffle',
    files: {
      'go.mod': 'module example.com/words\n',
      'main.go': `package main
import "example.com/words/steps"
func main() {
	words := steps.Load("in.txt")
	println(steps.Rank(words))
}`,
      'steps/steps.go': `package steps
func Load(path string) []string { return nil }
func Rank(words []string) int { return len(words) }
func Shuffle(words []string) {}`,
      'steps/steps_test.go': 'package steps\nfunc init() { Shuffle(nil) }',
    },
  },
  Rust: {
    entry: 'src/main.rs',
    steps: 'src/steps.rs',
    names: ['load', 'rank'],
    input: '`words: &[String]`',
    dead: 'shuffle',
    files: {
      'src/main.rs': `mod steps;
fn main() {
    let words = steps::load("in.txt");
    println!("{}", steps::rank(&words));
}`,
      'src/steps.rs': `pub fn load(path: &str) -> Vec<String> { vec![] }
pub fn rank(words: &[String]) -> usize { words.len() }
pub fn shuffle() {}
#[cfg(test)]
mod tests { fn fixture() { super::shuffle() } }`,
    },
  },
  Java: {
    entry: `${JAVA}/Main.java`,
    steps: `${JAVA}/Steps.java`,
    names: ['Steps.load', 'Steps.rank'],
    input: '`words: String[]`',
    dead: 'Steps.shuffle',
    files: {
      [`${JAVA}/Main.java`]: `package com.example;
public class Main {
  public static void main(String[] args) {
    String[] words = Steps.load("in.txt");
    System.out.println(Steps.rank(words));
  }
}`,
      [`${JAVA}/Steps.java`]: `package com.example;
class Steps {
  static String[] load(String path) { return path.split(" "); }
  static int rank(String[] words) { return words.length; }
  static void shuffle() {}
}`,
    },
  },
};

describe.each(Object.entries(PROGRAMS))('%s', (_, { files, entry, steps, names, input, dead }) => {
  test('the draft finds the entry, the steps in order, and what passes between them', async () => {
    const box = sandbox(files);
    const { entries, map } = await draft(box);
    expect(entries).toEqual([entry]);
    expect(map.stages.slice(1).map(({ references }) => references[0].text)).toEqual(
      names.map((name) => `${steps}#${name}`),
    );
    expect(box.read(MAP)).toContain('s2 -->|words| s3');
    expect(box.read(MAP)).toContain(`- In: ${input}`);
    expect(await alarms(box)).toEqual([]);
    expect(await check(box)).toMatchObject({ unreached: [`${steps}#${dead}`], uncertain: [] });
  });

  test('a rename is drift until the next draft', async () => {
    const box = await mapped(files);
    for (const path of [entry, steps]) change(box, path, /(r)ank/gi, '$1ate');
    expect(await alarms(box)).toEqual([
      `missing ${steps}#${names[1]}`,
      `unexplained ${steps}#${names[1].replace('ank', 'ate')}`,
    ]);
    await draft(box);
    expect(await alarms(box)).toEqual([]);
  });
});
