import { NearmissError } from "../domain/errors.js";
import type { Query } from "./driver.js";
import type { Store } from "./store.js";

/** Few, since one row may hold a whole suite. */
const ROWS_AT_ONCE = 20;

async function column(query: Query, text: string, ...params: unknown[]): Promise<string[]> {
  return ((await query(text, params, "array")) as [string][]).map(([value]) => value);
}

/** Quoted names, each after the tables that it refers to. They come from the catalog, so new tables are not missed. */
async function tablesInOrder(query: Query): Promise<string[]> {
  const ordered = new Set<string>();
  async function visit(table: string): Promise<void> {
    if (ordered.has(table)) return;
    const parents = `select confrelid::regclass::text from pg_constraint
      where contype = 'f' and conrelid = $1::text::regclass and confrelid <> conrelid`;
    for (const parent of await column(query, parents, table)) await visit(parent);
    ordered.add(table);
  }
  const all = `select quote_ident(tablename) from pg_tables
    where schemaname = current_schema() and tablename <> 'nearmiss_migrations'`;
  for (const table of await column(query, all)) await visit(table);
  return [...ordered];
}

async function copyTable(from: Query, to: Query, table: string, onRows: (rows: number) => void): Promise<void> {
  if ((await column(to, `select 1 from ${table} limit 1`)).length > 0) {
    throw new NearmissError("invalid_input", "the PostgreSQL database already holds nearmiss data: give an empty one");
  }
  const insert = `insert into ${table} overriding system value
    select * from json_populate_recordset(null::${table}, $1::text::json)`;
  await column(from, `declare copying cursor for select to_json(${table}.*)::text from ${table}`);
  for (;;) {
    const rows = await column(from, `fetch ${ROWS_AT_ONCE} from copying`);
    if (rows.length === 0) break;
    await column(to, insert, `[${rows.join(",")}]`);
    onRows(rows.length);
  }
  await column(from, "close copying");
}

async function copySequences(from: Query, to: Query): Promise<void> {
  const used = `select quote_ident(sequencename), last_value::text from pg_sequences
    where schemaname = current_schema() and last_value is not null`;
  for (const [name, last] of (await from(used, [], "array")) as [string, string][]) {
    await column(to, "select setval($1::text::regclass, $2::text::bigint)", name, last);
  }
}

/**
 * Copies everything into an empty database, whole or not at all. Version numbers keep their meaning. The queue is
 * left out, since workers refill it.
 */
export async function copyDatabase(from: Store, to: Store, onRows: (rows: number) => void): Promise<void> {
  await from.transaction((source) =>
    to.transaction(async (target) => {
      for (const table of await tablesInOrder(source.query)) await copyTable(source.query, target.query, table, onRows);
      await copySequences(source.query, target.query);
      target.announceChange({});
    }),
  );
}
