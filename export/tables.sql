{{.Mark}}, which replaces it.
{{if .IsSpark -}}
-- Run: spark-sql --conf trailmark.dir=THIS_FOLDER -i {{.File}}

SET spark.sql.sources.partitionColumnTypeInference.enabled = false;
{{- else -}}
-- Run in this folder: duckdb -init {{.File}}

-- Spark's names, so that a query runs on both.
CREATE OR REPLACE MACRO explode(items) AS unnest(items);
CREATE OR REPLACE MACRO regexp_like(subject, pattern) AS regexp_matches(subject, pattern);
{{- end}}

{{.View}} failures AS SELECT * FROM {{.Files "failures"}};

{{.View}} repos AS SELECT repo, * {{if .IsSpark}}EXCEPT{{else}}EXCLUDE{{end}} (repo) FROM {{.Files "repos"}};

-- An export that was killed leaves files of a generation that no row of repos names.
{{- range .Tables}}
{{$.View}} {{.Name}} AS
SELECT repo, {{.Shown}}
FROM {{$.Files .Name}} AS stored
{{if $.IsSpark -}}
SEMI JOIN repos USING (repo, generation);
{{- else}}{{/* Of a join, DuckDB would hold the larger side in memory. */ -}}
WHERE coalesce(repo || '/' || generation IN (SELECT repo || '/' || generation FROM repos), false);
{{- end}}
{{end -}}
