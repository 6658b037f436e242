// Package marks draws the rows of a query's result from where they lie on the GPU: as points and lines in space,
// or as the lit cells of a grid.
package marks

import (
	"context"
	"fmt"
	"image/color"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/engine/query"
)

// Mask has a bit for each cell of a grid: a voxel of a volume, or a pixel of a canvas.
type Mask struct {
	dev  *engine.Device
	dims [3]int
	bits *engine.Buffer
}

// NewMask sets the cells that a table's first column numbers, x fastest. That must be an INTEGER without nulls.
func NewMask(ctx context.Context, dev *engine.Device, cells *query.Table, dims [3]int) (_ *Mask, err error) {
	m, count := &Mask{dev: dev, dims: dims}, dims[0]*dims[1]*dims[2]
	if count > query.MaxRows {
		return nil, fmt.Errorf("%d cells are past the limit of %d", count, query.MaxRows)
	}
	if m.bits, err = dev.NewBuffer(4 * engine.Groups(count, 32)); err != nil {
		return nil, err
	}
	if err = m.bits.Fill(0); err == nil {
		err = overRows(ctx, dev, "set.comp", cells, 1, engine.Args{"Bits": m.bits, "cells": count})
	}
	if err != nil {
		m.Release()
		return nil, err
	}
	return m, nil
}

// Release frees the mask. It does nothing to nil.
func (m *Mask) Release() {
	if m != nil {
		m.bits.Release()
	}
}

// Light says where a picture lies in a grid, and how its cells are to stand out.
type Light struct {
	// Centre is the picture's, in cells, whose middles are at whole numbers. Right and Up lead from there to its edges.
	Centre, Right, Up mgl64.Vec3
	// Color is laid over the cells of the mask, and Veil over the others, each by its alpha.
	Color, Veil color.NRGBA
}

// Draw lights the mask's cells in a finished picture. A nil mask leaves the picture as it is.
func (m *Mask) Draw(ctx context.Context, target *engine.Target, l Light) error {
	if m == nil {
		return nil
	}
	right, up := l.Right.Mul(2/float64(target.Width)), l.Up.Mul(2/float64(target.Height))
	return overPixels(ctx, m.dev, "light.comp", target, engine.Args{
		"Bits": m.bits, "dims": m.dims, "corner": l.Centre.Sub(l.Right).Sub(l.Up), "right": right, "up": up,
		"light": rgba(l.Color), "veil": rgba(l.Veil),
	})
}

func rgba(c color.NRGBA) [4]float32 {
	return [4]float32{float32(c.R) / 255, float32(c.G) / 255, float32(c.B) / 255, float32(c.A) / 255}
}
