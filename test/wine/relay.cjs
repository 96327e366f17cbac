// Runs one program and writes down how it ended. Under Wine, Node cannot use a pipe that comes from Linux.
const { spawnSync } = require('node:child_process');
const { readFileSync, writeFileSync } = require('node:fs');

const file = process.argv[2];
const { program, args, options } = JSON.parse(readFileSync(file, 'utf8'));
// Hiding its window gives it a console, without which PowerShell under Wine exits at once.
const always = { windowsHide: true, encoding: 'utf8', timeout: 500_000 };
const { status, stdout, stderr, error } = spawnSync(program, args, { ...options, ...always });
writeFileSync(file, JSON.stringify({ code: status, stdout, stderr: error?.message ?? stderr }));
