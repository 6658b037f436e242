package delimited

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"vitrine/loaders"
	"vitrine/loaders/internal/cells"
)

// shape is what the rows of the sample have in common.
type shape struct {
	width   int
	classes []cells.Class // of the columns; Word unless nearly all cells agree
	last    record
}

func shapeOf(records []record) shape {
	body := records[min(max((len(records)+1)/2, len(records)-40), len(records)-1):]
	s := shape{last: records[len(records)-1]}
	s.width, _ = usualWidth(records)
	s.classes = make([]cells.Class, s.width)
	for column := range s.classes {
		var counts [cells.Moment + 1]int
		for _, r := range body {
			if len(r.fields) == s.width {
				counts[cells.Classify(r.fields[column])]++
			}
		}
		s.classes[column] = cells.Word
		for class := cells.Number; class <= cells.Moment; class++ {
			if counts[class] > 3*counts[cells.Word] {
				s.classes[column] = class
			}
		}
	}
	return s
}

func (s shape) isTyped() bool { return slices.Max(s.classes) > cells.Word }

// compare counts the cells of a record that agree and disagree with their columns of numbers or dates.
func (s shape) compare(r record) (agree, disagree int) {
	for column, field := range r.fields[:min(len(r.fields), s.width)] {
		if class := cells.Classify(field); s.classes[column] > cells.Word && class == s.classes[column] {
			agree++
		} else if s.classes[column] > cells.Word && class != cells.Missing {
			disagree++
		}
	}
	return agree, disagree
}

func (s shape) isLabels(r record) bool {
	agree, disagree := s.compare(r)
	return agree == 0 && disagree > 0
}

// canHead reports whether a record is wide enough to name the columns. R leaves out the name of its row names.
func (s shape) canHead(r record) bool {
	if !s.isTyped() {
		return s.width == 1 || len(r.fields) > 1 && (r.filled > 1 || s.width == 2)
	}
	return len(r.fields) >= s.width-1 && (len(r.fields) > 1 || s.width == 1) && (s.isLabels(r) || s.isScale(r))
}

// isScale spots numbers that head columns of other numbers: years, or 0, 1, 2 as pandas writes them.
func (s shape) isScale(r record) bool {
	numbers := integers(r)
	places := len(numbers) >= 2 && (r.fields[0] == "" || len(numbers) == len(r.fields) && integers(s.last) == nil)
	for i, n := range numbers {
		places = places && n == int64(i)
	}
	return places || areYears(numbers) && !areYears(integers(s.last))
}

// integers returns a record's whole numbers, or nil if it has other values.
func integers(r record) (numbers []int64) {
	for _, field := range r.fields {
		if n, ok := cells.Integer(field); ok {
			numbers = append(numbers, n)
		} else if cells.Classify(field) > cells.Word {
			return nil
		}
	}
	return numbers
}

func areYears(numbers []int64) bool {
	for i, n := range numbers {
		if n < 1700 || n > 2200 || i > 0 && (n == numbers[i-1] || max(n-numbers[i-1], numbers[i-1]-n) > 10) {
			return false
		}
	}
	return len(numbers) >= 2
}

// titleLimit is how many records may stand above a header that is found without help.
const titleLimit = 100

// findHeader passes over titles, notes and comments, and never over what could be a row.
func (f *File) findHeader(records []record) error {
	comments := 0
	for comments < len(records)-1 && isComment(records[comments], f.delimiter) {
		comments++
	}
	s := shapeOf(records[comments:])
	if comments > 0 && !s.canHead(records[comments]) { // the last comment may be the header, as NumPy writes it
		last := records[comments-1]
		if last.fields = slices.Clone(last.fields); f.delimiter == ' ' {
			last.fields = last.fields[1:]
		} else {
			last.fields[0] = strings.TrimLeft(last.fields[0], "# ")
		}
		if len(last.fields) == s.width && s.isLabels(last) {
			comments--
			records[comments] = last
		}
	}
	records = records[comments:]

	top := 0
	if f.opts.Skip == nil && (f.opts.Header == nil || *f.opts.Header < 2) {
		var err error
		if top, err = f.belowTitles(records, s); err != nil {
			return err
		}
	}
	records = records[top:]
	rows, err := f.headerRows(records, s)
	if err != nil {
		return err
	}
	f.name(records[:rows])
	if rows > 0 && len(f.Names) == s.width-1 && f.hasRowNames(records[rows:], s) {
		f.Names = slices.Insert(f.Names, 0, "")
	}
	if f.skip = records[0].index; rows > 0 {
		f.skip = records[rows-1].index + 1
	}
	for _, r := range records[rows:] {
		f.Sample = append(f.Sample, r.fields)
		if rows == 0 { // no header says how wide the rows may be
			f.Names = append(f.Names, make([]string, max(0, len(r.fields)-len(f.Names)))...)
		}
	}
	return nil
}

func (f *File) belowTitles(records []record, s shape) (int, error) {
	limit := min(titleLimit, len(records)-1)
	top := 0
	for top < limit && !s.canHead(records[top]) {
		r := records[top]
		if agree, disagree := s.compare(r); agree > 0 && disagree == 0 && len(r.fields) >= s.width && r.filled > min(2, s.width-1) || r.filled > max(2, s.width/2) {
			return s.firstFull(records[:top+1]), nil
		}
		top++
	}
	if !s.canHead(records[top]) || top > 0 && top == len(records)-1 && s.isTyped() {
		return s.firstFull(records), nil
	}
	// Sparse rows over a fuller one are titles, or names of groups of columns.
	for next := top + 1; next < limit && s.isTyped(); next++ {
		r := records[next]
		if s.canHead(r) && s.isLabels(r) && r.filled > records[top].filled && records[top].filled <= max(2, (s.width+1)/2) && fullest(records[top:next]) < r.filled {
			top = next
		} else if r.gap && s.isLabels(r) && r.filled == s.width && next-top < 12 && !slices.Equal(r.fields, records[top].fields) {
			return 0, f.askSkip(records[top], r)
		}
	}
	return top, nil
}

func fullest(records []record) (filled int) {
	for _, r := range records {
		filled = max(filled, r.filled)
	}
	return filled
}

// firstFull passes over lines without a delimiter only.
func (s shape) firstFull(records []record) int {
	return max(0, slices.IndexFunc(records, func(r record) bool { return len(r.fields) > 1 || s.width == 1 }))
}

func (f *File) headerRows(records []record, s shape) (int, error) {
	if f.opts.Header != nil {
		return min(*f.opts.Header, len(records)), nil
	}
	agree, disagree := s.compare(records[0])
	if agree > 0 && disagree == 0 && !s.isScale(records[0]) {
		return 0, nil
	}
	if len(records) > 2 && s.isUnits(records[1], records[0]) {
		one, two := f.opts, f.opts
		one.Header, two.Header = new(1), new(2)
		return 0, &loaders.ChoiceError{
			Cause:   fmt.Sprintf("line %d (%s) has words where the rows below have numbers or dates", records[1].line+1, f.excerpt(records[1].fields)),
			Option:  "header",
			Choices: []loaders.Choice{{Value: "2", Detail: "it holds units or more names", Options: two}, {Value: "1", Detail: "it is a row of data", Options: one}},
		}
	}
	return 1, nil
}

// isUnits tells a second header row from a first row with one stray word.
func (s shape) isUnits(r, header record) bool {
	agree, labels := s.compare(r)
	sparse := r.filled < header.filled && r.fields[0] == ""
	return agree == 0 && (labels > 1 || sparse && (labels > 0 || slices.Contains(r.fields, "-")))
}

// name sets the columns' names, joining those of several header rows.
func (f *File) name(header []record) {
	for _, r := range header {
		if integers(r) == nil { // a row may equal a header of numbers
			f.header = r.fields
		}
		f.Names = append(f.Names, make([]string, max(0, len(r.fields)-len(f.Names)))...)
		for column, field := range r.fields {
			f.Names[column] = strings.TrimSpace(f.Names[column] + " " + field)
		}
	}
}

// hasRowNames tells R's row names, which the header leaves out, from a delimiter at the end of each row or inside its last text.
func (f *File) hasRowNames(rows []record, s shape) bool {
	if s.width > 2 && s.classes[s.width-1] > cells.Word {
		return true
	}
	names, endsFilled := map[string]bool{}, false
	for _, r := range rows {
		if len(r.fields) == s.width {
			names[r.fields[0]], endsFilled = true, endsFilled || r.fields[s.width-1] != ""
		}
	}
	return (f.delimiter == '\t' || f.delimiter == ' ') && s.width > 2 && len(rows) > 1 && len(names) == len(rows) && endsFilled
}

func (f *File) askSkip(headers ...record) error {
	choice := &loaders.ChoiceError{Cause: "more than one line could be the header", Option: "skip"}
	for _, r := range headers {
		opts := f.opts
		opts.Skip = new(r.line)
		choice.Choices = append(choice.Choices, loaders.Choice{Value: strconv.Itoa(r.line), Detail: f.excerpt(r.fields), Options: opts})
	}
	return choice
}

func (f *File) excerpt(fields []string) string {
	return fmt.Sprintf("%.48s", strings.Join(fields, string(f.delimiter)))
}
