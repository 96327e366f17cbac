import type { JSX } from 'preact';

const PATHS = {
  prompt: 'M2.5 3.5h11v7.5h-6l-3 2.5v-2.5h-2z',
  shell: 'M3 4.5l3.5 3.5l-3.5 3.5M8.5 12h4.5',
  edit: 'M2.5 13.5l.7-3l7.8-7.8l2.3 2.3l-7.8 7.8zM9.5 4.2l2.3 2.3',
  read: 'M4 2h5l3 3v9h-8zM6.3 8h3.4M6.3 11h3.4',
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9zM10.3 10.3l3.2 3.2',
  delegate: 'M4 2.5v4a3 3 0 0 0 3 3h6M10 6.5l3 3l-3 3',
  other: 'M8 5.5a2.5 2.5 0 1 0 0 5a2.5 2.5 0 0 0 0-5z',
  flag: 'M4 14v-11.5h8.5l-2 3l2 3h-8.5',
  rewind: 'M2.5 3v3.5h3.5M2.8 6.5a5.5 5.5 0 1 1 .2 3.7',
  check: 'M3 8.5l3.3 3.3l6.7-7.3',
  copy: 'M5.5 5.5h8v8h-8zM10.5 3.5v-1h-8v8h1',
  left: 'M10 3.5l-4.5 4.5l4.5 4.5',
  right: 'M6 3.5l4.5 4.5l-4.5 4.5',
  close: 'M4 4l8 8M12 4l-8 8',
  theme: 'M8 2a6 6 0 1 0 0 12a6 6 0 0 0 0-12zM8 2v12M8 5h4.8M8 8h6M8 11h4.8',
  keys: 'M1.5 4h13v8h-13zM5.5 9.7h5M4.3 6.7h.1M6.8 6.7h.1M9.2 6.7h.1M11.7 6.7h.1',
  spade: 'M5.5 1.5h5M8 1.5v6M4.5 7.5h7v3a3.5 4 0 0 1-7 0z',
};

export type IconName = keyof typeof PATHS;

export const iconForStep = (kind: string): IconName => (Object.hasOwn(PATHS, kind) ? (kind as IconName) : 'other');

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
