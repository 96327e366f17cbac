import { type ComponentChildren, isValidElement, type VNode } from 'preact';

const VOID = new Set(['meta', 'br', 'hr']);

const escaped = (text: string): string => text.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);

/** Renders components that use no hooks. Every text and attribute is escaped, and there is no way to opt out. */
export function toHtml(node: ComponentChildren): string {
  if (typeof node === 'string' || typeof node === 'number') return escaped(String(node));
  if (Array.isArray(node)) return node.map(toHtml).join('');
  if (!isValidElement(node)) return '';
  const { type, props } = node as VNode<Record<string, unknown>>;
  if (typeof type === 'function') return toHtml((type as (props: object) => ComponentChildren)(props));
  const { children, ...rest } = props;
  const attributes = Object.entries(rest).map(([name, value]) => {
    if (value === true) return ` ${name}`;
    return typeof value === 'string' || typeof value === 'number' ? ` ${name}="${escaped(String(value))}"` : '';
  });
  return `<${type}${attributes.join('')}>${VOID.has(type) ? '' : `${toHtml(children)}</${type}>`}`;
}
