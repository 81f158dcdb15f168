-- Three days of made-up measurements.
UPSERT INTO web_stat VALUES
  ('AP', 'heron.example', '首页',      DATE '2024-03-01 02:10:00',  35,  410, 8200),
  ('AP', 'heron.example', 'Search',    DATE '2024-03-01 05:45:00', 120,  960, 1500),
  ('EU', 'ibis.example',  'Login',     DATE '2024-03-01 08:00:00',   8,   22,  640),
  ('EU', 'ibis.example',  'Report',    DATE '2024-03-01 16:30:00', 410, 1800,   75),
  ('NA', 'stork.example', 'Dashboard', DATE '2024-03-01 19:20:00', 260,  140, 2300),
  ('NA', 'ibis.example',  'Login',     DATE '2024-03-01 22:05:00',   6,   18,  910);

UPSERT INTO web_stat VALUES
  ('AP', 'heron.example', '首页',      DATE '2024-03-02 02:15:00',  41,  455, 9000),
  ('AP', 'stork.example', 'Login',     DATE '2024-03-02 04:00:00',   9,   30,  380),
  ('EU', 'heron.example', 'Search',    DATE '2024-03-02 10:40:00',  98,  870, 1100),
  ('EU', 'stork.example', 'Dashboard', DATE '2024-03-02 13:25:00', 305,  160, 2750),
  ('NA', 'ibis.example',  'Report',    DATE '2024-03-02 18:50:00', 480, 1950,   60);

UPSERT INTO web_stat VALUES
  ('AP', 'ibis.example',  'Dashboard', DATE '2024-03-03 01:30:00', 190,  120, 1250),
  ('EU', 'ibis.example',  'Login',     DATE '2024-03-03 07:55:00',   7,   25,  700),
  ('EU', 'stork.example', 'Report',    DATE '2024-03-03 15:10:00', 365, NULL,   40),
  ('NA', 'heron.example', 'Login',     DATE '2024-03-03 20:00:00',  12,   35,  520),
  ('NA', 'stork.example', 'Dashboard', DATE '2024-03-03 21:45:00', 240,  150, 2100);
