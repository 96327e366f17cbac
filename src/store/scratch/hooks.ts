/**
 * Programs that Node and Python load before the user's code. Each appends what it sees to a log, as lines of
 * `read PATH` or `write PATH`, and refuses to write into the real project.
 */
export type HookSettings = { real: string; copy: string; log: string };

export const nodeHook = (settings: HookSettings): string => String.raw`'use strict';
const { real, log } = ${JSON.stringify(settings)};
const fs = require('fs');
const Module = require('module');
const { basename, dirname, join, resolve, sep } = require('path');
const { fileURLToPath } = require('url');
const { openSync, writeSync, closeSync } = fs;
const realpath = fs.realpathSync.native;
const CODE = /\.(?:[cm]?[jt]sx?|vue|svelte|node)$/;
const seen = new Set();

function note(line) {
  if (seen.has(line)) return;
  seen.add(line);
  try {
    const file = openSync(log, 'a');
    writeSync(file, line + '\n');
    closeSync(file);
  } catch {}
}
function follow(path) {
  try {
    return realpath(path);
  } catch {
    return dirname(path) === path ? path : join(follow(dirname(path)), basename(path));
  }
}
function pathOf(given) {
  try {
    if (typeof given === 'string' && !given.startsWith('file:')) return resolve(given);
    return Buffer.isBuffer(given) ? resolve(given.toString()) : fileURLToPath(given);
  } catch {
    return '';
  }
}
function read(given) {
  const path = pathOf(given);
  if (CODE.test(path)) note('read ' + path);
}
function write(given, followsLink) {
  const named = pathOf(given);
  if (!named) return;
  const path = followsLink ? follow(named) : join(follow(dirname(named)), basename(named));
  if (path !== real && !path.startsWith(real + sep)) return;
  note('write ' + path);
  throw Object.assign(new Error('EROFS: stopdigging keeps the real project unchanged, ' + path), { code: 'EROFS' });
}
function watch(names, check) {
  for (const name of names) {
    for (const [owner, key] of [[fs, name], [fs, name + 'Sync'], [fs.promises, name]]) {
      if (typeof owner[key] !== 'function') continue;
      owner[key] = new Proxy(owner[key], {
        apply(original, self, args) {
          check(...args);
          return Reflect.apply(original, self, args);
        },
      });
    }
  }
}
const writes = (flags) => (typeof flags === 'number' ? flags & 3 : typeof flags === 'string' && /[wa+]/.test(flags));
watch(['readFile'], read);
watch(['open'], (path, flags) => writes(flags) && write(path, true));
watch(['writeFile', 'appendFile', 'truncate', 'chmod', 'utimes'], (path) => write(path, true));
watch(['mkdir', 'mkdtemp', 'rm', 'rmdir', 'unlink'], (path) => write(path));
watch(['copyFile', 'cp', 'link', 'symlink'], (_, to) => write(to, true));
watch(['rename'], (from, to) => [write(from), write(to)]);
Module.syncBuiltinESMExports();
// Newer versions of Node load modules without the public fs functions.
Module.registerHooks?.({
  resolve(specifier, context, next) {
    const found = next(specifier, context);
    if (found.url.startsWith('file:')) read(found.url);
    return found;
  },
});
`;

export const pythonHook = (settings: HookSettings): string => String.raw`import os
import sys
from importlib.machinery import PathFinder

SETTINGS = ${JSON.stringify(settings)}
REAL, COPY = SETTINGS["real"], SETTINGS["copy"]
WRITES = {"os.remove": [0], "os.rmdir": [0], "os.mkdir": [0], "os.truncate": [0], "os.rename": [0, 1],
          "os.link": [1], "os.symlink": [1], "shutil.rmtree": [0], "sqlite3.connect": [0]}


def is_real(path):
    return path == REAL or path.startswith(REAL + os.sep)


def twin(path):
    if not isinstance(path, str) or not os.path.isabs(path):
        return path
    real = os.path.realpath(path)
    return COPY + real[len(REAL):] if is_real(real) else path


def note(kind, path):
    try:
        with open(SETTINGS["log"], "ab") as log:
            log.write(os.fsencode(kind + " " + path + "\n"))
    except OSError:
        pass


def refuse(given, follows_link):
    if not isinstance(given, (str, bytes, os.PathLike)):
        return
    folder, name = os.path.split(os.path.abspath(os.fsdecode(given)))
    path = os.path.join(os.path.realpath(folder), name)
    if is_real(os.path.realpath(path) if follows_link else path):
        note("write", path)
        raise PermissionError(30, "stopdigging keeps the real project unchanged", path)


def audit(event, args):
    if event == "open" and args[0] != SETTINGS["log"]:
        if args[2] & (os.O_WRONLY | os.O_RDWR):
            refuse(args[0], True)
    elif event == "exec":
        path = getattr(args[0], "co_filename", "")
        if path.endswith(".py") and (os.path.isabs(path) or os.path.exists(path)):
            note("read", os.path.abspath(path))
    elif event in WRITES:
        for index in WRITES[event]:
            refuse(args[index], False)


# An editable install is a line in a .pth file, or a finder with a table of paths.
sys.path[:] = [twin(path) for path in sys.path]
for name, module in list(sys.modules.items()):
    if name.startswith("__editable__"):
        for table in (getattr(module, "MAPPING", {}), getattr(module, "NAMESPACES", {})):
            for key, value in table.items():
                table[key] = [twin(path) for path in value] if isinstance(value, list) else twin(value)
for finder in sys.meta_path:
    table = getattr(finder, "_redirections", {})
    for key, value in table.items():
        table[key] = twin(value)
if hasattr(sys, "addaudithook"):
    sys.addaudithook(audit)

# This module hides any other of its name.
here = os.path.dirname(__file__)
hidden = PathFinder.find_spec("sitecustomize", [path for path in sys.path if path != here])
if hidden and hidden.loader:
    from importlib.util import module_from_spec
    hidden.loader.exec_module(module_from_spec(hidden))
`;
