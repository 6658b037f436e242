package nifti

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/data"
)

var units = map[int]string{1: "m", 2: "mm", 3: "µm"}

// place sets the geometry: by the sform if there is a usable one, else the qform, else the voxel sizes alone.
func (h *header) place(v *data.Volume) {
	v.SetSpacing(h.spacing())
	v.Unspaced = !(math.Abs(h.pixdim[1]) > 0)
	if sform := h.sformAffine(); h.sform && invertible(sform) {
		v.Affine, v.Oriented, v.Unspaced = sform, true, false
		v.Spacing[0], v.Spacing[1], v.Spacing[2] = mgl64.Extract3DScale(sform)
	} else if qform := h.qformAffine(); h.qform && invertible(qform) {
		v.Affine, v.Oriented = qform, true
	}
	v.Unit = units[h.units&7]
	if v.Unit == "" && v.Oriented {
		v.Unit = "mm" // the unit of every space that a form's code can name
	}
}

func (h *header) spacing() (spacing [3]float64) {
	for axis := range spacing {
		if spacing[axis] = math.Abs(h.pixdim[axis+1]); float32(spacing[axis]) == 0 || !finite(spacing[axis]) {
			spacing[axis] = 1
		}
	}
	return spacing
}

func (h *header) sformAffine() mgl64.Mat4 {
	return mgl64.Mat4FromRows(mgl64.Vec4(h.rows[:4]), mgl64.Vec4(h.rows[4:8]), mgl64.Vec4(h.rows[8:]), mgl64.Vec4{3: 1})
}

func (h *header) qformAffine() mgl64.Mat4 {
	rotation := mgl64.Quat{V: mgl64.Vec3(h.quaternion[:3])}
	// Below this, what is left is the rounding of a half turn's components.
	if rest := 1 - rotation.V.LenSqr(); rest > 1e-7 {
		rotation.W = math.Sqrt(rest)
	}
	scale := h.spacing()
	if h.pixdim[0] < 0 {
		scale[2] = -scale[2]
	}
	return mgl64.Translate3D(h.quaternion[3], h.quaternion[4], h.quaternion[5]).
		Mul4(rotation.Normalize().Mat4()).Mul4(mgl64.Scale3D(scale[0], scale[1], scale[2]))
}

func invertible(affine mgl64.Mat4) bool {
	x, y, z := mgl64.Extract3DScale(affine)
	return x*y*z > 0 && math.Abs(affine.Mat3().Det()) > 1e-6*x*y*z && finite(x*y*z*affine.Col(3).Len())
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
