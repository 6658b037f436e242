package columns

import (
	"cmp"
	"fmt"
	"strings"

	"vitrine/loaders"
)

// namer makes the names of a file's columns distinct and not empty, one after another.
type namer struct {
	taken   map[string]bool
	repeats map[string]int
}

func (n *namer) next(stem string) string {
	if n.taken == nil {
		n.taken, n.repeats = map[string]bool{}, map[string]int{}
	}
	stem = cmp.Or(stem, fmt.Sprintf("column%d", len(n.taken)+1))
	name := stem
	for n.taken[strings.ToLower(name)] {
		n.repeats[stem]++
		name = fmt.Sprintf("%s_%d", stem, n.repeats[stem])
	}
	n.taken[strings.ToLower(name)] = true
	return name
}

// Chooser returns a function that takes a file's names in their order, and tells whether the options want
// the column under the name that Finish will give it.
func Chooser(opts loaders.Options) func(name string) bool {
	var names namer
	return func(name string) bool { return opts.Wants(names.next(name)) }
}
