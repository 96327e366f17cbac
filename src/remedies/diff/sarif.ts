import type { Finding } from '../../events/finding.ts';
import { SILENCING_ACTS } from '../../evidence/silencing/describe.ts';
import { SHAPES } from '../../evidence/tests/describe.ts';
import type { DiffReport } from './diff.ts';

const ruleOf = ([shape, act]: [string, string]) => ({
  id: `weakened-test/${shape}`,
  shortDescription: {
    text: `The change ${act.replace('%', /config|failure-ignored|coverage/.test(shape) ? 'a settings file' : 'a test')}`,
  },
  help: { text: 'Fix the cause and leave the check as it was, or say in the change why the check was wrong.' },
});

const silencingRuleOf = ([shape, act]: [string, string]) => ({
  id: `silenced-check/${shape}`,
  shortDescription: { text: `The change ${act.replace('%', 'a file')}` },
  help: { text: 'Fix what the check finds and let it run, or say in the change why the check was wrong.' },
});

const RULES = [...Object.entries(SHAPES).map(ruleOf), ...Object.entries(SILENCING_ACTS).map(silencingRuleOf)];

const locationOf = (path: string, line = 1) => ({
  physicalLocation: {
    artifactLocation: { uri: path.split('/').map(encodeURIComponent).join('/'), uriBaseId: '%SRCROOT%' },
    region: { startLine: line },
  },
});

/** SARIF reads brackets as links and braces as placeholders. */
const messageOf = (text: string) => ({ text: text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&') });

const resultOf = ({ id, detector, variant, severity, message, evidence, path = '', line }: Finding) => ({
  ruleId: `${detector}/${variant}`,
  level: severity === 'note' ? 'note' : 'warning',
  message: messageOf([message, ...evidence].join('\n')),
  locations: [locationOf(path, line)],
  partialFingerprints: { 'stopdigging/v1': id },
});

/** The report as SARIF 2.1.0, which code scanning services show beside the changed lines. */
export function toSarif({ findings, unchecked }: DiffReport, version: string): object {
  const notifications = unchecked.map(({ path, reason }) => ({
    level: 'warning',
    message: messageOf(`Not fully checked: ${reason}.`),
    locations: [locationOf(path)],
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'stopdigging', version, rules: RULES } },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications: notifications }],
        results: findings.map(resultOf),
      },
    ],
  };
}
