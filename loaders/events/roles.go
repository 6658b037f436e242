package events

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
)

// roles holds the places of the columns that matter. With one column for both coordinates, y is x.
type roles struct{ time, x, y, color int }

func (r roles) places() []int { return slices.Compact([]int{r.time, r.x, r.y, r.color}) }

// The names that columns go by, the likeliest first, without case or punctuation.
var (
	timeNames  = strings.Fields("timestamp ts time datetime ms timestampms timems unixms millis milliseconds t date placedat createdat seconds times timeus timens unixtime epoch when")
	xNames     = strings.Fields("x xcoordinate xcoord xpos posx pixelx col column")
	yNames     = strings.Fields("y ycoordinate ycoord ypos posy pixely row")
	placeNames = strings.Fields("coordinate coordinates coord coords position pos xy")
	colorNames = strings.Fields("color colour pixelcolor pixelcolour colorindex colourindex colorid colourid rgb hex c")
)

func plainName(name string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

func findRoles(names []string) (roles, error) {
	find := func(known []string) int {
		for _, want := range known {
			if place := slices.IndexFunc(names, func(name string) bool { return plainName(name) == want }); place >= 0 {
				return place
			}
		}
		return -1
	}
	r := roles{find(timeNames), find(xNames), find(yNames), find(colorNames)}
	if both := find(placeNames); both >= 0 && min(r.x, r.y) < 0 {
		r.x, r.y = both, both
	}
	var missing []string
	for i, place := range []int{r.time, r.x, r.y, r.color} {
		if place < 0 {
			missing = append(missing, []string{"time", "x", "y", "color"}[i])
		}
	}
	if missing != nil {
		return r, fmt.Errorf("it has no column named %s, only %.200s; a replay needs time, x, y and color", strings.Join(missing, " or "), strings.Join(names, ", "))
	}
	return r, nil
}

// microsPerUnit tells the unit of a column of numbers from its name or, failing that, from the size of a value:
// Unix times of the last 50 years differ by their digits, and small numbers are seconds.
func microsPerUnit(name string, typical float64) float64 {
	switch name, size := plainName(name), math.Abs(typical); {
	case name == "timens" || size >= 1e17:
		return 1e-3
	case name == "timeus" || size >= 1e14:
		return 1
	case strings.HasSuffix(name, "ms") || strings.HasPrefix(name, "milli") || size >= 1e11:
		return 1e3
	}
	return 1e6
}

// refuseDayNumbers stops what a spreadsheet leaves of dates, such as 44652.53, from being read as seconds.
func refuseDayNumbers(name string, typical float64) error {
	const year2000, year2050 = 36526, 54789
	if plain := plainName(name); typical > year2000 && typical < year2050 && typical != math.Floor(typical) && plain != "seconds" && plain != "times" && microsPerUnit(name, typical) == 1e6 {
		return fmt.Errorf("its times, such as %v, may be seconds or a spreadsheet's days; format the column %q as dates, or call it \"seconds\"", typical, name)
	}
	return nil
}

// scaled returns a time in microseconds, exactly for a whole number.
func scaled(ticks int64, microsPerTick float64) (int64, bool) {
	if microsPerTick < 1 {
		return ticks / int64(math.Round(1/microsPerTick)), true
	}
	return ticks * int64(microsPerTick), math.Abs(float64(ticks))*microsPerTick < farthestMicros
}

func scaledFloat(ticks, microsPerTick float64) (int64, bool) {
	return int64(math.Round(ticks * microsPerTick)), math.Abs(ticks)*microsPerTick < farthestMicros
}

// farthestMicros is about the year 9999.
const farthestMicros = 253e15
