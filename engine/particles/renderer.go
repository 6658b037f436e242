package particles

import (
	"context"
	"image"
	"slices"
	"unsafe"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/layer"
)

const (
	tile      = 8  // pixels a side; coverage is kept by tiles
	groupSize = 32 // splats in a work group
	splatSize = int(unsafe.Sizeof(Splat{}))
)

// Renderer draws splats on a device.
type Renderer struct {
	dev    *engine.Device
	splats *engine.Buffer
	count  int

	// The sums are left empty by each finished picture, so that only what it covered is cleared.
	size                 image.Point
	clean                bool
	light, dust, columns *engine.Buffer
	shade                *engine.Texture
	tiles, places        *engine.Buffer
	pixels               *engine.Buffer

	absorbing, emitting engine.Pace
	args                engine.Args // of the picture being painted
	defines             map[string]any
	covered             []uint32
	tilePlaces          [][4]int32
}

// NewRenderer makes a renderer with no splats.
func NewRenderer(dev *engine.Device) *Renderer {
	most := min(dev.Limits.Groups*groupSize, dev.Limits.BufferBytes/splatSize)
	pace := engine.Pace{Least: min(4096, most/groupSize*groupSize), Most: most}
	return &Renderer{dev: dev, absorbing: pace, emitting: pace}
}

// Upload replaces the splats.
func (r *Renderer) Upload(ctx context.Context, splats []Splat) error {
	raw := data.Bytes(splats)
	if r.splats == nil || r.splats.Size() < len(raw) {
		// A rank's share varies a little from one step to the next.
		if err := r.dev.Reserve(&r.splats, len(raw)+len(raw)/8); err != nil {
			return err
		}
	}
	r.count = len(splats)
	return r.splats.Slice(0, len(raw)).Stream(ctx, func(offset int, piece []byte) { copy(piece, raw[offset:]) })
}

// Release frees the GPU memory.
func (r *Renderer) Release() {
	for _, b := range []*engine.Buffer{r.splats, r.light, r.dust, r.columns, r.tiles, r.places, r.pixels} {
		b.Release()
	}
	r.shade.Release()
}

// Draw splats a scene, and reads its layer back.
func (r *Renderer) Draw(ctx context.Context, scene *Scene, into *layer.Layer) error {
	if err := r.Paint(ctx, scene, into); err != nil {
		return err
	}
	return r.dev.Download(engine.Download{From: r.pixels.Range, Into: data.Bytes(into.Pixels)})
}

// Paint is the GPU's part of Draw. The layer gets its runs, but the finished pixels stay on the device.
func (r *Renderer) Paint(ctx context.Context, scene *Scene, into *layer.Layer) error {
	if err := r.prepare(scene); err != nil {
		return err
	}
	if scene.dusty() {
		if err := r.overSplats(ctx, "particles/absorb.comp", &r.absorbing); err != nil {
			return err
		}
		if err := r.dispatch("particles/accumulate.comp", engine.Groups(r.shade.Width, 8), engine.Groups(r.shade.Height, 8)); err != nil {
			return err
		}
	}
	if err := r.overSplats(ctx, "particles/emit.comp", &r.emitting); err != nil {
		return err
	}
	return r.pack(into)
}

func (r *Renderer) prepare(scene *Scene) (err error) {
	_, cells := scene.shadeGrid()
	if desc := (engine.TextureDesc{Width: cells[0], Height: cells[1], Depth: cells[2], Format: engine.R32F, Smooth: true}); r.shade == nil || r.shade.TextureDesc != desc {
		r.shade.Release()
		if r.shade, err = r.dev.NewTexture(desc); err != nil {
			return err
		}
		r.clean = false
	}
	pixels, tiles := scene.Size.X*scene.Size.Y, engine.Groups(scene.Size.X, tile)*engine.Groups(scene.Size.Y, tile)
	const stale = 1 // see accumulate.comp
	for _, b := range []struct {
		buffer **engine.Buffer
		bytes  int
		fill   bool
		word   uint32
	}{
		{&r.light, 12 * pixels, true, 0}, {&r.dust, 4 * cells[0] * cells[1] * cells[2], true, 0}, {&r.columns, 4 * cells[0] * cells[1], true, stale},
		{&r.tiles, 4 * tiles, false, 0}, {&r.places, 16 * tiles, false, 0}, {&r.pixels, 8 * pixels, false, 0},
	} {
		if err := r.dev.Reserve(b.buffer, b.bytes); err != nil {
			return err
		}
		if b.fill && (!r.clean || r.size != scene.Size) {
			if err := (*b.buffer).Slice(0, b.bytes).Fill(b.word); err != nil {
				return err
			}
		}
	}
	r.size, r.clean, r.covered = scene.Size, false, slices.Grow(r.covered[:0], tiles)[:tiles]
	// How threads share a splat; see emit.comp. A processor gains nothing from lanes.
	spots, lanes, dusty := 3, 3, 0
	if r.dev.Info.Software {
		spots, lanes = 2, 1
	}
	if scene.dusty() {
		dusty = 1
	}
	r.args, r.defines = scene.uniforms(), map[string]any{"DUSTY": dusty, "SPOTS": spots, "LANES": lanes, "THREADS": spots * lanes * groupSize}
	r.args["Light"], r.args["Dust"], r.args["Columns"], r.args["shade"], r.args["summed"] = r.light, r.dust, r.columns, r.shade, r.shade
	r.args["Tiles"], r.args["Places"], r.args["Pixels"] = r.tiles, r.places, r.pixels
	return r.tiles.Fill(0)
}

func (r *Renderer) dispatch(shader string, x, y int) error {
	program, err := r.dev.Program(engine.ProgramDesc{Compute: shader, Defines: r.defines})
	if err != nil {
		return err
	}
	return program.Dispatch(x, y, 1, r.args)
}

func (r *Renderer) overSplats(ctx context.Context, shader string, pace *engine.Pace) error {
	return r.dev.InPieces(ctx, pace, r.count, func(first, count int) error {
		r.args["Splats"], r.args["count"] = r.splats.Slice(first*splatSize, count*splatSize), count
		return r.dispatch(shader, engine.Groups(count, groupSize), 1)
	})
}

func (r *Renderer) pack(into *layer.Layer) error {
	if err := r.dev.Download(engine.Download{From: r.tiles.Range, Into: data.Bytes(r.covered)}); err != nil {
		return err
	}
	r.layOut(into)
	if err := r.places.Write(data.Bytes(r.tilePlaces)); err != nil {
		return err
	}
	for first := 0; first < len(r.tilePlaces); first += r.dev.Limits.Groups {
		r.args["firstTile"] = first
		if err := r.dispatch("particles/pack.comp", min(len(r.tilePlaces)-first, r.dev.Limits.Groups), 1); err != nil {
			return err
		}
	}
	r.clean = true
	return nil
}

// layOut gives the layer a run for each row of each stretch of covered tiles, and notes where the tiles go.
func (r *Renderer) layOut(into *layer.Layer) {
	into.Reset(r.size)
	r.tilePlaces = r.tilePlaces[:0]
	across := engine.Groups(r.size.X, tile)
	var stretches [][2]int
	for top := 0; top < r.size.Y; top += tile {
		stretches = stretches[:0]
		firstTile, width := len(r.tilePlaces), 0
		for i, covered := range r.covered[top/tile*across:][:across] {
			if covered == 0 {
				continue
			}
			left, right := i*tile, min(i*tile+tile, r.size.X)
			r.tilePlaces = append(r.tilePlaces, [4]int32{int32(left), int32(top), int32(len(into.Pixels) + width)})
			width += right - left
			if last := len(stretches) - 1; last >= 0 && stretches[last][1] == left {
				stretches[last][1] = right
			} else {
				stretches = append(stretches, [2]int{left, right})
			}
		}
		for i := firstTile; i < len(r.tilePlaces); i++ {
			r.tilePlaces[i][3] = int32(width)
		}
		for y := top; y < min(top+tile, r.size.Y); y++ {
			for _, stretch := range stretches {
				into.Cover(stretch[0], y, stretch[1]-stretch[0])
			}
		}
	}
}
