package query

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"vitrine/engine/data"
)

// duration is an INTERVAL. Months differ in length, and so count apart.
type duration struct{ months, microseconds int64 }

var (
	durationUnits = map[string]duration{
		"year": {12, 0}, "quarter": {3, 0}, "month": {1, 0}, "week": {0, 7 * 86400e6}, "day": {0, 86400e6},
		"hour": {0, 3600e6}, "minute": {0, 60e6}, "second": {0, 1e6}, "millisecond": {0, 1e3}, "microsecond": {0, 1},
	}
	durationPart = regexp.MustCompile(`^([-+]?\d+)\s*([a-z]+?)s?(?:\s+|$)`)
)

func (e Expr) isInterval() bool {
	return e.Op == OpCast && len(e.Args) == 1 && strings.EqualFold(e.Name, "INTERVAL")
}

// duration reads text such as '1 year 2 days'.
func (b *binder) duration(text string) (months int64, microseconds *big.Int) {
	const mostMonths = 12 * 100_000
	microseconds = new(big.Int)
	for rest, first := strings.ToLower(strings.TrimSpace(text)), true; first || rest != ""; first = false {
		part := durationPart.FindStringSubmatch(rest)
		if part == nil || durationUnits[part[2]] == (duration{}) {
			b.fail("%s is no interval; write whole numbers of years down to microseconds, like '1 day 12 hours'", literalText(text))
		}
		count, err := strconv.ParseInt(part[1], 10, 48)
		unit := durationUnits[part[2]]
		if months += count * unit.months; err != nil || max(months, -months) > mostMonths {
			b.fail("the interval %s is too long", literalText(text))
		}
		microseconds.Add(microseconds, new(big.Int).Mul(big.NewInt(count), big.NewInt(unit.microseconds)))
		rest = rest[len(part[0]):]
	}
	return months, microseconds
}

// shifted adds an interval to a date or a timestamp, or takes it away: first its months, as in DuckDB.
func (b *binder) shifted(e Expr) *term {
	moment, by := e.Args[0], e.Args[1]
	if moment.isInterval() {
		moment, by = by, moment
	}
	months, microseconds := b.duration(b.word(b.bind(by.Args[0]), "an INTERVAL"))
	if e.Op == OpSub {
		months, microseconds = -months, microseconds.Neg(microseconds)
	}
	from := b.temporal(b.scalar(moment, b.bind(moment)), false)
	typ := data.ColumnType{Base: data.ColTimestamp, Scale: max(from.typ.Scale, typeTimestamp.Scale)}
	add := func(a, more *term) *term {
		return b.checked(factsOf(typ), "checkedAdd(%s, %s)", a.inRep(repLong), more)
	}
	t := b.convert(finite(from), typ)
	if months != 0 {
		days, count := b.cast(finite(from), typeDate).inRep(repInt), uniformInt(big.NewInt(months), repInt)
		gap := needing("query/calendar.glsl", 0, apply(factsOf(typeInt32), "addMonths(%s, %s) - %[1]s", days, count))
		t = add(t, b.checked(factsOf(typ), "checkedMultiply(toLong(%s), %s)", gap, uniformInt(floorOf(inUnits(unitOf(typeDate), typ)), repLong)))
	}
	return b.keepInfinite(from, add(t, b.exactConstant(new(big.Rat).SetFrac(microseconds, powerOfTen(6)), typ)))
}
