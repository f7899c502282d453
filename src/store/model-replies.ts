import { eq, lt, sql } from "drizzle-orm";
import type { TokenLedger } from "../model/chat.js";
import type { Reply, ReplyCache } from "../model/reply.js";
import { jobs, modelReplies } from "./schema.js";
import type { Connection } from "./store.js";

const REPLY_DAYS = 90;

export async function dropOldReplies({ db }: Connection): Promise<void> {
  await db.delete(modelReplies).where(lt(modelReplies.created_at, sql`now() - make_interval(days => ${REPLY_DAYS})`));
}

/** Shared by all jobs, so that no request is paid for twice. */
export function replyCache({ db }: Connection): ReplyCache {
  return {
    async get(key) {
      const [row] = await db.select({ reply: modelReplies.reply }).from(modelReplies).where(eq(modelReplies.key, key));
      return row?.reply as Reply | undefined;
    },
    async put(key, reply) {
      await db.insert(modelReplies).values({ key, reply }).onConflictDoNothing();
    },
  };
}

export function tokenLedger({ db }: Connection, jobId: number): TokenLedger {
  return {
    async spent() {
      const [row] = await db.select({ tokens: jobs.tokens }).from(jobs).where(eq(jobs.id, jobId));
      return row?.tokens ?? 0;
    },
    async add(tokens) {
      await db
        .update(jobs)
        .set({ tokens: sql`${jobs.tokens} + ${tokens}` })
        .where(eq(jobs.id, jobId));
    },
  };
}
