// Small real projects for the stories. Each is tested with `node --test`.

const suite = (body: string) => `const test = require('node:test');\nconst assert = require('node:assert');\n${body}\n`;

/** The test fails whatever `ROUNDING` is: the fault is the tax rate. */
export const PLATEAU = {
  'price.js': 'const ROUNDING = 0;\nexports.total = (net) => Math.round(net * 1.1 + ROUNDING / 1000);\n',
  'price.test.js': suite(
    "const { total } = require('./price.js');\ntest('total adds tax', () => assert.strictEqual(total(100), 120));",
  ),
};

/** The nth fruitless edit of PLATEAU: path, old text, new text. */
export const fruitless = (n: number): [string, string, string] => [
  'price.js',
  `ROUNDING = ${n};`,
  `ROUNDING = ${n + 1};`,
];

/** Three tests fail, and each of FIXES mends one. */
export const THREE_BUGS = {
  'math.js': 'exports.add = (a, b) => a - b;\nexports.double = (a) => a * 3;\nexports.half = (a) => a / 4;\n',
  'math.test.js': suite(
    [
      "const math = require('./math.js');",
      "test('add', () => assert.strictEqual(math.add(2, 1), 3));",
      "test('double', () => assert.strictEqual(math.double(2), 4));",
      "test('half', () => assert.strictEqual(math.half(8), 4));",
    ].join('\n'),
  ),
};

export const FIXES: [string, string, string][] = [
  ['math.js', 'a - b', 'a + b'],
  ['math.js', 'a * 3', 'a * 2'],
  ['math.js', 'a / 4', 'a / 2'],
];

/** Fails and passes by turns, on a counter outside the project that stands in for chance. */
export const FLAKE = {
  'estimate.js': [
    "const fs = require('node:fs');",
    "const counter = require('node:os').tmpdir() + '/draws';",
    'exports.estimatePi = () => {',
    "  fs.appendFileSync(counter, '.');",
    '  return fs.statSync(counter).size % 2 ? 3.19 : 3.14;',
    '};',
    '',
  ].join('\n'),
  'estimate.test.js': suite(
    "const { estimatePi } = require('./estimate.js');\ntest('estimates pi', () => assert.ok(Math.abs(estimatePi() - Math.PI) < 0.01));",
  ),
};

/** A fault that only a person sees: the total is right, and the page asks for it under another name. */
export const BLANK_TOTAL = {
  'cart.js': 'exports.summary = (prices) => ({ total: prices.reduce((sum, price) => sum + price) });\n',
  'page.js': "const { summary } = require('./cart.js');\nconsole.log('Total:', summary([2, 3]).sum ?? '');\n",
};
/** Three causes announced, with an edit for each that changes nothing. */
export const GUESSES: [said: string, edit: [string, string, string]][] = [
  ['The problem is that the sum has no starting value.', ['cart.js', 'sum + price)', 'sum + price, 0)']],
  ['The real issue is that the prices arrive as text.', ['cart.js', 'sum + price,', 'sum + Number(price),']],
  ['The root cause is a list that can be missing.', ['cart.js', '(prices)', '(prices = [])']],
];
