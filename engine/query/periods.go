package query

import (
	"fmt"
	"math/big"
	"time"
)

// What is known of dates and their parts lets groups of them be numbered, and not hashed.

// firstDay is 1 January of the year 1, a Monday.
const firstDay = -719162

// ordinaryDays have a positive year, and fit a timestamp.
var ordinaryDays = intervalOf(firstDay, 1e8)

func dateOfDay(days *big.Int) time.Time { return time.Unix(days.Int64()*86400, 0).UTC() }

func boundsOfDatePart(name string, days *term) *interval {
	switch {
	case !ordinaryDays.contains(days.reach()):
		return nil
	case name == "year":
		return days.reach().mapped(func(day *big.Int) *big.Int { return big.NewInt(int64(dateOfDay(day).Year())) })
	}
	return intervalOf(0, map[string]int64{"quarter": 4, "month": 12, "week": 53, "day": 31, "dayofyear": 366, "dayofweek": 6, "isodow": 7}[name])
}

func boundsOfClockPart(name string, seconds *term) *interval {
	if !intervalOf(0, 86400).contains(seconds.reach()) {
		return nil
	}
	return intervalOf(0, map[string]int64{"hour": 24, "minute": 59, "second": 59}[name])
}

// startOfPeriod truncates ordinary days to a timestamp, by way of the number of their period.
func startOfPeriod(name string, days *term) *term {
	var toNumber, toDay string
	var numberOf func(day *big.Int) int
	var dayOf func(number int) int
	if months := map[string]int{"century": 1200, "decade": 120, "year": 12, "quarter": 3, "month": 1}[name]; months > 0 {
		toNumber, toDay = fmt.Sprintf("monthNumber(%%s) / %d", months), fmt.Sprintf("firstOfMonthNumber(%%s * %d)", months)
		numberOf = func(day *big.Int) int { return (12*dateOfDay(day).Year() + int(dateOfDay(day).Month()) - 1) / months }
		dayOf = func(number int) int {
			return int(time.Date(0, time.Month(number*months+1), 1, 0, 0, 0, 0, time.UTC).Unix() / 86400)
		}
	} else {
		length := map[string]int{"week": 7, "day": 1}[name]
		toNumber, toDay = fmt.Sprintf("(%%s + %d) / %d", -firstDay, length), fmt.Sprintf("%%s * %d - %d", length, -firstDay)
		numberOf = func(day *big.Int) int { return (int(day.Int64()) - firstDay) / length }
		dayOf = func(number int) int { return number*length + firstDay }
	}
	first, last := numberOf(days.reach().lo), numberOf(days.reach().hi)
	number := onCalendar(typeInt32, toNumber, days).with(func(f *facts) { f.bounds = intervalOf(int64(first), int64(last)) })
	start := func(number *term) *term {
		day := onCalendar(typeDate, toDay, number).with(func(f *facts) { f.bounds = intervalOf(int64(dayOf(first)), int64(dayOf(last))) })
		return times(day, floorOf(inUnits(unitOf(typeDate), typeTimestamp)), typeTimestamp)
	}
	t := start(number)
	t.numbered = &numbering{number, start}
	return t
}
