-- This table records the cost of each feature of each site, by serving region and by time.
-- USAGE and STATS are column families.
CREATE TABLE web_stat (
  host CHAR(2) NOT NULL,
  domain VARCHAR NOT NULL,
  feature VARCHAR NOT NULL,
  date DATE NOT NULL,
  usage.core BIGINT,
  usage.db BIGINT,
  stats.active_visitor INTEGER
  CONSTRAINT pk PRIMARY KEY (host, domain, feature, date)
) SALT_BUCKETS = 4;

-- This index answers queries about one site's visitors without reading the table.
CREATE INDEX web_stat_by_domain ON web_stat (domain) INCLUDE (stats.active_visitor);
