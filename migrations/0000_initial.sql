CREATE TABLE "blobs" (
	"hash" text PRIMARY KEY NOT NULL,
	"body" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "datasets" (
	"key" integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "datasets_key_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 2147483647 START WITH 1 CACHE 1),
	"name" text NOT NULL,
	"audit" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "datasets_name_unique" UNIQUE("name")
);
--> statement-breakpoint
CREATE TABLE "disabled_tests" (
	"problem_key" integer NOT NULL,
	"test_id" text NOT NULL,
	"input_id" text NOT NULL,
	"test" text NOT NULL,
	"reason" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "disabled_tests_problem_key_test_id_pk" PRIMARY KEY("problem_key","test_id")
);
--> statement-breakpoint
CREATE TABLE "holds" (
	"hash" text NOT NULL,
	"import_key" integer NOT NULL,
	CONSTRAINT "holds_hash_import_key_pk" PRIMARY KEY("hash","import_key")
);
--> statement-breakpoint
CREATE TABLE "imports" (
	"key" integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "imports_key_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 2147483647 START WITH 1 CACHE 1),
	"dataset_key" integer,
	"owner" integer NOT NULL,
	"source" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "job_items" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"job_id" integer NOT NULL,
	"problem_key" integer NOT NULL,
	"state" text NOT NULL,
	"owner" integer,
	"attempts" integer DEFAULT 0 NOT NULL,
	"error" text,
	"result" text,
	"exposed" integer DEFAULT 0 NOT NULL,
	"finished_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "jobs" (
	"id" integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "jobs_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 2147483647 START WITH 1 CACHE 1),
	"dataset_key" integer NOT NULL,
	"settings" text NOT NULL,
	"request_hash" text NOT NULL,
	"force" boolean NOT NULL,
	"state" text NOT NULL,
	"error" text,
	"skipped" integer DEFAULT 0 NOT NULL,
	"totals" text NOT NULL,
	"tokens" bigint DEFAULT 0 NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"finished_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "live_counts" (
	"problem_key" integer NOT NULL,
	"version" integer NOT NULL,
	"graded" bigint DEFAULT 0 NOT NULL,
	"accepted" bigint DEFAULT 0 NOT NULL,
	"pass_rate_sum" double precision NOT NULL,
	CONSTRAINT "live_counts_problem_key_version_pk" PRIMARY KEY("problem_key","version")
);
--> statement-breakpoint
CREATE TABLE "model_replies" (
	"key" text PRIMARY KEY NOT NULL,
	"reply" text NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "problems" (
	"key" integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "problems_key_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 2147483647 START WITH 1 CACHE 1),
	"dataset_key" integer NOT NULL,
	"id" text NOT NULL,
	"position" integer NOT NULL,
	"title" text NOT NULL,
	"details" text NOT NULL,
	"solutions" text NOT NULL,
	"attached" text,
	"programs" text,
	"additions" text,
	"revision" integer DEFAULT 0 NOT NULL,
	"original" integer NOT NULL,
	"imported" integer NOT NULL,
	"latest" integer NOT NULL,
	"solution_count" integer DEFAULT 0 NOT NULL,
	"attached_count" integer DEFAULT 0 NOT NULL,
	"tests_before" integer DEFAULT 0 NOT NULL,
	"tests_after" integer DEFAULT 0 NOT NULL,
	"report_key" integer,
	"outcome" text,
	"flags" text[] DEFAULT '{}' NOT NULL,
	"faults" integer DEFAULT 0 NOT NULL,
	"faults_caught" integer DEFAULT 0 NOT NULL,
	"wrong" integer DEFAULT 0 NOT NULL,
	"wrong_caught" integer DEFAULT 0 NOT NULL,
	"right" integer DEFAULT 0 NOT NULL,
	"right_kept" integer DEFAULT 0 NOT NULL,
	"in_sample" boolean DEFAULT true NOT NULL,
	"pass_at_1" double precision,
	"graded" bigint DEFAULT 0 NOT NULL,
	"accepted" bigint DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE TABLE "reports" (
	"key" integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "reports_key_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 2147483647 START WITH 1 CACHE 1),
	"problem_key" integer NOT NULL,
	"base" integer NOT NULL,
	"version" integer NOT NULL,
	"revision" integer NOT NULL,
	"settings" text NOT NULL,
	"settings_hash" text NOT NULL,
	"seen" text NOT NULL,
	"format" integer NOT NULL,
	"body" text NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "rollouts" (
	"problem_key" integer NOT NULL,
	"id" text NOT NULL,
	"language" text NOT NULL,
	"code" text NOT NULL,
	"version" integer NOT NULL,
	"passed" integer NOT NULL,
	"total" integer NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "rollouts_problem_key_id_pk" PRIMARY KEY("problem_key","id")
);
--> statement-breakpoint
CREATE TABLE "sole_failures" (
	"problem_key" integer NOT NULL,
	"version" integer NOT NULL,
	"test" integer NOT NULL,
	"failures" bigint DEFAULT 0 NOT NULL,
	CONSTRAINT "sole_failures_problem_key_version_test_pk" PRIMARY KEY("problem_key","version","test")
);
--> statement-breakpoint
CREATE TABLE "spent_versions" (
	"dataset" text NOT NULL,
	"id" text NOT NULL,
	"next" integer NOT NULL,
	CONSTRAINT "spent_versions_dataset_id_pk" PRIMARY KEY("dataset","id")
);
--> statement-breakpoint
CREATE TABLE "staged" (
	"import_key" integer NOT NULL,
	"id" text NOT NULL,
	"position" integer NOT NULL,
	"title" text,
	"suite" text,
	"tests" integer,
	"details" text,
	"solutions" text,
	"solution_count" integer,
	"attached" text,
	"attached_count" integer,
	"attached_base" text,
	CONSTRAINT "staged_import_key_id_pk" PRIMARY KEY("import_key","id")
);
--> statement-breakpoint
CREATE TABLE "staged_solutions" (
	"import_key" integer NOT NULL,
	"id" text NOT NULL,
	"position" integer NOT NULL,
	"solutions" text NOT NULL,
	CONSTRAINT "staged_solutions_import_key_id_position_pk" PRIMARY KEY("import_key","id","position")
);
--> statement-breakpoint
CREATE TABLE "versions" (
	"problem_key" integer NOT NULL,
	"version" integer NOT NULL,
	"suite" text NOT NULL,
	"tests" integer NOT NULL,
	"origin" text NOT NULL,
	"note" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "versions_problem_key_version_pk" PRIMARY KEY("problem_key","version")
);
--> statement-breakpoint
ALTER TABLE "disabled_tests" ADD CONSTRAINT "disabled_tests_problem_key_problems_key_fk" FOREIGN KEY ("problem_key") REFERENCES "public"."problems"("key") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "holds" ADD CONSTRAINT "holds_hash_blobs_hash_fk" FOREIGN KEY ("hash") REFERENCES "public"."blobs"("hash") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "holds" ADD CONSTRAINT "holds_import_key_imports_key_fk" FOREIGN KEY ("import_key") REFERENCES "public"."imports"("key") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "imports" ADD CONSTRAINT "imports_dataset_key_datasets_key_fk" FOREIGN KEY ("dataset_key") REFERENCES "public"."datasets"("key") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "job_items" ADD CONSTRAINT "job_items_job_id_jobs_id_fk" FOREIGN KEY ("job_id") REFERENCES "public"."jobs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "job_items" ADD CONSTRAINT "job_items_problem_key_problems_key_fk" FOREIGN KEY ("problem_key") REFERENCES "public"."problems"("key") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "jobs" ADD CONSTRAINT "jobs_dataset_key_datasets_key_fk" FOREIGN KEY ("dataset_key") REFERENCES "public"."datasets"("key") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "live_counts" ADD CONSTRAINT "live_counts_problem_key_problems_key_fk" FOREIGN KEY ("problem_key") REFERENCES "public"."problems"("key") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "problems" ADD CONSTRAINT "problems_dataset_key_datasets_key_fk" FOREIGN KEY ("dataset_key") REFERENCES "public"."datasets"("key") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "reports" ADD CONSTRAINT "reports_problem_key_problems_key_fk" FOREIGN KEY ("problem_key") REFERENCES "public"."problems"("key") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "rollouts" ADD CONSTRAINT "rollouts_problem_key_problems_key_fk" FOREIGN KEY ("problem_key") REFERENCES "public"."problems"("key") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "sole_failures" ADD CONSTRAINT "sole_failures_problem_key_problems_key_fk" FOREIGN KEY ("problem_key") REFERENCES "public"."problems"("key") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "staged" ADD CONSTRAINT "staged_import_key_imports_key_fk" FOREIGN KEY ("import_key") REFERENCES "public"."imports"("key") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "staged_solutions" ADD CONSTRAINT "staged_solutions_import_key_imports_key_fk" FOREIGN KEY ("import_key") REFERENCES "public"."imports"("key") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "versions" ADD CONSTRAINT "versions_problem_key_problems_key_fk" FOREIGN KEY ("problem_key") REFERENCES "public"."problems"("key") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "holds_import_key_index" ON "holds" USING btree ("import_key");--> statement-breakpoint
CREATE INDEX "job_items_job_id_state_index" ON "job_items" USING btree ("job_id","state");--> statement-breakpoint
CREATE INDEX "job_items_problem_key_index" ON "job_items" USING btree ("problem_key");--> statement-breakpoint
CREATE INDEX "job_items_owner_index" ON "job_items" USING btree ("owner") WHERE state = 'running';--> statement-breakpoint
CREATE UNIQUE INDEX "problems_dataset_key_id_index" ON "problems" USING btree ("dataset_key","id");--> statement-breakpoint
CREATE INDEX "problems_dataset_key_position_index" ON "problems" USING btree ("dataset_key","position");--> statement-breakpoint
CREATE INDEX "reports_problem_key_index" ON "reports" USING btree ("problem_key");