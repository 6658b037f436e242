package examples

import (
	"math"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl64"
)

// far is a distance at which a shape no longer matters.
const far = 99.0

// point has fields, not elements, so that it stays in registers.
type point struct{ x, y, z float64 }

func (p point) minus(q point) point { return point{p.x - q.x, p.y - q.y, p.z - q.z} }
func (p point) dot(q point) float64 { return p.x*q.x + p.y*q.y + p.z*q.z }

func (p point) ball(x, y, z, radius float64) float64 {
	q := p.minus(point{x, y, z})
	return math.Sqrt(q.dot(q)) - radius
}

// ellipsoid is a first-order estimate of the distance, given the centre and the radii.
func (p point) ellipsoid(x, y, z, rx, ry, rz float64) float64 {
	unit := point{(p.x - x) / rx, (p.y - y) / ry, (p.z - z) / rz}
	slope := point{unit.x / rx, unit.y / ry, unit.z / rz}
	r := math.Sqrt(unit.dot(unit)) + 1e-9
	return r * (r - 1) / (math.Sqrt(slope.dot(slope)) + 1e-11)
}

func (p point) capsule(a, b point, radius float64) float64 {
	q, axis := p.minus(a), b.minus(a)
	t := mgl64.Clamp(q.dot(axis)/axis.dot(axis), 0, 1)
	return q.ball(t*axis.x, t*axis.y, t*axis.z, radius)
}

// smoothMin joins two shapes with a fillet of about this size.
func smoothMin(a, b, size float64) float64 {
	if a > b {
		a, b = b, a
	}
	if overlap := size - (b - a); overlap > 0 {
		return a - overlap*overlap/(4*size)
	}
	return a
}

func smoothMax(a, b, size float64) float64 { return -smoothMin(-a, -b, size) }

// cover falls smoothly from 1 to 0 as a distance goes from -blur to blur.
func cover(distance, blur float64) float64 {
	t := mgl64.Clamp(0.5-distance/(2*blur), 0, 1)
	return t * t * (3 - 2*t)
}

func blend(from, to, t float64) float64 { return from + (to-from)*t }

// folds is a sum of plane waves of one length, whose zero set meanders as sulci do.
// It holds each wave's phase along each axis, so that a voxel needs no sine.
type folds [3][][foldWaves]complex128

const (
	foldWaves  = 14
	foldLength = 25.0 // mm
)

func newFolds(dims [3]int, origin mgl64.Vec3) *folds {
	random := rand.New(rand.NewPCG(3, 11))
	var f folds
	for axis := range f {
		f[axis] = make([][foldWaves]complex128, dims[axis])
	}
	for wave := range foldWaves {
		direction := mgl64.SphericalToCartesian(1, math.Acos((float64(wave)+0.5)/foldWaves), float64(wave)*2*math.Pi/math.Phi)
		for axis := range f {
			phase := 2 * math.Pi * random.Float64()
			for i := range f[axis] {
				sin, cos := math.Sincos(phase + 2*math.Pi/foldLength*direction[axis]*(origin[axis]+float64(i)*headSpacing))
				f[axis][i][wave] = complex(cos, sin)
			}
		}
	}
	return &f
}

type foldRow struct {
	along  [][foldWaves]complex128
	across [foldWaves]complex128
}

func (f *folds) row(y, z int) *foldRow {
	row := &foldRow{along: f[0]}
	for wave := range row.across {
		row.across[wave] = f[1][y][wave] * f[2][z][wave]
	}
	return row
}

// at is roughly the signed distance to the zero set, in millimetres.
func (r *foldRow) at(x int) float64 {
	sum := 0.0
	for wave := range r.across {
		sum += real(r.along[x][wave] * r.across[wave])
	}
	return sum * foldLength / (2 * math.Pi) / math.Sqrt(foldWaves/2)
}
