const ALIASES: Record<string, string> = {
  'remove-item': 'rm ri del erase rd rmdir',
  'get-childitem': 'ls dir gci',
  'get-item': 'gi',
  'get-content': 'cat gc type',
  'set-content': 'sc',
  'add-content': 'ac',
  'clear-content': 'clc',
  'copy-item': 'cp copy cpi',
  'move-item': 'mv move mi',
  'rename-item': 'ren rni',
  'new-item': 'ni',
  'set-location': 'cd chdir sl',
  'push-location': 'pushd',
  'pop-location': 'popd',
  'get-location': 'pwd gl',
  'resolve-path': 'rvpa convert-path',
  'get-process': 'ps gps',
  'stop-process': 'kill spps',
  'start-sleep': 'sleep',
  'write-output': 'echo write',
  'tee-object': 'tee',
  'where-object': 'where ?',
  'foreach-object': 'foreach %',
  'select-object': 'select',
  'select-string': 'sls',
  'sort-object': 'sort',
  'measure-object': 'measure',
  'group-object': 'group',
  'format-table': 'ft',
  'format-list': 'fl',
  'get-command': 'gcm',
  'invoke-expression': 'iex',
  'invoke-restmethod': 'irm',
  'invoke-webrequest': 'iwr',
};

const CMDLETS = new Map(
  Object.entries(ALIASES).flatMap(([cmdlet, aliases]) => aliases.split(' ').map((alias) => [alias, cmdlet] as const)),
);

/** A command's full name, in lower case. */
export const cmdletOf = (name: string): string => CMDLETS.get(name.toLowerCase()) ?? name.toLowerCase();
