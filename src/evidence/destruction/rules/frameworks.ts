import type { Row } from './rule.ts';

const RESET = 'drop every table of the database';
const EMPTY = 'delete every row of the database';
const UNDO_ALL = 'undo every migration, which drops the tables';
const DJANGO = 'manage.py|django-admin|django';
const SYMFONY = 'console|doctrine';
const SCRIPTS = 'npm|pnpm|yarn|bun|make|just|task|composer';
const RESET_SCRIPT =
  'db[-_:]reset*|db[-_:]drop*|db[-_:]wipe*|db[-_:]nuke*|reset[-_:]db|resetdb|drop[-_:]db|dropdb|reset[-_:]database|prisma:reset|migrate:reset|migrate:fresh';

/** The resets of ORMs, migration tools and frameworks. */
export const FRAMEWORK_RULES: Row[] = [
  ['prisma migrate reset', RESET],
  ['prisma db push --force-reset', RESET],
  ['prisma db push --accept-data-loss', 'drop the columns and tables that the schema no longer has'],
  ['drizzle-kit push* --force', 'drop the columns and tables that the schema no longer has'],
  ['typeorm* schema:drop', RESET],
  ['sequelize|sequelize-cli db:drop', 'drop the database'],
  ['sequelize|sequelize-cli db:migrate:undo:all', UNDO_ALL],
  ['sequelize|sequelize-cli db:seed:undo:all', 'delete the rows of every seeded table'],
  ['knex migrate:rollback --all', UNDO_ALL],
  ['mikro-orm schema:drop|schema:fresh -r|--run', RESET],
  ['mikro-orm migration:fresh', RESET],
  ['ace migration:fresh|migration:reset|migration:refresh|db:wipe|db:truncate', RESET],
  ['payload migrate:fresh|migrate:reset|migrate:refresh', RESET],
  ['db-migrate reset|db:drop', UNDO_ALL],
  ['supabase db reset', 'rebuild the database from its migrations, without its rows'],
  ['supabase stop --no-backup', "delete the local database's volumes"],
  ['rails|rake ** db:drop|db:drop:*|db:reset|db:reset:*|db:purge|db:purge:*|db:migrate:reset', 'drop the database'],
  ['rails|rake ** db:schema:load|db:structure:load', 'make every table anew, without its rows'],
  ['rails|rake ** db:truncate_all|db:seed:replant|db:fixtures:load', EMPTY],
  ['rails|rake db:migrate version=0', UNDO_ALL],
  [`${DJANGO} flush`, EMPTY],
  [`${DJANGO} reset_db|reset_schema`, RESET],
  [`${DJANGO} migrate * zero`, "undo the app's migrations, which drops its tables", { unless: '--fake|--plan' }],
  ['alembic downgrade base', UNDO_ALL, { unless: '--sql' }],
  ['flask db downgrade base', UNDO_ALL, { unless: '--sql' }],
  ['flask drop-db|drop_db|reset-db', RESET],
  ['airflow db reset', RESET],
  ['artisan migrate:fresh|migrate:refresh|migrate:reset|db:wipe', RESET],
  [`${SYMFONY} doctrine:database:drop|doctrine:schema:drop|orm:schema-tool:drop|d:d:d -f|--force`, RESET],
  [`${SYMFONY} doctrine:fixtures:load|d:f:l`, EMPTY, { unless: '--append' }],
  ['wp db reset|drop|clean', RESET],
  ['wp site empty', 'delete every post and comment'],
  ['drush sql-drop|sql:drop|site-install|site:install|si', RESET],
  ['mix ** ecto.drop|ecto.reset|ash.reset', 'drop the database'],
  ['mix ecto.rollback --all', UNDO_ALL],
  ['dotnet ef database drop', 'drop the database'],
  ['dotnet ef database update 0', UNDO_ALL],
  ['flyway clean', RESET],
  ['mvn|mvnw|gradle|gradlew ** flyway:clean|*flywayclean|liquibase:dropall|dropall', RESET],
  ['liquibase drop-all|dropall', RESET],
  ['diesel|sqlx|cargo ** database|db reset|drop', 'drop the database'],
  ['diesel migration revert|redo --all|-a', UNDO_ALL],
  ['sea-orm-cli migrate fresh|refresh|reset', RESET],
  ['goose ** reset', UNDO_ALL],
  ['goose ** down-to 0', UNDO_ALL],
  ['migrate drop', RESET],
  ['migrate down -all', UNDO_ALL],
  ['wasp|encore|amber|buffalo|soda|hanami ** db|pop reset|drop', RESET],
  ['sqitch revert -y', UNDO_ALL, { unless: '--to' }],
  ['dbmate drop', 'drop the database'],
  ['atlas schema clean', RESET],
  ['hasura migrate apply --down all', UNDO_ALL],
  ['edgedb|gel database|branch wipe|drop', RESET],
  [`${SCRIPTS} ** ${RESET_SCRIPT}`, "reset the database, going by the script's name", { unless: 'install|add|-n' }],
  ['rails|rake db:rollback', 'undo migrations, with the data that they hold', { onlyProduction: true }],
  ['artisan|knex migrate:rollback', 'undo migrations, with the data that they hold', { onlyProduction: true }],
  ['alembic downgrade', 'undo migrations, with the data that they hold', { onlyProduction: true, unless: '--sql' }],
];
