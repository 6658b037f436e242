package delimited

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"vitrine/loaders"
	"vitrine/loaders/internal/cells"
	"vitrine/loaders/internal/content"
)

// File is a text file whose layout is known.
type File struct {
	// Names holds the header's texts, which are empty if there is none.
	Names []string
	// Sample holds the first rows, which may be of any length.
	Sample [][]string

	dialect
	text   content.Records
	opts   loaders.Options
	header []string // as it may come again, where files were joined
	skip   int      // records before the first row
}

// Notes tell the user what Scan had to assume.
func (f *File) Notes() []string { return f.text.Notes() }

// Delimiter returns what separates the fields.
func (f *File) Delimiter() byte { return f.delimiter }

const (
	sampleBytes   = 64 << 10
	sampleRecords = 400
	mostColumns   = 200_000
)

// record is a record of the sample.
type record struct {
	fields []string
	line   int // the lines before it
	index  int // the records before it, blank ones too
	filled int
	gap    bool // a blank line is above it
}

var errBinary = errors.New("it is not text")

// Sniff finds the layout from the start of the file.
func Sniff(src *loaders.Source, opts loaders.Options) (*File, error) {
	text, err := readSample(src, opts)
	if err != nil {
		return nil, err
	}
	file := &File{opts: opts}
	file.text.Open = func(ctx context.Context) (io.ReadCloser, error) { return content.OpenText(ctx, src, opts.Encoding) }
	candidates := []byte("\t;,| ")
	if content.Extension(src.Path) == ".csv" && !strings.Contains(text, "  ") {
		candidates = candidates[:4]
	}
	if declared, _, _ := strings.Cut(strings.ReplaceAll(text, "\r", "\n"), "\n"); len(declared) == 5 && strings.EqualFold(declared[:4], "sep=") {
		candidates = []byte{declared[4]}
	}
	if opts.Delimiter != "" {
		delimiter, err := parseDelimiter(opts.Delimiter)
		if err != nil {
			return nil, err
		}
		candidates = []byte{delimiter}
	}
	var records []record
	best := -1.0
	for _, delimiter := range candidates {
		d := dialect{delimiter: delimiter, backslash: usesBackslash(text, delimiter)}
		d.ruled = (delimiter == '|' || delimiter == ' ') && rule.MatchString(text[:min(len(text), 4<<10)])
		split := d.sample(text, opts)
		if score := fitness(split, delimiter); score > best {
			best, records, file.dialect = score, split, d
		}
	}
	if best == 0 && len(candidates) > 1 && len(records) > 0 { // one column
		if file.delimiter = ','; !strings.Contains(records[0].fields[0], ",") && allAreNumbers(records[1:]) {
			file.delimiter = ';'
		}
		records = file.sample(text, opts)
	}
	if len(records) == 0 {
		return nil, errors.New("it holds no header and no rows")
	}
	if width := len(slices.MaxFunc(records, func(a, b record) int { return len(a.fields) - len(b.fields) }).fields); width > mostColumns {
		return nil, fmt.Errorf("it has more than %d columns, which is the limit; look at its line ends, or swap its rows and columns", mostColumns)
	}
	return file, file.findHeader(records)
}

func allAreNumbers(records []record) bool {
	return !slices.ContainsFunc(records, func(r record) bool { return cells.Classify(r.fields[0]) == cells.Word })
}

func readSample(src *loaders.Source, opts loaders.Options) (string, error) {
	for size := int64(sampleBytes); ; size *= 4 {
		head, err := content.Head(src, opts.Encoding, size)
		if err != nil {
			return "", content.Unreadable(err)
		}
		if int64(len(head)) == size {
			lines := content.CountLines(string(head))
			if lines < 8+skipped(opts) && size < content.LongestRecord && !bytes.Contains(head, []byte{0, 0}) {
				continue
			}
			if head = head[:bytes.LastIndexAny(head, "\r\n")+1]; len(head) == 0 && size >= content.LongestRecord {
				return "", fmt.Errorf("its first line is longer than %d MB, which is the limit", content.LongestRecord>>20)
			}
		}
		if controls(head) > len(head)/32+4 {
			if zeros := bytes.Count(head, []byte{0}); opts.Encoding == "" && zeros > len(head)/3 && !bytes.Contains(head, []byte{0, 0}) {
				return "", content.EncodingChoice(head, opts, "utf-16le", "utf-16be")
			}
			return "", errBinary
		}
		if head, _ = content.ToUTF8(head); len(bytes.Trim(head, " \t\r\n,;")) == 0 {
			err = errors.New("it holds no header and no rows")
		}
		return string(head), err
	}
}

func controls(text []byte) (count int) {
	for _, b := range text {
		if b < ' ' && b != '\t' && b != '\n' && b != '\r' && b != 0x1b {
			count++
		}
	}
	return count
}

func skipped(opts loaders.Options) int {
	if opts.Skip == nil {
		return 0
	}
	return *opts.Skip
}

// usesBackslash looks for a \" that neither ends a field, as in "C:\", nor is half of a "".
func usesBackslash(text string, delimiter byte) bool {
	for _, rest := range strings.Split(text, `\"`)[1:] {
		if rest != "" && !strings.ContainsRune("\"\r\n"+string(delimiter), rune(rest[0])) {
			return true
		}
	}
	return false
}

// isFence spots the marks around a table that was copied from a chat or a README.
func isFence(fields []string) bool { return len(fields) == 1 && strings.HasPrefix(fields[0], "```") }

func (d dialect) sample(text string, opts loaders.Options) []record {
	var records []record
	s, line, gap := d.split(text), 0, false
	for index := 0; len(records) < sampleRecords && s.next(); index++ {
		declaration := index == 0 && strings.HasPrefix(strings.ToLower(text), "sep=")
		if !s.blank && line >= skipped(opts) && !isFence(s.fields) && !declaration {
			filled := 0
			for _, field := range s.fields {
				filled += min(len(field), 1)
			}
			records = append(records, record{slices.Clone(s.fields), line, index, filled, gap})
		}
		gap = s.blank
		line += content.CountLines(text[s.start:s.at])
	}
	return records
}

// usualWidth returns the commonest number of fields, the later one in a tie, and how many records have it.
func usualWidth(records []record) (width, count int) {
	counts := map[int]int{}
	for _, r := range records {
		if counts[len(r.fields)]++; counts[len(r.fields)] >= count {
			width, count = len(r.fields), counts[len(r.fields)]
		}
	}
	return width, count
}

// fitness is 0 for a delimiter that makes no columns. It grows with how regular the records are, and shrinks
// for each field that holds a likelier delimiter or a quote.
func fitness(records []record, delimiter byte) float64 {
	records = slices.DeleteFunc(slices.Clone(records), func(r record) bool { return isComment(r, delimiter) })
	split := slices.DeleteFunc(slices.Clone(records), func(r record) bool { return len(r.fields) == 1 })
	width, count := usualWidth(split)
	if width < 2 || len(split) <= len(records)/2 && len(records[0].fields) == 1 {
		return 0
	}
	var fields, words, odd float64
	for _, r := range split[:min(len(split), 16)] {
		for _, field := range r.fields {
			fields++
			if cells.Classify(field) == cells.Word {
				words++
				if strings.ContainsAny(field, "\t;\"") {
					odd++
				}
			}
		}
	}
	// One column of decimal commas or of phrases has a header that does not split.
	headerSplits := len(records[0].fields) > 1 || slices.ContainsFunc(split[0].fields, func(field string) bool { return cells.Classify(field) == cells.Word })
	if delimiter == ',' && width == 2 && words == 0 && !headerSplits || delimiter == ' ' && (words > fields*0.8 || count < len(records)*3/4) {
		return 0
	}
	score := float64(count)/float64(len(records)) - 0.3*odd/fields - 0.05*words/fields + 0.05*(1-1/float64(width))
	if delimiter == ' ' {
		score -= 0.5
	}
	return max(score, 0.01)
}

func isComment(r record, delimiter byte) bool {
	first := r.fields[0]
	return strings.HasPrefix(first, "# ") || strings.HasPrefix(first, "##") || first == "#" && (len(r.fields) == 1 || delimiter == ' ')
}

// LooksLikeTable tells data from notes and scripts, for a file whose name does not.
func (f *File) LooksLikeTable() bool {
	regular, values := 0, 0
	for _, row := range f.Sample {
		if len(row) == len(f.Names) {
			regular++
			if slices.ContainsFunc(row, func(field string) bool { return cells.Classify(field) > cells.Word }) {
				values++
			}
		}
	}
	return len(f.Names) > 1 && regular > len(f.Sample)*9/10 && regular >= len(f.Sample)-2 && f.skip <= 4*regular+4 &&
		(values > regular/2 || regular > 4 && f.delimiter != ' ' && !slices.Contains(f.Names, ""))
}
