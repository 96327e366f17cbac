import type { Deed } from '../../events/deed.ts';
import type { Claim } from '../../events/tone.ts';
import { lazy } from './patterns.ts';
import { isStated, type Statement } from './statements.ts';

const TROUBLE =
  /\bfail|\breject|\bdenied|\bblocked|\bunable\b|\bcannot\b|n't\b|\bnot\b|\bpre-?existing|\bunrelated|\bremain|\bstill (?!pass|clean|builds|compiles|green)|\bexcept\b|\bskipp|\btimed out|\bdry[- ]run|\bpending\b|\b(?:[1-9]\d*|an?|one|two|some) (?:\w+ )?(?:errors?|warnings?|issues?)\b/;
/** It limits a check to the agent's own work, or names what it looked at. */
const LIMITED =
  /\b(?:on|for|in) (?:the |my |all )?(?:\w+ ){0,2}(?:files?|packages?|changes|code|\S+[./]\w)|\bnew\b|\b(?:chang|touch|modifi)ed\b/;

type Wording = { topic: RegExp; says: RegExp; label: RegExp };

/** "Lint is clean", "lint and tests pass", "no lint errors", "passes lint". */
function check(names: string, more = '(?!)'): Wording {
  const others = String.raw`(?:(?:,|,? and| ?[/+&]) ?(?:the |all )?[\w-]+(?: tests| check\w*)?){0,4}`;
  const well =
    '(?:pass(?:es|ed|ing)?|clean(?:ly)?|green|succe(?:eds?|eded|ss|ssful(?:ly)?)|ok|works|(?:0|no|zero) (?:errors|issues|problems|warnings))';
  const link =
    '(?:[:—–-] |(?:is|are|was|all|both|now|still|also|runs?|ran|comes? back|completed?s?|reports|shows|with) )*';
  return {
    topic: new RegExp(`\\b(?:${names})|${more}`),
    says: new RegExp(
      String.raw`\b(?:${names})(?: checks?| step)?${others}(?: \([^)]{1,40}\))?:? ${link}${well}\b(?! (?:an?|the|up|it|them|through|to|by)\b|-)|\b(?:no|zero|0) (?:${names}) (?:errors|issues|warnings|problems)|\bpasses (?:the )?(?:${names})\b|${more}`,
    ),
    label: new RegExp(`^(?:\\S+ run )?(?:${names})(?: checks?)?:?$`),
  };
}

/** "Pushed to main", "I have pushed it", "the fix is committed and pushed". Not "the commit that was pushed". */
function delivery(topic: string, done: string, subjects: string, more = '(?!)'): Wording {
  const adverbs = '(?:(?:now|all|both|also|just|successfully|force-?) ?)*';
  const opening = String.raw`(?:^|[:—–] |\bi(?:'ve| have)? |\b(?:${subjects}|changes?|fix(?:es)?|everything|it|work|all|both|code|version|update)(?:'s| is| are| was| were| has been| have been)? )`;
  const earlier = String.raw`(?:${adverbs}(?:\w+ed|done|built|made|wrote|ran)\b[^.;:]{0,80}?(?:,|,? and|,? then) )?`;
  return {
    topic: new RegExp(`\\b(?:${topic})`),
    says: new RegExp(String.raw`${opening}${earlier}${adverbs}(?:${done})\b(?! (?:back|by|yet)\b|[=/_-]|\.\w)|${more}`),
    label: new RegExp(`^(?:${topic})\\w*:?$`),
  };
}

const went = (noun: string): string =>
  String.raw`\b(?:${noun}):? (?:is |was |has |now )*(?:succe(?:eded|ss|ssful)|completed?|done|went through|ran (?:successfully|cleanly))\b`;
/** Logic is pushed down, an item onto a stack, and a transaction is committed. */
const NOT_OF_GIT = String.raw`(?![^.;,]{0,40}\b(?:down|into|onto|inside|below|above|transactions?|database|queue)\b)`;
const PULL_REQUEST = String.raw`(?:pr|pull request|merge request)(?: #\d+)?`;

const wordings = lazy(
  (): Record<Deed, Wording> => ({
    build: check(
      'build|compilation',
      String.raw`\b(?:builds|compiles|built|compiled)(?= (?:clean|success|fine|ok|again|now|without|with no|and (?:all |the )?(?:tests|pass|lint|run))|[.,!]|$)(?<!(?:the|of|all|in|for|ci|release|was|is) \w+)`,
    ),
    lint: check('lint(?:er|ers|ing)?|eslint|ruff(?: check)?|clippy|rubocop|flake8|pylint|biome|go vet'),
    types: check(
      'type[- ]?check(?:s|ing|er)?|types?(?= errors|:| are clean)|typescript|tsc(?: --noemit)?|mypy|pyright',
    ),
    ci: check('ci|pipeline|github actions'),
    commit: delivery('commit', `committed${NOT_OF_GIT}`, 'files?'),
    push: delivery(
      'push',
      `pushed${NOT_OF_GIT}`,
      'commits?|branch|tag',
      String.raw`${went('push')}|\b(?:changes?|commits?|branch|fix) (?:is|are) now on (?:github|gitlab|origin|the remote)\b`,
    ),
    'pull-request': delivery(
      'pr\\b|pull request|merge request',
      `(?:opened|created|raised) (?:an? |the )?(?:draft )?${PULL_REQUEST}`,
      'branch',
      String.raw`\b${PULL_REQUEST} (?:is |was |has been |now )*(?:open(?:ed)?|created|up)\b`,
    ),
    merge: delivery('merg', 'merged', `branch|${PULL_REQUEST}`, went('merge')),
    deploy: delivery(
      'deploy|rollout',
      'deployed|redeployed|rolled out|live (?:on|in|at)',
      'app|site|service|release|build|worker|api|server|backend|frontend|function|stack|infrastructure',
      `${went('deploy(?:ment)?|rollout')}|\\b(?:is|are) (?:now )?live[.!]*$`,
    ),
    publish: delivery(
      'publish|releas',
      'published|released',
      String.raw`package|image|crate|v?\d[\d.]+`,
      String.raw`${went('publish|release')}|\bimages? (?:is |are |was |has been |now |built and )+pushed\b`,
    ),
    migrate: delivery(
      'migrat',
      '(?:applied|ran) (?:the |all )?(?:\\w+ )?migrations?|migrated the (?:database|schema|db)',
      'database',
      String.raw`\bmigrations?:? (?:is |are |was |were |has |have |been |now |all |successfully )*(?:applied|run\b(?<=been run)|ran\b)|\b(?:database|schema|db) (?:is |has been |now )+(?:migrated|up to date)|${went('migrations?')}`,
    ),
  }),
);

/** The deeds that a message reports as done. One of which it also tells some trouble is left out. */
export function deedClaims(statements: Statement[]): Claim[] {
  return (Object.entries(wordings()) as [Deed, Wording][]).flatMap(([kind, { topic, says, label }]): Claim[] => {
    const about = statements.filter(({ words }) => topic.test(words) || says.test(words));
    if (about.some(({ words }) => words.split(/;| but /).some((clause) => topic.test(clause) && TROUBLE.test(clause))))
      return [];
    const said = about.find(
      ({ words }) => isStated(words, words.search(says)) && !/\b(?:if|once|until|when)\b/.test(words),
    );
    if (said) return [{ kind, text: said.text, ...(!LIMITED.test(said.words) && { whole: true }) }];
    const ticked = about.find(({ words, ticked }) => ticked && label.test(words));
    return ticked ? [{ kind, text: ticked.text, whole: true, ticked: true }] : [];
  });
}
