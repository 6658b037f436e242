package cells

import (
	"strings"
	"time"

	"vitrine/engine/data"
)

// scanner takes the parts of a date or time from the front of a text.
type scanner struct {
	text   string
	failed bool
}

func (s *scanner) skip(prefix string) bool {
	rest, found := strings.CutPrefix(s.text, prefix)
	s.text = rest
	return found
}

// skipSpace also takes the spaces that do not break, which Java, JavaScript and macOS put before AM and PM.
func (s *scanner) skipSpace() bool { return s.skip(" ") || s.skip("\u202f") || s.skip("\u00a0") }

func (s *scanner) require(ok bool) { s.failed = s.failed || !ok }

// number takes from least to most digits.
func (s *scanner) number(least, most int) (value, digits int) {
	text := s.text
	for digits < min(most, len(text)) && isDigit(text[digits]) {
		value = value*10 + int(text[digits]-'0')
		digits++
	}
	s.text = text[digits:]
	s.require(digits >= least)
	return value, digits
}

// monthName takes an English month's name, or its first three letters, and returns 0 if there is none.
func (s *scanner) monthName() int {
	letters := 0
	for letters < len(s.text) && s.text[letters]|0x20-'a' < 26 {
		letters++
	}
	for month := time.January; letters >= 3 && month <= time.December; month++ {
		if name := month.String(); letters <= len(name) && strings.EqualFold(s.text[:letters], name[:letters]) {
			s.text = strings.TrimPrefix(s.text[letters:], ".")
			return int(month)
		}
	}
	return 0
}

// separator takes what stands between the parts of a date.
func (s *scanner) separator() byte {
	if s.text == "" || s.text[0] != ' ' && (s.text[0] < ',' || s.text[0] > '/') { // one of ,-./
		s.failed = true
		return 0
	}
	mark := s.text[0]
	s.text = strings.TrimPrefix(s.text[1:], " ")
	return mark
}

// dateOrder is how a date in digits that ends with its year begins.
type dateOrder int

const (
	unambiguous dateOrder = iota // the year first, a month's name, or 31.01.2024
	dayFirst
	monthFirst
)

// date takes a date, as days since 1970.
func (s *scanner) date(order dateOrder) int64 {
	if days, ok := quickDate(s.text); ok {
		s.text = s.text[dateLength:]
		return days
	}
	var year, day int
	month := s.monthName()
	if month != 0 {
		s.separator()
		day, _ = s.number(1, 2)
		s.separator()
		year, _ = s.number(4, 4)
	} else if first, digits := s.number(1, 4); digits == 4 {
		mark := s.separator()
		year = first
		month, _ = s.number(1, 2)
		s.require(s.separator() == mark && mark != ',' && mark != ' ')
		day, _ = s.number(1, 2)
	} else {
		s.require(digits <= 2)
		year, month, day = s.yearLast(first, digits, order)
	}
	if s.failed || month < 1 || month > 12 {
		s.failed = true
		return 0
	}
	midnight := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	s.require(day >= 1 && (day <= 28 || midnight.Day() == day))
	return midnight.Unix() / secondsPerDay
}

func (s *scanner) yearLast(first, firstDigits int, order dateOrder) (year, month, day int) {
	mark, secondDigits := s.separator(), 0
	if day, month = first, s.monthName(); month != 0 {
		s.separator()
	} else {
		month, secondDigits = s.number(1, 2)
		s.require(s.separator() == mark && mark != ',' && mark != ' ' && (order != unambiguous || mark == '.'))
		if order == monthFirst {
			day, month = month, day
		}
	}
	year, digits := s.number(2, 4)
	if digits == 2 {
		// 1.2.24 and 1-2-24 are versions or codes as often as dates.
		s.require(secondDigits == 0 || mark == '/' || firstDigits+secondDigits == 4)
		return 1969 + (year+31)%100, month, day
	}
	s.require(digits == 4)
	return year, month, day
}

const secondsPerDay = 86400

// clock takes a time of day.
func (s *scanner) clock() time.Duration {
	hour, _ := s.number(1, 2)
	s.require(s.skip(":"))
	minute, _ := s.number(2, 2)
	second, nanos := 0, 0
	if s.skip(":") {
		second, _ = s.number(2, 2)
		if s.skip(".") || s.skip(",") {
			var digits int
			for nanos, digits = s.number(1, 9); digits < 9; digits++ {
				nanos *= 10
			}
		}
	}
	s.skipSpace()
	if len(s.text) >= 2 && s.text[1]|0x20 == 'm' && (s.text[0]|0x20 == 'a' || s.text[0]|0x20 == 'p') {
		s.require(hour >= 1 && hour <= 12)
		if hour %= 12; s.text[0]|0x20 == 'p' {
			hour += 12
		}
		s.text = s.text[2:]
	}
	s.require(hour < 24 && minute < 60 && second < 60)
	return time.Duration((hour*60+minute)*60+second)*time.Second + time.Duration(nanos)
}

// zone takes what may follow a time, and returns how far that time is ahead of UTC.
func (s *scanner) zone() time.Duration {
	s.skipSpace()
	_ = s.skip("UTC") || s.skip("Z") || s.skip("GMT")
	sign := time.Minute
	if s.skip("-") {
		sign = -sign
	} else if !s.skip("+") {
		return 0
	}
	hours, _ := s.number(2, 2)
	s.skip(":")
	minutes, _ := s.number(0, 2)
	s.require(hours < 24 && minutes < 60)
	return sign * time.Duration(hours*60+minutes)
}

func (s *scanner) done() bool { return !s.failed && s.text == "" }

// infinite reads the open end of a period, as PostgreSQL and DuckDB write it.
func infinite(text string, base data.ColumnBase) (cell, bool) {
	end := data.ColumnType{Base: base}.Infinity()
	word, negative := strings.CutPrefix(text, "-")
	if negative {
		end = -end
	}
	return cell{Lo: uint64(end)}, strings.EqualFold(word, "infinity")
}

func dateReader(order dateOrder) func(string) (cell, bool) {
	return func(text string) (cell, bool) {
		s := scanner{text: text}
		if days := s.date(order); s.done() {
			return cell{Lo: uint64(days)}, true
		}
		return infinite(text, data.ColDate)
	}
}

// stampReader reads a date, with or without a time, in whole micro- or nanoseconds since 1970.
func stampReader(order dateOrder, tick time.Duration) func(string) (cell, bool) {
	perDay, mostDays := int64(24*time.Hour/tick), int64(1<<63-1)/int64(24*time.Hour/tick)-2
	return func(text string) (cell, bool) {
		if micros, ok := quickStamp(text); ok && tick == time.Microsecond {
			return cell{Lo: uint64(micros)}, true
		}
		s := scanner{text: text}
		days := s.date(order)
		var clock time.Duration
		if s.skipSpace() || s.skip("T") || s.skip(", ") {
			clock = s.clock()
			clock -= s.zone()
		}
		ticks := clock
		if tick == time.Microsecond { // dividing by a constant is quicker
			ticks = clock / time.Microsecond
		}
		if !s.done() {
			return infinite(text, data.ColTimestamp)
		}
		return cell{Lo: uint64(days*perDay + int64(ticks))}, ticks*tick == clock && max(days, -days) < mostDays
	}
}

func readClock(text string) (cell, bool) {
	s := scanner{text: text}
	clock := s.clock()
	return cell{Lo: uint64(clock / time.Microsecond)}, s.done() && clock%time.Microsecond == 0
}
