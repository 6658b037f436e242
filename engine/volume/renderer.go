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

// Scene is what a picture in 3D depends on.
type Scene struct {
	Camera     view.Camera
	Mode       Mode
	Background color.Color // nil is black
	// Level, Region (in voxel indexes, or nil), Clip and Cap say what to ray cast or pick. A mesh has its own.
	Level  float64
	Region *data.Box
	Clip   Plane
	Cap    bool
	// Color is that of the side that faces lower values, with the surface's opacity. Nil is ivory.
	Color color.Color
	// More are further surfaces, up to MostLevels in all. Of a see-through one, the nearest sheet shows.
	More []Layer

	Transfer Transfer   // for the Direct mode
	Window   [2]float64 // for the Maximum mode
	Coarse   bool       // in those two, take fewer samples
	// EachLit lights every sample of the Direct mode, not 16 places a ray. It is slower, and regions then stack exactly.
	EachLit  bool
	ColorMap string
	Planes   *Planes
}

// Layer is a level and the colour of its surface.
type Layer struct {
	Level float64
	Color color.Color
}

// MostLevels is how many surfaces a scene can show.
const MostLevels = 4

func (s Scene) layers() []Layer {
	return append([]Layer{{s.Level, s.Color}}, s.More[:min(len(s.More), MostLevels-1)]...)
}

var (
	ivory = color.NRGBA{R: 232, G: 216, B: 196, A: 255}
	slate = color.NRGBA{R: 134, G: 156, B: 184, A: 255} // the side that faces higher values
)

// Renderer draws surfaces and slices into RGBA8 targets, as sRGB.
type Renderer struct {
	dev          *engine.Device
	meshes, rays sheets // apart, as rays may be cast in the middle of a mesh's picture
	pickHit      *engine.Target
	transfer     transferTable
	colorMaps    map[string]*engine.Texture
	paces        map[string]*engine.Pace
}

// sheets hold what each pixel sees, for shading: a depth and a normal for each level, and a colour and a depth for the planes.
type sheets struct {
	hits   [MostLevels]*engine.Target
	planes *engine.Target
}

func (s *sheets) release() {
	for _, hits := range s.hits {
		hits.Release()
	}
	s.planes.Release()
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
	r.meshes.release()
	r.rays.release()
	r.transfer.texture.Release()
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
	centre     mgl64.Vec2 // the screen position of the picture's middle
}

func newShot(volume *Volume, camera view.Camera, aspect float64) shot {
	lo, hi := volume.Source.Bounds()
	scale := 2 / hi.Sub(lo).Len()
	worldToEye := mgl64.Scale3D(scale, scale, scale).Mul4(camera.View())
	depth := -mgl64.TransformCoordinate(lo.Add(hi).Mul(0.5), worldToEye).Z()
	near := max(depth-1, min(camera.Distance*scale, 1)/100)
	return shot{voxelToEye: worldToEye.Mul4(volume.Data.Affine), rotation: camera.View().Mat3(), near: near, far: max(depth+1, 2*near), aspect: aspect}
}

// lens is the eye-space offset of the picture's top right corner at a depth of 1.
func (s shot) lens() mgl64.Vec2 { return mgl64.Vec2{view.Lens * s.aspect, view.Lens} }

func aspectOf(target *engine.Target) float64 { return float64(target.Width) / float64(target.Height) }

// DrawSurface draws a mesh, antialiased, and one more for each of the scene's further levels.
func (r *Renderer) DrawSurface(ctx context.Context, target *engine.Target, surface *Surface, scene Scene, more ...*Surface) error {
	if len(more) != len(scene.More) || len(more) >= MostLevels {
		return fmt.Errorf("%d meshes were given for %d levels, of at most %d", 1+len(more), 1+len(scene.More), MostLevels)
	}
	fineness := 2
	if fineness*max(target.Width, target.Height) > r.dev.Limits.Texture2D {
		fineness = 1
	}
	desc := engine.TargetDesc{Width: fineness * target.Width, Height: fineness * target.Height, Format: engine.RG32F, HasDepth: true}
	s := newShot(surface.volume, scene.Camera, aspectOf(target))
	for i, surface := range append([]*Surface{surface}, more...) {
		if err := r.dev.Retarget(&r.meshes.hits[i], desc); err != nil {
			return err
		}
		if err := r.rasterise(ctx, r.meshes.hits[i], surface, s); err != nil {
			return err
		}
	}
	return r.shade(ctx, target, &r.meshes, surface.volume, scene, s)
}

func (r *Renderer) rasterise(ctx context.Context, hits *engine.Target, surface *Surface, s shot) error {
	if err := hits.Clear(color.Transparent); err != nil {
		return err
	}
	program, err := r.dev.Program(engine.ProgramDesc{Vertex: "volume/mesh.vert", Fragment: "volume/mesh.frag"})
	if err != nil {
		return err
	}
	args := engine.Args{"voxelToClip": view.Projection(s.aspect, s.near, s.far).Mul4(s.voxelToEye), "worldToEye": s.rotation}
	cull := surface.showsOnlyFronts(s)
	for _, p := range surface.parts[:surface.used] {
		args["vertex"] = p.vertices.Attribute()
		err := r.dev.InPieces(ctx, r.pace("mesh", 4096), p.triangles.Len(), func(first, count int) error {
			return program.Draw(engine.Draw{Target: hits, Indexes: p.triangles.Buffer(), First: 3 * first, Count: 3 * count, CullBack: cull}, args)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// shade lights the hits, of which there may be 2 × 2 to a pixel.
func (r *Renderer) shade(ctx context.Context, target *engine.Target, seen *sheets, volume *Volume, scene Scene, s shot) error {
	layers := scene.layers()
	defines := map[string]any{"FINENESS": seen.hits[0].Width / target.Width, "TAPS": 24, "LAYERS": len(layers), "PLANES": 0}
	if r.dev.Info.Software {
		defines["TAPS"] = 8
	}
	args := engine.Args{"lens": s.lens(), "background": rgba(scene.Background, color.Black), "backColor": rgba(slate, nil)}
	var fronts []mgl64.Vec4
	for i, layer := range layers {
		c := color.NRGBAModel.Convert(orElse(layer.Color, ivory)).(color.NRGBA)
		fronts = append(fronts, mgl64.Vec4{float64(c.R) / 255, float64(c.G) / 255, float64(c.B) / 255, float64(c.A) / 255})
		args[fmt.Sprint("hits", i)], args["frontColors"] = seen.hits[i].Color, fronts
	}
	if scene.Planes != nil {
		if err := r.drawPlanes(ctx, &seen.planes, seen.hits[0], volume, scene, s); err != nil {
			return err
		}
		defines["PLANES"], args["planes"] = 1, seen.planes.Color
	}
	return r.paint(ctx, "volume/shade.comp", defines, target, args)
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
	// On a GPU a piece lasts as long as its longest ray, however few its rows, so thin pieces would only add up.
	rows := 48
	if r.dev.Info.Software {
		rows = 1
	}
	return r.dev.InPieces(ctx, r.pace(fmt.Sprint(shader, defines), rows), engine.Groups(target.Height, tile), func(first, count int) error {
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
	r, g, b, a := orElse(c, ifNil).RGBA()
	return mgl64.Vec4{float64(r), float64(g), float64(b), float64(a)}.Mul(1.0 / math.MaxUint16)
}

func orElse(c, ifNil color.Color) color.Color {
	if c == nil {
		return ifNil
	}
	return c
}
