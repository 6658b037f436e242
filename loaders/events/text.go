package events

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"vitrine/engine/data"
	"vitrine/loaders"
	"vitrine/loaders/internal/cells"
	"vitrine/loaders/internal/delimited"
)

func (c *collection) readText(ctx context.Context, part int, src *loaders.Source, opts loaders.Options) error {
	if opts.Footer == nil {
		opts.Footer = new(0) // a note below the rows is counted as left out, and harms nothing
	}
	if opts.Header == nil {
		opts.Header = new(1)
	}
	file, err := delimited.Sniff(src, opts)
	if err != nil {
		return err
	}
	r, err := findRoles(file.Names)
	if err != nil {
		return err
	}
	sample := func(place int) (texts []string) {
		for _, row := range file.Sample {
			if place < len(row) && !cells.IsMissing(row[place]) {
				texts = append(texts, row[place])
			}
		}
		return texts
	}
	readTime, err := timeReader(file.Names[r.time], sample(r.time), opts)
	if err != nil {
		return err
	}
	bareHex := isBareHex(sample(r.color))
	readWhole := coordinateReader(slices.Concat(sample(r.x), sample(r.y)))
	wanted := make([]bool, len(file.Names))
	for _, place := range r.places() {
		wanted[place] = true
	}
	return file.Scan(ctx, wanted, func(block *delimited.Block) error {
		run := c.newRun(part, block.Number, block.Rows())
		times, xs, ys, colors := block.Columns[r.time], block.Columns[r.x], block.Columns[r.y], block.Columns[r.color]
		for row := 0; row < block.Rows() && run.err == nil; row++ {
			micros, okTime := readTime(times[row])
			where, okPlace := readPlace(xs[row], ys[row], r.x == r.y, readWhole)
			color, okColor := parseColor(colors[row], bareHex)
			if okTime && okPlace && okColor {
				run.paintShape(micros, where, color)
				continue
			}
			texts := []string{times[row], xs[row], ys[row], colors[row]}
			if slices.ContainsFunc(texts, func(text string) bool { return cells.IsMissing(text) || slices.Contains(opts.Null, text) }) {
				run.source.Blank++
				continue
			}
			run.skip(func() string {
				return fmt.Sprintf("line %d of %s, %s", block.Line(row), filepath.Base(src.Path), complaint(okTime, okPlace, texts))
			})
		}
		return run.finish()
	})
}

// complaint names what is wrong with the texts of a row's time, x, y and colour.
func complaint(okTime, okPlace bool, texts []string) string {
	switch {
	case !okTime:
		return fmt.Sprintf("%.40q is no time", texts[0])
	case !okPlace:
		return fmt.Sprintf("%.40q is no pixel's place", slices.Compact(texts[1:3]))
	}
	return fmt.Sprintf("%.40q is no colour", texts[3])
}

// coordinateReader reads 1.000 as a thousand, unless all of the sample is written with a fraction of zeros.
func coordinateReader(sample []string) func(string) (int64, bool) {
	if len(sample) > 0 && !slices.ContainsFunc(sample, func(text string) bool {
		_, whole := wholeNumber(text)
		return !whole || !strings.ContainsAny(text, ".,")
	}) {
		return wholeNumber
	}
	return func(text string) (int64, bool) {
		if n, ok := cells.GroupedInteger(text); ok {
			return n, true
		}
		return wholeNumber(text)
	}
}

func readPlace(xText, yText string, joined bool, readWhole func(string) (int64, bool)) (shape, bool) {
	if joined {
		return parseShape(xText)
	}
	x, okX := readWhole(xText)
	y, okY := readWhole(yText)
	where, ok := point(x, y)
	return where, ok && okX && okY
}

func isBareHex(sample []string) bool {
	return len(sample) > 0 && !slices.ContainsFunc(sample, func(text string) bool {
		_, err := strconv.ParseUint(text, 16, 24)
		return err != nil || len(text) != 6
	})
}

// timeReader returns a function that reads times like those of the sample, as microseconds.
func timeReader(name string, sample []string, opts loaders.Options) (func(string) (int64, bool), error) {
	sample = slices.DeleteFunc(slices.Clone(sample), func(text string) bool { return cells.Classify(text) == cells.Word })
	typ, read, err := cells.ReaderFor(name, sample, opts)
	switch {
	case err != nil:
		return nil, err
	case typ.IsTemporal():
		unit := microsPerTick(typ)
		return func(text string) (int64, bool) {
			ticks, ok := read(text)
			micros, inRange := scaled(int64(ticks), unit)
			return micros, ok && inRange
		}, nil
	case typ.IsFloat():
		typical, _ := read(sample[len(sample)/2])
		unit := microsPerUnit(name, math.Float64frombits(typical))
		return func(text string) (int64, bool) {
			bits, ok := read(text)
			micros, inRange := scaledFloat(math.Float64frombits(bits), unit)
			return micros, ok && inRange
		}, refuseDayNumbers(name, math.Float64frombits(typical))
	case typ.Base == data.ColInt64:
		typical, _ := read(sample[len(sample)/2])
		unit := microsPerUnit(name, float64(int64(typical)))
		return func(text string) (int64, bool) {
			if ticks, ok := cells.Integer(text); ok {
				return scaled(ticks, unit)
			}
			ticks, err := strconv.ParseFloat(text, 64) // fractions may begin after the sample
			micros, inRange := scaledFloat(ticks, unit)
			return micros, err == nil && inRange
		}, nil
	}
	return func(string) (int64, bool) { return 0, false }, nil
}

func microsPerTick(typ data.ColumnType) float64 {
	if typ.Base == data.ColDate {
		return 86400e6
	}
	return math.Pow10(6 - typ.Scale)
}
