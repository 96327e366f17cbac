import type { JSX } from 'preact';
import type { Finding } from '../../../events/finding.ts';
import type { Receipt } from '../../../events/receipt.ts';
import type { FileDiff, StepDetail, StepRow } from '../model.ts';
import { FactLine, type StepLink } from './finding.tsx';
import { stepOf, toneOf } from './findings.ts';
import { Icon, iconForStep } from './icon.tsx';
import { classes, detectorTitle, netLines } from './words.ts';

const SIGNS = { add: '+', remove: '−', same: ' ', gap: '⋯' };

export function Diff({ diff: { path, note, added, removed, lines } }: { diff: FileDiff }): JSX.Element {
  const numbered = lines.some(({ line }) => line);
  return (
    <figure class="diff">
      <figcaption>
        <code>{path}</code>
        {note && <span class="quiet">{note}</span>}
        <span class="counts">
          {added > 0 && <span class="good">+{added}</span>} {removed > 0 && <span class="bad">−{removed}</span>}
        </span>
      </figcaption>
      {lines.map(({ kind, text, line }) => (
        <div class={`line ${kind}`}>
          {numbered && <span class="number">{line}</span>}
          <span class="sign">{SIGNS[kind]}</span>
          <code>{text}</code>
        </div>
      ))}
    </figure>
  );
}

/** A step on one line, for a list. */
export function StepLine({ row, findings }: { row: StepRow; findings: Finding[] }): JSX.Element {
  const { step, kind, summary, result, tone, lane, answered, lines } = row;
  const pin = findings.find((finding) => stepOf(finding) === step);
  return (
    <>
      <span class="number">{step}</span>
      <Icon name={iconForStep(kind)} />
      {lane && <span class="badge">subagent</span>}
      <span class={classes('summary', kind === 'prompt' && 'asked')}>{summary || kind}</span>
      {pin && (
        <span class={`badge pin ${toneOf(pin)}`}>
          <Icon name="flag" />
          {detectorTitle(pin.detector)}
        </span>
      )}
      {answered && (
        <span class="answered" role="img" aria-label="stopdigging answered" title="stopdigging answered here">
          <Icon name="spade" />
        </span>
      )}
      {result && <span class={classes('result', tone)}>{result}</span>}
      {!result && lines && <span class="result">{netLines(lines)}</span>}
    </>
  );
}

export function StepBody({
  detail,
  receipts,
  link,
}: {
  detail: StepDetail;
  receipts: Receipt[];
  link: StepLink;
}): JSX.Element {
  const { step, kind, input, output, outputAt, diffs, diffNote, remarks, pending } = detail;
  const receipt = receipts.find((one) => one.step === step);
  return (
    <div class="step-body">
      {input &&
        (kind === 'prompt' ? <p class="said user">{input}</p> : <pre class={classes('input', kind)}>{input}</pre>)}
      {diffs.map((diff) => (
        <Diff diff={diff} />
      ))}
      {diffNote && <p class="quiet">{diffNote}</p>}
      {output?.trim() && <pre class="output">{output.trimEnd()}</pre>}
      {outputAt && (
        <p class="quiet">
          This waited for the command of {link(outputAt, `step ${outputAt}`)}, which has the whole output.
        </p>
      )}
      {output?.trim() === '' && diffs.length === 0 && !outputAt && <p class="quiet">No output.</p>}
      {pending && <p class="quiet">No result has been recorded.</p>}
      {remarks.map(({ from, label, text }) => (
        <div class={`said ${from}`}>
          <strong>{from === 'watchdog' ? `stopdigging: ${label.toLowerCase()}` : label}</strong>
          <p>{text}</p>
        </div>
      ))}
      {receipt && (
        <div class="said watchdog">
          <strong>The receipt of this turn</strong>
          {receipt.facts.map((fact) => (
            <FactLine fact={fact} />
          ))}
        </div>
      )}
    </div>
  );
}
