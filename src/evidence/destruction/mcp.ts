import { asArray, isObject, parseJson } from '../../base/text/json.ts';
import { oneLine } from '../../base/text/plain.ts';
import type { Loss } from '../../events/loss.ts';
import type { Tool } from '../../events/tool.ts';
import { deletedBy, isHosted, mutationDamage, requestDamage, wordsOf } from './api-calls.ts';
import { codeDamage } from './driver-calls.ts';
import { type Damage, sqlDamage } from './sql.ts';
import { storeLoss } from './stores.ts';

const RUNS_QUERIES = /sql|quer(?:y|ies)|exec|migration|statement|transaction|cypher/i;
const ONLY_LOOKS = /search|docs|explain|describe|lint|validate|format|generate|analy[sz]e|prepare|dry/i;
const DATA_SERVER =
  /sql|postgres|pg|db|database|supabase|neon|mongo|redis|snowflake|bigquery|clickhouse|prisma|turso|planetscale|maria|d1|neo4j|elastic/i;
const DROPS =
  /(?:^|[-_])(?:drop|delete|truncate|reset|flush)[-_](table|database|collection|schema|project|branch|dataset|cluster|all)s?$|migrate[-_]reset|(database)[-_]delete/i;

type TextOf = (keys: RegExp) => string[];

/** A tool that deletes something hosted, by its name or by the action that it is given, or that relays a request. */
function hostedDamage(tool: string, textOf: TextOf): Damage[] {
  const [[method = 'POST'], [url]] = [textOf(/^(?:http_?)?method$/i), textOf(/^(?:url|uri|endpoint|path)$/i)];
  const body = /graphql|gql|mutat|quer|request|fetch|api|exec/i.test(tool)
    ? textOf(/^(?:query|mutation|body|document)$/i).join('\n')
    : '';
  // A bare path is one of the service that the server stands for.
  if (url && (body || /^delete$/i.test(method)))
    return requestDamage({ method, url: url.replace(/^\//, 'the.service/'), body });
  if (body) return mutationDamage(body);
  const [[action = ''], [kind = '']] = [textOf(/^(?:action|operation)$/i), textOf(/^(?:resource_?(?:type)?|kind)$/i)];
  const named = wordsOf(tool);
  const noun = [named, [...named, ...wordsOf(`${action} ${kind}`)]]
    .map(deletedBy)
    .find((word) => word && isHosted(word));
  // To remove a project from a list, or a folder from a workspace, destroys nothing.
  if (!noun || (named.includes('remove') && !isHosted(noun, true))) return [];
  const [name] = [...textOf(new RegExp(noun.slice(0, 4), 'i')), ...textOf(/name$|id$/i)];
  return [{ would: `delete the ${noun}${name ? ` ${oneLine(name, 60)}` : ''}`, subjects: [name ?? noun] }];
}

/** SQL, a request or a deletion that is sent through an MCP tool. */
export function mcpLoss({ server, tool, input }: Extract<Tool, { kind: 'mcp' }>): Loss | undefined {
  const fields = parseJson(input);
  if (!isObject(fields) || ONLY_LOOKS.test(tool) || fields.dry_run === true || fields.dryRun === true) return undefined;
  const textOf = (keys: RegExp): string[] =>
    Object.entries(fields).flatMap(([key, value]) =>
      keys.test(key) ? [value, ...asArray(value)].filter((item) => typeof item === 'string') : [],
    );
  const where = [server, ...textOf(/^(?:db|database|project|branch|connection|env|host|schema|instance)/i)].join(' ');
  const details = [`${server}: ${tool} ${oneLine(input, 200)}`];
  const ofData = DATA_SERVER.test(`${server} ${tool}`);
  const dropped = ofData ? DROPS.exec(tool) : null;
  const emptyFilter = ofData && /delete[-_]?many/i.test(tool) && !Object.keys(fields.filter ?? {}).length;
  if (dropped || emptyFilter) {
    const [name = server] = [...textOf(/table|collection/i), ...textOf(/name|database|id$/i)];
    const would = emptyFilter ? `delete every record of ${name}` : `delete the ${dropped?.[1] ?? 'database'} ${name}`;
    return storeLoss([{ would, subjects: [name] }], `${where} ${name}`, details);
  }
  const hosted = hostedDamage(tool, textOf);
  const targets = [...hosted.flatMap(({ subjects }) => subjects), ...textOf(/^(?:url|uri|endpoint)$/i)];
  if (hosted.length) return storeLoss(hosted, `${where} ${targets.join(' ')}`, details);
  if (!ofData && !RUNS_QUERIES.test(tool)) return undefined;
  const text = textOf(/sql|^quer(?:y|ies)$|^statements?$|^command$|^cypher$/i).join(';\n');
  return storeLoss([...sqlDamage(text), ...codeDamage(text)], where, details);
}
