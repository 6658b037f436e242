package replay

import (
	"context"
	"image"
	"image/color"
	"math/bits"
	"slices"

	"vitrine/engine/data"
	"vitrine/internal/parallel"
)

// scanStrokes is how many strokes one core looks through at a time.
const scanStrokes = 1 << 20

// strokesWhere returns, in order, the strokes whose places find returns from each part of the pixels.
func strokesWhere(ctx context.Context, events *data.Events, find func(pixels []uint32) []int) ([]int, error) {
	found := make([][]int, (events.Len()+scanStrokes-1)/scanStrokes)
	err := parallel.ForRuns(ctx, events.Len(), scanStrokes, func(first, end int) error {
		part := first / scanStrokes
		found[part] = find(events.Pixels[first:end])
		for i := range found[part] {
			found[part][i] += first
		}
		return nil
	})
	return slices.Concat(found...), err
}

// History returns the strokes on one pixel, in order.
func History(ctx context.Context, events *data.Events, at image.Point) ([]int, error) {
	if !at.In(events.Bounds) {
		return nil, nil
	}
	wanted := events.Pixel(at)
	return strokesWhere(ctx, events, func(pixels []uint32) (places []int) {
		for i, pixel := range pixels {
			if pixel == wanted {
				places = append(places, i)
			}
		}
		return places
	})
}

// Fullest returns the time at which the canvas has the most on it, judged by a sample of its pixels.
// That is the end, unless the canvas is wiped white or grey before then.
func Fullest(ctx context.Context, events *data.Events) (int64, error) {
	const samplePixels, sampleStrokes = 1 << 14, 1 << 20
	thinning := bits.Len(uint(min(events.Bounds.Dx()*events.Bounds.Dy()/samplePixels, events.Len()/sampleStrokes*4)))
	strokes, err := strokesWhere(ctx, events, func(pixels []uint32) (places []int) {
		for i, pixel := range pixels {
			if pixel*0x9E3779B1 <= ^uint32(0)>>thinning {
				places = append(places, i)
			}
		}
		return places
	})
	if err != nil {
		return 0, err
	}
	worths := make([]int8, events.Bounds.Dx()*events.Bounds.Dy())
	total, best, bestStroke := 0, 0, 0
	for _, stroke := range strokes {
		now, pixel := worth(events.Palette[events.Colors[stroke]]), events.Pixels[stroke]
		total, worths[pixel] = total+int(now-worths[pixel]), now
		if total >= best {
			best, bestStroke = total, stroke
		}
	}
	if total >= best-best/20 {
		return events.End(), nil
	}
	return events.Time(bestStroke), nil
}

func worth(c color.RGBA) int8 {
	const hue, nearlyWhite = 24, 240
	switch least := min(c.R, c.G, c.B); {
	case max(c.R, c.G, c.B)-least > hue:
		return 2
	case least < nearlyWhite:
		return 1
	}
	return 0
}

// Busiest returns the centres of the squares of a size in which most is painted between two times, the busiest first.
func Busiest(events *data.Events, from, to int64, size int) []image.Point {
	const samples = 1 << 14
	type square struct {
		sum     image.Point
		strokes int
	}
	first, end := events.CountAt(from-1), events.CountAt(to)
	var squares []square
	places := map[image.Point]int{}
	for stroke := first; stroke < end; stroke += (end-first)/samples + 1 {
		at := events.Point(stroke)
		key := at.Sub(events.Bounds.Min).Div(size)
		place, known := places[key]
		if !known {
			place, places[key], squares = len(squares), len(squares), append(squares, square{})
		}
		squares[place] = square{squares[place].sum.Add(at), squares[place].strokes + 1}
	}
	slices.SortStableFunc(squares, func(a, b square) int { return b.strokes - a.strokes })
	centres := make([]image.Point, len(squares))
	for i, s := range squares {
		centres[i] = s.sum.Div(s.strokes)
	}
	return centres
}
