package replay

import (
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"

	"vitrine/engine"
	"vitrine/engine/data"
)

// Canvas is the picture of a log at one time. It stays on the GPU.
type Canvas struct {
	// Blank is the colour of pixels that no stroke has painted. Set it before the first Seek.
	Blank color.RGBA

	log     *Log
	layers  [layerKinds]layer
	picture *engine.Buffer
	shown   moment // the zero value while the picture is of nothing
}

// moment is what a picture shows. Only the age changes with time alone.
type moment struct {
	view  View
	count int
	ticks uint32
}

// NewCanvas returns a canvas that shows nothing until Seek.
func (l *Log) NewCanvas() *Canvas { return &Canvas{log: l, Blank: data.RGB(0xffffff)} }

// Release frees the canvas' GPU memory. It does nothing to a nil canvas.
func (c *Canvas) Release() {
	if c == nil {
		return
	}
	for kind := range c.layers {
		c.layers[kind].release()
	}
	c.picture.Release()
	c.picture, c.shown = nil, moment{}
}

// Forget makes the next Seek start from a keyframe or from the empty canvas.
func (c *Canvas) Forget() {
	for kind := range c.layers {
		c.layers[kind].valid = false
	}
	c.shown = moment{}
}

// Seek shows the strokes up to and including a time in Unix milliseconds. After a failed one, seek again.
func (c *Canvas) Seek(ctx context.Context, ms int64, view View) error {
	l, before := c.log, c.shown
	wanted := moment{view: view, count: l.Events.CountAt(ms)}
	if view == Age {
		wanted.ticks = l.ticks(ms)
	}
	if wanted == before {
		return nil
	}
	c.shown = moment{}
	y := &c.layers[view.layer()]
	err := l.dev.Reserve(&c.picture, 4*l.pixelCount)
	if err == nil {
		err = l.seek(ctx, view.layer(), y, wanted.count)
	}
	if err == nil {
		err = c.paint(ctx, before, wanted, engine.Args{"Layer": y.values, "Picture": c.picture, "Palette": l.palette})
	}
	if err == nil {
		c.shown = wanted
	}
	return err
}

func (c *Canvas) paint(ctx context.Context, before, wanted moment, args engine.Args) (err error) {
	l := c.log
	if wanted.view == Heat || wanted.view == Age {
		if args["Ramp"], err = l.ramp(wanted.view); err != nil {
			return err
		}
	}
	switch step := wanted.count - before.count; {
	case wanted.view == Heat:
		args["most"] = float32(l.MostHeat())
		return l.overPixels(ctx, "paint_heat.comp", args)
	case wanted.view == Age:
		newest, oldest := l.Ages()
		perSecond := 1000 / float64(int64(1)<<l.clock.tickShift)
		args["Clock"], args["clockShift"], args["now"] = l.clock.times, uint32(l.clock.strokeShift), wanted.ticks
		args["ages"] = [2]float32{float32(newest.Seconds() * perSecond), float32(oldest.Seconds() * perSecond)}
		return l.overPixels(ctx, "paint_age.comp", args)
	case before.view == wanted.view && step > 0 && step < l.pixelCount/2:
		return l.overStrokes(ctx, "paint_strokes.comp", "", before.count, wanted.count, args)
	}
	args["blank"] = uint32(c.Blank.R) | uint32(c.Blank.G)<<8 | uint32(c.Blank.B)<<16 | uint32(c.Blank.A)<<24
	for _, chunk := range l.chunks {
		if chunk.first > 0 && chunk.first >= wanted.count {
			break
		}
		args["Colors"], args["chunkStart"], args["chunkSize"] = chunk.colors, uint32(chunk.first), uint32(chunk.count)
		if err := l.overPixels(ctx, "paint_colors.comp", args); err != nil {
			return err
		}
	}
	return nil
}

var errNoPicture = errors.New("the canvas shows nothing until a Seek has succeeded")

// Picture reads back a region, in the log's coordinates, as an image whose top left is 0,0.
// What lies outside the log's bounds is blank.
func (c *Canvas) Picture(region image.Rectangle) (*image.RGBA, error) {
	if c.shown == (moment{}) {
		return nil, errNoPicture
	}
	bounds := c.log.Events.Bounds
	rows := image.NewRGBA(bounds.Intersect(image.Rect(bounds.Min.X, region.Min.Y, bounds.Max.X, region.Max.Y)))
	if !rows.Rect.Empty() {
		if err := c.picture.Slice((rows.Rect.Min.Y-bounds.Min.Y)*rows.Stride, len(rows.Pix)).Read(rows.Pix); err != nil {
			return nil, err
		}
	}
	picture := rows
	if region != rows.Rect {
		picture = image.NewRGBA(region)
		draw.Draw(picture, region, image.NewUniform(c.Blank), image.Point{}, draw.Src)
		draw.Draw(picture, rows.Rect, rows, rows.Rect.Min, draw.Src)
	}
	picture.Rect = image.Rectangle{Max: region.Size()}
	return picture, nil
}

// Window is the part of the canvas that a target shows.
type Window struct {
	// Left and Top are the log's coordinates at the target's top left corner, and Width is how far it reaches across.
	Left, Top, Width float64
	Surround         color.NRGBA
}

// Draw fills a target with a window onto the canvas.
func (c *Canvas) Draw(ctx context.Context, target *engine.Target, w Window) error {
	if c.shown == (moment{}) {
		return errNoPicture
	}
	const tile = 16
	l, bounds := c.log, c.log.Events.Bounds
	s, err := l.shader("view.comp", "", tile)
	if err != nil {
		return err
	}
	s.pace.Least = tile
	args := engine.Args{
		"Picture": c.picture, "target": target.Color, "targetSize": [2]int32{int32(target.Width), int32(target.Height)},
		"canvasSize": [2]int32{int32(bounds.Dx()), int32(bounds.Dy())},
		"corner":     [2]float32{float32(w.Left - float64(bounds.Min.X)), float32(w.Top - float64(bounds.Min.Y))},
		"reach":      float32(w.Width / float64(target.Width)),
		"surround":   [3]float32{float32(w.Surround.R) / 255, float32(w.Surround.G) / 255, float32(w.Surround.B) / 255},
	}
	return l.dev.InPieces(ctx, &s.pace, target.Height, func(first, count int) error {
		args["firstRow"] = int32(first)
		return s.Dispatch(engine.Groups(target.Width, tile), engine.Groups(count, tile), 1, args)
	})
}
