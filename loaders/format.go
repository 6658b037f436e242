// Package loaders opens files by their content. Each format is a subpackage
// that registers itself when imported.
package loaders

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"vitrine/engine/data"
)

// Options settle what a file leaves open. Ordinary files need none.
type Options struct {
	As        data.Kind `json:"as,omitempty"`
	Delimiter string    `json:"delimiter,omitempty"`
	Encoding  string    `json:"encoding,omitempty"`
	Decimal   string    `json:"decimal,omitempty"`
	Skip      *int      `json:"skip,omitempty"`
	Header    *int      `json:"header,omitempty"`
	Footer    *int      `json:"footer,omitempty"`
	DateOrder string    `json:"date_order,omitempty"`
	Null      []string  `json:"null,omitempty"`
	Series    string    `json:"series,omitempty"`
	Array     string    `json:"array,omitempty"`
	Spacing   []float64 `json:"spacing,omitempty"`
	Unit      string    `json:"unit,omitempty"`
	// Orientation names the directions in which a volume's x, y and z rise, as in "RAS".
	Orientation string `json:"orientation,omitempty"`
	// Shape, Type and Offset describe bare samples.
	Shape  []int  `json:"shape,omitempty"`
	Type   string `json:"type,omitempty"`
	Offset int64  `json:"offset,omitempty"`
	// Columns, unless it is nil, names those of a table to read, in any letter case. The others are only listed, as Unread.
	Columns []string `json:"-"`
}

// Match is how sure a format is of a source. The surest format reads it.
type Match int

// The degrees of Match.
const (
	No        Match = iota
	IfAsked         // readable only when Options.As names the format's kind
	IfNamed         // readable when the user names the file itself, and not its folder
	Plausible       // nothing speaks against it, as for delimited text
	Signature       // the content identifies it
	Refined         // a special case of another format's signature
)

// SignatureIf returns Signature if a format found its own, and otherwise No.
func SignatureIf(found bool) Match {
	if found {
		return Signature
	}
	return No
}

// ErrShapeNeeded ends the error of bare samples whose options do not describe them.
var ErrShapeNeeded = errors.New("give the shape and the type, as in --shape 256,256,128 --type uint16")

// Format reads one kind of file.
type Format struct {
	Name string
	Kind data.Kind
	// Match looks at a file or a folder, cheaply. Several goroutines may call it, and Key, at once.
	Match func(*Source) Match
	// Key, if set, gathers files into one dataset: those with the same non-empty key.
	Key func(*Source) string
	// Load reads one source, or all that Key gathered. Its errors give the cause; Open adds the path.
	Load func(context.Context, []*Source, Options) (data.Dataset, error)
}

var formats []*Format

// Register makes a format known to Open. Call it from an init function.
func Register(format Format) { formats = append(formats, &format) }

// identify returns the format that is surest of src, or nil.
func identify(src *Source, as data.Kind, named bool) *Format {
	var best *Format
	sureness := IfNamed
	if as != "" {
		sureness = No
	} else if named {
		sureness = IfAsked
	}
	for _, format := range formats {
		if as != "" && format.Kind != as {
			continue
		}
		if match := format.Match(src); match > sureness {
			best, sureness = format, match
		}
	}
	return best
}

func formatNames(as data.Kind) string {
	var names []string
	for _, format := range formats {
		if as == "" || format.Kind == as {
			names = append(names, format.Name)
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}

// Choice is one way to settle a ChoiceError.
type Choice struct {
	Value   string  // as given on the command line
	Detail  string  // what tells it from the others
	Options Options // the options to load with
}

// ChoiceError says that a file can be read in several ways, and which option picks one.
type ChoiceError struct {
	Cause   string // such as "it holds several arrays"
	Option  string // such as "array"
	Choices []Choice
}

func (e *ChoiceError) Error() string {
	choices := make([]string, len(e.Choices))
	for i, choice := range e.Choices {
		choices[i] = fmt.Sprintf("%q (%s)", choice.Value, choice.Detail)
	}
	return fmt.Sprintf("%s; choose with --%s: %s", e.Cause, e.Option, strings.Join(choices, ", "))
}
