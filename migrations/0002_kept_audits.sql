CREATE TABLE "audits" (
	"problem_key" integer NOT NULL,
	"run" integer NOT NULL,
	"version" integer NOT NULL,
	"concern" integer NOT NULL,
	"wrong" integer DEFAULT 0 NOT NULL,
	"wrong_caught" integer DEFAULT 0 NOT NULL,
	"right" integer DEFAULT 0 NOT NULL,
	"right_kept" integer DEFAULT 0 NOT NULL,
	"in_sample" boolean NOT NULL,
	"body" text NOT NULL,
	"misjudged" text NOT NULL,
	CONSTRAINT "audits_problem_key_run_pk" PRIMARY KEY("problem_key","run")
);
--> statement-breakpoint
ALTER TABLE "datasets" ADD COLUMN "audits_started" integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "datasets" ADD COLUMN "audit_run" integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "audits" ADD CONSTRAINT "audits_problem_key_problems_key_fk" FOREIGN KEY ("problem_key") REFERENCES "public"."problems"("key") ON DELETE cascade ON UPDATE no action;