package particles

import (
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/engine/view"
)

// Coloring says what gives a particle its colour.
type Coloring string

// The colourings. The zero value is ByKind.
const (
	ByKind    Coloring = "kind"
	BySpeed   Coloring = "speed"
	ByDensity Coloring = "density"
)

// Colorings lists them all.
var Colorings = []Coloring{ByKind, BySpeed, ByDensity}

// ColorMap names the colouring's map, if it has one.
func (c Coloring) ColorMap() string {
	return map[Coloring]string{BySpeed: "ocean", ByDensity: "ember"}[c]
}

// Span returns the values at the ends of a colouring's map. Densities lie between them by their logarithm.
func (m *Moment) Span(c Coloring) [2]float64 {
	return map[Coloring][2]float64{BySpeed: m.Speeds, ByDensity: m.Densities}[c]
}

// Look is what a viewer chooses about a picture.
type Look struct {
	Coloring   Coloring `json:"coloring,omitempty"`
	Exposure   float64  `json:"exposure,omitempty"` // in stops
	DarkMatter bool     `json:"dark_matter,omitempty"`
}

// Scene is all that decides a layer, beside the splats.
type Scene struct {
	Moment
	Look
	Camera view.Camera
	Size   image.Point
	// Box is the part of space to draw, with its lower faces and without its upper ones.
	Box data.Box
	// Tint, if set, replaces all colours.
	Tint color.Color
	// Radii, if set, replace the least and the greatest radius of a splat, in pixels.
	Radii [2]float64
}

// Everywhere is the box of a whole picture.
var Everywhere = data.Box{Min: [3]float64{-far, -far, -far}, Max: [3]float64{far, far, far}}

// far is beyond any data, yet can be divided in single precision.
const far = 1e25

// shadeGrid returns the side of a cell of the shade in pixels, and the number of cells.
func (s *Scene) shadeGrid() (cell int, cells [3]int) {
	const mostCells = 720 * 400
	cell = max(3, int(math.Ceil(math.Sqrt(float64(s.Size.X*s.Size.Y)/mostCells))))
	return cell, [3]int{engine.Groups(s.Size.X, cell), engine.Groups(s.Size.Y, cell), s.Slabs}
}

// uniforms returns what the scene gives the shaders.
func (s *Scene) uniforms() engine.Args {
	right, up, toward := s.Camera.Basis()
	eye, ahead := s.Camera.Eye(), toward.Mul(-1)
	nearest, farthest := math.Inf(1), 0.0
	for i := range 8 {
		depth := s.Dust.Corner(i).Sub(eye).Dot(ahead)
		nearest, farthest = min(nearest, max(depth, 0)), max(farthest, depth)
	}
	slab := max(farthest-nearest, float64(s.margin())) / float64(s.Slabs-3)
	cell, cells := s.shadeGrid()
	// The cost of a splat grows with its area, so only where there are few may they be large.
	const many = 30_000
	widest := mgl64.Clamp(float64(s.Size.Y)/75*math.Sqrt(max(many/float64(s.shown(s.DarkMatter)+1), 1)), 2, 60)
	radii := s.Radii
	if radii[1] == 0 {
		radii = [2]float64{1.25, widest}
	}
	args := engine.Args{
		"eye": eye, "axes": mgl64.Mat3FromCols(right, up.Mul(-1), ahead), "focal": float64(s.Size.Y) / 2 / view.Lens, "size": s.Size,
		"boxMin": s.Box.Min, "boxMax": s.Box.Max, "margin": s.margin(), "sparse": s.Sparse, "radii": radii, "exposure": math.Exp2(s.Exposure),
		"shadeSize": cells, "cell": cell, "slabs": [2]float64{nearest - slab, slab},
		"dustMin": s.Dust.Min, "dustMax": s.Dust.Max, "opacity": s.Opacity, "widest": max(2*radii[1]/float64(cell), 1.5),
	}
	s.addColors(args)
	return args
}

func (s *Scene) addColors(args engine.Args) {
	var glows, points [data.SpeciesCount]mgl32.Vec4
	var shares [data.SpeciesCount]float32
	for species := range data.SpeciesCount {
		look, light := s.appearanceOf(species), s.Light
		if species.Dark() {
			if light = 0; s.DarkMatter || s.onlyDark() {
				light = s.DarkLight
			}
		}
		look.glow[3] *= float32(light)
		look.point[3] *= float32(light)
		glows[species], points[species], shares[species] = look.glow, look.point, look.pointShare
	}
	coloring, span := max(slices.Index(Colorings, s.Coloring), 0), s.Span(s.Coloring)
	if s.Coloring == ByDensity {
		span = [2]float64{math.Log2(max(span[0], 1e-37)), math.Log2(max(span[1], 1e-37))}
	}
	span[1] = max(span[1], span[0]+1e-5*math.Abs(span[0])+1e-30)
	var stops [16]mgl32.Vec3
	colors := view.ColorMap(s.Coloring.ColorMap())
	for i := range stops {
		stops[i] = linear(colors[i*17])
	}
	if s.Tint != nil {
		coloring, stops[0] = len(Colorings), linear(s.Tint)
	}
	args["glows"], args["points"], args["pointShares"] = glows, points, shares
	args["coloring"], args["span"], args["stops"] = coloring, span, stops
}

func linear(c color.Color) (rgb mgl32.Vec3) {
	r, g, b, _ := c.RGBA()
	for i, value := range []uint32{r, g, b} {
		rgb[i] = float32(math.Pow(float64(value)/0xffff, 2.2))
	}
	return rgb
}
