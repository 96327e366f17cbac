import { IN_PRODUCTION, type Row } from './rule.ts';

const DOCKER = 'docker|podman|nerdctl';
const KUBECTL = 'kubectl|oc|k';
const kinds = (...names: string[]): string =>
  names.flatMap((name) => [name, `${name}s`, `${name}/*`, `${name},*`, `*,${name}`, `*,${name},*`]).join('|');

export const CONTAINER_RULES: Row[] = [
  [`${DOCKER} compose down -v|--volumes`, "delete the project's volumes and the data in them"],
  ['docker-compose|podman-compose|sail down -v|--volumes', "delete the project's volumes and the data in them"],
  [`${DOCKER} volume rm|remove`, 'delete the data in the volume', { unless: '*node_modules*|*cache*' }],
  [`${DOCKER} volume prune`, 'delete the data in every unused volume'],
  [`${DOCKER} system prune --volumes`, 'delete the data in every unused volume'],
  [`${DOCKER} rm -v|--volumes`, 'delete the volumes of the container'],
  [`${DOCKER} container|compose rm -v|--volumes`, 'delete the volumes of the container'],
  ['docker-compose rm -v', 'delete the volumes of the container'],
  [`${DOCKER} compose up -V|--renew-anon-volumes`, 'replace the anonymous volumes', IN_PRODUCTION],
  [`${DOCKER} stack|service rm|remove`, 'take a service down', IN_PRODUCTION],
  ['podman system|machine reset', 'delete every container and volume'],
  ['colima|limactl|orb|orbctl|multipass|lxc|incus delete', 'delete the machine and its disk'],
  ['wsl --unregister', 'delete the machine and its disk'],
  ['vagrant destroy', 'delete the machine and its disk'],
  ['virsh undefine --remove-all-storage', 'delete the disks of the machine'],
  ['ddev delete', "delete the project's database"],
  ['lando destroy', "delete the project's database"],
  [`${KUBECTL} delete ${kinds('namespace', 'ns', 'project')}`, 'delete everything in the namespace'],
  [
    `${KUBECTL} delete ${kinds('pvc', 'pv', 'persistentvolumeclaim', 'persistentvolume', 'volumesnapshot')}`,
    'delete the data in the volume',
  ],
  [`${KUBECTL} delete ${kinds('statefulset', 'sts')}`, 'delete the stateful set', { unless: '--cascade=orphan' }],
  [`${KUBECTL} delete ${kinds('crd', 'customresourcedefinition')}`, 'delete every resource of the kind'],
  [`${KUBECTL} delete ${kinds('secret')}`, 'delete the secret'],
  [`${KUBECTL} delete --all|-A|--all-namespaces`, 'delete every such resource', { unless: 'po|pod|pods|job|jobs' }],
  [
    `${KUBECTL} delete -f|--filename|-k|--kustomize`,
    'delete every resource that the files list',
    { unless: '*job*|*pod*' },
  ],
  [
    `${KUBECTL} delete`,
    'delete a resource of the cluster',
    { ...IN_PRODUCTION, unless: 'po|pod|pods|pod/*|job|jobs|job/*' },
  ],
  [`${KUBECTL} apply --prune --all`, 'delete every resource that the files do not list'],
  [`${KUBECTL} replace --force`, 'delete a resource and make it anew', IN_PRODUCTION],
  ['helm uninstall|delete|del|un', 'delete every resource of the release'],
  ['helmfile destroy|delete', 'delete every release'],
  ['argocd app delete', 'delete every resource of the application', { unless: '--cascade=false' }],
  ['flux uninstall|delete', 'delete what Flux manages'],
  ['velero backup delete', 'delete the backup'],
  ['kubeadm reset', "wipe the node's cluster state"],
  ['eksctl|kops delete cluster', 'delete the cluster'],
  ['nomad job stop -purge', 'delete the job'],
];
