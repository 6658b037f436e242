package query

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Span is the bytes from Start up to End of a query's SQL text. It is zero for what the builder made.
type Span struct{ Start, End int }

// Error is a fault in a query, and where in its text it lies.
type Error struct {
	Message string
	Span    Span
}

func (e *Error) Error() string { return e.Message }

func errorAt(span Span, format string, args ...any) error {
	return &Error{Message: fmt.Sprintf(format, args...), Span: span}
}

// Excerpt returns the line of text that holds the fault with carets under it, or "" if the place is unknown.
func (e *Error) Excerpt(text string) string {
	if e.Span.End == 0 || e.Span.Start > len(text) {
		return ""
	}
	const context = 60 // characters to either side
	before := []rune(text[strings.LastIndexByte(text[:e.Span.Start], '\n')+1 : e.Span.Start])
	before = before[max(len(before)-context, 0):]
	rest, _, _ := strings.Cut(text[e.Span.Start:], "\n")
	marked := utf8.RuneCountInString(rest[:min(e.Span.End-e.Span.Start, len(rest))])
	line := fmt.Sprintf("%s%.*s", string(before), context, rest)
	return strings.ReplaceAll(line, "\t", " ") + "\n" +
		strings.Repeat(" ", len(before)) + strings.Repeat("^", min(max(marked, 1), context))
}
