"""The shapes of scalar expressions.

In a template, $name stands for an expression of that type, #name for an untyped literal that suits
the type, and ~name for one of the WORDS of that name.
"""

# The generator stays clear of the intended differences from PostgreSQL. A numeric has at most 38
# digits and no NaN, a numeric column with no scale drops trailing zeros, and the numeric results of
# sqrt, ln, exp, power, stddev and variance differ in their last digits. The type json loses white
# space. Bennu has no timetz, enums, arrays of several dimensions, rows as results, back references
# or lookaround in patterns, or frames with GROUPS or EXCLUDE. Grouping tells '1 day' from
# '24 hours'. A char with no length, as one beside an untyped literal is, has no padding. An array
# of numerics drops trailing zeros. The generator also avoids what has changed since version 15.


def lines(text: str) -> list[str]:
    """Splits a block of text at line ends and semicolons."""
    parts = text.replace("\n", ";").split(";")
    return [part.strip() for part in parts if part.strip()]


WORDS = {
    "compare": lines("=; <>; <; <=; >; >=; IS DISTINCT FROM; IS NOT DISTINCT FROM"),
    "order": lines("ASC; DESC; ASC NULLS FIRST; DESC NULLS LAST"),
    "sign": lines("+; -"),
    "arithmetic": lines("+; -; *; /"),
    "count": lines("0; 1; 2; 3; 5"),
    "offset": lines("-2; -1; 0; 1; 2; 4"),
    "zone": lines("""
        'UTC'; 'America/New_York'; 'Europe/Berlin'; 'Asia/Kolkata'; 'Australia/Lord_Howe'
    """),
    "unit": lines("""
        'milliseconds'; 'second'; 'minute'; 'hour'; 'day'; 'month'; 'quarter'; 'year'; 'decade'
    """),
    "date_field": lines("year; month; day; dow; isodow; doy; week; isoyear; quarter; century"),
    "time_field": lines("hour; minute; second; milliseconds; microseconds; epoch"),
    "date_format": lines("""
        'YYYY-MM-DD'; 'HH24:MI:SS.US'; 'Dy, DD Mon YY'; 'FMDay FMMonth FMDD'; 'HH12:MI AM'
        'IYYY-IW-ID'; 'DDD Q WW D'; 'MONTH "of" YYYY'; 'DDth J'; 'SS.MS TZH:TZM'; 'OF TZ'
    """),
    "number_format": lines("'9999.99'; 'FM9990.00'; '0000'; '9,999'; 'S999D9'; '999MI'; 'FM99.9'"),
    "like": lines("'a%'; '%b%'; '_'; '%'; ''; 'a_c'; '%\\%%'; 'h_llo'; 'ab'"),
    "regex": lines(r"""
        '^a'; 'b+'; '[a-c]{2}'; '\d+'; '(a|b)(.)'; '\s'; 'c$'; 'x*'; '[[:digit:]]'; '\w+'; 'a|ab'
    """),
    "key": lines("'a'; 'b'; 'bb'; 'c'; 'z'"),
    "path": lines("'{a}'; '{a,b}'; '{b,2,c}'; '{b,-1}'; '{0}'; '{z,z}'"),
}

# These never fail on ordinary values, so they nest without the order of evaluation mattering.
SAFE = {
    "bool": lines("""
        $bool AND $bool; $bool OR $bool; NOT $bool; $bool IS TRUE; $bool IS NOT FALSE
        $bool IS UNKNOWN; $int ~compare $numeric; $small ~compare $big; $int ~compare $float
        $numeric ~compare $float; $text ~compare $varchar; $char ~compare $text
        $char ~compare $varchar; $date ~compare $timestamp; $timestamp ~compare $instant
        $date ~compare $instant; $text LIKE ~like; $text NOT ILIKE ~like; $char LIKE ~like
        $text ~ ~regex; $text ~* ~regex; $varchar !~ ~regex; $text SIMILAR TO '(a|b)%'
        starts_with($text, $text); $jsonb @> $jsonb; $jsonb <@ #jsonb; $jsonb ? ~key
        $jsonb ?| $texts; $jsonb ?& ARRAY[~key, ~key]; $ints @> $ints; $texts <@ $texts
        $ints && #ints; $int = ANY($ints); $int <> ALL($ints); $text = ANY(#texts)
        $big < ANY($ints); ($int, $text) ~compare ($int, $text); $int::boolean
    """),
    "small": lines("$small ~sign $small; -$small; abs($small); $small & $small"),
    "int": lines("""
        $int ~sign $int; $small ~sign $int; $int % 7 * ~count; $int / 3; -$int; abs($int)
        $int & $int; $int | $int; $int # $int; $int >> ~count; mod($int, 5); gcd($int, $int)
        $int + #int; length($text); length($char); octet_length($text); octet_length($char)
        length($bytea); position($text IN $text); strpos($text, $text); ascii($text) % 100
        $date - $date; cardinality($ints); array_length($texts, 1); array_upper($ints, 1)
        ($ints)[~offset]; array_position($ints, $int); $bool::integer; num_nulls($int, $text)
        ($numeric % 1000)::integer; regexp_count($text, ~regex); coalesce($small, $int)
    """),
    "big": lines("$big ~sign $int; $big / 7; $big % 10; abs($big); $int::bigint; $small * $big"),
    "numeric": lines("""
        $numeric ~sign $numeric; $numeric ~sign $big; $numeric * 1.5; $numeric % 3; -$numeric
        abs($numeric); round($numeric); round($numeric, ~offset); trunc($numeric, ~offset)
        ceil($numeric); floor($numeric); sign($numeric); $int::numeric; $numeric::numeric(20, 2)
        extract(~date_field FROM $date); extract(~date_field FROM $instant)
        extract(~time_field FROM $timestamp); extract(~time_field FROM $time)
        extract(~time_field FROM $interval); coalesce($int, $numeric); round($int, 1)
        CASE WHEN $bool THEN $int ELSE $numeric END; trim_scale($numeric)
    """),
    "float": lines("""
        $float ~sign $float; $float * $int; $float / 4; $float + $numeric; abs($float)
        round($float); trunc($float); ceil($float); floor($int); sign($float); sqrt(abs($float))
        $numeric::float8; $big::float8; date_part('~time_field', $instant)
        date_part('~date_field', $date); greatest($int, $float)
    """),
    "text": lines(r"""
        $text || $text; $text || #text; $char || $varchar; $text || $int; $date || $text
        upper($text); lower($char); initcap($text); reverse($text); md5($text); trim($text)
        ltrim($text, $text); trim(TRAILING 'c ' FROM $text); left($text, ~offset)
        right($text, ~offset); substr($text, ~offset); substring($text FROM ~offset FOR ~count)
        substring($text FROM ~regex); lpad($text, ~offset); rpad($text, ~count, $text)
        repeat($text, ~offset); replace($text, $text, $text); translate($text, 'abé', 'X')
        split_part($text, ',', 2); split_part($text, $text, -1); concat($text, $bool, $numeric)
        concat_ws($text, $int, $char, $date); overlay($text PLACING $text FROM 2 FOR ~count)
        format('%s %L', $int, $text); format('%5s|%-5s', $text, $bool); quote_literal($text)
        quote_ident($text); quote_nullable($int); regexp_replace($text, ~regex, '<\&>')
        regexp_replace($text, ~regex, '-', 'gi'); regexp_substr($text, ~regex); to_hex($int)
        encode($bytea, 'hex'); encode($bytea, 'base64'); encode($bytea, 'escape')
        to_char($timestamp, ~date_format); to_char($instant, ~date_format)
        to_char($date, ~date_format); to_char($numeric, ~number_format)
        to_char($int, ~number_format); to_char($interval, 'DD HH24:MI:SS'); $jsonb ->> ~key
        $jsonb ->> ~offset; $jsonb #>> ~path; jsonb_typeof($jsonb); ($texts)[~count]
        array_to_string($ints, ','); array_to_string($texts, $text, '*')
    """),
    "varchar": lines("$text::varchar(5); $char::varchar(5); $int::varchar(5)"),
    "char": lines("$text::char(4); $varchar::char(4)"),
    "bytea": lines("""
        $bytea || $bytea; substring($bytea FROM ~offset FOR ~count); sha256($bytea)
        convert_to($text, 'UTF8'); decode(md5($text), 'hex')
    """),
    "date": lines("""
        $date ~sign $int % 1000; $small + $date; $timestamp::date; $instant::date; date($instant)
        make_date(2024, 1 + ~count, 28); to_date(to_char($date, 'DD Mon YYYY'), 'DD Mon YYYY')
    """),
    "time": lines("""
        $time ~sign $interval; $timestamp::time; $instant::time; make_time(~count, 30, 1.5)
        $time::time(1)
    """),
    "timestamp": lines("""
        $timestamp ~sign $interval; $date ~sign $interval; $date + $time; $date::timestamp
        $instant::timestamp; $instant AT TIME ZONE ~zone; date_trunc(~unit, $timestamp)
        date_trunc('week', $timestamp); $timestamp::timestamp(0); coalesce($date, $timestamp)
        date_bin('15 minutes', $timestamp, timestamp '2001-01-01')
        make_timestamp(2024, 2, 29, ~count, 0, 1.25)
    """),
    "instant": lines("""
        $instant ~sign $interval; $instant + #interval; $timestamp AT TIME ZONE ~zone
        $timestamp::timestamptz; $date::timestamptz; date_trunc(~unit, $instant)
        date_trunc(~unit, $date); date_trunc('day', $instant, ~zone); to_timestamp($int)
        timezone(~zone, $timestamp); least($timestamp, $instant)
    """),
    "interval": lines("""
        $interval ~sign $interval; -$interval; $interval * ~offset; $interval * 1.5; $interval / 4
        $timestamp - $timestamp; $instant - $instant; $time - $time; age($timestamp, $timestamp)
        age($instant, $instant); justify_days($interval); justify_hours($interval)
        justify_interval($interval); date_trunc(~unit, $interval); $time::interval
        make_interval(days => ~offset, mins => ~count)
    """),
    "uuid": lines("md5($text)::uuid"),
    "jsonb": lines("""
        $jsonb -> ~key; $jsonb -> ~offset; $jsonb #> ~path; $jsonb || $jsonb
        jsonb_strip_nulls($jsonb); jsonb_build_object(~key, $int, ~key, $jsonb)
        jsonb_build_array($text, $numeric, $bool); jsonb_extract_path($jsonb, ~key)
    """),
    "ints": lines("""
        ARRAY[$int, $int]; ARRAY[$small, $int, NULL]; $ints || $ints; $ints || $int
        array_prepend($int, $ints); array_append($ints, $int); array_cat($ints, #ints)
        array_remove($ints, $int); array_replace($ints, $int, $int); ($ints)[~offset:~count]
        ($ints)[2:]; array_positions($ints, $int)
    """),
    "texts": lines("""
        ARRAY[$text, #text]; $texts || $texts; $texts || $text; string_to_array($text, ',')
        string_to_array($text, $text); regexp_split_to_array($text, ~regex)
        regexp_match($text, ~regex); $ints::text[]; array_remove($texts, $text)
    """),
}

# These are safe too, and $T stands for any one type. The first list yields that type.
SAME_TYPE = lines("""
    coalesce($T, $T); nullif($T, $T); greatest($T, $T); least($T, #T); (SELECT $T)
    CASE WHEN $bool THEN $T ELSE $T END; CASE $int WHEN 1 THEN $T WHEN 2 THEN #T END
""")
FROM_ANY_TYPE = {
    "bool": lines("""
        $T ~compare $T; $T ~compare #T; $T IS NULL; $T IS NOT NULL; $T IN ($T, #T)
        $T NOT IN ($T, $T); $T BETWEEN $T AND $T
    """),
    "text": lines("$T::text; concat($T)"),
    "jsonb": lines("to_jsonb($T)"),
}

# These may fail, or yield a value that is unfit to be an operand, so they are never nested.
RISKY = lines("""
    $small ~arithmetic $small; $int ~arithmetic $int; $big ~arithmetic $big; $int % $int
    $int ~arithmetic $numeric; $numeric ~arithmetic $numeric; $numeric % $numeric
    $float ~arithmetic $float; $numeric ~arithmetic $float; $float::real; $float::real * $int
    div($numeric, $numeric); -$int; abs($big); $int << ~count; lcm($int, $int); $int ^ ~count
    sqrt($float); ln($float); exp($float); log($float); power($float, $float); sqrt($int)
    atan2($float, $float); cos($float); width_bucket($numeric, 0, 10, ~count); scale($numeric)
    $big::integer; $int::smallint; $numeric::smallint; $float::integer; $float::bigint
    $numeric::numeric(4, 1); $text::integer; $text::boolean; $text::date; $text::jsonb
    $text::bytea; $texts::integer[]; $interval::time; $interval / $int; chr($int)
    substr($text, $int, $int); split_part($text, ',', $int); $text ~ '('; $text LIKE $varchar
    get_byte($bytea, $int); convert_from($bytea, 'UTF8'); decode(replace($text, ' ', ''), 'hex')
    make_date(2023, $small, 29); make_time($small, $small, 61); date_trunc('eon', $timestamp)
    extract(hour FROM $date); extract(timezone FROM $instant); $instant AT TIME ZONE 'Nowhere'
    $instant AT TIME ZONE '+03'; $instant AT TIME ZONE interval '2 hours'
    to_timestamp('2024-03-10 14:30', 'YYYY-MM-DD HH24:MI'); to_number('1,234.5', '9,999.9')
    $jsonb - ~key; $jsonb - ~offset; $jsonb #- ~path; jsonb_set($jsonb, ~path, $jsonb)
    jsonb_insert($jsonb, ~path, $jsonb); jsonb_array_length($jsonb); jsonb_pretty($jsonb)
    nullif($jsonb, 'null')::integer; nullif($jsonb, 'null')::boolean; ($jsonb)[~key]
    jsonb_build_object($text, $int); jsonb_array_elements($jsonb); jsonb_object_keys($jsonb)
    jsonb_array_elements_text($jsonb); unnest($texts); generate_series(1, 4, ~offset)
    ARRAY[$date]; ARRAY[$instant]; ARRAY[$jsonb]; ARRAY[$char]
    ARRAY[$bool]; ARRAY[$bytea]; ARRAY[$interval]; ARRAY[$float]; ARRAY[$uuid]
""")

# PostgreSQL refuses each of these before it reads a row.
WRONG = lines("""
    $int + $bool; $text + $int; $int = $text; $date + $date; $uuid = $text; $bool = $int
    $int LIKE ~like; length($int); upper($date); round($float, 1); $int AND $bool; NOT $text
    coalesce($int, $text); CASE WHEN $int THEN 1 END; CASE WHEN $bool THEN $date ELSE $int END
    $date::integer; $bool::date; $uuid::bigint; $jsonb = $text; $ints = $texts; $float % $float
    missing($int); missing; missing.id; $int::missing; abs(); $int +; sum($text)
    sum(count(*)); rank(); (SELECT 1, 2); $int IN (SELECT 1, 2); $int = ANY($int)
""")
