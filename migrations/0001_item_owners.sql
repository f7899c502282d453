DROP INDEX "job_items_owner_index";--> statement-breakpoint
CREATE INDEX "job_items_owner_index" ON "job_items" USING btree ("owner") WHERE owner is not null;--> statement-breakpoint
UPDATE "job_items" SET "state" = 'waiting' WHERE "state" = 'running';
