import { Counter, Gauge, Histogram, Registry } from "prom-client";
import { signalSchema, verdictSchema } from "../domain/verdict.js";
import type { Service } from "../service/service.js";
import { listJobs } from "../store/job-list.js";
import { ITEM_STATES } from "../store/job-records.js";
import type { Figure } from "./figures.js";

const SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 180];

/** What `/metrics` reports. No label holds users' text, so the number of series is bounded. */
export class Metrics {
  readonly #registry = new Registry();
  readonly #readJobs: () => Promise<void>;
  readonly #verdicts = this.#counter("verdicts_total", "Graded solutions", ["verdict"]);
  readonly #signals = this.#counter("signals_total", "Graded solutions with a signal", ["signal"]);
  readonly #errors = this.#counter("grade_errors_total", "Submissions that got an error and no verdict", ["code"]);
  readonly #cacheHits = this.#counter("verdict_cache_hits_total", "Solutions answered without being run");
  readonly #requests = this.#counter("http_requests_total", "Answered requests", ["route", "status"]);
  readonly #gradeTime = this.#histogram("grade_duration_seconds", "From a solution's admission to its verdict");
  readonly #requestTime = this.#histogram("http_request_duration_seconds", "Until a reply begins", ["route"]);

  constructor({ sandbox, store, counts }: Service) {
    for (const verdict of verdictSchema.exclude(["skipped"]).options) this.#verdicts.inc({ verdict }, 0);
    for (const signal of signalSchema.options) this.#signals.inc({ signal }, 0);
    this.#gauge("sandbox_workers", "Jailed workers", () => sandbox.stats().workers);
    this.#gauge("sandbox_running", "Runs in the jail now", () => sandbox.stats().running);
    this.#gauge("sandbox_waiting", "Runs waiting for a worker", () => sandbox.stats().waiting);
    this.#gauge("sandbox_sleeping", "Runs that have lent their place while asleep", () => sandbox.stats().sleeping);
    this.#gauge("queue_depth", "Solutions admitted and not yet answered", () => counts.total("items"));
    this.#gauge("queue_requests", "Requests admitted and not yet answered", () => counts.total("requests"));
    this.#gauge("suite_cache_bytes", "Estimated size of cached suites", () => 1024 * counts.total("suiteKilobytes"));
    this.#gauge("resident_memory_bytes", "Of this process, without its workers", () => process.memoryUsage.rss());
    new Counter({
      ...this.#describe("worker_restarts_total", "Jailed workers that died and were replaced"),
      collect() {
        this.reset();
        this.inc(sandbox.stats().restarts);
      },
    });
    const databaseUp = new Gauge(this.#describe("database_up", "1 if the database answered the last scrape"));
    const jobProblems = new Gauge({
      ...this.#describe("job_problems", "The problems of running jobs"),
      labelNames: ["job_id", "state"],
    });
    this.#readJobs = async () => {
      const jobs = await listJobs(store, { state: "running" }).catch(() => undefined);
      databaseUp.set(jobs ? 1 : 0);
      jobProblems.reset();
      for (const { id, problems } of jobs ?? []) {
        for (const state of ITEM_STATES) jobProblems.set({ job_id: id, state }, problems[state]);
      }
    };
  }

  async reply(): Promise<Response> {
    await this.#readJobs();
    return new Response(await this.#registry.metrics(), { headers: { "content-type": this.#registry.contentType } });
  }

  add(figure: Figure): void {
    if (figure.kind === "failed") {
      this.#errors.inc({ code: figure.code });
    } else if (figure.kind === "answered") {
      this.#requests.inc({ route: figure.route, status: figure.status });
      this.#requestTime.observe({ route: figure.route }, figure.ms / 1000);
    } else {
      this.#verdicts.inc({ verdict: figure.reply.verdict });
      for (const signal of figure.reply.signals) this.#signals.inc({ signal });
      this.#gradeTime.observe(figure.ms / 1000);
      if (figure.reply.cached) this.#cacheHits.inc();
    }
  }

  #describe(name: string, help: string): { name: string; help: string; registers: Registry[] } {
    return { name: `nearmiss_${name}`, help, registers: [this.#registry] };
  }

  #counter(name: string, help: string, labelNames: string[] = []): Counter {
    return new Counter({ ...this.#describe(name, help), labelNames });
  }

  #histogram(name: string, help: string, labelNames: string[] = []): Histogram {
    return new Histogram({ ...this.#describe(name, help), labelNames, buckets: SECONDS });
  }

  #gauge(name: string, help: string, read: () => number): void {
    new Gauge({
      ...this.#describe(name, help),
      collect() {
        this.set(read());
      },
    });
  }
}
