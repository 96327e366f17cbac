import type { Recognised } from '../../../agents/saved/recognise.ts';
import type { SessionCache } from '../../../store/cache.ts';
import type { SessionRow } from '../model.ts';

/** What is known of one file. `stamp` stands for the file, and `inputs` for all that its rows were made from. */
type Summary = { stamp: string; identity?: Recognised; inputs?: string; rows?: SessionRow[]; parent?: string };

/** The list's rows by file. */
export type Summaries = SessionCache<Summary>;
