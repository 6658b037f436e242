// Package examples generates the built-in datasets, which open by the path "example:NAME".
package examples

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"vitrine/engine/data"
)

// Prefix starts the path of every example.
const Prefix = "example:"

// Example is one entry of the first screen.
type Example struct {
	Name  string
	Title string
	About string // one short sentence
	Kind  data.Kind
	Parts []Part
}

// Part is one dataset of an example. It needs a name only where there are several, of which the main one comes last.
type Part struct {
	Name     string
	Generate func(context.Context) (data.Dataset, error)
}

var all []Example

func register(example Example) { all = append(all, example) }

// All lists the examples.
func All() []Example { return slices.Clone(all) }

// Path returns the path that opens the whole example.
func (e Example) Path() string { return Prefix + e.Name }

func (e Example) partPath(part Part) string {
	return strings.TrimSuffix(e.Path()+"/"+part.Name, "/")
}

// Split returns the path of each dataset in an example, as a folder lists its files.
func Split(path string) []string {
	for _, example := range all {
		if example.Path() == path {
			paths := make([]string, len(example.Parts))
			for i, part := range example.Parts {
				paths[i] = example.partPath(part)
			}
			return paths
		}
	}
	return []string{path}
}

// Open generates the dataset at one of the paths that Split returns. An example of several parts stands for its last.
func Open(ctx context.Context, path string) (data.Dataset, error) {
	var known []string
	for _, example := range all {
		for i, part := range example.Parts {
			if example.partPath(part) == path || example.Path() == path && i == len(example.Parts)-1 {
				return part.Generate(ctx)
			}
			known = append(known, example.partPath(part))
		}
	}
	return nil, fmt.Errorf("%s: no such example; try %s", path, strings.Join(known, ", "))
}
