package cluster

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/engine/cluster/link"
	"vitrine/engine/layer"
	"vitrine/engine/volume"
)

// caster is what a device keeps from one picture of a grid to the next.
type caster struct {
	renderer *volume.Renderer
	of       *gridPiece
	uploaded *volume.Volume
	target   *engine.Target
}

func (p *gridPiece) Draw(ctx context.Context, dev *engine.Device, v link.View, into *layer.Layer) error {
	if p.brick.voxels() == 0 {
		return nil
	}
	type key struct{}
	c, err := engine.Once(dev, key{}, func() (*caster, error) { return &caster{renderer: volume.NewRenderer(dev)}, nil })
	if err == nil && c.of != p {
		c.uploaded.Release()
		c.of = p
		c.uploaded, err = volume.UploadPart(ctx, dev, &p.whole, p.brick.First, p.brick.Dims, p.brick.samples)
		p.brick.samples = nil
	}
	if errors.Is(err, engine.ErrOutOfMemory) {
		return fmt.Errorf("%w; share the volume among more GPUs", err)
	} else if err != nil {
		return err
	}

	scene, desc := p.grid.Scene(v.Grid), engine.TargetDesc{Width: v.Size.X, Height: v.Size.Y, Format: engine.RGBA16}
	scene.Camera, scene.Region, scene.Background = v.Camera, &p.bricks.Boxes[p.rank], color.Transparent
	scene.ColorMap = "grey" // the greatest is coloured once it is known
	scene.EachLit = !v.Moving && !v.Grid.Fleeting
	scene.Coarse = !scene.EachLit && dev.Info.Software
	cast := c.renderer.RayCast
	if scene.Mode == volume.Surfaces {
		cast, desc.Format = c.renderer.CastHits, engine.RG32F
	}
	if err := dev.Retarget(&c.target, desc); err != nil {
		return err
	}
	if err := cast(ctx, c.target, c.uploaded, scene); err != nil {
		return err
	}
	fromTop := scene.Mode != volume.Surfaces
	seen := p.footprint(v, fromTop)
	err = c.target.ReadRows(seen, fromTop, func(y int, row []byte) { coverRow(into, seen.Min.X, y, row) })
	if v.Tint {
		tintLayer(into, scene.Mode, p.rank)
	}
	return err
}

// footprint returns the pixels that the rank's box may cover.
func (p *gridPiece) footprint(v link.View, fromTop bool) (covered image.Rectangle) {
	width, height, all := float64(v.Size.X), float64(v.Size.Y), image.Rectangle{Max: v.Size}
	for i := range 8 {
		x, y, ahead := v.Camera.Project(mgl64.TransformCoordinate(p.bricks.Boxes[p.rank].Corner(i), p.whole.Affine), width/height)
		if !ahead || !(math.Abs(x)+math.Abs(y) < 1e5) {
			return all
		} else if fromTop {
			y = -y
		}
		at := image.Pt(int((x+1)*width/2), int((y+1)*height/2))
		covered = covered.Union(image.Rectangle{at, at}.Inset(-2))
	}
	return covered.Intersect(all)
}
