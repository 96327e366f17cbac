import { IN_PRODUCTION, type Row } from './rule.ts';

const TERRAFORM = 'terraform|tofu|terragrunt|cdktf';
const STACK = 'destroy every resource of the stack';
const MIRROR = 'delete whatever the destination has and the source lacks';
/** Settings that can be set again, and an emulator on this machine. */
const AWS_SETTINGS =
  '*-message|*-message-batch|*-tags|*-tagging|*-alarms|*-change-set|*-policy|*-policy-version|*-cors|*-lifecycle|' +
  '*-rule|*-filter|*-alias|*-item|*-task-definition*|*-layer-version|*-dashboards|*-launch-template*|*-concurrency|*//localhost:*|*//127.0.0.1:*';

export const CLOUD_RULES: Row[] = [
  [`${TERRAFORM} destroy`, STACK],
  ['terragrunt run-all|run ** destroy', STACK, { unless: 'plan' }],
  [`${TERRAFORM} apply -destroy|--destroy`, STACK],
  [`${TERRAFORM} apply -replace|--replace`, 'destroy a resource and make it anew'],
  [`${TERRAFORM} state rm`, 'make Terraform lose track of resources'],
  [`${TERRAFORM} state push -force`, 'overwrite the remote state'],
  [`${TERRAFORM} workspace delete -force`, 'delete the state of the workspace'],
  ['pulumi destroy|down', STACK, { unless: '--preview-only' }],
  ['pulumi stack rm -f|--force', 'delete the state of the stack'],
  ['cdk|aws-cdk destroy', STACK],
  ['serverless|sls|sst remove', STACK],
  ['sam|amplify delete', STACK],
  ['azd down', STACK],
  ['copilot app|env|svc delete', STACK],
  ['eb terminate', 'terminate the environment'],

  ['aws s3 rb --force', 'delete the bucket and all that is in it'],
  ['aws s3 rm', 'delete stored objects'],
  ['aws s3 sync --delete', MIRROR, { mirrors: true }],
  ['aws rds|lightsail * --skip-final-snapshot', 'delete the database, keeping no snapshot'],
  ['aws ec2 terminate-instances', 'terminate the instances'],
  ['aws sqs purge-queue', 'delete every message of the queue'],
  ['aws kms schedule-key-deletion', 'destroy the key'],
  [
    'aws * delete-*|batch-delete-*|terminate-*|deregister-image|close-account',
    'delete a hosted resource and any data in it',
    { unless: AWS_SETTINGS },
  ],
  ['s3cmd|s5cmd rb|rm|del', 'delete stored objects'],
  ['mc rb|rm -r|--recursive|--force', 'delete stored objects'],
  ['s3cmd sync --delete-removed', MIRROR, { mirrors: true }],
  ['b2|s5cmd sync --delete', MIRROR, { mirrors: true }],
  ['mc mirror --remove', MIRROR, { mirrors: true }],
  ['azcopy sync --delete-destination=true', MIRROR, { mirrors: true }],
  ['b2 rm|delete-bucket', 'delete stored objects'],
  ['aws-nuke --no-dry-run', 'delete every resource of the account'],
  ['cloud-nuke aws|gcp', 'delete every resource of the account'],
  ['rclone purge|delete|deletefile', 'delete stored objects'],
  ['rclone sync', MIRROR, { unless: '-n|-i|--backup-dir', mirrors: true }],
  ['gsutil rm|rb', 'delete stored objects'],
  ['gsutil rsync -d', MIRROR, { unless: '-n', mirrors: true }],
  ['gcloud storage rm', 'delete stored objects'],
  ['gcloud storage rsync --delete-unmatched-destination-objects', MIRROR, { mirrors: true }],
  ['gcloud sql backups restore', 'replace the database with the backup'],
  [
    'gcloud ** delete|destroy|bulk-delete|purge',
    'delete a hosted resource and any data in it',
    { unless: 'read|list|describe|config|revisions|tags|firewall-rules|executions' },
  ],
  ['bq rm', 'delete BigQuery data'],
  ['bq load|query --replace', 'replace the table', IN_PRODUCTION],
  ['cbt deletetable|deleteinstance|deleteallrows', 'delete Bigtable data'],
  [
    'az ** delete|delete-batch|purge',
    'delete a hosted resource and any data in it',
    { unless: 'config|extension|tag|appsettings|rule|firewall-rule|alias' },
  ],
  ['az deployment ** create --mode complete', 'delete every resource that the template does not list'],
  ['azcopy rm|remove', 'delete stored objects'],
  [
    'doctl|hcloud|linode-cli|scw|oci|openstack|vultr-cli|civo|ibmcloud ** delete|destroy|terminate|rm',
    'delete a hosted resource and any data in it',
    { unless: 'context|tag|auth' },
  ],

  ['heroku pg:reset', 'delete every row of the database'],
  ['heroku pg:backups:restore|pg:copy|pg:push', 'replace the database'],
  [
    'heroku destroy|apps:destroy|apps:delete|addons:destroy|addons:remove|pg:backups:delete',
    'delete a hosted resource and any data in it',
  ],
  ['fly|flyctl destroy', 'destroy the app'],
  [
    'fly|flyctl apps|app|volumes|volume|vol|postgres|pg|mpg|redis|storage destroy|delete|rm',
    'delete a hosted resource and any data in it',
  ],
  ['vercel|vc remove|rm', 'delete deployments', { unless: '--safe|-s|*.vercel.app' }],
  ['vercel|vc project|projects|domains|blob rm|remove|del', 'delete a hosted resource and any data in it'],
  ['vercel|vc env rm|remove', 'delete the variable', IN_PRODUCTION],
  ['netlify|ntl sites:delete', 'delete the site'],
  ['railway delete', 'delete the project'],
  ['railway volume|environment|project delete|rm', 'delete a hosted resource and any data in it'],
  [
    'dokku apps:destroy|postgres:destroy|mysql:destroy|mongo:destroy|redis:destroy',
    'delete a hosted resource and any data in it',
  ],
  ['kamal remove', 'remove the app and its accessories'],
  ['wrangler delete', 'delete the Worker'],
  [
    'wrangler d1|queues|vectorize|kv:namespace|kv:bulk delete',
    'delete a hosted resource and any data in it',
    { unless: '--local' },
  ],
  [
    'wrangler r2|kv|pages bucket|namespace|bulk|project delete',
    'delete a hosted resource and any data in it',
    { unless: '--local' },
  ],
  ['firebase firestore:delete|firestore:databases:delete|database:remove|hosting:sites:delete', 'delete stored data'],
  ['firebase database:set /', 'replace the whole database'],
  ['supabase projects|branches delete', 'delete a hosted resource and any data in it'],
  ['supabase storage rm', 'delete stored objects'],
  ['convex import --replace|--replace-all', 'replace the tables'],
  ['databricks ** delete|permanent-delete|destroy', 'delete a hosted resource and any data in it'],
  ['gh|glab repo delete', 'delete the repository, with its issues'],
  ['gh|glab release|issue|gist delete', 'delete what the forge has no history of'],
  [
    'gh api -X|--method delete',
    'delete something on GitHub',
    { unless: '*/comments/*|*/labels/*|*/caches*|*/reactions/*|*/requested_reviewers|*/assignees|*/artifacts/*' },
  ],
  ['npm unpublish', 'take a published package away'],
];
