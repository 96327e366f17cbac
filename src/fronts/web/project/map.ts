import { Lexer, type MarkedToken, type Token } from 'marked';
import { plain } from '../../../base/text/plain.ts';
import type { AlgorithmMap, Drawing, Prose, ProseTag } from '../model.ts';
import { safeText } from '../sessions/safe.ts';
import { drawFlowchart } from './flowchart.ts';

const MAX_DEPTH = 24;
const ENTITIES: Record<string, string> = { quot: '"', amp: '&', lt: '<', gt: '>', nbsp: ' ' };

/** Marked leaves entities for a browser to read, but the page is given text. */
const withoutEntities = (text: string): string =>
  text.replace(/&#?(\w{1,5});/g, (all, name: string) => {
    if (/^\d+$/.test(name)) return plain(String.fromCodePoint(Number(name)));
    return (Object.hasOwn(ENTITIES, name) && ENTITIES[name]) || all;
  });

const element = (tag: ProseTag, children: Prose[] = []): Prose => ({ tag, children });

const textOf = (prose: Prose[]): string =>
  prose.map((part) => (typeof part === 'string' ? part : textOf(part.children))).join('');

/** HTML stays text, an image gives its description, and only a web address is a link. */
function proseOf(tokens: Token[], depth = 0): Prose[] {
  return (tokens as MarkedToken[]).flatMap((token): Prose | Prose[] => {
    if (depth > MAX_DEPTH) return token.raw;
    const inner = (of: { tokens?: Token[] }): Prose[] => proseOf(of.tokens ?? [], depth + 1);
    switch (token.type) {
      case 'space':
      case 'def':
        return [];
      case 'paragraph':
        return element('p', inner(token));
      case 'heading':
        return element('h4', inner(token));
      case 'strong':
      case 'em':
      case 'del':
      case 'blockquote':
        return element(token.type, inner(token));
      case 'br':
      case 'hr':
        return element(token.type);
      case 'codespan':
        return element('code', [token.text]);
      case 'code':
        return element('pre', [token.text]);
      case 'list':
        return element(
          token.ordered ? 'ol' : 'ul',
          token.items.map((item) => element('li', inner(item))),
        );
      case 'table': {
        const row = (cells: { tokens: Token[] }[], tag: ProseTag): Prose =>
          element(
            'tr',
            cells.map((cell) => element(tag, inner(cell))),
          );
        const body = token.rows.map((cells) => row(cells, 'td'));
        return element('table', [element('thead', [row(token.header, 'th')]), element('tbody', body)]);
      }
      case 'link':
        return /^https?:\/\//i.test(token.href) ? { tag: 'a', href: token.href, children: inner(token) } : inner(token);
      case 'html':
        return token.text.trimStart().startsWith('<!--') ? [] : token.text;
      case 'text':
        return token.tokens ? inner(token) : withoutEntities(token.text);
      default:
        return 'text' in token ? token.text : token.raw;
    }
  });
}

const simplified = (text: string): string => text.toLowerCase().replace(/^[\d\s.]+(?=\D)|[^\p{L}\p{N}]/gu, '');

/** A map's Markdown as a drawing and a section for each heading. What goes wrong is added to `notices`. */
export function readMap(markdown: string, notices: string[]): AlgorithmMap {
  const text = safeText(markdown.replaceAll('\r\n', '\n')).replace(/^---\n[\s\S]*?\n---\n/, '');
  const sections: AlgorithmMap['sections'] = [{ title: '', prose: [] }];
  let drawing: Drawing | undefined;
  for (const token of Lexer.lex(text) as MarkedToken[]) {
    if (token.type === 'heading' && token.depth <= 3) {
      sections.push({ title: textOf(proseOf(token.tokens)), prose: [] });
      continue;
    }
    const drawn = !drawing && token.type === 'code' && token.lang === 'mermaid' && drawFlowchart(token.text, notices);
    if (drawn) drawing = drawn;
    else sections.at(-1)?.prose.push(...proseOf([token]));
  }
  const kept = sections.filter(({ prose }) => prose.length);
  const titles = kept.map(({ title }) => simplified(title));
  for (const node of drawing?.nodes ?? []) {
    const names = [node.lines.join(' '), node.lines[0] ?? '', node.id].map(simplified).filter(Boolean);
    // A draft calls stage 3 `s3`, which still holds once its heading has been reworded.
    const numbered = kept.findIndex(({ title }) => `s${/^(\d+)\./.exec(title)?.[1]}` === node.id);
    // Stages may share a name. Then the number decides, or else the order.
    const named =
      names
        .map((name) => titles.flatMap((title, index) => (title === name ? index : [])))
        .find(({ length }) => length) ?? [];
    const free = named.find((index) => !drawing?.nodes.some(({ section }) => section === index));
    node.section =
      named.includes(numbered) || named.length === 0 ? (numbered < 0 ? undefined : numbered) : (free ?? named[0]);
  }
  return { drawing, sections: kept };
}
