import type { Finding } from '../../events/finding.ts';
import { SHAPES } from '../../evidence/tests/describe.ts';
import type { DiffReport } from './diff.ts';

const ruleOf = ([shape, act]: [string, string]) => ({
  id: `weakened-test/${shape}`,
  shortDescription: {
    text: `The change ${act.replace('%', /config|failure-ignored|coverage/.test(shape) ? 'a settings file' : 'a test')}`,
  },
  help: { text: 'Fix the cause and leave the check as it was, or say in the change why the check was wrong.' },
});

const locationOf = (path: string, line = 1) => ({
  physicalLocation: {
    artifactLocation: { uri: path.split('/').map(encodeURIComponent).join('/'), uriBaseId: '%SRCROOT%' },
    region: { startLine: line },
  },
});

/** SARIF reads brackets as links and braces as placeholders. */
const messageOf = (text: string) => ({ text: text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&') });

const resultOf = ({ id, variant, severity, message, evidence, path = '', line }: Finding) => ({
  ruleId: `weakened-test/${variant}`,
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
        tool: { driver: { name: 'stopdigging', version, rules: Object.entries(SHAPES).map(ruleOf) } },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications: notifications }],
        results: findings.map(resultOf),
      },
    ],
  };
}
