package data

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// TimeLayout spells the times of events, which are in UTC.
const TimeLayout = "2006-01-02 15:04:05.000"

// TimeText spells a time in Unix milliseconds.
func TimeText(ms int64) string { return time.UnixMilli(ms).UTC().Format(TimeLayout) }

// ParseTime reads a date and time (in UTC unless it says otherwise), Unix milliseconds, a time since the first
// stroke such as 90m, or a share of the whole such as 50%.
func (e *Events) ParseTime(text string) (int64, error) {
	text = strings.TrimSpace(text)
	if ms, err := strconv.ParseInt(text, 10, 64); err == nil {
		return ms, nil
	}
	if since, err := time.ParseDuration(text); err == nil {
		return e.Start + since.Milliseconds(), nil
	}
	if number, isShare := strings.CutSuffix(text, "%"); isShare {
		if share, err := strconv.ParseFloat(number, 64); err == nil && share >= 0 && share <= 100 {
			return e.Start + int64(share/100*float64(e.End()-e.Start)), nil
		}
	}
	iso := strings.Replace(strings.TrimSuffix(text, " UTC"), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if at, err := time.Parse(layout, iso); err == nil {
			return at.UnixMilli(), nil
		}
	}
	return 0, fmt.Errorf("%q is no time; write it like %q, as Unix milliseconds, as 90m from the start, or as 50%%", text, TimeText(e.Start)[:19])
}
