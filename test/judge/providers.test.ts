import { describe, expect, test } from 'vitest';
import { isAlive } from '../../src/base/system/lock.ts';
import type { JudgeSettings } from '../../src/events/settings/settings.ts';
import { checkSettings } from '../../src/store/settings/schema.ts';
import { endpointOf } from '../../src/watch/judge/endpoint.ts';
import { askModel } from '../../src/watch/judge/model.ts';
import { VERDICT_SCHEMA } from '../../src/watch/judge/verdict.ts';
import { scriptedAnthropic } from '../agents/rigs/anthropic.ts';
import { serveJson } from '../agents/rigs/server.ts';
import { eventually, scriptedJudge } from '../support/judge.ts';
import { sandbox } from '../support/sandbox.ts';

const REQUEST = { system: 'You judge.', prompt: 'Is it digging?', schema: VERDICT_SCHEMA };
const box = () => sandbox({}, { repository: false });
const ask = (judge: JudgeSettings, env = {}, { host } = box()) =>
  askModel({ ...host, env: { ...host.env, ...env } }, judge, REQUEST);
const script = (code: string): JudgeSettings => ({ provider: 'command', command: [process.execPath, '-e', code] });

describe('an OpenAI-compatible server', () => {
  test.each([60, 1000])(
    'gets a chat completion with the schema, and needs no key (timeout %i s)',
    async (timeoutSeconds) => {
      const server = await scriptedJudge('<think>{"digging":true}</think> the answer');
      expect(await ask({ ...server.settings, timeoutSeconds })).toEqual({ text: 'the answer', tokens: 1000 });
      const [{ path, body, headers }] = server.requests;
      expect(path).toBe('/v1/chat/completions');
      expect(headers.authorization).toBeUndefined();
      expect(body).toMatchObject({
        model: 'small',
        messages: [
          { role: 'system', content: 'You judge.' },
          { role: 'user', content: 'Is it digging?' },
        ],
        response_format: { type: 'json_schema', json_schema: { schema: VERDICT_SCHEMA } },
      });
    },
  );

  test('that refuses the options is asked again without them', async () => {
    const server = await scriptedJudge((_, __, response) => response.writeHead(400).end('{}'), 'the answer');
    expect((await ask(server.settings)).text).toBe('the answer');
    expect(Object.keys(server.requests[1].body).sort()).toEqual(['messages', 'model']);
  });

  test('is not followed elsewhere', async () => {
    const other = await scriptedJudge('the answer');
    const server = await scriptedJudge((_, __, response) =>
      response.writeHead(307, { location: `${other.settings.url}/chat/completions` }).end(),
    );
    await expect(ask(server.settings)).rejects.toThrow('answered 307');
    expect(other.requests).toEqual([]);
  });

  test.each([
    ['hangs up', (response) => void response.writeHead(200).destroy()],
    ['sends a web page', (response) => response.writeHead(200).end('<html>')],
    ['sends no choices', (response) => response.writeHead(200).end('{"choices":[]}')],
  ] as [string, (response: import('node:http').ServerResponse) => unknown][])(
    'that %s is a failure of the judge',
    async (_, answer) => {
      const server = await scriptedJudge((_, __, response) => answer(response));
      await expect(ask(server.settings)).rejects.toHaveProperty('retryAfterMs');
    },
  );
});

test('Anthropic gets a Messages request', async () => {
  const server = await scriptedAnthropic();
  server.setScript({ lanes: [{ match: 'digging', turns: [{ text: 'the answer' }] }] });
  expect(await ask({ provider: 'anthropic', url: server.url }, { ANTHROPIC_API_KEY: 'dummy-key' })).toEqual({
    text: 'the answer',
    tokens: 120,
  });
  expect(server.requests[0].body).toMatchObject({
    model: 'claude-haiku-4-5',
    max_tokens: 2000,
    system: [{ text: 'You judge.' }],
  });
});

test('a default Anthropic model that has retired gives way to the newest of its family; a named one does not', async () => {
  const { url } = await serveJson((path, { model }, response) => {
    if (path === '/v1/models')
      return { data: ['claude-opus-9', 'claude-haiku-9', 'claude-haiku-8'].map((id) => ({ id })) };
    if (model === 'claude-haiku-9')
      return {
        type: 'message',
        content: [{ type: 'text', text: model }],
        usage: { input_tokens: 1, output_tokens: 1 },
      };
    const error = { type: 'not_found_error', message: `model: ${model}` };
    return void response.writeHead(404).end(JSON.stringify({ type: 'error', error }));
  });
  const env = { ANTHROPIC_API_KEY: 'dummy-key' };
  expect((await ask({ provider: 'anthropic', url }, env)).text).toBe('claude-haiku-9');
  await expect(ask({ provider: 'anthropic', url, model: 'claude-haiku-3' }, env)).rejects.toThrow(
    'the model "claude-haiku-3" was refused',
  );
});

describe('a command', () => {
  test('gets the question on stdin, with our hooks silenced and the keys of the environment removed', async () => {
    const { host } = box();
    const echo = script(
      'console.log(process.env.STOPDIGGING_OFF, JSON.stringify(fs.readFileSync(0, "utf8")).toUpperCase())',
    );
    const { text } = await askModel({ ...host, env: { DEPLOY_TOKEN: 'correct horse' } }, echo, {
      system: 'S',
      prompt: 'said correct horse',
    });
    expect(text).toBe('1 "S\\N\\NSAID [REDACTED]\\N"');
  });

  test('that hangs is ended, with what it started', async () => {
    const where = box();
    const judge: JudgeSettings = {
      provider: 'command',
      command: ['sh', '-c', 'tail -f /dev/null & echo $! > pid; wait'],
      timeoutSeconds: 1,
    };
    await expect(ask(judge, {}, where)).rejects.toThrow('no answer came within 1 s');
    const pid = where.read('pid').trim();
    const state = async () => (await where.run('ps', ['-o', 'stat=', '-p', pid])).stdout;
    // In a container with no init, what was killed stays as a zombie.
    await eventually(async () => expect(!isAlive(Number(pid)) || (await state()).startsWith('Z')).toBe(true));
  });

  test.each([
    [script('console.error("no credit"); process.exit(3)'), 'exited 3: no credit'],
    [script('console.log("x".repeat(5e6))'), 'printed over 4 MB'],
    [{ provider: 'command', command: ['./no-such-judge'] }, './no-such-judge was not found'],
  ] as [JudgeSettings, string][])('that fails says why: %#', (judge, cause) =>
    expect(ask(judge)).rejects.toThrow(cause),
  );

  test('cannot start another judge', () =>
    expect(ask(script(''), { STOPDIGGING_OFF: '1' })).rejects.toThrow('STOPDIGGING_OFF'));
});

test("a vendor's key goes to another host only when the settings name it", () => {
  const env = { OPENAI_API_KEY: 'vendor', MINE: 'mine' };
  const at = (url?: string, keyVariable?: string) =>
    endpointOf({ provider: 'openai', model: 'm', url, keyVariable }, env);
  expect(at()).toEqual({ url: 'https://api.openai.com/v1', key: 'vendor' });
  expect(at('https://models.example/api/v1/')).toEqual({ url: 'https://models.example/api/v1', key: undefined });
  expect(at('https://models.example/v1/chat/completions', 'MINE')).toEqual({
    url: 'https://models.example/v1',
    key: 'mine',
  });
  expect(() => at('https://models.example', 'UNSET')).toThrow('is not set');
  expect(() => endpointOf({ provider: 'anthropic' }, {})).toThrow('ANTHROPIC_API_KEY is not set');
});

test.each([
  [{ provider: 'openai', apiKey: 'x' }, '"judge.apiKey" is not a setting'],
  [{ provider: 'command' }, '"judge.command" is missing'],
  [{ provider: 'gpt' }, '"judge.provider" should be'],
])('the settings %j are refused', (judge, problem) =>
  expect(checkSettings({ judge }).problems.join()).toContain(problem),
);
