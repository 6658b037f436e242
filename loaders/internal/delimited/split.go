// Package delimited finds the table in a text file and streams its records to all cores.
package delimited

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"regexp"
	"slices"
	"strings"
	"unsafe"

	"vitrine/loaders/internal/content"
)

// dialect is how records are written. A space as the delimiter stands for any run of spaces and tabs.
type dialect struct {
	delimiter byte
	backslash bool // \" is a quote inside quotes, as "" always is
	ruled     bool // the table is drawn with lines, as in Markdown or by a database's shell
}

// splitter cuts text into records. The fields share the text's memory where they can.
type splitter struct {
	dialect
	text   string
	at     int
	start  int // of the latest record
	fields []string
	blank  bool // the latest record has neither text nor quotes
	open   bool // the latest record has a quote that is never closed
	stops  [256]bool
}

func (d dialect) split(text string) *splitter {
	s := &splitter{dialect: d, text: text}
	s.stops[d.delimiter], s.stops['\n'], s.stops['\r'] = true, true, true
	s.stops['\t'] = s.stops['\t'] || d.delimiter == ' '
	return s
}

func (s *splitter) isPadding(b byte) bool { return b == ' ' || b == '\t' && s.delimiter != '\t' }

// next reads a record into fields, and reports false at the end of the text.
func (s *splitter) next() bool {
	text, at := s.text, s.at
	if at >= len(text) {
		return false
	}
	if s.start = at; s.delimiter != ' ' && !s.ruled && s.nextBare() {
		return true
	}
	s.fields, s.blank, s.open = s.fields[:0], true, false
	for {
		for at < len(text) && s.isPadding(text[at]) {
			at++
		}
		from, quoted := at, ""
		if at < len(text) && text[at] == '"' {
			if closing, stray := s.closing(at); !stray || s.delimiter != '\t' {
				quoted, s.open, s.blank = s.unescape(text[from+1:closing]), s.open || stray, false
				at = min(closing+1, len(text))
				from = at
			}
		}
		at = s.fieldEnd(text, at)
		field := text[from:at]
		for s.ruled && strings.HasSuffix(field, `\`) && strings.HasPrefix(text[at:], "|") { // Markdown's \| is no delimiter
			at = s.fieldEnd(text, at+1)
			field = strings.ReplaceAll(text[from:at], `\|`, "|")
		}
		if field == "" {
			field = quoted
		} else if quoted != "" {
			field = quoted + field
		}
		if field != "" && (field[0] == ' ' || field[len(field)-1] <= ' ') {
			field = strings.Trim(field, " \t\x00")
		}
		s.blank = s.blank && field == ""
		if len(s.fields) <= mostColumns { // more are refused anyway
			s.fields = append(s.fields, field)
		}
		if at == len(text) || text[at] == '\n' || text[at] == '\r' {
			break
		}
		at++
	}
	if last := len(s.fields) - 1; s.delimiter == ' ' && last > 0 && s.fields[last] == "" {
		s.fields = s.fields[:last]
	}
	if s.ruled {
		s.unframe(strings.TrimSpace(text[s.start:at]))
	}
	if strings.HasPrefix(text[at:], "\r\n") {
		at++
	}
	s.at = min(at+1, len(text))
	return true
}

const ones, highs = 0x0101010101010101, 0x8080808080808080

// nextBare is next for the usual record, whose fields have no quotes and no spaces at their ends. It reports false for any other.
// It finds all the ends of fields in eight bytes at once.
func (s *splitter) nextBare() bool {
	text, from, fields := s.text, s.at, s.fields[:0]
	for at, delimiters := from, ones*uint64(s.delimiter); at+8 < len(text) && len(fields) < mostColumns; at += 8 {
		word := binary.LittleEndian.Uint64(unsafe.Slice(unsafe.StringData(text[at:]), 8))
		other := word ^ delimiters
		for found := ((other-ones)&^other | (word-ones*('\r'+1))&^word) & highs; found != 0; found &= found - 1 {
			end := at + bits.TrailingZeros64(found)/8
			if !s.stops[text[end]] {
				continue
			} else if end > from && (text[from] <= '"' || text[end-1] <= ' ') {
				return false
			}
			if fields, from = append(fields, text[from:end]), end+1; text[end] == s.delimiter {
				continue
			} else if text[end] == '\r' && text[from] == '\n' {
				from++
			}
			s.fields, s.blank, s.at = fields, end-s.start < len(fields), from
			return true
		}
	}
	return false
}

// rule matches a line that is drawn below a header or around a table: |---|:-:|, +----+----+ or ---- ----.
var rule = regexp.MustCompile(`(?m)^[ \t]*(([|+][ :]*[-=]+[ :]*)+[|+]?|:?[-=]{3,}:?(( *[|+] *| +):?[-=]+:?)+ *\|?)[ \t\r]*$`)

// unframe makes a rule a blank record, and drops the bars at the ends of another line.
func (s *splitter) unframe(line string) {
	if strings.Trim(line, "|+:-= ") == "" && rule.MatchString(line) && (!strings.Contains(line, " - ") || strings.Contains(line, "--")) {
		s.blank = true
	} else if len(s.fields) > 2 && line[0] == '|' && line[len(line)-1] == '|' {
		s.fields = slices.Delete(s.fields[:len(s.fields)-1], 0, 1)
	}
}

// fieldEnd looks at eight bytes at once for the delimiter or a control character.
func (s *splitter) fieldEnd(text string, at int) int {
	for delimiters := ones * uint64(s.delimiter); at+8 <= len(text); at += 8 {
		word := binary.LittleEndian.Uint64(unsafe.Slice(unsafe.StringData(text[at:]), 8))
		other := word ^ delimiters
		if found := ((other-ones)&^other | (word-ones*('\r'+1))&^word) & highs; found != 0 {
			at += bits.TrailingZeros64(found) / 8
			break
		}
	}
	for at < len(text) && !s.stops[text[at]] {
		at++
	}
	return at
}

// closing is closingQuote for the field that opens at a place. Its quote is stray if it is never closed, or if it would take in
// a line end, up to a quote that ends no field. That is an error. Among tabs, where most writers quote nothing, it is text, on one line too.
func (s *splitter) closing(opening int) (at int, stray bool) {
	at = s.closingQuote(s.text, opening+1)
	after := at + 1
	for after < len(s.text) && !s.stops[s.text[after]] && s.isPadding(s.text[after]) {
		after++
	}
	inField := after < len(s.text) && !s.stops[s.text[after]]
	return at, at == len(s.text) || inField && (s.delimiter == '\t' || strings.ContainsAny(s.text[opening:at], "\r\n"))
}

// closingQuote returns where the quoted text that starts at a place ends, or the length of text.
func (d dialect) closingQuote(text string, at int) int {
	for start := at; ; at++ {
		found := strings.IndexByte(text[at:], '"')
		if found < 0 {
			return len(text)
		}
		at += found
		if d.backslash && (at-start-len(strings.TrimRight(text[start:at], `\`)))%2 == 1 {
			continue
		}
		if at+1 == len(text) || text[at+1] != '"' {
			return at
		}
		at++
	}
}

var backslashes = strings.NewReplacer(`\"`, `"`, `\\`, `\`, `""`, `"`)

func (d dialect) unescape(text string) string {
	switch {
	case d.backslash:
		return backslashes.Replace(text)
	case strings.IndexByte(text, '"') >= 0:
		return strings.ReplaceAll(text, `""`, `"`)
	}
	return text
}

// wholeRecords returns the length of the complete records at the start of text. It visits only the quotes.
func (d dialect) wholeRecords(text string) int {
	text = strings.TrimSuffix(text, "\r") // its \n may be yet to come
	s := d.split(text)
	var quoted [][2]int // since the last line end that is known to be outside quotes
	for at := 0; ; {
		found := strings.IndexByte(text[at:], '"')
		if found < 0 {
			break
		}
		opening := at + found
		before := opening - 1
		for before >= at && d.delimiter != ' ' && s.isPadding(text[before]) {
			before--
		}
		if before >= 0 && !s.stops[text[before]] {
			at = opening + 1
			continue
		}
		closing, stray := s.closing(opening)
		if stray && d.delimiter == '\t' && (closing < len(text) || closing-opening > content.LongestRecord/2) { // blocks double, up to that limit
			at = opening + 1
			continue
		}
		if len(quoted) > 16 && strings.ContainsAny(text[at:opening], "\r\n") {
			quoted = quoted[:0]
		}
		at = min(closing+1, len(text))
		quoted = append(quoted, [2]int{opening, at})
	}
	end := len(text)
	for i := len(quoted) - 1; i >= 0; i-- {
		if found := strings.LastIndexAny(text[quoted[i][1]:end], "\r\n"); found >= 0 {
			return quoted[i][1] + found + 1
		}
		end = quoted[i][0]
	}
	return strings.LastIndexAny(text[:end], "\r\n") + 1
}

func parseDelimiter(name string) (byte, error) {
	switch strings.ToLower(name) {
	case "tab", `\t`:
		return '\t', nil
	case "space":
		return ' ', nil
	}
	if len(name) != 1 || strings.ContainsAny(name, "\"\r\n") {
		return 0, fmt.Errorf("--delimiter %q must be one ASCII character, tab or space", name)
	}
	return name[0], nil
}
