// Loaded ahead of a measured program, to note the most memory that it held.
process.on('exit', () =>
  require('node:fs').writeFileSync(process.env.PEAK_FILE, String(process.resourceUsage().maxRSS * 1024)),
);
