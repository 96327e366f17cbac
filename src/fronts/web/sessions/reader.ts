import type { Advice } from '../../../engine/policy/advice.ts';
import type { Report } from '../../../events/finding.ts';
import type { Workspace } from '../../../store/settings/load.ts';
import type { Standing } from '../model.ts';
import type { History } from './history.ts';

/** One session in memory. It can be shown at any time, with as much as has been read. */
export type Reader = {
  readonly key: string;
  readonly history: History;
  /** The folder that paths are shown relative to. */
  readonly root?: string;
  /** Set for a watched session. */
  readonly watched?: Workspace & { journal: string };
  readonly reading: boolean;
  /** Goes up with everything that is read. */
  readonly revision: number;
  /** When its file last changed. */
  readonly modifiedAt: number;
  /** Reads what there is to read. Never rejects: what went wrong is in `status`. */
  catchUp(): Promise<void>;
  /** Refines the figures, where that takes more than reading. */
  measure?(): Promise<void>;
  report(): Report;
  status(report: Report): Status;
};

export type Status = {
  standing: Standing;
  line?: string;
  advice?: Advice;
  notices: string[];
  /** The session that this one was rewound from. */
  parent?: string;
};
