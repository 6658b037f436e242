package cluster

import (
	"context"
	"image"
	"image/color"
	"math"
	"slices"
	"sync"

	"vitrine/engine"
	"vitrine/engine/cluster/link"
	"vitrine/engine/data"
	"vitrine/engine/layer"
	"vitrine/engine/view"
	"vitrine/engine/volume"
)

// A grid's layers hold the ray caster's texels in place of a layer.Pixel, with zeros for nothing.
type (
	// hit is a point of a surface. Its layers run from the bottom, as they go back to a GPU.
	hit struct {
		depth uint32 // the bits of a positive float32, which order as it does
		_     uint32 // the normal
	}
	// glow is a premultiplied colour. In a projection its red is the grey that stands for the value.
	glow [4]uint16
)

// coverRow keeps a row that starts at x from its first texel that is not empty to its last.
func coverRow(into *layer.Layer, x, y int, row []byte) {
	texels := data.View[uint64](row)
	for len(texels) > 0 && texels[0] == 0 {
		texels, x = texels[1:], x+1
	}
	for len(texels) > 0 && texels[len(texels)-1] == 0 {
		texels = texels[:len(texels)-1]
	}
	if len(texels) > 0 {
		copy(data.Bytes(into.Cover(x, y, len(texels))), data.Bytes(texels))
	}
}

// rankBits of a depth name a rank's colour, in a picture that is tinted.
const rankBits = 7

func tinted(grey, by uint32) uint32 { return grey * by / 255 }

// tintLayer colours what has its colours, and otherwise notes the rank for later.
func tintLayer(l *layer.Layer, mode volume.Mode, rank int) {
	if mode == volume.Surfaces {
		hits := data.View[hit](data.Bytes(l.Pixels))
		for i := range hits {
			if hits[i].depth != 0 {
				hits[i].depth = hits[i].depth&^rankBits | uint32(rank&rankBits)
			}
		}
		return
	}
	glows, ink := data.View[glow](data.Bytes(l.Pixels)), RankColor(rank)
	for i, g := range glows {
		if grey := uint32(max(g[0], g[1], g[2])); mode == volume.Maximum {
			glows[i][1] = uint16(rank)
		} else {
			glows[i] = glow{uint16(tinted(grey, uint32(ink.R))), uint16(tinted(grey, uint32(ink.G))), uint16(tinted(grey, uint32(ink.B))), g[3]}
		}
	}
}

// eachRun visits what the layers hold of a row, the nearest layer first.
func eachRun[T any](layers []layer.Layer, y int, visit func(x int, texels []T)) {
	for i := range layers {
		row := layers[i].Rows(y, y+1)
		for _, run := range row.Runs {
			visit(int(run.X), data.View[T](data.Bytes(row.Pixels[:run.Count])))
			row.Pixels = row.Pixels[run.Count:]
		}
	}
}

var byDepth = Rule{PixelBytes: 8, Row: func(_ *layer.Blender, layers []layer.Layer, y int, into []byte) {
	row := data.View[hit](into)[:layers[0].Size.X]
	clear(row)
	eachRun(layers, y, func(x int, hits []hit) {
		for i, h := range hits {
			if h.depth-1 < row[x+i].depth-1 { // nothing wraps round to the farthest
				row[x+i] = h
			}
		}
	})
}}

var glowRows = sync.Pool{New: func() any { return new([]glow) }}

// glowRule joins the layers in a row of glows, and shows that over black.
func glowRule(add func(sums, behind []glow), show func(glow) color.RGBA) Rule {
	return Rule{PixelBytes: 4, Row: func(_ *layer.Blender, layers []layer.Layer, y int, into []byte) {
		room, width := glowRows.Get().(*[]glow), layers[0].Size.X
		defer glowRows.Put(room)
		*room = slices.Grow((*room)[:0], width)[:width]
		sums, shown := *room, data.View[color.RGBA](into)
		clear(sums)
		eachRun(layers, y, func(x int, glows []glow) { add(sums[x:][:len(glows)], glows) })
		for x, sum := range sums {
			if shown[x] = (color.RGBA{A: 255}); sum[3] != 0 {
				shown[x] = show(sum)
			}
		}
	}}
}

var byOrder = glowRule(func(sums, behind []glow) {
	for i, g := range behind {
		sum := &sums[i]
		through := math.MaxUint16 - uint32(sum[3])
		for c := range sum {
			sum[c] = uint16(min(uint32(sum[c])+through*uint32(g[c])/math.MaxUint16, math.MaxUint16))
		}
	}
}, func(g glow) color.RGBA {
	narrow := func(v uint16) uint8 { return uint8((uint32(v) + 128) / 257) }
	return color.RGBA{narrow(g[0]), narrow(g[1]), narrow(g[2]), 255}
})

func byGreatest(colorMap string, tint bool) Rule {
	colors := view.ColorMap(colorMap)
	return glowRule(func(sums, behind []glow) {
		for i, g := range behind {
			if g[0] > sums[i][0] || g[0] == sums[i][0] && g[3] > sums[i][3] {
				sums[i] = g
			}
		}
	}, func(g glow) color.RGBA {
		alpha := uint32(g[3])
		c := colors[min((255*uint32(g[0])+alpha/2)/alpha, 255)]
		if tint {
			c, alpha = RankColor(int(g[1])), uint32(g[0])
		}
		faded := func(v uint8) uint8 { return uint8((uint32(v)*alpha + math.MaxUint16/2) / math.MaxUint16) }
		return color.RGBA{faded(c.R), faded(c.G), faded(c.B), 255}
	})
}

// gridCompositor joins the layers of a grid. A surface's shadows reach across bricks, so it is lit whole, on rank 0's device.
type gridCompositor struct {
	*Compositor
	dev         *engine.Device // nil but on rank 0
	renderer    *volume.Renderer
	hits        []hit
	seen, shown *engine.Target
}

func (c *gridCompositor) composite(ctx context.Context, d *drawn, picture *image.RGBA) error {
	var whole []byte
	if picture != nil {
		whole = picture.Pix
	}
	switch scene := d.caption.Grid.Scene(d.caption.View.Grid); scene.Mode {
	case volume.Surfaces:
	case volume.Maximum:
		c.Merge(d.Layer, d.order, byGreatest(scene.ColorMap, d.caption.View.Tint), whole)
		return nil
	default:
		c.Merge(d.Layer, d.order, byOrder, whole)
		return nil
	}
	if picture == nil {
		c.Merge(d.Layer, d.order, byDepth, nil)
		return nil
	}
	c.hits = slices.Grow(c.hits[:0], len(whole)/4)[:len(whole)/4]
	c.Merge(d.Layer, d.order, byDepth, data.Bytes(c.hits))
	return c.shade(ctx, d.caption.View, picture)
}

func (c *gridCompositor) shade(ctx context.Context, v link.View, picture *image.RGBA) error {
	if c.renderer == nil {
		c.renderer = volume.NewRenderer(c.dev)
	}
	if err := c.dev.Retarget(&c.seen, engine.TargetDesc{Width: v.Size.X, Height: v.Size.Y, Format: engine.RG32F}); err != nil {
		return err
	}
	if err := c.dev.Retarget(&c.shown, engine.TargetDesc{Width: v.Size.X, Height: v.Size.Y}); err != nil {
		return err
	}
	if err := c.seen.Color.Write(data.Bytes(c.hits)); err != nil {
		return err
	}
	if err := c.renderer.ShadeHits(ctx, c.shown, c.seen, volume.Scene{}); err != nil {
		return err
	}
	if err := c.shown.ReadRows(picture.Rect, true, func(y int, row []byte) { copy(picture.Pix[y*picture.Stride:], row) }); err != nil {
		return err
	}
	if v.Tint {
		pixels := data.View[color.RGBA](picture.Pix)
		for i, h := range c.hits {
			p, ink := &pixels[(v.Size.Y-1-i/v.Size.X)*v.Size.X+i%v.Size.X], RankColor(int(h.depth&rankBits))
			grey := uint32(max(p.R, p.G, p.B))
			*p = color.RGBA{uint8(tinted(grey, uint32(ink.R))), uint8(tinted(grey, uint32(ink.G))), uint8(tinted(grey, uint32(ink.B))), 255}
		}
	}
	return nil
}
