package query

import (
	"maps"
	"math"
	"math/big"
	"slices"
	"strings"

	"vitrine/engine/data"
)

// The GLSL for the parts of a date and for the first day of its periods, from its days,
// and for the parts of a time, from its seconds since midnight.
var (
	dateParts = map[string]string{
		"year": "dateOf(%s).x", "quarter": "(dateOf(%s).y + 2) / 3", "month": "dateOf(%s).y", "week": "weekOfYear(%s)",
		"day": "dateOf(%s).z", "dayofyear": "dayOfYear(%s)", "dayofweek": "(weekday(%s) + 1) %% 7", "isodow": "weekday(%s) + 1",
	}
	datePeriods = map[string]string{
		"century": "startOfYears(%s, 100)", "decade": "startOfYears(%s, 10)", "year": "startOfMonths(%s, 12)",
		"quarter": "startOfMonths(%s, 3)", "month": "startOfMonths(%s, 1)", "week": "%[1]s - weekday(%[1]s)", "day": "%s",
	}
	clockParts   = map[string]string{"hour": "%s / 3600", "minute": "%s / 60 %% 60", "second": "%s %% 60"}
	clockPeriods = map[string]*big.Rat{
		"hour": big.NewRat(3600, 1), "minute": big.NewRat(60, 1), "second": big.NewRat(1, 1), "millisecond": big.NewRat(1, 1000),
	}
	partSynonyms = map[string]string{"dow": "dayofweek", "doy": "dayofyear", "dayofmonth": "day"}
)

func init() {
	register(2, 2, (*binder).truncate, "date_trunc")
	register(2, 2, func(b *binder, args []*term) *term { return b.part(b.unitName(args[0]), args[1]) }, "date_part")
	register(1, 1, func(b *binder, args []*term) *term { return b.part(b.operator(), args[0]) }, append(partNames(), "epoch_ms")...)
}

func partNames() []string {
	return slices.Concat(slices.Sorted(maps.Keys(dateParts)), slices.Sorted(maps.Keys(clockParts)), []string{"epoch"})
}

func (b *binder) unitName(t *term) string {
	name := strings.TrimSuffix(strings.ToLower(b.word(t, "the unit of time")), "s")
	if full, short := partSynonyms[name]; short {
		return full
	}
	return name
}

func (b *binder) temporal(t *term, timeOfDay bool) *term {
	if t = b.adapt(t, typeTimestamp); !t.typ.IsTemporal() || t.typ.Base == data.ColTime && !timeOfDay {
		b.failTypes(t)
	}
	return t
}

func onCalendar(typ data.ColumnType, format string, t *term) *term {
	return needing("query/calendar.glsl", 0, apply(facts{typ: typ, rep: repInt}, format, t.inRep(repInt)))
}

// timeOfDay keeps the scale of a timestamp.
func (b *binder) timeOfDay(t *term) *term {
	if t.typ.Base == data.ColDate {
		t = b.convert(t, typeTimestamp)
	}
	day := floorOf(inUnits(unitOf(typeDate), t.typ))
	return dividedBy("flooredRemainder", t, day, data.ColumnType{Base: data.ColTime, Scale: t.typ.Scale})
}

func mayBeInfinite(t *term) bool {
	end := t.typ.Infinity()
	return end != 0 && !intervalOf(1-end, end-1).contains(t.reach())
}

// finite makes infinite dates and timestamps null, as they have no place on the calendar.
func finite(t *term) *term {
	if end := t.typ.Infinity(); mayBeInfinite(t) {
		return t.nullUnless(t.inside(intervalOf(1-end, end-1)))
	}
	return t
}

// keepInfinite returns converted where t is finite, and elsewhere the same infinity in converted's type.
func (b *binder) keepInfinite(t, converted *term) *term {
	if !mayBeInfinite(t) {
		return converted
	}
	var branches []*term
	for _, sign := range []int64{-1, 1} {
		end, same := sign*t.typ.Infinity(), big.NewRat(sign*converted.typ.Infinity(), 1)
		branches = append(branches, t.inside(intervalOf(end, end)), b.exactConstant(same.Mul(same, unitOf(converted.typ)), converted.typ))
	}
	return b.choose(append(branches, converted))
}

func (b *binder) part(name string, t *term) *term {
	t = finite(b.temporal(t, dateParts[name] == ""))
	switch {
	case dateParts[name] != "":
		days := b.cast(t, typeDate)
		return onCalendar(typeInt64, dateParts[name], days).with(func(f *facts) { f.bounds = boundsOfDatePart(name, days) })
	case clockParts[name] != "":
		seconds := divided("flooredQuotient", b.timeOfDay(t), typeInt64)
		return onCalendar(typeInt64, clockParts[name], seconds).with(func(f *facts) { f.bounds = boundsOfClockPart(name, seconds) })
	case name != "epoch" && name != "epoch_ms":
		b.fail("a date has no part %s; choose from %s", literalText(name), strings.Join(partNames(), ", "))
	}
	quotient := "roundedQuotient"
	if t.typ.Base == data.ColTime {
		quotient = "flooredQuotient" // as in DuckDB
	}
	if t.typ.Base == data.ColDate || t.typ.Scale < 3 {
		t = b.convert(t, data.ColumnType{Base: data.ColTimestamp, Scale: 3})
	}
	if name == "epoch" {
		return apply(factsOf(typeFloat64), "toDouble(%s) / %s", t, double(math.Pow10(t.typ.Scale)))
	}
	return dividedBy(quotient, t, powerOfTen(t.typ.Scale-3), typeInt64)
}

func (b *binder) truncate(args []*term) *term {
	name, t := b.unitName(args[0]), finite(b.temporal(args[1], false))
	if format, known := datePeriods[name]; known {
		days := b.cast(t, typeDate)
		if ordinaryDays.contains(days.reach()) {
			return startOfPeriod(name, days)
		}
		return b.convert(onCalendar(typeDate, format, days), typeTimestamp)
	}
	period, known := clockPeriods[name]
	if !known {
		units := slices.Concat(slices.Sorted(maps.Keys(datePeriods)), slices.Sorted(maps.Keys(clockPeriods)))
		b.fail("%s is no unit of time; choose from %s", literalText(name), strings.Join(units, ", "))
	}
	if t.typ.Base == data.ColDate {
		t = b.convert(t, typeTimestamp)
	}
	return dividedBy("flooredMultiple", t, ceilOf(inUnits(period, t.typ)), t.typ)
}

// dateArithmetic adds days to a date, or counts those between two.
func (b *binder) dateArithmetic(left, right *term) *term {
	op := b.current.Op
	if op == OpAdd && right.typ == typeDate {
		left, right = right, left
	}
	if left.typ != typeDate || !right.typ.IsInteger() && (op == OpAdd || b.adapt(right, typeDate).typ != typeDate) {
		b.fail("%s needs a date and a number of days, or two dates; for timestamps use an INTERVAL or epoch()", b.current)
	}
	if left = finite(left); !right.typ.IsInteger() {
		return b.sumOf(op, left.retyped(typeInt32), finite(b.adapt(right, typeDate)).retyped(typeInt32))
	}
	return b.cast(b.sumOf(op, left.retyped(typeInt32), right), typeInt32).retyped(typeDate)
}
