-- The average cost of each site.
SELECT domain, ROUND(AVG(core), 1) average_cpu, ROUND(AVG(db), 1) average_db
FROM web_stat
GROUP BY domain
ORDER BY domain;

-- The load on each day.
SELECT TRUNC(date, 'DAY') day, SUM(core) total_cpu, MIN(core) min_cpu, MAX(core) max_cpu
FROM web_stat
GROUP BY TRUNC(date, 'DAY')
ORDER BY day;

-- The latest rows from one region. The key starts with the host, so this reads only a key range.
SELECT domain, feature, date, core, db
FROM web_stat
WHERE host = 'EU'
ORDER BY date DESC
LIMIT 3;

-- The visitors of one site. EXPLAIN shows that the query uses the index.
EXPLAIN SELECT feature, SUM(active_visitor) visitors
FROM web_stat
WHERE domain = 'heron.example'
GROUP BY feature;

SELECT feature, SUM(active_visitor) visitors
FROM web_stat
WHERE domain = 'heron.example'
GROUP BY feature
ORDER BY visitors DESC;
