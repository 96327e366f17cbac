import { IN_PRODUCTION, type Row } from './rule.ts';

const REDIS = 'redis-cli|valkey-cli|keydb-cli';

/** The tools of data stores and queues. SQL itself is read by sql.ts. */
export const DATABASE_RULES: Row[] = [
  ['dropdb', 'drop the database'],
  ['pg_dropcluster|pg_resetwal', 'destroy data of the PostgreSQL cluster'],
  ['pg_restore -c|--clean', 'drop the tables that it restores', { unless: '-l|--list|-f|--file' }],
  ['mysqladmin|mariadb-admin drop', 'drop the database'],
  ['mysqlimport -d|--delete', 'empty the table before importing'],
  ['mongorestore|mongoimport --drop', 'drop the collections that it restores'],
  [`${REDIS} flushall|flushdb`, 'delete every key in Redis'],
  [`${REDIS} del|unlink {}|$(*`, 'delete every matching key in Redis', { unless: '*cache*' }],
  ['etcdctl del --prefix|--from-key', 'delete every key under'],
  ['consul kv delete -recurse', 'delete every key under'],
  ['vault kv destroy', 'destroy the secret'],
  ['vault kv metadata delete', 'destroy every version of the secret'],
  ['vault secrets disable', 'destroy every secret under'],
  ['influx bucket|org delete', 'delete the InfluxDB data of'],
  ['influx delete', 'delete points from InfluxDB'],
  ['neo4j-admin ** load|import --overwrite-destination|--force', 'replace the graph database'],
  ['nodetool clearsnapshot', "delete Cassandra's snapshots"],
  ['kafka-topics|kafka-topics.sh --delete', 'delete the topic and its messages'],
  ['kafka-delete-records|kafka-delete-records.sh', 'delete messages from Kafka'],
  ['kafka-consumer-groups* --reset-offsets --execute', "move the consumers' offsets", IN_PRODUCTION],
  ['rpk topic delete', 'delete the topic and its messages'],
  ['pulsar-admin topics|namespaces delete', 'delete the messages of'],
  ['nats stream|kv rm|del|delete|purge', 'delete the messages of'],
  ['rabbitmqctl purge_queue|delete_queue|delete_vhost', 'delete the messages of'],
  ['rabbitmqctl reset|force_reset', "delete all of the broker's queues and users"],
  ['rabbitmqadmin purge|delete queue|vhost', 'delete the messages of'],
  ['celery purge', 'delete every waiting task'],
  ['rq empty', 'delete every waiting job'],
  ['turso db|group destroy', 'destroy the database'],
  ['pscale database|branch delete', 'delete the database'],
  ['neon|neonctl projects|branches|databases delete|reset', 'delete the data of'],
  ['atlas clusters|projects|backups ** delete', 'delete the data of'],
];
