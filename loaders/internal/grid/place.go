package grid

import (
	"math"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/data"
)

// Space says which way a file's world axes point, as the signs that turn it into RAS. The zero value has no anatomy.
type Space mgl64.Vec3

// The anatomical spaces.
var (
	RAS = Space{1, 1, 1}
	LAS = Space{-1, 1, 1}
	LPS = Space{-1, -1, 1}
)

// Place sets a volume's geometry from the step along each of its axes and the place of its first voxel.
// Steps that span no volume, as a writer that knew none leaves them, change nothing.
func Place(v *data.Volume, steps [3]mgl64.Vec3, origin mgl64.Vec3, space Space) {
	if v.Dims[2] == 1 && steps[2] == (mgl64.Vec3{}) {
		steps[2] = steps[0].Cross(steps[1]).Normalize()
	}
	volume := steps[0].Normalize().Cross(steps[1].Normalize()).Dot(steps[2].Normalize())
	if sum := origin.Len() + steps[0].Len() + steps[1].Len() + steps[2].Len(); !(math.Abs(volume) > 1e-3) || !(sum < math.MaxFloat32) {
		return
	}
	v.Affine = mgl64.Mat4FromCols(steps[0].Vec4(0), steps[1].Vec4(0), steps[2].Vec4(0), origin.Vec4(1))
	v.Spacing, v.Unspaced = [3]float64{steps[0].Len(), steps[1].Len(), steps[2].Len()}, false
	if v.Oriented = space != (Space{}); v.Oriented {
		v.Affine = mgl64.Diag4(mgl64.Vec3(space).Vec4(1)).Mul4(v.Affine)
	}
}

// Axes returns steps of these lengths along x, y and z. One that is missing, 0 or NaN is 1.
func Axes(spacing []float64) (steps [3]mgl64.Vec3) {
	for axis := range steps {
		if steps[axis][axis] = 1; axis < len(spacing) && math.Abs(spacing[axis]) > 0 {
			steps[axis][axis] = spacing[axis]
		}
	}
	return steps
}

// Vector returns the first three numbers, with 0 for those that are missing.
func Vector(numbers []float64) (v mgl64.Vec3) {
	copy(v[:], numbers)
	return v
}

// Numbers returns the numbers in a header's field, whatever stands between them. A word that is none gives NaN.
func Numbers(text string) (numbers []float64) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n,()\\", r) }) {
		number, err := strconv.ParseFloat(word, 64)
		if err != nil {
			number = math.NaN()
		}
		numbers = append(numbers, number)
	}
	return numbers
}

// Count turns a header's number into a length. What is no whole number gives 0, which no layout accepts.
func Count(number float64) int {
	if number != math.Floor(number) || math.Abs(number) > math.MaxInt32 {
		return 0
	}
	return int(number)
}

// Offset returns the number of bytes that a header's field gives, or 0.
func Offset(field string) int64 {
	offset, _ := strconv.ParseInt(field, 10, 64)
	return min(offset, 1<<60)
}

// Shape takes the first three lengths as the volume's, and the others as its frames.
func (l *Layout) Shape(lengths []int) {
	l.Dims, l.Frames = [3]int{1, 1, 1}, 1
	for _, length := range lengths[copy(l.Dims[:], lengths):] {
		l.Frames = int(min(float64(l.Frames)*float64(max(length, 0)), math.MaxInt32))
	}
}
