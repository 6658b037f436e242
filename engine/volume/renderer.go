package volume

import (
	"context"
	"fmt"
	"image/color"
	"maps"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/view"
)

// Scene is what a picture of a surface depends on.
type Scene struct {
	Camera view.Camera
	// Level and Region, in voxel indexes or nil, say what to ray cast or pick. A mesh has its own.
	Level      float64
	Region     *data.Box
	Background color.Color // nil is black
	Color      color.Color // of the side that faces lower values; nil is ivory
}

var (
	ivory = color.NRGBA{R: 232, G: 216, B: 196, A: 255}
	slate = color.NRGBA{R: 134, G: 156, B: 184, A: 255} // the side that faces higher values
)

// Renderer draws surfaces and slices into RGBA8 targets, as sRGB.
type Renderer struct {
	dev *engine.Device
	// Each holds the depth and the normal that a mesh or the rays leave at each pixel, for shading.
	meshHits, rayHits, pickHit *engine.Target
	colorMaps                  map[string]*engine.Texture
	paces                      map[string]*engine.Pace
}

// NewRenderer makes a renderer, which takes GPU memory only once it draws.
func NewRenderer(dev *engine.Device) *Renderer {
	return &Renderer{dev: dev, colorMaps: map[string]*engine.Texture{}, paces: map[string]*engine.Pace{}}
}

// Release frees the GPU memory. The renderer can still be used. It does nothing to nil.
func (r *Renderer) Release() {
	if r == nil {
		return
	}
	r.meshHits.Release()
	r.rayHits.Release()
	r.pickHit.Release()
	for _, texture := range r.colorMaps {
		texture.Release()
	}
	*r = *NewRenderer(r.dev)
}

// shot is a camera's view of a volume. Eye space is scaled so that the volume's radius is 1.
type shot struct {
	voxelToEye mgl64.Mat4
	rotation   mgl64.Mat3 // from the world
	near, far  float64
	aspect     float64
}

func newShot(source *data.Volume, camera view.Camera, aspect float64) shot {
	lo, hi := source.Bounds()
	scale := 2 / hi.Sub(lo).Len()
	worldToEye := mgl64.Scale3D(scale, scale, scale).Mul4(camera.View())
	depth := -mgl64.TransformCoordinate(lo.Add(hi).Mul(0.5), worldToEye).Z()
	near := max(depth-1, min(camera.Distance*scale, 1)/100)
	return shot{worldToEye.Mul4(source.Affine), camera.View().Mat3(), near, max(depth+1, 2*near), aspect}
}

// lens is the eye-space offset of the picture's top right corner at a depth of 1.
func (s shot) lens() mgl64.Vec2 { return mgl64.Vec2{view.Lens * s.aspect, view.Lens} }

func aspectOf(target *engine.Target) float64 { return float64(target.Width) / float64(target.Height) }

// DrawSurface draws a mesh, antialiased.
func (r *Renderer) DrawSurface(ctx context.Context, target *engine.Target, surface *Surface, scene Scene) error {
	fineness := 2
	if fineness*max(target.Width, target.Height) > r.dev.Limits.Texture2D {
		fineness = 1
	}
	desc := engine.TargetDesc{Width: fineness * target.Width, Height: fineness * target.Height, Format: engine.RG32F, HasDepth: true}
	if err := r.dev.Retarget(&r.meshHits, desc); err != nil {
		return err
	}
	if err := r.meshHits.Clear(color.Transparent); err != nil {
		return err
	}
	program, err := r.dev.Program(engine.ProgramDesc{Vertex: "volume/mesh.vert", Fragment: "volume/mesh.frag"})
	if err != nil {
		return err
	}
	s := newShot(surface.volume.Data, scene.Camera, aspectOf(target))
	args := engine.Args{"voxelToClip": view.Projection(s.aspect, s.near, s.far).Mul4(s.voxelToEye), "worldToEye": s.rotation}
	cull := surface.showsOnlyFronts(s)
	for _, p := range surface.parts[:surface.used] {
		args["vertex"] = p.vertices.Attribute()
		err := r.dev.InPieces(ctx, r.pace("mesh", 4096), p.triangles.Len(), func(first, count int) error {
			return program.Draw(engine.Draw{Target: r.meshHits, Indexes: p.triangles.Buffer(), First: 3 * first, Count: 3 * count, CullBack: cull}, args)
		})
		if err != nil {
			return err
		}
	}
	return r.shade(ctx, target, r.meshHits, s, scene)
}

// shade lights the hits, of which there may be 2 × 2 to a pixel.
func (r *Renderer) shade(ctx context.Context, target, hits *engine.Target, s shot, scene Scene) error {
	fineness, taps := hits.Width/target.Width, 24
	if r.dev.Info.Software {
		taps = 8
	}
	return r.paint(ctx, "volume/shade.comp", map[string]any{"FINENESS": fineness, "TAPS": taps}, target, engine.Args{
		"hits": hits.Color, "lens": s.lens(), "background": rgba(scene.Background, color.Black),
		"frontColor": rgba(scene.Color, ivory), "backColor": rgba(slate, nil),
	})
}

// tile is the edge of a work group in pixels.
const tile = 8

// paint runs a shader that includes picture.glsl over a target, some rows at a time.
func (r *Renderer) paint(ctx context.Context, shader string, defines map[string]any, target *engine.Target, inputs engine.Args) error {
	defines["TILE"] = tile
	program, err := r.dev.Program(engine.ProgramDesc{Compute: shader, Defines: defines})
	if err != nil {
		return err
	}
	args := engine.Args{"picture": target.Color, "pictureSize": target.Size()}
	maps.Copy(args, inputs)
	return r.dev.InPieces(ctx, r.pace(fmt.Sprint(shader, defines), 1), engine.Groups(target.Height, tile), func(first, count int) error {
		args["firstRow"] = first * tile
		return program.Dispatch(engine.Groups(target.Width, tile), count, 1, args)
	})
}

func (r *Renderer) pace(work string, least int) *engine.Pace {
	if r.paces[work] == nil {
		r.paces[work] = &engine.Pace{Least: least}
	}
	return r.paces[work]
}

// rgba returns a colour's premultiplied components from 0 to 1.
func rgba(c, ifNil color.Color) mgl64.Vec4 {
	if c == nil {
		c = ifNil
	}
	r, g, b, a := c.RGBA()
	return mgl64.Vec4{float64(r), float64(g), float64(b), float64(a)}.Mul(1.0 / math.MaxUint16)
}
