import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Problem, Standing } from '../model.ts';
import { Icon } from '../parts/icon.tsx';

const MAX_LISTED = 30;
const STANDINGS: Record<Standing, string> = {
  stopped: 'Stopped',
  asking: 'Asking you',
  lifted: 'Waits for a prompt',
  working: 'At work',
  idle: 'Watched',
  rewound: 'Rewound',
  saved: 'Saved',
  unreadable: 'Unreadable',
};

export function StandingLabel({ standing }: { standing: Standing }): JSX.Element {
  return <span class={`standing ${standing}`}>{STANDINGS[standing]}</span>;
}

export function Alert({ problem }: { problem?: Problem }): JSX.Element | null {
  if (!problem) return null;
  return (
    <p class="notice stop" role="alert">
      <strong>{problem.message}</strong> {problem.next}
    </p>
  );
}

export function Notices({ lines }: { lines: string[] }): JSX.Element {
  return (
    <>
      {lines.map((line) => (
        <p class="notice warn">{line}</p>
      ))}
    </>
  );
}

export function List({
  title,
  lines,
  tone = '',
}: {
  title: string;
  lines: string[];
  tone?: string;
}): JSX.Element | null {
  if (lines.length === 0) return null;
  return (
    <div class={`notice ${tone}`}>
      <strong>{title}</strong>
      <ul>
        {lines.slice(0, MAX_LISTED).map((line) => (
          <li>{line}</li>
        ))}
        {lines.length > MAX_LISTED && <li>and {lines.length - MAX_LISTED} more</li>}
      </ul>
    </div>
  );
}

/** What stands in for a page until its data has come. */
export function Waiting({ problem }: { problem?: Problem }): JSX.Element {
  if (!problem)
    return (
      <p class="loading" role="status">
        Loading…
      </p>
    );
  return (
    <div class="empty" role="alert">
      <h1>{problem.message}</h1>
      <p>{problem.next}</p>
    </div>
  );
}

export function Command({ text, label = 'Copy' }: { text: string; label?: string }): JSX.Element {
  const code = useRef<HTMLElement>(null);
  const [copied, setCopied] = useState(false);
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
      setTimeout(() => setCopied(false), 2000);
    } catch {
      if (code.current) getSelection()?.selectAllChildren(code.current);
    }
  }
  return (
    <div class="command">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <code ref={code} tabIndex={0}>
        {text}
      </code>
      <button type="button" onClick={copy}>
        <Icon name={copied ? 'check' : 'copy'} />
        <span aria-live="polite">{copied ? 'Copied' : label}</span>
      </button>
    </div>
  );
}

type DialogProps = { title: string; onClose(): void; children: ComponentChildren };

/** The browser's own modal, which holds the focus and closes on Escape. */
export function Dialog({ title, onClose, children }: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const { current } = dialog;
    current?.showModal();
    // Closing it is what gives the focus back.
    return () => current?.close();
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby="dialog-title" onClose={onClose}>
      <header>
        <h2 id="dialog-title">{title}</h2>
        <button type="button" class="plain" aria-label="Close" onClick={onClose}>
          <Icon name="close" />
        </button>
      </header>
      {children}
    </dialog>
  );
}
