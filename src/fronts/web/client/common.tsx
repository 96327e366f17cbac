import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Problem, Standing } from '../model.ts';
import { Icon } from '../parts/icon.tsx';

const STANDINGS: Record<Standing, string> = {
  stopped: 'Stopped',
  asking: 'Asking you',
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
      <code ref={code}>{text}</code>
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
