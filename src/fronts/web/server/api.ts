import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import * as z from 'zod';
import { messageOf, UserError } from '../../../base/system/errors.ts';
import { logFault } from '../../../base/system/faults.ts';
import type { Host } from '../../../base/system/host.ts';
import { plain } from '../../../base/text/plain.ts';
import { AtWorkError } from '../../../remedies/rewind/at-work.ts';
import { appendToJournal } from '../../../store/journal/journal.ts';
import type { Overview, Problem } from '../model.ts';
import { projectRows, projectView } from '../project/projects.ts';
import type { Catalogue } from '../sessions/catalogue.ts';
import type { FirstScreen } from '../sessions/first-screens.ts';
import { overviewOf } from '../sessions/overview.ts';
import type { Reader } from '../sessions/reader.ts';
import { safeLine } from '../sessions/safe.ts';
import { stepDetail, stepPage } from '../sessions/steps.ts';
import { Rewinds, rewoundOf, undoRewind } from './rewinds.ts';

const MAX_BODY_BYTES = 1 << 20;
const LIST = { rows: 50, maxRows: 10_000 };

const ALLOW = z.object({ finding: z.string() });
const PREVIEW = z.object({
  step: z.int(),
  scope: z.enum(['both', 'files', 'conversation', 'fresh']),
  force: z.boolean().default(false),
});
const APPLY = z.object({
  message: z.string().optional(),
  prompt: z.string().trim().min(1, 'it should not be empty').optional(),
});
const UNDO = z.object({ at: z.number(), force: z.boolean().default(false) });

function refuse(status: 400 | 404 | 413, message: string, next: string): never {
  throw new HTTPException(status, { res: Response.json({ message, next } satisfies Problem, { status }) });
}

const missing = (what: string): never =>
  refuse(404, `There is no such ${what}.`, 'It may have expired or been moved. Go back to the list.');

async function bodyOf<Body>(context: Context, schema: z.ZodType<Body>): Promise<Body> {
  const parsed = schema.safeParse(await context.req.json().catch(() => undefined));
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const problem = safeLine(`${issue?.path.join('.') || 'body'}: ${issue?.message}`);
  return refuse(400, `The request is not valid (${problem}). Nothing was changed.`, 'Reload the page.');
}

/** The data and the actions. They serve the page of the same build, and are no promise to other clients. */
export function api(host: Host, catalogue: Catalogue): Hono {
  const app = new Hono();
  const rewinds = new Rewinds();
  const overviews = new WeakMap<Reader, { revision: number; at: number; overview: Overview }>();

  const sessionOf = async (context: Context): Promise<Reader> =>
    (await catalogue.open(context.req.param('key') ?? '')) ?? missing('session');
  const screenOf = (context: Context): Promise<FirstScreen | undefined> =>
    catalogue.firstScreen(context.req.param('key') ?? '');
  const watchedBy = ({ watched }: Reader): NonNullable<Reader['watched']> =>
    watched ?? refuse(400, 'This session was not watched.', 'To watch the next one, run: stopdigging init');

  /** Made again now and then though nothing was read, because an agent can die without a word. */
  function currentOverview(reader: Reader): Overview {
    const { revision, reading } = reader;
    const known = overviews.get(reader);
    const isCurrent =
      known?.revision === revision && known.overview.reading === reading && Date.now() - known.at < 3000;
    if (isCurrent) return known.overview;
    const overview = overviewOf(reader);
    overviews.set(reader, { revision, at: Date.now(), overview });
    return overview;
  }

  app.onError((error, context) => {
    if (error instanceof HTTPException) return error.getResponse();
    if (error instanceof AtWorkError) {
      const next = 'Stop it with Esc in its terminal, then try again.';
      return context.json({ message: error.message, next, canForce: true } satisfies Problem, 409);
    }
    if (error instanceof UserError)
      return context.json({ message: plain(error.message), next: plain(error.next) }, 409);
    logFault(host, 'ui', error);
    const next = 'To check the set-up, run: stopdigging doctor';
    return context.json({ message: safeLine(messageOf(error), 600), next } satisfies Problem, 500);
  });
  const onError = (): never => refuse(413, 'The request is too large. Nothing was changed.', 'Shorten the prompt.');
  app.post('*', bodyLimit({ maxSize: MAX_BODY_BYTES, onError }));

  app.get('/sessions', async (context) => {
    const { search = '', agent = '', project = '', days, limit } = context.req.query();
    const rows = /^\d+$/.test(limit ?? '') ? Math.min(Number(limit), LIST.maxRows) : LIST.rows;
    return context.json(await catalogue.list({ search, agent, project, days: Number(days) || 0, limit: rows }));
  });

  app.get('/sessions/:key', async (context) => {
    const overview = (await screenOf(context))?.overview ?? currentOverview(await sessionOf(context));
    const journal = catalogue.journalOf(overview.key);
    const rewound = journal ? rewoundOf(host, journal, overview.steps) : undefined;
    const stands = rewound && !rewound.undone && !rewound.wentOn;
    const standing = stands && rewound.command ? 'rewound' : overview.standing;
    return context.json({
      ...overview,
      rewound,
      standing,
      advice: stands ? undefined : overview.advice,
    } satisfies Overview);
  });

  app.get('/sessions/:key/pages/:page{\\d+}', async (context) => {
    const page = Number(context.req.param('page'));
    return context.json((await screenOf(context))?.pages[page] ?? stepPage(await sessionOf(context), page));
  });

  app.get('/sessions/:key/steps/:step{\\d+}', async (context) => {
    const step = Number(context.req.param('step'));
    const kept = (await screenOf(context))?.detail;
    if (kept?.step === step) return context.json(kept);
    const reader = await sessionOf(context);
    return context.json(stepDetail(reader, reader.history.steps[step - 1] ?? missing('step')));
  });

  app.post('/sessions/:key/allow', async (context) => {
    const { finding } = await bodyOf(context, ALLOW);
    const reader = await sessionOf(context);
    const { journal } = watchedBy(reader);
    if (!reader.report().findings.some(({ id }) => id === finding)) missing('finding');
    appendToJournal(journal, [{ type: 'allow', at: Date.now(), finding }]);
    return context.json({});
  });

  app.post('/sessions/:key/rewinds', async (context) => {
    const { step, scope, force } = await bodyOf(context, PREVIEW);
    return context.json(await rewinds.preview(watchedBy(await sessionOf(context)), step, scope, force));
  });

  app.post('/rewinds/:id/apply', async (context) => {
    return context.json(await rewinds.apply(context.req.param('id'), await bodyOf(context, APPLY)));
  });

  app.post('/rewinds/:id/undo', (context) => context.json(rewinds.undo(context.req.param('id'))));

  app.post('/sessions/:key/undo', async (context) => {
    const { at, force } = await bodyOf(context, UNDO);
    return context.json(undoRewind(watchedBy(await sessionOf(context)), at, force));
  });

  app.get('/projects', (context) => context.json(projectRows(host)));
  app.get('/projects/:key', (context) =>
    context.json(projectView(host, context.req.param('key')) ?? missing('project')),
  );
  app.all('*', () => missing('address'));
  return app;
}
