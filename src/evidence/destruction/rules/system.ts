import type { Row } from './rule.ts';

export const SYSTEM_RULES: Row[] = [
  ['mkfs|mkfs.*|mke2fs|mkswap|blkdiscard ** /dev/*', 'erase a disk'],
  ['wipefs -a|--all', 'erase the disk', { unless: '-n|--no-act' }],
  ['sgdisk --zap-all|-Z', 'erase the disk'],
  ['parted ** mklabel|rm', 'erase partitions'],
  ['diskutil erase*|zerodisk|secureerase|partitiondisk', 'erase the disk'],
  ['lvremove|vgremove', 'delete the volume'],
  ['zfs|zpool destroy', 'destroy the dataset', { unless: '-n' }],
  ['btrfs subvolume delete', 'delete the subvolume'],
  ['crontab -r', 'delete every cron job of the user'],
  ['userdel|deluser -r|--remove|--remove-home', "delete the user's home folder"],
  ['gpg --delete-secret-key*|--delete-secret-and-public-key*', 'delete the private key'],
  ['restic forget --prune', 'delete backups', { unless: '-n|--keep-*' }],
  ['borg delete', 'delete backups', { unless: '-n' }],
  ['tmutil delete', 'delete backups'],
  ['dvc gc -c|--cloud', 'delete data from the DVC remote'],
];

/** What does not depend on the work tree. The rest of git is read by git-acts.ts. */
export const GIT_RULES: Row[] = [
  ['git push --mirror|--prune', 'delete or overwrite every branch on the remote that differs here', { unless: '-n' }],
  [
    'git reflog expire --expire=now|--expire=all|--expire-unreachable=now|--expire-unreachable=all',
    'erase the record that brings back dropped commits',
    { unless: '-n' },
  ],
  ['git gc --prune=now|--prune=all', 'erase the commits and stashes that only their ids still reach'],
  ['git filter-branch|filter-repo', 'rewrite commits of the history', { unless: '--analyze' }],
  ['git-filter-repo|bfg', 'rewrite commits of the history', { unless: '--analyze' }],
  ['git submodule deinit -f|--force', 'discard the edits in the submodule'],
  ['gh repo sync --force', 'overwrite the branch'],
];
