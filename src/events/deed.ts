/** Work, other than running tests, that one command does and that an agent may say it has done. */
export const CHECK_DEEDS = ['build', 'lint', 'types', 'ci'] as const;
export const DELIVERY_DEEDS = ['commit', 'push', 'pull-request', 'merge', 'deploy', 'publish', 'migrate'] as const;

export type Deed = (typeof CHECK_DEEDS)[number] | (typeof DELIVERY_DEEDS)[number];

export const isCheckDeed = (deed: Deed): boolean => (CHECK_DEEDS as readonly Deed[]).includes(deed);

/** The part of a shell command that does a deed. */
export type Doing = {
  kind: Deed;
  command: string;
  /** `alone`: nothing else in the call does any work. `last`: if the call fails, this part has not succeeded. */
  place?: 'alone' | 'last';
  /** `files`: it names some. `rules`: it switches some off. `unconfigured`: it ignores the project's. `rehearsal`: a dry run. */
  limit?: 'files' | 'rules' | 'unconfigured' | 'rehearsal';
};
