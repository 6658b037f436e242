package link

import (
	"image"

	"golang.org/x/image/draw"
)

// level is a way to make a frame lighter.
type level struct{ quality, halvings int }

// levels lose more and more. Each makes a frame about half or two thirds the size of the one before.
var levels = []level{{80, 0}, {55, 0}, {70, 1}, {45, 1}, {60, 2}, {30, 2}, {30, mostHalvings}}

const mostHalvings = 3

// encoded is a frame as it travels.
type encoded struct {
	level
	strips [][]byte
	bytes  int
}

func halved(size image.Point, times int) image.Point {
	return size.Add(image.Pt(1<<times-1, 1<<times-1)).Div(1 << times)
}

func (l level) encode(picture *image.RGBA) (e encoded, err error) {
	for range l.halvings {
		small := image.NewRGBA(image.Rectangle{Max: halved(picture.Rect.Size(), 1)})
		draw.ApproxBiLinear.Scale(small, small.Rect, picture, picture.Rect, draw.Src, nil) // at one half, the mean of four
		picture = small
	}
	e.level = l
	e.strips, err = encode(picture, l.quality)
	for _, strip := range e.strips {
		e.bytes += len(strip)
	}
	return e, err
}

// ladder remembers the level that fitted last, as frames are like the ones before them.
type ladder struct{ rung int }

// fit encodes a picture in so many bytes, or as near to that as can be.
func (l *ladder) fit(picture *image.RGBA, bytes int) (encoded, error) {
	for ; ; l.rung++ {
		e, err := levels[l.rung].encode(picture)
		if err != nil || e.bytes <= bytes || l.rung == len(levels)-1 {
			if 2*e.bytes < bytes {
				l.rung = max(l.rung-1, 0)
			}
			return e, err
		}
	}
}
