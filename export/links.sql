-- No import leads to a package that several repositories publish.
{{.View}} contested AS
SELECT channel, package, count(DISTINCT repo) AS repos
FROM provides
WHERE role = 'package'
GROUP BY channel, package
HAVING count(DISTINCT repo) > 1;

{{.View}} import_links AS
WITH uses AS (
  SELECT DISTINCT channel, name, kind, subject, systems, processors FROM needs WHERE via = 'import'
), known AS (
  SELECT DISTINCT channel, name, stands_for FROM aliases ANTI JOIN contested USING (channel, package)
), tails AS (
  SELECT DISTINCT channel, name, regexp_extract(name, '([.:]+[^.:]+){0,{{.MaxSteps}}{{"}"}}$', 0) AS rest FROM uses
), step0 AS (
  -- Each step moves one member from the rest to the head: kit.New() .Send becomes kit.Client.Send.
  SELECT channel, name, left(name, length(name) - length(rest)) AS head, rest FROM tails
{{- range $i := .MaxSteps}}
), step{{next $i}} AS (
  SELECT s.channel, s.name, coalesce(a.stands_for, s.head) || regexp_extract(s.rest, '^[.:]+[^.:]+', 0) AS head, regexp_replace(s.rest, '^[.:]+[^.:]+', '') AS rest
  FROM step{{$i}} s LEFT JOIN known a ON a.channel = s.channel AND a.name = CASE WHEN s.rest <> '' THEN s.head END
{{- end}}
), fits AS (
  SELECT u.*, p.repo, p.node_id, p.rank, p.signature, max(p.rank) OVER (PARTITION BY u.channel, u.name, u.kind, u.subject, p.name) AS best
  FROM uses u
  JOIN step{{.MaxSteps}} s ON s.channel = u.channel AND s.name = u.name
  JOIN (SELECT * FROM provides ANTI JOIN contested USING (channel, package) WHERE via = 'import') p ON p.channel = s.channel AND p.name = s.head
  WHERE (u.systems & p.systems) <> 0 AND (u.processors & p.processors) <> 0
    AND (p.pattern IS NULL AND u.subject NOT IN ('get', 'set') OR u.kind = 'references' AND u.subject = '' AND p.rank > 0 OR regexp_like(u.subject, p.pattern))
    AND CASE u.kind
      WHEN 'calls' THEN p.role IN ('function', 'callable')
      WHEN 'references' THEN p.role = 'function'
      WHEN 'imports' THEN p.role = 'package'
      ELSE p.role = 'type' END
), targets AS (
  -- Only overloads have a rank.
  SELECT DISTINCT channel, name, kind, subject, systems, processors, repo, node_id,
    rank = 0 OR min(signature) OVER overloads = max(signature) OVER overloads AS is_sure
  FROM fits
  WHERE rank IN (0, best)
  WINDOW overloads AS (PARTITION BY channel, name, kind, subject)
)
SELECT n.repo AS source_repo, n.node_id AS source, t.repo AS target_repo, t.node_id AS target, n.via, kind, name, n.file_path, n.line, t.is_sure
FROM needs n JOIN targets t USING (channel, name, kind, subject, systems, processors)
WHERE n.via = 'import' AND n.repo <> t.repo;

{{.View}} http_links AS
WITH served AS (
  -- Thousands may serve GET /health. Three show that a request is ambiguous, whoever sends it.
  SELECT *, dense_rank() OVER (PARTITION BY channel, key, host, role, pattern, rank ORDER BY repo) AS place
  FROM (SELECT repo, node_id, channel, key, role, pattern, rank, is_stand_in, explode(hosts) AS host FROM provides WHERE via = 'http')
), fits AS (
  SELECT n.repo AS source_repo, n.node_id AS source, n.name, n.file_path, n.line, p.repo AS target_repo, p.node_id AS target,
    p.role, p.rank, p.is_stand_in, p.host <> '*' AS is_named, p.role <> 'route' AS is_partial
  FROM (SELECT *, explode(hosts) AS host FROM needs WHERE via = 'http') n
  JOIN served p ON p.channel = n.channel AND p.key = n.key AND p.host = n.host
  WHERE p.place <= 3 AND (n.is_open OR p.role IN ('route', 'mounted')) AND NOT (n.is_forwarded AND p.repo = n.repo)
    AND (p.pattern IS NULL OR regexp_like(n.subject, p.pattern))
), at_host AS (
  -- The service that the host names comes first, then a whole route, then a repository's most particular.
  SELECT * FROM (SELECT *, max(is_named) OVER (PARTITION BY source_repo, source, line, name) AS any_named FROM fits) WHERE is_named = any_named
), ranked AS (
  SELECT *, min(is_partial) OVER (PARTITION BY source_repo, source, line, name) AS all_partial,
    max(rank) OVER (PARTITION BY source_repo, source, line, name, target_repo, is_partial) AS best
  FROM at_host
), chosen AS (
  SELECT *, min(target_repo) OVER request = max(target_repo) OVER request AND min(target) OVER request = max(target) OVER request
    AND NOT max(is_stand_in) OVER request AS is_sure
  FROM ranked
  WHERE rank = best AND (is_partial = all_partial OR role = 'usual_tail')
  WINDOW request AS (PARTITION BY source_repo, source, line, name)
)
SELECT DISTINCT source_repo, source, target_repo, target, 'http' AS via, 'calls' AS kind, name, file_path, line, is_sure
FROM chosen
WHERE source_repo <> target_repo;

{{.View}} message_links AS
SELECT n.repo AS source_repo, n.node_id AS source, p.repo AS target_repo, p.node_id AS target, n.via, n.kind, n.name, n.file_path, n.line, true AS is_sure
FROM needs n JOIN provides p ON p.via = n.via AND p.channel = n.channel AND p.key = n.key
WHERE n.via IN ('rpc', 'queue') AND p.via IN ('rpc', 'queue') AND n.repo <> p.repo AND (p.pattern IS NULL OR regexp_like(n.subject, p.pattern));

{{.View}} declared_links AS
WITH ends AS (
  SELECT coalesce(source_repo, '') AS place, source AS written FROM declared UNION SELECT coalesce(target_repo, ''), target FROM declared
), fits AS (
  -- As in a tool, a name is an id, or else a bare name, or else the end of an id.
  SELECT e.place, e.written, n.repo, n.id, CASE WHEN n.id = e.written THEN 1 WHEN n.name = e.written OR n.last = e.written THEN 2 ELSE 3 END AS reading
  FROM ends e
  JOIN (
    SELECT repo, id, name, plain, regexp_extract(plain, '[^.:/]*$', 0) AS last
    FROM (SELECT *, regexp_replace(id, '{{.Ordinal}}', '') AS plain FROM nodes WHERE kind <> 'proxy')
  ) n ON n.last = regexp_extract(regexp_replace(e.written, '{{.Ordinal}}', ''), '[^.:/]*$', 0)
  WHERE e.place IN ('', n.repo) AND (e.written IN (n.id, n.plain)
    OR right(n.id, length(e.written) + 1) IN ('.' || e.written, ':' || e.written, '/' || e.written)
    OR right(n.plain, length(e.written) + 1) IN ('.' || e.written, ':' || e.written, '/' || e.written))
), found AS (
  SELECT place, written, min(repo) AS repo, min(id) AS id
  FROM (SELECT *, min(reading) OVER (PARTITION BY place, written, repo) AS best FROM fits)
  WHERE reading = best
  GROUP BY place, written
  HAVING count(*) = 1
)
SELECT s.repo AS source_repo, s.id AS source, t.repo AS target_repo, t.id AS target, 'declared' AS via, d.kind,
  coalesce('@' || d.target_repo || '/', '') || d.target AS name, CAST(NULL AS STRING) AS file_path, CAST(NULL AS INT) AS line, d.confidence <> 'uncertain' AS is_sure
FROM declared d
JOIN found s ON s.place = coalesce(d.source_repo, '') AND s.written = d.source
JOIN found t ON t.place = coalesce(d.target_repo, '') AND t.written = d.target
WHERE s.repo <> t.repo;

{{.View}} link_sites AS
SELECT * FROM import_links UNION SELECT * FROM http_links UNION SELECT * FROM message_links UNION SELECT * FROM declared_links;

{{.View}} links AS
SELECT DISTINCT source_repo, source, target_repo, target, via FROM link_sites WHERE is_sure AND kind <> 'imports';
