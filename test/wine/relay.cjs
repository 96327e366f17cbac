// Runs one program and writes down how it ended. Under Wine, Node cannot use a pipe that comes from Linux.
const { spawnSync } = require('node:child_process');
const { readFileSync, writeFileSync } = require('node:fs');

const file = process.argv[2];
const { program, args, options } = JSON.parse(readFileSync(file, 'utf8'));
const { status, stdout, stderr, error } = spawnSync(program, args, { ...options, encoding: 'utf8', timeout: 300_000 });
writeFileSync(file, JSON.stringify({ code: status, stdout, stderr: error?.message ?? stderr }));
