package cells

import (
	"math"
	"math/bits"
)

// Nearly all cells of a large file are written by programs, in the forms here. What these turn down takes the general way.

var powersOfTen = func() (powers [20]uint64) {
	for i, power := 0, uint64(1); i < len(powers); i, power = i+1, power*10 {
		powers[i] = power
	}
	return powers
}()

// quickFloat reads up to 19 digits with a sign and a decimal mark, and rounds correctly.
func quickFloat(text string, decimal byte) (value float64, ok bool) {
	digits := text
	if len(text) > 0 && text[0] == '-' {
		digits = text[1:]
	}
	if len(digits) == 0 || len(digits) > len(powersOfTen) || digits[0] == '0' && len(digits) > 1 && digits[1] != decimal {
		return 0, false
	}
	var n uint64
	at := 0
	for ; at < len(digits) && isDigit(digits[at]); at++ {
		n = n*10 + uint64(digits[at]-'0')
	}
	if at == 0 || at == len(powersOfTen) || at < len(digits) && digits[at] != decimal {
		return 0, false
	}
	fraction := digits[min(at+1, len(digits)):]
	for i := range len(fraction) {
		if !isDigit(fraction[i]) {
			return 0, false
		}
		n = n*10 + uint64(fraction[i]-'0')
	}
	if divisor := powersOfTen[len(fraction)]; n <= 1<<53 {
		value = float64(int64(n)) / float64(divisor) // both are exact
	} else {
		// 62 bits or more of the quotient, and one that says whether anything is left over, decide its rounding.
		up, down := bits.LeadingZeros64(n), bits.LeadingZeros64(divisor)
		quotient, rest := bits.Div64(n<<up>>2, n<<up<<62, divisor<<down)
		value = float64(int64(quotient|min(rest, 1))) * math.Float64frombits(uint64(1023+down-up-62)<<52)
	}
	if len(digits) < len(text) {
		value = -value
	}
	return value, true
}

// pair returns the number of two digits, or one that is too large for any part of a date.
func pair(text string, at int) int64 {
	if !isDigit(text[at]) || !isDigit(text[at+1]) {
		return 10000
	}
	return int64(text[at]-'0')*10 + int64(text[at+1]-'0')
}

const dateLength, stampLength = len("2006-01-02"), len("2006-01-02 15:04:05")

// quickDate reads the start of a text as 2006-01-02. It leaves leap days to the general way.
func quickDate(text string) (days int64, ok bool) {
	if len(text) < dateLength || text[4] != '-' || text[7] != '-' {
		return 0, false
	}
	year, month, day := pair(text, 0)*100+pair(text, 2), pair(text, 5), pair(text, 8)
	if year < 1 || year > 9999 || month < 1 || month > 12 || day < 1 || day > [...]int64{0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}[month] {
		return 0, false
	}
	if month < 3 { // years that start in March end with their leap day
		year, month = year-1, month+12
	}
	const epoch = 719469
	return year*365 + year/4 - year/100 + year/400 + (153*(month-3)+2)/5 + day - epoch, true
}

// quickStamp reads 2006-01-02 15:04:05.999999, also with a T, a shorter fraction or none, and a mark of UTC.
func quickStamp(text string) (micros int64, ok bool) {
	if len(text) < stampLength || text[10] != ' ' && text[10] != 'T' || text[13] != ':' || text[16] != ':' {
		return 0, false
	}
	rest := text[stampLength:]
	if len(rest) > 1 && rest[0] == '.' && isDigit(rest[1]) {
		const most = 6
		at := 1
		for ; at < len(rest) && at <= most && isDigit(rest[at]); at++ {
			micros = micros*10 + int64(rest[at]-'0')
		}
		micros, rest = micros*int64(powersOfTen[most+1-at]), rest[at:]
	}
	days, ok := quickDate(text)
	hour, minute, second := pair(text, 11), pair(text, 14), pair(text, 17)
	return (days*secondsPerDay+hour*3600+minute*60+second)*1e6 + micros,
		ok && hour < 24 && minute < 60 && second < 60 && (rest == "" || rest == "Z" || rest == " UTC" || rest == "+00:00")
}
