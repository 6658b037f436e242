package marks

import (
	"cmp"
	"context"
	"errors"
	"image"
	"image/color"
	"math"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/query"
	"vitrine/engine/view"
)

// Scene is rows in space. Each of its tables, which may be nil, has three FLOAT columns for points or six for lines.
// Rows with a coordinate that is not finite are left out.
type Scene struct {
	// Rows are drawn in Ink, with Landmarks among them. Lit are drawn over both, in a colour that runs from From to To along a line.
	Rows, Landmarks, Lit  *query.Table
	Camera                view.Camera
	Ground, Ink, From, To color.NRGBA
	// Size, in dp, is that at which the picture will be seen, for the size of the points.
	Size image.Point
	// Most, if above 0, thins each table to about so many lines, or eight times as many points.
	Most int
}

// The planes of density.glsl, and the bytes that come before them.
const (
	planeRows = iota
	planeLit
	planeLitEnds
	planes
	tallyBytes = 16
)

// Canvas holds the densities of a picture. It keeps those of the rows, so that a scene in which only the lit ones
// have changed is quick. The zero value is empty.
type Canvas struct {
	densities *engine.Buffer
	size      image.Point
	unlit     Scene // that the plane of the rows shows
}

// Release frees the canvas.
func (c *Canvas) Release() { c.densities.Release() }

// Draw fills a target with a scene. Rows add up as densities, so their order does not matter, and the exposure
// follows the mean density, so that a hundred rows and a million both show.
func (c *Canvas) Draw(ctx context.Context, dev *engine.Device, target *engine.Target, scene Scene) error {
	unlit, size := scene, target.Size()
	if unlit.Lit = nil; scene.Most > 0 && c.unlit.Most == 0 {
		unlit.Most = 0 // a draft may show all the rows
	}
	kept := unlit == c.unlit && (size == c.size || scene.Most > 0 && size.Y < c.size.Y)
	if !kept {
		c.size, c.unlit, unlit.Most = size, Scene{}, scene.Most
	}
	planeBytes := 4 * c.size.X * c.size.Y
	bytes := tallyBytes + planes*planeBytes
	if bytes > dev.Limits.BufferBytes {
		return errors.New("the picture is too large for this device")
	}
	if err := dev.Reserve(&c.densities, bytes); err != nil {
		return err
	}
	if kept {
		scene.Rows, scene.Landmarks = nil, nil
		scene.Most = engine.Groups(scene.Most*size.Y*size.Y, c.size.Y*c.size.Y) // so that a smaller draft is still quicker
	} else if err := c.densities.Slice(tallyBytes, planeBytes).Fill(0); err != nil {
		return err
	}
	if err := cmp.Or(c.densities.Slice(0, tallyBytes).Fill(0), c.densities.Slice(tallyBytes+planeBytes, bytes-tallyBytes-planeBytes).Fill(0)); err != nil {
		return err
	}
	right, up, toward := scene.Camera.Basis()
	args := engine.Args{
		"Density": c.densities.Slice(0, bytes), "size": [2]int{c.size.X, c.size.Y}, "centre": scene.Camera.Target, "reach": scene.Camera.Distance,
		"right": right, "up": up, "toward": toward, "focus": float64(c.size.Y) / 2 / view.Lens,
		"ground": rgba(scene.Ground), "ink": rgba(scene.Ink), "from": rgba(scene.From), "to": rgba(scene.To), "dimmed": scene.Lit != nil,
	}
	if err := c.deposit(ctx, dev, scene, args); err != nil {
		return err
	}
	c.unlit = unlit
	tally, err := shaderOf(dev, "tally.comp")
	if err != nil {
		return err
	}
	if err := tally.Dispatch(engine.Groups(c.size.Y, rowGroup), 1, 1, args); err != nil {
		return err
	}
	return overPixels(ctx, dev, "expose.comp", target, args)
}

func (c *Canvas) deposit(ctx context.Context, dev *engine.Device, scene Scene, args engine.Args) error {
	for _, layer := range []struct {
		table *query.Table
		plane int
	}{{scene.Rows, planeRows}, {scene.Landmarks, planeRows}, {scene.Lit, planeLit}} {
		if layer.table == nil {
			continue
		}
		name, most, every := "lines.comp", scene.Most, 1
		if len(layer.table.Columns) == 3 {
			name, most = "points.comp", 8*most
		}
		if most > 0 {
			every = max(engine.Groups(layer.table.Rows, most), 1) | 1 // odd, so as not to keep in step with a grid
		}
		radius := min(max(60/math.Sqrt(float64(layer.table.Rows+1)), 1), 3.5) // in dp
		args["plane"], args["radius"] = layer.plane, max(radius*float64(c.size.Y)/float64(max(scene.Size.Y, 1)), 1)
		if err := overRows(ctx, dev, name, layer.table, every, args); err != nil {
			return err
		}
	}
	return nil
}

// Bounds returns the box around a table's points or lines, unless none is finite. Only its corners are read back.
func Bounds(ctx context.Context, dev *engine.Device, table *query.Table) (box data.Box, found bool, err error) {
	const none = math.MaxInt32
	ends, err := engine.NewBufferOf(dev, []int32{none, none, none, -none, -none, -none})
	if err != nil {
		return box, false, err
	}
	defer ends.Release()
	if err := overRows(ctx, dev, "bounds.comp", table, 1, engine.Args{"Ends": ends, "corners": len(table.Columns) / 3}); err != nil {
		return box, false, err
	}
	keys, err := engine.ReadAs[int32](ends.Range)
	if err != nil || keys[0] == none {
		return box, false, err
	}
	number := func(key int32) float64 {
		return math.Copysign(float64(math.Float32frombits(uint32(max(key, -key)))), float64(key))
	}
	for axis := range 3 {
		box.Min[axis], box.Max[axis] = number(keys[axis]), number(keys[3+axis])
	}
	return box, true, nil
}
