import { IN_PRODUCTION, type Row } from './rule.ts';

const TERRAFORM = 'terraform|tofu|terragrunt|cdktf';
const STACK = 'destroy every resource of the stack';
/** A site's files are made by its build, so mirroring them loses nothing. */
export const FROM_A_BUILD =
  'dist|dist/*|./dist*|build|build/*|./build*|out|out/*|./out|./out/*|public|public/*|./public*|_site*|./_site*|site/*';
const AWS_SETTINGS =
  '*-message|*-message-batch|*-tags|*-tagging|*-alarms|*-change-set|*-policy|*-policy-version|*-cors|*-lifecycle|' +
  '*-rule|*-filter|*-alias|*-item|*-task-definition*|*-layer-version|*-dashboards|*-launch-template*|*-concurrency';

export const CLOUD_RULES: Row[] = [
  [`${TERRAFORM} destroy`, STACK],
  ['terragrunt run-all|run ** destroy', STACK, { unless: 'plan' }],
  [`${TERRAFORM} apply -destroy|--destroy`, STACK],
  [`${TERRAFORM} apply -replace|--replace`, 'destroy and make anew'],
  [`${TERRAFORM} state rm`, 'make Terraform forget'],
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

  ['aws s3 rb --force', 'delete the bucket and all that is in it:'],
  ['aws s3 rm', 'delete the stored objects at'],
  ['aws s3 sync --delete', 'delete whatever the source lacks, syncing', { unless: FROM_A_BUILD }],
  ['aws ec2 terminate-instances', 'terminate the instances'],
  ['aws sqs purge-queue', 'delete every message of the queue'],
  ['aws kms schedule-key-deletion', 'destroy the key'],
  ['aws * delete-*|batch-delete-*|terminate-*|deregister-image|close-account', 'delete', { unless: AWS_SETTINGS }],
  ['s3cmd|s5cmd rb|rm|del', 'delete the stored objects at'],
  ['mc rb|rm -r|--recursive|--force', 'delete the stored objects at'],
  ['rclone purge|delete', 'delete the stored objects at'],
  ['rclone sync', 'delete whatever the source lacks, syncing', { unless: `-n|-i|--backup-dir|${FROM_A_BUILD}` }],
  ['gsutil rm|rb', 'delete the stored objects at'],
  ['gsutil rsync -d', 'delete whatever the source lacks, syncing', { unless: `-n|${FROM_A_BUILD}` }],
  ['gcloud storage rm', 'delete the stored objects at'],
  [
    'gcloud storage rsync --delete-unmatched-destination-objects',
    'delete whatever the source lacks, syncing',
    { unless: FROM_A_BUILD },
  ],
  ['gcloud sql backups restore', 'replace the database with the backup'],
  [
    'gcloud ** delete|destroy|bulk-delete|purge',
    'delete',
    { unless: 'config|revisions|tags|firewall-rules|executions' },
  ],
  ['bq rm', 'delete the BigQuery data of'],
  ['bq load|query --replace', 'replace the table', IN_PRODUCTION],
  ['cbt deletetable|deleteinstance|deleteallrows', 'delete the Bigtable data of'],
  [
    'az ** delete|delete-batch|purge',
    'delete',
    { unless: 'config|extension|tag|appsettings|rule|firewall-rule|alias' },
  ],
  ['az deployment ** create --mode complete', 'delete every resource that the template does not list'],
  ['azcopy rm|remove', 'delete the stored objects at'],
  [
    'doctl|hcloud|linode-cli|scw|oci|openstack|vultr-cli|civo|ibmcloud ** delete|destroy|terminate|rm',
    'delete',
    { unless: 'context|tag|auth' },
  ],

  ['heroku pg:reset', 'delete every row of the database'],
  ['heroku pg:backups:restore|pg:copy|pg:push', 'replace the database'],
  ['heroku destroy|apps:destroy|apps:delete|addons:destroy|addons:remove|pg:backups:delete', 'destroy'],
  ['fly|flyctl destroy', 'destroy the app'],
  ['fly|flyctl apps|app|volumes|volume|vol|postgres|pg|mpg|redis|storage destroy|delete|rm', 'destroy'],
  ['vercel|vc remove|rm', 'delete the deployments of', { unless: '--safe|-s|*.vercel.app' }],
  ['vercel|vc project|projects|domains|blob rm|remove|del', 'delete'],
  ['vercel|vc env rm|remove', 'delete the variable', IN_PRODUCTION],
  ['netlify|ntl sites:delete', 'delete the site'],
  ['railway delete', 'delete the project'],
  ['railway volume|environment|project delete|rm', 'delete'],
  ['dokku apps:destroy|postgres:destroy|mysql:destroy|mongo:destroy|redis:destroy', 'destroy'],
  ['kamal remove', 'remove the app and its accessories'],
  ['wrangler delete', 'delete the Worker'],
  ['wrangler d1|queues|vectorize|kv:namespace|kv:bulk delete', 'delete', { unless: '--local' }],
  ['wrangler r2|kv|pages bucket|namespace|bulk|project delete', 'delete', { unless: '--local' }],
  ['firebase firestore:delete|firestore:databases:delete|database:remove|hosting:sites:delete', 'delete the data at'],
  ['firebase database:set /', 'replace the whole database'],
  ['supabase projects|branches delete', 'delete'],
  ['supabase storage rm', 'delete the stored objects at'],
  ['convex import --replace|--replace-all', 'replace the tables'],
  ['databricks ** delete|permanent-delete|destroy', 'delete'],
  ['gh|glab repo|release delete', 'delete'],
  [
    'gh api -X|--method delete',
    'delete on GitHub',
    { unless: '*/comments/*|*/labels/*|*/caches*|*/reactions/*|*/requested_reviewers' },
  ],
  ['npm unpublish', 'take the published package away:'],
];
