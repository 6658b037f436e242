package query_test

import (
	"math"
	"testing"

	"vitrine/engine/data"
)

func sampleOracle(t *testing.T, lower bool) *oracle {
	var o *oracle
	if lower {
		o = newOracle(t, lowered)
	} else {
		o = newOracle(t)
	}
	m := newMaker(1)
	o.add("t", m.facts(2500, 400))
	o.add("d", m.dims(400))
	return o
}

func TestExpressionsEqualDuckDB(t *testing.T) {
	sampleOracle(t, false).agree(
		`SELECT * FROM t`,
		`SELECT rowid, * FROM t WHERE tiny > 1 OR word IS NULL LIMIT 700 OFFSET 3`,
		`SELECT tiny < 1.5, long = 9007199254740993, ulong >= 18446744073709551615, single = 0.1, single = 0.1e0, single > 0.1e0,
			dbl >= 'inf', money = 1.5, money < 0.015, 3 > fine, huge <= -1, day >= '2020-02-01', moment < '2020-02-08 10:30', clock > '9:00',
			flag = true, word > 'ab', word <> 'a', word = 'absent', tiny = NULL, tiny < 1000000, 1 < 2.5, 'a' < 'b' FROM t`,
		`SELECT tiny < mid, long = ulong, unsigned > long, single < dbl, money >= fine, day < moment, word = other, word < other,
			word IS DISTINCT FROM other, tiny IS NOT DISTINCT FROM 2, dbl IS DISTINCT FROM NULL, NOT flag, flag IS TRUE FROM t`,
		`SELECT tiny IN (1, 3, 900), tiny NOT IN (1, NULL), word IN ('a', 'é'), single IN (0.1, 0), long IN (tiny, 2), tiny BETWEEN -1 AND mid,
			day IN ('2020-02-08'), flag AND tiny > 0, flag OR tiny > 0 OR word = 'a' FROM t`,
		`SELECT word LIKE 'a%', word LIKE '_', word NOT LIKE '%b%', word ILIKE 'é', word ILIKE 'i%', word LIKE '%', word LIKE '%_c', word LIKE '%!%' ESCAPE '!', contains(word, 'b'),
			upper(word), lower(word) = 'a', trim(word), length(word), substring(word, 2, 1), regexp_matches(word, '^[a-b]+$') FROM t`,
		`SELECT CASE WHEN tiny > 0 THEN word WHEN flag THEN 'x' ELSE other END, CASE tiny WHEN 1 THEN money WHEN 2 THEN 7 END,
			coalesce(single, dbl, 0), nullif(tiny, 0), least(tiny, mid, NULL), greatest(word, other), greatest(dbl, single),
			CASE WHEN tiny <> 0 THEN mid // tiny END FROM t`,
		`SELECT long + mid, narrow * tiny, -long, abs(long), long // 7, long % -1000, ulong - long::HUGEINT, huge * tiny, huge // narrow, huge % narrow,
			sign(long), round(narrow, -1) FROM t`,
		`SELECT money + fine, money * fine, money * 1.5, money % 0.7, money / 3, floor(money), ceil(fine), trunc(money), round(fine, 2) FROM t`,
		`SELECT single * 3, single / plain, single + money, dbl / tiny, tiny / 0, dbl % 0.3, floor(dbl / 0.1), round(dbl), round(single, 1), -dbl, isnan(dbl) FROM t`,
		`SELECT sqrt(dbl), ln(plain), log(short), log2(unsigned), exp(single), pow(dbl, 2), pow(plain, 0.3), floor(log(1000 + 0 * tiny)) FROM t`,
		`SELECT money::INTEGER, (plain * 10)::TINYINT, tiny::BOOLEAN, flag::INTEGER, long::DOUBLE, fine::DECIMAL(10,1), plain::DECIMAL(9,3),
			moment::DATE, moment::TIME, day::TIMESTAMP, DATE '2001-02-03', '12'::INTEGER FROM t`,
		`SELECT year(day), quarter(day), month(moment), week(day), day(day), dayofyear(day), dayofweek(day), isodow(moment), hour(moment),
			minute(clock), extract(second FROM moment), epoch(moment), epoch_ms(day), epoch_ms(moment), epoch_ms(clock), day + tiny, day - DATE '2020-01-01' FROM t`,
		`SELECT date_trunc('decade', day), date_trunc('year', day), date_trunc('quarter', moment), date_trunc('month', day), date_trunc('week', day),
			date_trunc('day', moment), date_trunc('hour', moment), date_trunc('second', moment) FROM t`,
		`SELECT day + INTERVAL 1 MONTH, day - INTERVAL '1 year 2 days', INTERVAL 90 MINUTE + moment, moment - INTERVAL '-13 months 5 seconds',
			moment < DATE '2020-03-31' - INTERVAL 1 MONTH, '<' || word || '>', 'a' || 'b', word || NULL, word || 'b' = 'ab' FROM t`,
		`SELECT spot[2], spot IS NULL, [plain, 2] FROM t WHERE plain IS NOT NULL`,
	)
}

func TestTimestampsOfEveryPrecision(t *testing.T) {
	o, m := newOracle(t), newMaker(2)
	stamps := func(name string, scale int) *data.Column {
		perSecond := int64(math.Pow10(scale))
		return typed(name, data.ColumnType{Base: data.ColTimestamp, Scale: scale}, 500, func(int) int64 { return 1.6e9*perSecond + m.around(2*perSecond) })
	}
	o.add("t", data.NewTable(stamps("s", 0), stamps("ms", 3), stamps("ns", 9)))
	o.agree(`SELECT *, s < ms, ns > '2020-09-13 12:26:40.123456789', ms <= '2020-09-13 12:26:40.5', date_trunc('second', ns), date_trunc('minute', s),
		second(ms), ns::DATE, ms::TIMESTAMP, epoch(s), epoch_ms(ms) FROM t ORDER BY ns`)
}

var plans = []string{
	`SELECT count(*), count(tiny), sum(tiny), sum(long), sum(ulong), sum(huge), sum(money), sum(plain), sum(flag), avg(mid), avg(fine) FROM t`,
	`SELECT min(huge), max(long), min(dbl), max(single), min(word), max(flag), min(moment) FROM t`,
	`SELECT count(*), sum(tiny), min(word), avg(plain) FROM t WHERE tiny > 100`,
	`SELECT word, flag, count(*), sum(dbl), avg(single), count(DISTINCT tiny), count(DISTINCT dbl) FROM t GROUP BY ALL ORDER BY 1 DESC NULLS FIRST, 2`,
	`SELECT long, dbl, huge, count(*) AS n, max(mid) FROM t GROUP BY 1, 2, 3 ORDER BY n DESC, long, dbl, huge`,
	`SELECT floor(plain * 10) / 10 AS bin, sum(short) FILTER (WHERE flag) AS s FROM t GROUP BY bin HAVING s > 900000 AND count(*) > 3 ORDER BY bin`,
	`SELECT tiny, stddev(plain), var_pop(plain), variance(money), stddev_pop(short) FILTER (WHERE flag), variance(0.1 + 0 * plain) FROM t GROUP BY 1 ORDER BY 1`,
	`SELECT ref::BIGINT * 1000000007, var_samp(short), stddev_pop(plain / 3), min(long) FROM t GROUP BY 1 ORDER BY 1`,
	`SELECT median(tiny), median(long), median(huge), median(dbl), quantile_cont(dbl, 0), quantile_cont(dbl, 1), median(plain) FILTER (WHERE tiny > 100) FROM t`,
	`SELECT word, flag, median(money), quantile_cont(money, 0.9), median(day), quantile_cont(moment, 0.25), median(clock), count(*) FROM t GROUP BY ALL ORDER BY 1, 2`,
	`SELECT single, long, percentile_cont(0.37) WITHIN GROUP (ORDER BY d.mid) AS p FROM (SELECT single, long, ref FROM t) t JOIN (SELECT id, mid FROM d) d ON d.id = t.ref
		WHERE d.mid <> 3 GROUP BY 1, 2 HAVING median(ref) > 9 ORDER BY p, 1, 2`,
	`WITH d AS (SELECT tiny, count(*) AS n FROM d GROUP BY 1), Big AS (FROM d WHERE n > 2)
		SELECT d.tiny, big.n FROM d LEFT JOIN big ON big.tiny = d.tiny + 1 ORDER BY 1`,
	`SELECT 'none', count(*) FROM t WHERE tiny > 100 GROUP BY ALL`,
	`SELECT DISTINCT tiny FROM t GROUP BY tiny, flag ORDER BY t.tiny DESC`,
	`SELECT DISTINCT tiny, narrow FROM t ORDER BY ALL LIMIT 50`,
	`SELECT DISTINCT count(*) FROM t GROUP BY short ORDER BY count(*)`,
	`SELECT n, count(*) FROM (SELECT ref, count(*) AS n FROM t GROUP BY ref) GROUP BY n ORDER BY n`,
	`SELECT word, dbl, rowid FROM t WHERE flag ORDER BY word, dbl DESC, rowid LIMIT 500 OFFSET 10`,
	`SELECT t.rowid, a.word, b.huge, b.spot FROM t JOIN d a ON a.rowid = t.safe LEFT JOIN d b ON b.id = t.ref WHERE a.tiny > 0 ORDER BY 1`,
	`SELECT * FROM t LEFT JOIN d ON d.id = t.ref WHERE t.tiny > 2 ORDER BY t.rowid`,
	`SELECT a.word, b.flag, c.rowid IS NULL, count(*), sum(c.money) FROM t JOIN d a ON a.dense = t.ref AND a.tiny <> 1
		LEFT JOIN d b ON b.name = t.ref_name LEFT JOIN d c ON c.sparse = a.ref * 1000000007::BIGINT GROUP BY ALL ORDER BY ALL`,
	`SELECT count(*), sum(d.short) FROM t JOIN d ON d.sparse = t.safe::BIGINT * 1000000007 AND d.flag = t.flag`,
	`SELECT * FROM (SELECT tiny, mid FROM t) JOIN (SELECT tiny, count(*) AS n FROM d GROUP BY 1) g USING (tiny) ORDER BY 1, 2`,
}

func TestPlansEqualDuckDB(t *testing.T) { sampleOracle(t, false).agree(plans...) }

func TestPlansEqualDuckDBWithLoweredLimits(t *testing.T) { sampleOracle(t, true).agree(plans...) }
